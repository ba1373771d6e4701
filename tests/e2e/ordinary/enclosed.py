"""Flows with no inlet: still fluid, vortices, cavities, bearings and arrays of discs."""

import math
from dataclasses import replace

import numpy as np

from .dice import CONSTANT, GRAVITY, typed
from .judging import QUARTER_STEP, Answer, Case
from .parallel import medium
from .setups import SIDES, Setup


def still_tank(dice):
    """Hydrostatics and Archimedes, in a sealed box or one that is open above."""
    nx, ny = dice.randint(28, 56), dice.randint(28, 56)
    scales = dice.scales(ny)
    # The speed of a fall through the tank, with inertia or against viscosity.
    fall = min(math.sqrt(GRAVITY * scales.width), GRAVITY * scales.viscous_time / 100)
    scales = replace(scales, speed=fall)
    setup = Setup(scales, nx, ny, dice.randrange(4))
    setup.keys["boundaries"] = {side: dice.choice(["wall", "wall", "slip"]) for side in SIDES}
    if is_open := dice.chance(0.5):
        surface = dice.choice([0.0, dice.gauge()])
        setup.load((0.0, -GRAVITY), surface + scales.density * GRAVITY * setup.height)
        setup.keys["boundaries"]["top"] = {"pressure": surface} if surface or dice.chance(0.5) else "outflow"
    else:
        setup.load(dice.gravity())
    answers = [Answer("max_speed", 0, fall)]
    if dice.chance(0.6):
        x, y = setup.length * dice.uniform(0.45, 0.55), setup.height * dice.uniform(0.45, 0.55)
        radius = setup.disc("disc", x, y, dice.uniform(0.18, 0.27) * min(setup.length, setup.height))
        buoyancy = scales.density * GRAVITY * math.pi * radius**2
        answers += [Answer(f"disc.force_{axis}", 0, buoyancy) for axis in "xy"]
    for name, along, across in (("a", 0.1, 0.1), ("b", 0.9, 0.1), ("c", 0.1, 0.9)):
        setup.probe(name, along, across)
    pressures = ["a.pressure - b.pressure", "a.pressure - c.pressure"] + ["a.pressure"] * is_open
    answers += [Answer(pressure, 0, setup.head) for pressure in pressures]
    duration = typed(
        min(scales.width / fall * dice.spread(3, 100), scales.viscous_time * dice.spread(0.3, 3))
    )
    return Case(setup, answers, duration)


def taylor_green(dice):
    """Decaying vortices: four in a periodic box, where they may drift, or one between free sides."""
    periodic = dice.chance(0.6)
    cells = dice.randint(24, 38)  # across a vortex
    scales = dice.scales(cells)
    setup = Setup(scales, cells * (1 + periodic), cells * (1 + periodic), dice.randrange(4))
    speed, wave, drift = scales.speed, math.pi / scales.width, 0.0
    if not periodic:
        setup.keys["boundaries"] = dict.fromkeys(SIDES, "slip")
        setup.load(dice.gravity() if dice.chance(0.4) else (0.0, 0.0))
    drag = medium(dice, setup, 5, 30)
    if periodic and not drag and dice.chance(0.5):
        drift = typed(speed * dice.uniform(0.1, 0.4))
    swirl, rate = speed - drift, 2 * scales.nu * wave**2 + drag
    setup.keys["flow"]["initial_velocity"] = [
        f"{drift} + {swirl} * sin({wave} * x) * cos({wave} * y)",
        f"-{swirl} * cos({wave} * x) * sin({wave} * y)",
    ]
    duration = typed(min(dice.uniform(0.5, 3) / rate, dice.uniform(1, 3) * scales.width / speed))
    a, b = setup.probe("a", dice.random(), dice.random()), setup.probe("b", dice.random(), dice.random())

    def exact(t, x, y):
        x, y, size = wave * (x - drift * t), wave * y, swirl * np.exp(-rate * t)
        pressure = scales.density * size**2 / 4 * (np.cos(2 * x) + np.cos(2 * y))
        return drift + size * np.sin(x) * np.cos(y), -size * np.cos(x) * np.sin(y), pressure

    allowance = (wave * scales.dx) ** 2 / 2
    answers = [
        Answer("a.ux", lambda t: exact(t, *a)[0], speed, allowance),
        Answer("a.uy", lambda t: exact(t, *a)[1], speed, allowance),
        Answer("b.ux", lambda t: exact(t, *b)[0], speed, allowance),
        Answer("b.uy", lambda t: exact(t, *b)[1], speed, allowance),
        Answer(
            "a.pressure - b.pressure", lambda t: exact(t, *a)[2] - exact(t, *b)[2], scales.stress, allowance
        ),
    ]
    return Case(setup, answers, duration, span=scales.width)


