"""Parallel flows, which are exact at any Reynolds number and answer linearly to any signal."""

import math
from functools import partial

import numpy as np

from .dice import CONSTANT, typed
from .judging import Answer, Case
from .setups import Setup

MODES = 300


class Layer:
    """The flow u(y, t) from rest, where du/dt = nu u'' - drag u + force(t).

    The wall at y = 0 slides at wall(t). That at y = width rests, or is free. u is a sum of sines, and each
    is the signal's convolution with a decaying exponential.
    """

    def __init__(self, width, nu, duration, signal, drag=0.0, free=False):
        self.width, self.nu, self.drag, self.free = width, nu, drag, free
        self.waves = (np.arange(1, MODES + 1) - 0.5 * free) * np.pi / width
        self.rates = nu * self.waves**2 + drag
        edges = [jump * (1 + side) for jump in signal.jumps for side in (-1e-9, 1e-9)]
        self.times = np.sort([*np.linspace(0, 1.02 * duration, 1500), *edges])
        self.signal = signal.at(self.times)
        # Exact for a signal that is linear between the times.
        decay = np.outer(np.diff(self.times), self.rates)
        kept, mean = np.exp(-decay), -np.expm1(-decay) / decay
        gained = ((mean - kept) * self.signal[:-1, None] + (1 - mean) * self.signal[1:, None]) / self.rates
        self.memory = np.zeros((len(self.times), MODES))
        for row in range(len(gained)):
            self.memory[row + 1] = kept[row] * self.memory[row] + gained[row]

    def shapes(self, y):
        """Each sine at y, or its mean if y is None, times its share in a jump at the first wall."""
        phases = self.waves * self.width
        return 2 / phases * ((1 - np.cos(phases)) / phases if y is None else np.sin(self.waves * y))

    def forced(self, y):
        """By a force that is the signal."""
        return self.memory @ (self.shapes(y) * (1 - np.cos(self.waves * self.width)))

    def sheared(self, y):
        """By a wall whose velocity is the signal."""
        linear = 1 if self.free else 0.5 if y is None else 1 - y / self.width
        lag = self.signal[:, None] - self.nu * self.waves**2 * self.memory
        return linear * self.signal - lag @ self.shapes(y)

    def course(self, values, steady=None):
        return values[-1] if steady else partial(np.interp, xp=self.times, fp=values)


def medium(dice, setup, thinnest, thickest):
    """Maybe adds a depth or a permeability, with a Brinkman layer of so many cells, and gives its drag."""
    if not dice.chance(0.35):
        return 0.0
    scales = setup.scales
    layer = dice.spread(thinnest, thickest) * scales.dx
    if dice.chance(0.5):
        depth = typed(layer * math.sqrt(12))
        setup.keys["medium"] = {"depth": depth}
        return 12 * scales.nu / depth**2
    setup.keys["medium"] = {"permeability": typed(layer**2)}
    return scales.nu / typed(layer**2)


def timing(dice, scales, varies=True):
    """The duration, the signal, and run.steady."""
    if dice.chance(0.2) and scales.speed * scales.width / scales.nu < 100:
        return 6 * scales.viscous_time, CONSTANT, dice.steady()
    duration = typed(scales.viscous_time * dice.spread(0.15, 10))
    return duration, dice.signal(duration) if varies else CONSTANT, None


def layer_allowance(scales, duration, signal, drag):
    """(dx / thickness)^2 / 4, for the thinnest boundary layer that is judged."""
    grace = min(duration / 10, scales.width / scales.speed) if signal.jumps else duration / 10
    rate = max(10 / scales.width**2, max(2 * math.pi / signal.period, 0.5 / grace, drag) / scales.nu)
    return rate * scales.dx**2 / 4


def resolved(family):
    """Draws again while the cells' size could hide an error of 1%."""

    def draw(dice):
        while True:
            case = family(dice)
            if max(answer.allowance for answer in case.answers) <= 0.01:
                return case

    draw.__name__ = family.__name__
    return draw


def profile_answers(setup, velocity, allowance):
    """`velocity` gives the answer at a height, or its mean for None."""
    speed = setup.scales.speed
    answers = [Answer("mean_ux", velocity(None), speed / 2, allowance)]
    for name, along, across in (("a", 0.25, 0.15), ("b", 0.5, 0.5), ("c", 0.75, 0.8)):
        _, y = setup.probe(name, along, across)
        answers += [Answer(f"{name}.ux", velocity(y), speed, allowance), Answer(f"{name}.uy", 0, speed)]
    return answers


