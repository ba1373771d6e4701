"""States a problem once, and turns it so that each of the four sides takes the same part in turn."""

import numpy as np
from harness import centres

SIDES = ("left", "right", "bottom", "top")


class Strip:
    """A rectangle seen from its `near` side: s runs from there to the `far` side, and n across.

    Expressions use `strip.s` and `strip.n`, and arrays are indexed [n, s]. From the left, s is x and n is y.
    """

    def __init__(self, side, length, width):
        index = SIDES.index(side)
        self.length, self.width = length, width
        self.axis, self.sign = index // 2, -1 if index % 2 else 1
        self.near, self.far = side, SIDES[index ^ 1]
        self.flanks = SIDES[:2] if self.axis else SIDES[2:]
        self.along, self.n = "yx" if self.axis else "xy"
        self.s = self.along if self.sign > 0 else f"({length} - {self.along})"
        self.s_centres, self.n_centres = np.meshgrid(centres(length), centres(width))

    def pair(self, along, across):
        return [across, along] if self.axis else [along, across]

    def vector(self, along, across=0):
        if self.sign < 0:
            along = f"-({along})" if isinstance(along, str) else -along
        return self.pair(along, across)

    def point(self, s, n):
        return self.pair(s if self.sign > 0 else self.length - s, n)

    def section(self, name, s):
        return {"name": name, self.along: self.point(s, 0)[self.axis]}

    def case(self, near="periodic", far="periodic", flanks="periodic"):
        sides = {self.near: near, self.far: far} | dict.fromkeys(self.flanks, flanks)
        size = {"lattice.size": self.pair(self.length, self.width)}
        return size | {f"boundaries.{side}": condition for side, condition in sides.items()}

    def turn(self, array):
        """From [n, s] to [y, x]."""
        array = array[:, :: self.sign]
        return array.T if self.axis else array

    def view(self, array):
        """From [..., y, x] to [..., n, s]."""
        return (np.swapaxes(array, -1, -2) if self.axis else array)[..., :: self.sign]

    def field(self, result, name):
        return self.view(result.last(name))

    def speed_along(self, result):
        return self.sign * self.field(result, f"u{self.along}")

    def speed_across(self, result):
        return self.field(result, f"u{self.n}")
