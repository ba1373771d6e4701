"""Each piece of advice is followed to the letter, and must cure what it was given for."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
from following import NUMBER, follow, without
from harness import TESTS_ALL

BRIEF = {"run.steps": 100, "checkpoint.enabled": False}
LATTICE = BRIEF | {"lattice.size": [12, 8], "flow.viscosity": 0.1}
WATER = LATTICE | {"lattice.dx": 1e-3, "flow.viscosity": 1e-6, "flow.density": 1000}
SLIT = {"boundaries.bottom": "wall"}
SINGLE = {"lattice.precision": "single"}
TRT = {"flow.collision": "trt"}
FROZEN = {"scalar.diffusivity": 0.1, "scalar.start": "steady-flow"}
POST = {"geometry.shapes": [{"circle": [12, 7.3, 3]}], "lattice.size": [32, 16]}
PICTURE = {"geometry.image": "solid.png"}
DROP = {"lattice.size": [24, 24], "second_fluid.initial": "(x - 12)^2 + (y - 12)^2 < 49"}
OIL = {
    "lattice.size": [24, 24],
    "second_fluid.initial": "sqrt((x - 0.012)^2 + (y - 0.012)^2) < 0.007",
    "second_fluid.surface_tension": 1e-3,
}
SHAN_CHEN = LATTICE | {"lattice.size": [24, 4], "flow.viscosity": 1 / 6, "shan_chen.initial": "x < 12"}
AQUIFER = WATER | {
    "lattice.dx": 0.249,
    "medium.permeability": 1e-11,
    "medium.porosity": 0.3,
    "boundaries.left": {"pressure": 700},
    "boundaries.right": {"pressure": 0},
}


def lid(speed):
    return {"boundaries.left": "wall", "boundaries.top": {"velocity": [speed, 0]}}


def pipe(speed, **scalar):
    return SLIT | {"boundaries.left": {"velocity": [speed, 0], **scalar}, "boundaries.right": {"pressure": 0}}


def pictured(case):
    return without(case, "lattice.size") | PICTURE


def change(keys):
    return lambda message, case: case | keys


def alternative(index):
    return lambda message, case: follow(message.split(", or ")[index], case)


def within_ratio(key, first, other=None):
    """Brings the second fluid's value to the ratio that the message allows, and `other` the other way."""

    def reading(message, case):
        factor = case[first] / float(re.search(f"holds up to {NUMBER}", message)[1]) / case[key]
        return case | {key: case[key] * factor} | ({other: case[other] / factor} if other else {})

    return reading


class Advice(NamedTuple):
    words: str  # by which the message is known
    case: dict
    status: int | None = None  # of the run that gives it; None if `duet check` does
    reading: Callable = follow


THIN = WATER | SINGLE | lid(1e-3) | {"lattice.dt": 1e-7}
STIRRED = without(LATTICE, "run.steps") | lid("0.05 * sin(t / 37)")
ROUGH = LATTICE | POST | pipe(0.1) | {"flow.viscosity": 1e-3, "run.steps": 2000}
TRACED = LATTICE | pipe(0.05, scalar_inflow=1) | {"flow.viscosity": 0.02}
SI_TRACED = WATER | pipe(1e-3, scalar_inflow=1)
FORCED = LATTICE | SLIT | {"lattice.size": [2, 8], "flow.viscosity": 0.02, "run.steps": 3000}
CREEPING = without(LATTICE, "run.steps") | SLIT | {"flow.acceleration": [1e-6, 0], "lattice.size": [4, 24]}

