"""Small cases, in each of which the control does one thing, and how to tell that it did."""

import re
from collections.abc import Callable
from typing import NamedTuple

import h5py
import numpy as np

WATER = {"lattice.size": [12, 8], "lattice.dx": 1e-3, "flow.viscosity": 1e-6, "flow.density": 1000}
PIPE = WATER | {"boundaries.right": {"pressure": 0}, "boundaries.bottom": "wall"}
BOX = WATER | {
    "scalar.diffusivity": 1e-6,
    "scalar.buoyancy": [0, 1e-2],
    "boundaries.left": "wall",
    "boundaries.bottom": "wall",
}
# No estimate foresees the flow that a source of heat drives.
HEATED = BOX | {"scalar.source": "x < 0.004 ? 0.1 : 0", "run.time": 8, "output.interval": 1.6}
PULSED = PIPE | {
    "boundaries.left": {"velocity": ["2e-4 * (1 + 0.2 * exp(-((t - 100) / 3)^2))", 0], "scalar_inflow": 1},
    "scalar.diffusivity": 1e-7,
    "run.time": 300,
    "output.interval": 100,
}
SLIT = {
    "lattice.size": [4, 24],
    "flow.viscosity": 0.3,
    "flow.acceleration": [1e-6, 0],
    "boundaries.bottom": "wall",
    "run.steady": 1e-5,
    "output.every": 1000,
}


def retreats(result):
    """The step from which, and the step to which, the run went back each time."""
    found = re.findall(r"at step (\d+) .* goes back to step (\d+)", result.stderr)
    return [(int(left), int(reached)) for left, reached in found]


def promotions(result):
    return [int(step) for step in re.findall(r"goes on in double from step (\d+)", result.stderr)]


def time_steps(series):
    """The mean from each row to the next."""
    return np.diff(series["time"]) / np.diff(series["step"])


def checkpoint_step(folder):
    with h5py.File(folder / "checkpoint.h5") as file:
        return int(file.attrs["step"])


def design_reynolds(result):
    """The cell Reynolds number that the collision is made for. Nothing but a checkpoint tells it."""
    with h5py.File(result.folder / "checkpoint.h5") as file:
        return file["lists/control"][0]


def has_brisk_interval(result):
    dt = time_steps(result.series)
    return 2 * dt.min() < min(dt[0], dt[-1])


def has_jumped(result):
    inflow = result.series["left.flow_rate"]
    return np.isclose(inflow[-1] / inflow[1], 0.5) and not retreats(result)


class Event(NamedTuple):
    case: dict
    has_happened: Callable
    earlier: dict | None = None  # the case of the result that run.from names


EVENTS = {
    "back to the start": Event(HEATED, lambda result: {to for _, to in retreats(result)} == {0}),
    "back to run.from": Event(
        HEATED | {"run.from": "earlier"},
        lambda result: {to for _, to in retreats(result)} == {0},
        BOX | {"scalar.initial": "x < 0.004 ? 0.01 : 0", "run.time": 5},
    ),
    "back to a later state": Event(
        BOX
        | {
            "lattice.size": [8, 6],
            "boundaries.left": {"scalar": "t < 2500 ? 0 : 1"},
            "boundaries.right": {"scalar": 0},
            "run.time": 2520,
            "output.interval": 280,
        },
        lambda result: any(to > 0 for _, to in retreats(result)),
    ),
    "brisk interval": Event(PULSED, has_brisk_interval),
    "new collision": Event(
        {
            "lattice.size": [8, 12],
            "flow.viscosity": 0.005,
            "boundaries.left": {"pressure": 4e-4},
            "boundaries.right": {"pressure": 0},
            "boundaries.bottom": "wall",
            "run.steps": 1000,
            "output.every": 250,
        },
        lambda result: design_reynolds(result) > 4 and not retreats(result),
    ),
    "jump": Event(
        PIPE
        | {
            "boundaries.left": {"velocity": ["t < 20 ? 2e-4 : 1e-4", 0]},
            "lattice.dt": 0.04,
            "run.time": 40,
            "output.interval": 10,
        },
        has_jumped,
    ),
    "double": Event(SLIT, promotions),
    "double when frozen": Event(
        PIPE
        | {
            "lattice.size": [24, 12],
            "boundaries.left": {"velocity": [1e-3, 0], "scalar_inflow": 1},
            "scalar.diffusivity": 1e-6,
            "scalar.start": "steady-flow",
            "run.steady": 1e-5,
            "output.every": 1000,
        },
        promotions,
    ),
}
