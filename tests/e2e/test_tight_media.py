"""Open fluid beside a matrix whose permeability is far less than a cell's area, and Forchheimer's drag."""

import h5py
import numpy as np
import pytest
from finite_volumes import heads_and_rate
from harness import DOUBLE, assert_close, assert_same_run, centres
from launcher import needs_mpi, run_on

DX, NU, RHO = 1e-6, 1e-6, 1000
WATER = {"lattice.dx": DX, "flow.viscosity": NU, "flow.density": RHO, "run.steady": 1e-4}
CHANNEL = {"boundaries.bottom": "wall", "boundaries.top": "wall"}
BETWEEN_PRESSURES = CHANNEL | {"boundaries.left": {"pressure": 1}, "boundaries.right": {"pressure": 0}}
X, Y = np.meshgrid(centres(40), centres(20))
GRAIN_X, GRAIN_Y = np.meshgrid(centres(32) - 16, centres(32) - 16)
GRAIN = np.hypot(GRAIN_X, GRAIN_Y) < 9.9
POCKETS = (np.hypot(X - 11, Y - 10) < 6) | (np.hypot(X - 27, Y - 7) < 3.5) | (np.hypot(X, Y - 20) < 4)


def medium(duet, permeability):
    """From an array in cells squared."""
    with h5py.File(duet.directory / "k.h5", "w") as file:
        file["k"] = permeability * DX**2
    return WATER | {
        "lattice.size": permeability.shape[::-1],
        "medium.permeability": {"file": "k.h5", "dataset": "/k"},
    }


def band(thickness, slope):
    return abs(X - 20 - slope * (Y - 10) - 0.01) < thickness / 2


def darcy_permeability(permeability):
    """Darcy's law with harmonic means, between two pressures. Open cells are only far less tight."""
    capped = np.minimum(permeability, 1e6 * permeability[np.isfinite(permeability)].max())
    return heads_and_rate(capped, capped)[1] * capped.shape[1] / capped.shape[0] * DX**2


def assert_finite_volumes(duet, permeability, keys=None):
    result = duet.run(medium(duet, permeability) | BETWEEN_PRESSURES | (keys or {}))
    expected = darcy_permeability(permeability)
    assert_close(result.final["right.flow_rate"], expected / (RHO * NU) / 2, rel=0.003)
    assert result.summary["steps"] < 10000
    assert "warning" not in result.stderr
    return result, expected


@pytest.mark.parametrize(
    ("thickness", "slope", "permeability"), [(5, 0.3, 1e-4), (1, 0.3, 1e-8), (1, 1, 1e-8), (3, 1.7, 1e-6)]
)
def test_a_tilted_band_passes_what_darcy_says(duet, thickness, slope, permeability):
    result, expected = assert_finite_volumes(duet, np.where(band(thickness, slope), permeability, np.inf))
    assert_close(result.summary["permeability"], expected, rel=0.01)


@pytest.mark.parametrize("sides", ["wall", "slip"])
def test_enclosed_pores_settle_in_a_matrix_that_touches_every_side(duet, sides):
    matrix = np.where(band(4, -0.5), 1e-8, 1e-6)
    assert_finite_volumes(duet, np.where(POCKETS, np.inf, matrix), dict.fromkeys(CHANNEL, sides))


def test_an_inlet_drives_its_flow_through_the_matrix(duet):
    inlet = {
        "boundaries.left": {"velocity": [1e-8, 0]},
        "boundaries.bottom": "slip",
        "boundaries.top": "slip",
    }
    flat = np.where(X < 15, 1e-6, np.inf)
    result = duet.run(medium(duet, flat) | BETWEEN_PRESSURES | inlet)
    assert_close(result.last("ux"), 1e-8, rel=0.003)
    assert_close(result.last("pressure")[:, 5], RHO * NU * 1e-8 * 9.5 * DX / (1e-6 * DX**2), rel=0.003)


@pytest.mark.parametrize("permeability", [0.5, 0.05, 1e-3, 1e-8])
def test_a_channel_beside_a_matrix_slips_as_brinkman_says(duet, permeability):
    """A boundary layer of a fifth of a cell is half lost, at each side."""
    field = np.where(Y[:, :4] < 10, np.inf, permeability)
    result = duet.run(medium(duet, field) | {"flow.acceleration": [1, 0]})
    depth = np.sqrt(permeability)
    exact = 25 / 6 + 1.5 * permeability + 2.5 * depth / np.tanh(5 / depth)
    width = 10 * np.cbrt(result.summary["permeability"] / (exact * DX**2))
    assert_close(width, 10, absolute=0.2 if 1e-3 < depth**2 < 0.1 else 0.05)


def test_a_tight_grain_resists_as_a_solid_one(duet):
    """Sangani and Acrivos (1982) at a solid fraction of 0.3."""
    x, y = np.meshgrid(centres(64) - 32, centres(64) - 32)
    case = medium(duet, np.where(np.hypot(x, y) < 19.777, 1e-8, np.inf)) | {"flow.acceleration": [0.1, 0]}
    assert_close(duet.run(case).summary["permeability"], (64 * DX) ** 2 / 102.9, rel=0.02)


