"""Draws fluids, sizes, speeds and signals."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .setups import Table

# Kinematic viscosity, density, and the highest speed that is ordinary.
FLUIDS = {
    "water": (1e-6, 998.0, 3.0),
    "air": (1.5e-5, 1.2, 30.0),
    "oil": (1e-4, 880.0, 3.0),
    "glycerol": (1.12e-3, 1260.0, 1.0),
}
SIGNALS = ("constant", "sudden", "ramp", "sine", "sine_on_mean", "jump", "bump", "pulse", "table")
GRAVITY = 9.81
ATMOSPHERE = 101325.0


def typed(value):
    """With no more digits than a person would type."""
    return float(f"{value:.3g}")


@dataclass(frozen=True)
class Scales:
    """A fluid that moves at `speed` through something `width` wide."""

    fluid: str
    nu: float
    density: float
    dx: float
    width: float
    speed: float

    @property
    def viscous_time(self):
        return self.width**2 / self.nu

    @property
    def stress(self):
        return self.density * self.speed * (self.speed + self.nu / self.width)


@dataclass(frozen=True)
class Signal:
    """A function of time that peaks at about 1. `period` is that of a sine which changes as quickly."""

    kind: str
    at: Callable
    text: str = ""
    rows: tuple = ()
    jumps: tuple = ()
    kinks: tuple = ()
    period: float = math.inf
    reverses: bool = False

    def written(self, gain, offset=0.0):
        """The value of a key. Unless this is a table, `gain` and `offset` may be expressions of place."""
        if self.rows:
            return Table(tuple((time, offset + gain * value) for time, value in self.rows))
        if not self.text:
            return f"{offset} + {gain}" if isinstance(gain, str) or isinstance(offset, str) else offset + gain
        return f"{gain} * ({self.text})" + (f" + {offset}" if offset else "")

    def slope(self, times):
        half = 1e-6 * times[-1]
        return (self.at(times + half) - self.at(times - half)) / (2 * half)


CONSTANT = Signal("constant", np.ones_like)


class Dice(random.Random):
    def chance(self, share):
        return self.random() < share

    def spread(self, low, high):
        """Evenly over the decades."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def scales(self, cells, most_reynolds=math.inf):
        """`cells` span the width. Half of the draws are in the top decades, where inertia matters."""
        most = min(most_reynolds, 100 * cells)
        reynolds = self.spread(1e-4 if self.chance(0.5) else most / 30, most)
        while True:
            fluid = self.choice(list(FLUIDS))
            nu, density, fastest = FLUIDS[fluid]
            dx = typed(self.spread(5e-6, 2) / cells)
            speed = typed(reynolds * nu / (cells * dx))
            if 1e-6 <= speed <= fastest:
                return Scales(fluid, nu, density, dx, cells * dx, speed)

    def direction(self):
        if self.chance(0.4):
            return self.choice([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)])
        angle = self.uniform(0, 2 * math.pi)
        return math.cos(angle), math.sin(angle)

    def gravity(self, along_x=False):
        direction = (self.choice([-1.0, 1.0]), 0.0) if along_x else self.direction()
        return tuple(typed(GRAVITY * share) for share in direction)

    def gauge(self):
        return self.choice([ATMOSPHERE, ATMOSPHERE, 2.5e5, -2e4])

    def steady(self):
        return self.choice([1e-4, 1e-5, 1e-6, 1e-7, 1e-8])

    def signal(self, duration):
        def moment(early, late):
            return typed(duration * self.uniform(early, late))

        match kind := self.choice(SIGNALS):
            case "constant":
                return CONSTANT
            case "sudden":
                start = moment(0.02, 0.4)
                return Signal(kind, lambda t: 1.0 * (t >= start), f"t < {start} ? 0 : 1", jumps=(start,))
            case "ramp":
                end = moment(0.1, 0.6)
                text = f"min(t / {end}, 1)"
                return Signal(kind, lambda t: np.minimum(t / end, 1), text, kinks=(end,), period=4 * end)
            case "sine" | "sine_on_mean":
                period = moment(0.25, 0.6)
                swing = 1 if kind == "sine" else typed(self.uniform(0.1, 0.5))
                return Signal(
                    kind,
                    lambda t: 1 - swing + swing * np.sin(2 * np.pi * t / period),
                    f"{1 - swing:.4g} + {swing} * sin(2 * pi * t / {period})",
                    period=period,
                    reverses=kind == "sine",
                )
            case "jump":
                when = moment(0.35, 0.7)
                before, after = self.sample([1, typed(self.uniform(0.05, 0.7))], 2)
                text = f"t < {when} ? {before} : {after}"
                return Signal(kind, lambda t: np.where(t < when, before, after), text, jumps=(when,))
            case "bump":
                peak, width = moment(0.3, 0.7), moment(0.03, 0.07)
                text = f"exp(-((t - {peak}) / {width})^2)"
                return Signal(kind, lambda t: np.exp(-(((t - peak) / width) ** 2)), text, period=4 * width)
            case "pulse":
                start, width = moment(0.2, 0.6), typed(duration * self.spread(0.004, 0.06))
                return Signal(
                    kind,
                    lambda t: 1.0 * ((t >= start) & (t < start + width)),
                    f"t >= {start} && t < {start} + {width} ? 1 : 0",
                    jumps=(start, start + width),
                    period=20 * width,
                )
            case "table":
                times = [0.0, moment(0.15, 0.3), moment(0.45, 0.55), moment(0.7, 0.85)]
                values = self.sample([0, 1, typed(self.random()), typed(self.random())], 4)
                return Signal(
                    kind,
                    lambda t: np.interp(t, times, values),
                    rows=tuple(zip(times, values, strict=True)),
                    kinks=tuple(times[1:]),
                    period=4 * min(np.diff(times)),
                )