def cavity(dice):
    """A lid, for too short a time for chaos. Gravity must change nothing, and nor must a shorter step."""
    nx, ny = dice.randint(24, 48), dice.randint(24, 48)
    scales, turns = dice.scales(nx), dice.randrange(4)
    speed = scales.speed
    duration = typed(min(scales.width / speed * dice.spread(2, 8), scales.viscous_time * dice.spread(0.2, 3)))
    signal, floor = dice.signal(duration), dice.choice(["wall", "wall", "slip"])

    def build(gravity):
        setup = Setup(scales, nx, ny, turns)
        setup.load(gravity)
        lid = {"velocity": [signal.written(speed), 0]}
        setup.keys["boundaries"] = {"left": "wall", "right": "wall", "bottom": floor, "top": lid}
        for name, along, across in (("a", 0.5, 0.8), ("b", 0.8, 0.6), ("c", 0.3, 0.3)):
            setup.probe(name, along, across)
        return setup

    heavy = dice.chance(0.3)
    setup, level = build(dice.gravity() if heavy else (0.0, 0.0)), build((0.0, 0.0))
    twin = level if heavy else QUARTER_STEP
    answers = [Answer(f"{name}.u{axis}", twin, speed) for name in "abc" for axis in "xy"]
    answers += [Answer(f"{name}.pressure - c.pressure", twin, scales.stress) for name in "ab"]
    return Case(setup, answers, duration, signal, span=scales.width / 2)


def bearing(dice):
    """Circular Couette flow round a turning shaft, once it has settled."""
    gap, shaft = dice.uniform(14, 20), dice.uniform(10, 16)
    scales = dice.scales(gap, most_reynolds=50)
    size = 2 * math.ceil(gap + shaft) + 4
    setup = Setup(scales, size, size, dice.randrange(4))
    setup.load(dice.gravity() if dice.chance(0.3) else (0.0, 0.0))
    setup.keys["boundaries"] = dict.fromkeys(SIDES, "wall")
    inner, outer = shaft * scales.dx, (shaft + gap) * scales.dx
    x, y = ((size / 2 + dice.uniform(-0.5, 0.5)) * scales.dx for _ in "xy")
    spin = typed(scales.speed / inner)
    setup.shape(name="shaft", circle=[x, y, inner], velocity=[f"{spin} * ({y} - y)", f"{spin} * (x - {x})"])
    setup.shape(circle=[x, y, outer], outside=True)
    steady = dice.steady() if dice.chance(0.5) else None
    duration = typed(scales.viscous_time * dice.uniform(1.2, 3))
    strength = spin / (inner**-2 - outer**-2)
    settled = {"allowance": 2 / gap**2, "after": 0.8 * scales.viscous_time}
    angle, middle = dice.uniform(0, 2 * math.pi), (shaft + gap / 2) / size
    at = setup.probe("a", 0.5 + middle * math.cos(angle), 0.5 + middle * math.sin(angle))
    turning = strength * (math.dist(at, (x, y)) ** -2 - outer**-2)
    answers = [
        Answer("a.ux", turning * (y - at[1]), scales.speed, **settled),
        Answer("a.uy", turning * (at[0] - x), scales.speed, **settled),
    ]
    if not any(setup.gravity):  # or the buoyancy of the shaft's cells, off its centre, would swamp it
        torque = 4 * math.pi * scales.density * scales.nu * strength
        answers.append(Answer("shaft.torque", -torque, torque, **settled))
    return Case(setup, answers, duration, CONSTANT, steady)


def disc_array(dice):
    """Steady Stokes flow through a square array, in any direction, against Sangani and Acrivos's series."""
    cells = dice.randint(44, 64)
    scales = dice.scales(cells, most_reynolds=0.5)
    setup = Setup(scales, cells, cells, dice.randrange(4))
    width = scales.width
    x, y = (width * dice.uniform(0.45, 0.55) for _ in "xy")
    solid = math.pi * (setup.disc("disc", x, y, width * dice.uniform(0.18, 0.24)) / width) ** 2
    series = -math.log(solid) / 2 - 0.738 + solid - 0.887 * solid**2 + 2.038 * solid**3
    mean, direction = scales.speed / 2, dice.direction()
    force = mean * scales.nu / (width**2 * series / (4 * math.pi))
    setup.keys["flow"]["acceleration"] = [force * share for share in direction]
    weight = scales.density * force * width**2 * (1 - solid)
    answers = []
    for axis, share in zip("xy", direction, strict=True):
        answers += [
            Answer(f"mean_u{axis}", share * mean, mean, 24 / cells**2),
            Answer(f"disc.force_{axis}", share * weight, weight),
        ]
    return Case(setup, answers, scales.viscous_time, steady=dice.steady())


FAMILIES = (still_tank, taylor_green, cavity, bearing, disc_array)