ADVICE = {
    # The flow
    "side too fast": Advice("the method needs less", LATTICE | lid(0.57)),
    "side too fast, SI": Advice("the method needs less", WATER | lid(1e-3) | {"lattice.dt": 0.9}),
    "force too strong": Advice("adds .* cells a step", LATTICE | SLIT | {"flow.acceleration": [0.4, 0]}),
    "force too strong, SI": Advice(
        "adds .* cells a step", WATER | SLIT | {"flow.acceleration": [1e-3, 0], "lattice.dt": 1}
    ),
    "fast": Advice("Mach", LATTICE | lid(0.2)),
    "fast, SI": Advice("Mach", WATER | lid(1e-3) | {"lattice.dt": 0.2}),
    "grown fast": Advice(
        "has reached .*Mach",
        LATTICE
        | {"flow.viscosity": 0.05, "scalar.diffusivity": 0.05, "scalar.buoyancy": [0, 1e-2]}
        | {"scalar.source": "0.004 * sin(2 * pi * x / 12)", "run.steps": 1000},
        0,
    ),
    "cell Reynolds, given collision": Advice(
        "cell Reynolds", LATTICE | lid(0.05) | TRT | {"flow.viscosity": 1e-3}
    ),
    "cell Reynolds, given magic": Advice("cell Reynolds", WATER | lid(0.05) | {"flow.magic": 0.1}),
    "cell Reynolds": Advice("cell Reynolds", LATTICE | lid(0.05) | {"flow.viscosity": 1e-4}),
    "cell Reynolds, SI": Advice("cell Reynolds", WATER | lid(0.6)),
    "cell Reynolds, given step": Advice("cell Reynolds", WATER | lid(1) | TRT | {"lattice.dt": 1e-4}),
    "flow diverges": Advice("flow diverged", ROUGH | TRT, 3),
    "flow diverges, SI": Advice(
        "flow diverged",
        WATER
        | SLIT
        | {"boundaries.left": {"pressure": 1}, "boundaries.right": {"pressure": 0}, "lattice.dt": 0.2},
        3,
    ),
    "slipping walls": Advice(
        "walls slip", LATTICE | lid(0.01) | {"flow.collision": "bgk", "flow.viscosity": 1}
    ),
    "SI without dx": Advice(
        "give lattice.dx",
        LATTICE | lid(1e-3) | {"flow.viscosity": 1e-5},
        reading=change({"lattice.dx": 1e-3}),
    ),
    "viscosity lost, by step": Advice("cannot tell from 0", THIN, reading=alternative(0)),
    "viscosity lost, by precision": Advice("cannot tell from 0", THIN, reading=alternative(1)),
    "compression": Advice(
        "compression has put",
        without(WATER, "run.steps") | pipe("1e-3 * sin(t)") | {"lattice.dt": 0.04, "run.time": 20},
        0,
    ),
    # Steady states
    "too few steps": Advice("Raise run.steps", CREEPING | {"run.steady": 1e-3, "run.steps": 100}, 4),
    "too little time": Advice(
        "Raise run.time", without(WATER, "run.steps") | lid(1e-3) | {"run.steady": 1e-4, "run.time": 3}, 4
    ),
    "stalled in single": Advice("rounding stalls", CREEPING | SINGLE | {"run.steady": 1e-7}, 4),
    "stalled in double": Advice("rounding stalls", CREEPING | {"run.steady": 1e-17}, 4),
    "never steady": Advice("stopped shrinking", STIRRED | {"run.steady": 1e-4}, 4),
    # The scalar
    "cell Peclet": Advice("more false diffusion", TRACED | {"scalar.diffusivity": 1.2e-3}),
    "cell Peclet, forced": Advice(
        "more false diffusion",
        FORCED | {"flow.acceleration": [1e-4, 0], "scalar.diffusivity": 5e-4},
    ),
    "cell Peclet, picture": Advice("more false diffusion", pictured(TRACED) | {"scalar.diffusivity": 1.2e-3}),
    "cell Peclet, SI": Advice("more false diffusion", SI_TRACED | {"scalar.diffusivity": 2e-8}),
    "cell Peclet, given step": Advice(
        "more false diffusion", SI_TRACED | {"scalar.diffusivity": 2e-8, "lattice.dt": 0.1}
    ),
    "scalar's magic": Advice("only scalar.magic", TRACED | {"scalar.diffusivity": 0.01, "scalar.magic": 0.1}),
    "fast diffusion": Advice("spreads in waves", TRACED | {"scalar.diffusivity": 3}),
    "fast diffusion, SI": Advice(
        "spreads in waves", SI_TRACED | {"scalar.diffusivity": 1e-4, "lattice.dt": 0.03}
    ),
    "compressed scalar": Advice(
        "storage and diffusivity", TRACED | {"flow.viscosity": 0.5, "scalar.diffusivity": 0.05}
    ),
    "compressed scalar, SI": Advice(
        "storage and diffusivity",
        SI_TRACED | {"flow.viscosity": 1e-5, "scalar.diffusivity": 1e-6, "lattice.dt": 0.05},
    ),
    "no inflow": Advice(
        "does not say what it carries",
        WATER | pipe(1e-3) | {"scalar.diffusivity": 1e-6, "scalar.initial": 300},
        2,
        change(pipe(1e-3, scalar_inflow=300)),
    ),
    "no reference": Advice(
        "weight of the fluid outside",
        SI_TRACED | {"scalar.diffusivity": 1e-6, "scalar.initial": 1, "scalar.buoyancy": [0, 1e-4]},
        2,
    ),
    "frozen signal": Advice("freezes the flow", LATTICE | lid("0.01 * sin(t / 99)") | FROZEN),
    "budget": Advice(
        "budget off",
        LATTICE
        | {"lattice.size": [4, 1], "scalar.diffusivity": 1e-5, "output.series_every": 100_000}
        | {"boundaries.left": {"scalar": 1}, "boundaries.right": "wall", "run.steps": 2_000_000}
        | SINGLE,
        0,
    ),
    "flow will not settle": Advice(
        "stopped shrinking",
        LATTICE | POST | pipe(0.1) | {"flow.viscosity": 0.003, "boundaries.bottom": "slip"} | FROZEN,
        4,
    ),
    # A porous medium
    "pore Reynolds": Advice(
        "pore Reynolds",
        AQUIFER | {"medium.permeability": 1e-7},
        reading=change({"medium.permeability": 1e-8}),
    ),
    "tight cells": Advice(
        "tightest cells",
        LATTICE | pipe(1e-3) | {"medium.permeability": "x < 1 && y < 1 ? 1e-13 : 10"},
        reading=change({"medium.permeability": 10, "geometry.shapes": [{"box": [0, 0, 1, 1]}]}),
    ),
    "tight cells in single precision": Advice(
        "loses the flow", LATTICE | pipe(1e-3) | SINGLE | {"medium.permeability": "x < 1 ? 1e-4 : 10"}
    ),
    # Two fluids
    "magic of two fluids": Advice("remove flow.magic", WATER | OIL | {"flow.magic": 0.1}),
    "tension": Advice("ripples outrun", LATTICE | DROP | {"second_fluid.surface_tension": 0.9}),
    "tension, SI": Advice("ripples outrun", WATER | OIL | {"lattice.dt": 0.03}),
    "small drop": Advice(
        "blur away", WATER | OIL | {"second_fluid.initial": "sqrt((x - 0.012)^2 + (y - 0.012)^2) < 0.0015"}
    ),
    "capillary length": Advice(
        "capillary length",
        WATER | OIL | SLIT | {"second_fluid.density": 900, "flow.acceleration": [0, -9.81]},
    ),
    "capillary length, lattice": Advice(
        "capillary length",
        LATTICE
        | SLIT
        | {"lattice.size": [4, 24], "second_fluid.surface_tension": 1e-4, "second_fluid.density": 0.5}
        | {"second_fluid.initial": 0, "flow.acceleration": [0, -1e-4]},
    ),
    "narrow gaps": Advice(
        "gaps narrower", WATER | SLIT | {"lattice.size": [16, 2], "second_fluid.surface_tension": 1e-3}
    ),
    "compressed gas": Advice(
        "compresses the lighter", WATER | OIL | {"second_fluid.density": 2, "lattice.dt": 5e-3}
    ),
    "density ratio": Advice(
        "times as dense",
        WATER | OIL | {"second_fluid.density": 0.02, "second_fluid.viscosity": 1e-3},
        reading=within_ratio("second_fluid.density", "flow.density", "second_fluid.viscosity"),
    ),
    "viscosity ratio": Advice(
        "times as viscous",
        WATER | OIL | {"flow.viscosity": 2, "second_fluid.viscosity": 1e-6},
        reading=within_ratio("second_fluid.viscosity", "flow.viscosity"),
    ),
    "interface diverges": Advice(
        "The interface is too fast",
        LATTICE
        | DROP
        | {"second_fluid.surface_tension": 0.49, "second_fluid.density": 0.02, "run.steps": 1000},
        3,
    ),
    "fluids mix": Advice("the fluids mix", SHAN_CHEN | {"shan_chen.coupling": 1.5}),
    "sharp interface": Advice("too sharp", SHAN_CHEN | {"shan_chen.coupling": 6}),
    "Shan-Chen diverges": Advice(
        "Lower shan_chen.coupling",
        SHAN_CHEN | {"shan_chen.coupling": 30},
        3,
        change({"shan_chen.coupling": 3}),
    ),
    # The run
    "no way out": Advice(
        "no way out",
        LATTICE | pipe(0.01) | {"boundaries.right": "wall"},
        reading=change({"boundaries.right": {"pressure": 0}}),
    ),
    "drifting pressure": Advice(
        "will drift",
        LATTICE | pipe(0.01) | {"boundaries.right": {"velocity": [0.00999, 0]}},
        reading=change({"boundaries.right": {"pressure": 0}}),
    ),
    "too many steps": Advice(
        "past the limit of 2\\^53",
        without(WATER, "run.steps") | lid(1e-3) | {"run.time": 1e20},
        reading=change({"run.steady": 1e-3}),
    ),
}


