"""Seeded cases in SI, as a user would pose them, each with an answer that does not come from the run itself.

A family is a function from a `Dice` to a `Case`. To add physics, write a module with a tuple FAMILIES and
give it a block of seeds below. Nothing here may need more than the standard library and NumPy.
"""

import math

from . import enclosed, parallel, streams, transport
from .dice import Dice

# Each block's seeds go round its families. A new block goes last, so that no case is renumbered.
BLOCKS = {
    range(1000): (*parallel.FAMILIES, *enclosed.FAMILIES, *streams.FAMILIES),
    range(1000, 1300): transport.FAMILIES,
}
FAMILIES = tuple(each for families in BLOCKS.values() for each in families)
SEEDS = range(sum(map(len, BLOCKS)))
MOST_UPDATES = 3e8


def place(seed):
    """Its family, and its number within that. Later seeds go through the blocks again, as new cases."""
    lap, seed = divmod(seed, len(SEEDS))
    block = next(block for block in BLOCKS if seed in block)
    families = BLOCKS[block]
    number, index = divmod(seed - block.start, len(families))
    return families[index], lap * math.ceil(len(block) / len(families)) + number


def family(seed):
    return place(seed)[0]


def case(seed):
    draw, number = place(seed)
    dice = Dice(f"{draw.__name__} {number}")
    while True:
        drawn = draw(dice)
        if drawn.updates <= MOST_UPDATES and drawn.setup.can_be_written:
            return drawn
