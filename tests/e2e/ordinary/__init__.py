"""Seeded cases in SI, as a user would pose them, each with an answer that does not come from the run itself.

A family is a function from a `Dice` to a `Case`. To add physics, write a module with a tuple FAMILIES and
list it below. Nothing here may need more than the standard library and NumPy.
"""

from . import enclosed, parallel, streams
from .dice import Dice

FAMILIES = (*parallel.FAMILIES, *enclosed.FAMILIES, *streams.FAMILIES)
MOST_UPDATES = 3e8


def family(seed):
    return FAMILIES[seed % len(FAMILIES)]


def case(seed):
    """Seeds go round the families. Adding a family renumbers them, but keeps each family's cases."""
    dice = Dice(f"{family(seed).__name__} {seed // len(FAMILIES)}")
    while True:
        drawn = family(seed)(dice)
        if drawn.updates <= MOST_UPDATES and drawn.setup.can_be_written:
            return drawn