def messages(process, words):
    return [
        line
        for line in re.findall(r"^(?:error|warning|not steady): (.*)", process.stderr, re.M)
        if re.search(words, line)
    ]


# These are slow, or repeat another's advice in other units.
LEFT_OUT = {
    "budget",
    "flow will not settle",
    "side too fast, SI",
    "force too strong, SI",
    "fast",
    "fast diffusion",
    "compressed scalar, SI",
    "cell Peclet",
    "cell Reynolds, SI",
    "capillary length",
    "tension, SI",
    "too little time",
}


@pytest.mark.parametrize("name", [name for name in ADVICE if TESTS_ALL or name not in LEFT_OUT])
def test_advice_works(duet, name):
    words, case, status, reading = ADVICE[name]
    if "geometry.image" in case:
        duet.write_image(np.arange(8 * 12).reshape(8, 12) < 12)
    provoked = (
        duet.check(case, status=None) if status is None else duet.run(case, status=status, output="ill")
    )
    found = messages(provoked, words)
    assert found, provoked.stderr
    cured = duet.run(reading(found[-1], case), status=None)
    assert cured.folder.joinpath("summary.json").exists(), f"{found[-1]}\n{cured.stderr}"
    assert cured.summary["status"] in ("done", "steady"), f"{found[-1]}\n{cured.stderr}"
    assert not messages(cured, words), found[-1]