@resolved
def sliding_wall(dice):
    """Couette flow, its start and Stokes' layers, under gravity across the gap."""
    cells = dice.randint(20, 56)
    scales = dice.scales(cells)
    setup = Setup(scales, dice.randint(10, 20), cells, dice.randrange(4))
    if dice.chance(0.4):
        setup.load(dice.gravity(along_x=True)[::-1])
    duration, signal, steady = timing(dice, scales)
    drag, free = medium(dice, setup, 5, 20), dice.chance(0.3)
    setup.keys["boundaries"] = {
        "bottom": {"velocity": [signal.written(scales.speed), 0]},
        "top": "slip" if free else "wall",
    }
    layer = Layer(scales.width, scales.nu, duration, signal, drag, free)
    answers = profile_answers(
        setup,
        lambda y: layer.course(scales.speed * layer.sheared(y), steady),
        layer_allowance(scales, duration, signal, drag),
    )
    answers.append(Answer("a.pressure - c.pressure", 0, scales.stress))
    return Case(setup, answers, duration, signal, steady)


@resolved
def falling_film(dice):
    """A periodic channel or a free film, started by a body force that may also press on the wall."""
    cells = dice.randint(18, 48)
    scales = dice.scales(cells)
    setup = Setup(scales, dice.randint(12, 24), cells, dice.randrange(4))
    duration, _, steady = timing(dice, scales, varies=False)
    drag, free = medium(dice, setup, 5, 20), dice.chance(0.4)
    layer = Layer(scales.width, scales.nu, duration, CONSTANT, drag, free)
    force = typed(scales.speed / layer.forced(scales.width / (2 - free)).max())
    if dice.chance(0.5):
        setup.load(dice.gravity(along_x=True)[::-1])
    setup.keys["flow"]["acceleration"] = [force, setup.gravity[1]]
    setup.keys["boundaries"] = {"bottom": "wall", "top": "slip" if free else "wall"}
    answers = profile_answers(
        setup,
        lambda y: layer.course(force * layer.forced(y), steady),
        layer_allowance(scales, duration, CONSTANT, drag),
    )
    answers.append(Answer("a.pressure - c.pressure", 0, scales.stress))
    return Case(setup, answers, duration, steady=steady)


@resolved
def pressed_channel(dice):
    """Poiseuille's, Womersley's and Brinkman's flows between two pressures."""
    cells = dice.randint(14, 28)
    scales = dice.scales(cells, most_reynolds=500)
    setup = Setup(scales, dice.randint(cells, 5 * cells), cells, dice.randrange(4))
    duration, signal, steady = timing(dice, scales)
    drag, free = medium(dice, setup, 5, 20), dice.chance(0.2)
    gravity = dice.gravity(along_x=bool(signal.rows)) if dice.chance(0.3) else (0.0, 0.0)
    setup.load(gravity, dice.gauge() if dice.chance(0.3) else 0.0)
    layer = Layer(scales.width, scales.nu, duration, signal, drag, free)
    mass = scales.density * setup.length
    drop = typed(mass * scales.speed / np.abs(layer.forced(scales.width / (2 - free))).max())
    outlet = setup.resting_pressure(x=setup.length)
    setup.keys["boundaries"] = {
        "left": {"pressure": signal.written(drop, setup.resting_pressure(x=0))},
        "right": "outflow"
        if outlet == 0 and not signal.reverses and dice.chance(0.4)
        else {"pressure": outlet},
        "bottom": "wall",
        "top": "slip" if free else "wall",
    }
    allowance = layer_allowance(scales, duration, signal, drag)
    answers = profile_answers(setup, lambda y: layer.course(drop / mass * layer.forced(y), steady), allowance)
    rate = drop / mass * scales.width * layer.forced(None)
    for side, sign in (("left", -1), ("right", 1)):
        answers.append(
            Answer(f"{side}.flow_rate", layer.course(sign * rate, steady), abs(rate).max(), allowance)
        )
    for probe in setup.keys["probes"]:
        share = drop * (1 - probe["at"][0] / setup.length)
        answers.append(Answer(f"{probe['name']}.pressure", lambda t, share=share: share * signal.at(t), drop))
    resistance = drag + 12 / scales.viscous_time
    return Case(setup, answers, duration, signal, steady, False, setup.length, resistance)


def plug(dice):
    """An inlet between free or periodic sides. The fluid moves as one, pushed against inertia and drag."""
    cells = dice.randint(8, 16)
    scales = dice.scales(cells)
    setup = Setup(scales, dice.randint(25, 100), cells, dice.randrange(4))
    speed, length = scales.speed, setup.length
    duration = typed(min(length / speed * dice.spread(1, 6), scales.viscous_time * dice.spread(3, 60)))
    signal, drag = dice.signal(duration), medium(dice, setup, 0.3, 10)
    sides = dice.choice(["slip", "periodic"])
    gravity = dice.gravity(along_x=sides == "periodic") if dice.chance(0.3) else (0.0, 0.0)
    setup.load(gravity, dice.gauge() if dice.chance(0.3) else 0.0)
    outlet = setup.resting_pressure(x=length)
    setup.keys["boundaries"] = {
        "left": {"velocity": [signal.written(speed), 0]},
        "right": "outflow"
        if outlet == 0 and not signal.reverses and dice.chance(0.6)
        else {"pressure": outlet},
        "bottom": sides,
        "top": sides,
    }
    rate = speed * scales.width
    answers = [Answer("right.flow_rate", lambda t: rate * signal.at(t), rate)]
    # The pressure may be 0 throughout, so its scale includes what would start the flow within the run.
    pressure = scales.stress + scales.density * speed * length * (1 / duration + drag)
    for name, along in (("a", 0.1), ("b", 0.55)):
        push = scales.density * speed * (length - setup.probe(name, along, dice.random())[0])
        answers += [
            Answer(f"{name}.ux", lambda t: speed * signal.at(t), speed),
            Answer(f"{name}.uy", 0, speed),
            Answer(
                f"{name}.pressure",
                lambda t, push=push: push * (signal.slope(t) + drag * signal.at(t)),
                pressure,
            ),
        ]
    return Case(setup, answers, duration, signal, span=2 * length, resistance=drag)


