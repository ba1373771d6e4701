"""Geometries and cases that several files use."""

import numpy as np
from harness import centres
from turning import Strip


def discs(length, width, circles):
    x, y = np.meshgrid(centres(length), centres(width))
    return np.any([np.hypot(x - x0, y - y0) <= radius for x0, y0, radius in circles], axis=0)


def grains(side):
    """A strip and its solids, [n, s]. Grains touch all four sides, and one nearly touches the outlet."""
    circles = [(0, 8, 3.5), (1, 20, 2.5), (11, 14, 4), (12, 1, 4), (21, 23, 4), (23, 8, 4.5), (31, 16, 3)]
    return Strip(side, 41, 24), discs(41, 24, [*circles, (41, 5, 3.5), (40, 21, 2), (37.5, 11.5, 2)])


def flow_through_grains(duet, side, inlet, outlet=None):
    strip, solid = grains(side)
    case = strip.case(inlet, outlet or {"pressure": 0}, "wall")
    return strip, case | {"geometry.image": duet.write_image(strip.turn(solid)), "flow.viscosity": 0.1}


def slit(side, width, acceleration=1e-6, viscosity=1 / 6):
    """Periodic along a force, between two walls."""
    strip = Strip(side, 4, width)
    flow = {"flow.viscosity": viscosity, "flow.acceleration": strip.vector(acceleration)}
    return strip, strip.case(flanks="wall") | flow


def slit_permeability(width):
    """The parabola's mean over the cell centres."""
    return width**2 / 12 + 1 / 24


def pulse_through_grains(duet, nx, ny):
    """Uses every kind of state that a run has: signals in mid-pulse, a curved wall, meters and probes."""
    solid = np.random.default_rng(7).random((ny, nx)) < 0.06
    solid[ny // 2, nx // 2] = False
    return {
        "geometry.image": duet.write_image(solid),
        "geometry.shapes": [{"name": "post", "circle": [nx / 4, ny / 2, 3.3], "scalar": "sin(t / 90)^2"}],
        "flow.viscosity": 0.05,
        "scalar.diffusivity": 0.02,
        "boundaries.left": {"velocity": ["0.01 * sin(t / 200)^2", 0], "scalar_inflow": "t < 500 ? 1 : 0"},
        "boundaries.right": {"pressure": 0},
        "boundaries.bottom": "wall",
        "boundaries.top": "slip",
        "probes": [{"name": "p", "at": [nx // 2 + 0.5, ny // 2 + 0.5]}, {"name": "s", "x": nx // 2}],
        "run.steps": 1000,
        "output.every": 250,
        "output.series_every": 40,
    }


STEADY_INLET = {"boundaries.left": {"velocity": [0.005, 0], "scalar_inflow": "t < 500 ? 1 : 0"}}

TINY = {"lattice.size": [8, 6], "flow.viscosity": 0.1, "flow.acceleration": [1e-5, 0], "run.steps": 10}

ENDLESS = {"run.steps": 10**9, "output.every": 10**9}

# Without walls the force would speed the flow up until it diverged, which takes a fast machine 0.1 s.
ENDLESS_CHANNEL = TINY | ENDLESS | {"boundaries.top": "wall"}


def covered(side, x, y, radius, samples=16):
    """The share of each pixel, [y, x], that a disc in a periodic square covers."""
    fine = (np.arange(side * samples) + 0.5) / samples
    dx, dy = ((fine - centre + side / 2) % side - side / 2 for centre in (x, y))
    return (np.hypot(dx, dy[:, None]) < radius).reshape(side, samples, side, samples).mean((1, 3))


# All that an aquifer can have at once, with wells on the cuts between ranks.
BUSY_AQUIFER = {
    "lattice.size": [37, 30],
    "lattice.dx": 4,
    "flow.viscosity": 1e-6,
    "medium.conductivity": "1e-4 * exp(sin(x / 20) * cos(y / 15))",
    "medium.porosity": 0.25,
    "medium.dispersivity": ["2 + x / 100", 0.3],
    "medium.storage": 1e-3,
    "medium.recharge": "1e-7 * (1 + sin(t / 1e6))",
    "medium.recharge_scalar": "x < 50",
    "scalar.diffusivity": "1e-9 * (1 + y / 100)",
    "scalar.retardation": "1 + (x > 70)",
    "scalar.decay": "1e-8 * y",
    "wells": [
        {"name": "a", "at": [41, 60], "rate": "t > 5e5 ? 1e-3 : 0", "scalar": 1},
        {"name": "b", "at": [100, 40], "rate": -2e-4},
    ],
    "boundaries.left": {"head": 1},
    "boundaries.right": {"head": 0},
    "run.time": 1e6,
}
FLOW_OF_BUSY_AQUIFER = {
    key: value for key, value in BUSY_AQUIFER.items() if "scalar" not in key and "dispersivity" not in key
} | {"wells": BUSY_AQUIFER["wells"][1:]}


# A model, its keys, and a scalar beside it.
PHASE_FIELD = "second_fluid", {"surface_tension": 0.02, "density": 0.2}
TWO_FLUIDS = [
    ("shan_chen", {"coupling": 3}, {}),
    (*PHASE_FIELD, {}),
    (*PHASE_FIELD, {"scalar": {"diffusivity": 0.01, "partition": 5, "initial": "1 + sin(x + y)"}}),
]