# A flow that peaks early.
PEAKING = {
    "lattice.size": [12, 8],
    "flow.viscosity": 0.1,
    "scalar.diffusivity": 5e-4,
    "scalar.initial": "x < 6",
    "boundaries.left": {"velocity": ["0.02 + 0.2 * exp(-((t - 300) / 100)^2)", 0], "scalar_inflow": 1},
    "boundaries.right": {"pressure": 0},
    "output.series_every": 10,
    "run.steps": 1500,
}


def quoted(result, pattern):
    (found,) = re.findall(pattern, "\n".join(result.summary["warnings"]))
    return np.array(found, float)


@pytest.mark.parametrize("stops", [[], [250], [800]], ids=["unbroken", "resumed before", "resumed after"])
def test_warnings_quote_the_worst_of_the_run(duet, stops):
    for stop in stops:
        duet.run(PEAKING | {"run.steps": stop})
    result = duet.run(PEAKING)
    series = result.series
    speed = series["max_speed"].max()
    assert series["max_speed"][-1] < speed / 5
    assert quoted(result, f"flow has reached {NUMBER} cells a step") == float(f"{speed:.2g}")
    assert quoted(result, f"across the flow has reached {NUMBER}") == float(f"{speed / 5e-4:.3g}")


def test_error_from_compression_is_quoted_after_a_resume(duet):
    pulse = (
        without(WATER, "checkpoint.enabled") | pipe("1e-3 * exp(-((t - 12) / 2)^2)") | {"lattice.dt": 0.04}
    )
    pattern = f"off by up to {NUMBER}%"
    unbroken = duet.run(pulse | {"run.steps": 1000}, output="unbroken")
    duet.run(pulse | {"run.steps": 800})
    assert quoted(duet.run(pulse | {"run.steps": 1000}), pattern) == quoted(unbroken, pattern) > 2