def test_a_solute_is_not_carried_into_a_tight_grain(duet, start):
    """Diffusion alone enters by about a cell, while the fluid goes by several times."""
    case = medium(duet, np.where(GRAIN, 1e-6, np.inf)) | {
        "flow.acceleration": [2000, 600],
        "scalar.diffusivity": 2e-10,
        "scalar.initial": "(x - 16e-6)^2 + (y - 16e-6)^2 > 9.9e-6^2",
        "run.time": 5e-3,
    }
    del case["run.steady"]
    result = duet.run(case | start)
    assert result.last("ux").mean() * 5e-3 > 2 * 32 * DX
    assert result.last("scalar")[np.hypot(GRAIN_X, GRAIN_Y) < 4].max() < 2e-3
    assert_close(result.final["scalar_total"], result.series["scalar_total"][0], rel=1e-3)


def test_a_frozen_flow_carries_a_solute_through_a_band(duet):
    case = medium(duet, np.where(band(3, 0.3), 1e-6, np.inf)) | BETWEEN_PRESSURES
    del case["run.steady"]
    case |= {
        "boundaries.left": {"pressure": 1, "scalar_inflow": 1},
        "scalar.diffusivity": 1e-15,
        "scalar.start": "steady-flow",
        "run.time": 2e5,
    }
    result = duet.run(case)
    rate = darcy_permeability(np.where(band(3, 0.3), 1e-6, np.inf)) / (RHO * NU) / 2
    entered, left = -result.final["left.scalar_passed"], result.final["right.scalar_passed"]
    assert_close(entered, rate * 2e5, rel=0.003)
    assert_close(result.final["scalar_total"], entered - left, rel=1e-6)
    assert 0.98 < result.last("scalar").mean() < result.last("scalar").max() < 1 + 1e-6


@pytest.mark.parametrize(("permeability", "least", "most"), [(1e-6, 0, 1e-4), (0.5, 0.3, 1)])
def test_a_fast_stream_is_stable_round_a_porous_disc(duet, permeability, least, most):
    case = {
        "lattice.size": [40, 20],
        "flow.viscosity": 2e-3,
        "medium.permeability": f"(x - 12)^2 + (y - 11)^2 < 16 ? {permeability} : inf",
        "boundaries.left": {"velocity": [0.05, 0]},
        "boundaries.right": "outflow",
        "run.steps": 10000,
    }
    assert least < duet.run(case).last("ux")[11, 12] / 0.05 < most


def test_a_lid_pumps_nothing_into_the_matrix_below_it(duet):
    case = medium(duet, np.where(X + Y / 3 < 20, np.inf, 1e-6)) | CHANNEL
    result = duet.run(case | {"boundaries.left": "wall", "boundaries.top": {"velocity": [1e-3, 0]}})
    speed = np.hypot(result.last("ux"), result.last("uy"))
    assert speed.max() > 5e-4
    assert speed[X + Y / 3 >= 20].max() < 1e-8


def test_the_steady_flow_is_the_same_without_shortcuts_and_at_another_step(duet):
    case = medium(duet, np.where(band(2, 0.6), 1e-4, np.inf)) | BETWEEN_PRESSURES | {"run.steady": 1e-7}
    quick = duet.run(case)
    plain = duet.run(case | {"run.accelerate": False, "lattice.dt": 5e-8}, output="plain")
    assert_close(plain.last("ux"), quick.last("ux"), absolute=1e-5 * quick.last("ux").max())


@needs_mpi
def test_ranks_and_a_resume_keep_the_bits(duet):
    case = medium(duet, np.where(np.roll(POCKETS, 5, 0), np.inf, 1e-6)) | {"flow.acceleration": [1, 2]}
    duet.run(case | {"run.steps": 450}, status=None)
    assert_same_run(run_on(duet, 2, case), duet.run(case, output="unbroken"))


@pytest.mark.parametrize("permeability", ["4", "x < 4 ? 0.5 : 4", "x < 4 ? 0.02 : 0.05"])
def test_forchheimer_adds_a_drag_in_the_square_of_the_speed(duet, permeability):
    """Layers in series, at pore Reynolds numbers of 5 to 50."""
    dx, speed = 1e-3, 0.03
    case = WATER | {
        "lattice.size": [8, 2],
        "lattice.dx": dx,
        "medium.permeability": f"({permeability.replace('x', 'x / 1e-3')}) * 1e-6",
        "medium.forchheimer": 0.55,
    }
    k = dx**2 * np.array([float(word) for word in permeability.split()[-3::2]])
    push = np.mean(NU * speed / k + 0.55 * speed**2 / np.sqrt(k))
    result = duet.run(case | DOUBLE | {"flow.acceleration": [push, 0]})
    assert_close(result.last("ux"), speed, rel=0.002)