def fed_channel(dice):
    """A parabolic inlet that starts suddenly, and leaves Poiseuille's flow."""
    cells = dice.randint(18, 28)
    scales = dice.scales(cells, most_reynolds=300)
    setup = Setup(scales, dice.randint(2 * cells, 6 * cells), cells, dice.randrange(4))
    setup.load(dice.gravity() if dice.chance(0.3) else (0.0, 0.0), dice.gauge() if dice.chance(0.3) else 0.0)
    speed, width = scales.speed, scales.width
    steady = dice.steady() if dice.chance(0.5) else None
    duration = typed(scales.viscous_time * (1 if steady else dice.spread(0.3, 5)))
    outlet = setup.resting_pressure(x=setup.length)
    setup.keys["boundaries"] = {
        "left": {"velocity": [f"4 * {speed} * y * ({width} - y) / {width}^2", 0]},
        "right": "outflow" if outlet == 0 and dice.chance(0.6) else {"pressure": outlet},
        "bottom": "wall",
        "top": "wall",
    }
    # The slowest departure from the profile decays as exp(-4 pi^2 t / viscous time).
    developed = {"allowance": 3 / cells**2, "after": 0.2 * scales.viscous_time}
    rate, gradient = 2 / 3 * speed * width, 8 * scales.density * scales.nu * speed / width**2
    answers = [
        Answer("left.flow_rate + right.flow_rate", 0, rate, tolerance=min(0.01, 100 * (steady or 1))),
        Answer("right.flow_rate", rate, rate, developed["allowance"]),
    ]
    for name, along, across in (("a", 0.3, 0.5), ("b", 0.7, 0.25)):
        x, y = setup.probe(name, along, across)
        answers += [
            Answer(f"{name}.ux", 4 * speed * y * (width - y) / width**2, speed, **developed),
            Answer(f"{name}.pressure", gradient * (setup.length - x), gradient * setup.length, **developed),
        ]
    return Case(
        setup, answers, duration, steady=steady, span=setup.length, resistance=12 / scales.viscous_time
    )


def tilted_channel(dice):
    """A body force starts the flow between slanting walls, which wind round a periodic box."""
    run, ny, thickness = dice.randint(1, 3), dice.randint(34, 44), dice.uniform(4, 7)
    along = np.array([run, 1]) / math.hypot(run, 1)
    cells = (ny - thickness) * along[0]
    scales = dice.scales(cells, most_reynolds=100)
    setup = Setup(scales, run * ny, ny, dice.randrange(4))
    duration, _, steady = timing(dice, scales, varies=False)
    length, height, dx = setup.length, setup.height, scales.dx
    low = dice.random() * dx
    high = low + thickness * dx
    setup.shape(name="wall", polygon=[[0, low], [length, height + low], [length, height + high], [0, high]])
    layer = Layer(scales.width, scales.nu, duration, CONSTANT)
    force = scales.speed / layer.forced(scales.width / 2).max()
    setup.keys["flow"]["acceleration"] = [float(force * share) for share in along]
    allowance, fluid = 8 / cells**2, 1 - thickness / ny
    x, y = setup.probe("a", 0.1, dice.uniform(0.5, 0.8))
    at_probe = force * layer.forced((y - high - x / run) * along[0])
    answers = []
    for axis, share in zip("xy", along, strict=True):
        mean = share * fluid * force * layer.forced(None)
        answers += [
            Answer(f"a.u{axis}", layer.course(share * at_probe, steady), scales.speed, allowance),
            Answer(f"mean_u{axis}", layer.course(mean, steady), scales.speed / 2, allowance),
        ]
        if steady:
            # The wall bears the weight of the fluid's cells, whose area is off by up to a cell in a column.
            weight = scales.density * force * fluid * length * height
            answers.append(Answer(f"wall.force_{axis}", share * weight, weight, 0.5 / cells))
    return Case(setup, answers, duration, steady=steady)


FAMILIES = (sliding_wall, falling_film, pressed_channel, plug, fed_channel, tilted_channel)
