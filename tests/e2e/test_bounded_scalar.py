"""A scalar keeps its range at any cell Peclet number, and stays accurate there."""

import numpy as np
import pytest
from harness import DOUBLE, WALLS, assert_close, centres
from scipy.special import erf

DX, SPEED = 1e-5, 1e-2
WATER = {"lattice.dx": DX, "flow.viscosity": 1e-6, "flow.density": 1000}
EVERY_STEP = {"output.series_every": 1, "checkpoint.enabled": False}


def at_peclet(peclet):
    return {"scalar.diffusivity": SPEED * DX / peclet}


def stream(size, degrees=0):
    """A uniform one, round a periodic box."""
    velocity = [SPEED * np.cos(np.radians(degrees)), SPEED * np.sin(np.radians(degrees))]
    return WATER | {"lattice.size": size, "flow.initial_velocity": velocity}


def span(result):
    return result.series["scalar_min"].min(), result.series["scalar_max"].max()


def assert_within(result, low, high, share=1e-5):
    least, most = span(result)
    assert low - share * (high - low) <= least and most <= high + share * (high - low), (least, most)
    assert most - least > 0.9 * (high - low)
    assert "no longer held" not in result.stderr


@pytest.mark.parametrize("peclet", [0.5, 2, 19, 1e4])
def test_two_streams_past_posts_stay_in_range(duet, start, peclet):
    inlet = {"velocity": [SPEED, 0], "scalar_inflow": f"y < {10 * DX} ? 350 : 300"}
    case = WATER | WALLS | at_peclet(peclet) | start | EVERY_STEP
    case |= {
        "lattice.size": [40, 20],
        "geometry.shapes": [{"circle": [x * DX, y * DX, 3.2 * DX]} for x, y in ((12, 8.4), (24.5, 13))],
        "boundaries.left": inlet,
        "boundaries.right": {"pressure": 0},
        "scalar.initial": 300,
        "run.time": 50 * DX / SPEED,
    }
    series = (result := duet.run(case)).series
    assert_within(result, 300, 350)
    assert_close(series["left.scalar_mean"][-1], 325, rel=1e-6)


@pytest.mark.parametrize("dispersivity", [[1, 0.1], [1, 0], [0, 0]])
def test_front_past_a_lens_of_silt_stays_in_range(duet, start, dispersivity):
    lens = "(x - 20)^2 + (y - 10)^2 < 25"
    case = WATER | WALLS | start
    case |= {
        "lattice.size": [40, 20],
        "lattice.dx": 1,
        "medium.permeability": f"{lens} ? 1e-13 : 1e-11",
        "medium.porosity": f"{lens} ? 0.1 : 0.3",
        "medium.dispersivity": dispersivity,
        "scalar.diffusivity": 1e-9,
        "boundaries.left": {"pressure": 3924, "scalar_inflow": 1},
        "boundaries.right": {"pressure": 0},
        "run.time": 1.2e7,
        "output.series_every": 11,
    }
    assert_within(duet.run(case), 0, 1)


@pytest.mark.parametrize("peclet", [2, 300])
def test_moving_walls_and_held_values_stay_in_range(duet, peclet):
    spin = [f"{SPEED / 5 / DX} * ({12.2 * DX} - y)", f"{SPEED / 5 / DX} * (x - {11.7 * DX})"]
    case = WATER | WALLS | at_peclet(peclet) | EVERY_STEP
    case |= {
        "lattice.size": [24, 24],
        "geometry.shapes": [{"circle": [11.7 * DX, 12.2 * DX, 5 * DX], "velocity": spin}],
        "boundaries.top": {"velocity": [SPEED, 0]},
        "boundaries.left": {"scalar": 1},
        "boundaries.right": {"scalar_transfer": [1, -1]},
        "scalar.initial": f"y < {12 * DX} ? 1 : -1",
        "run.time": 20 * DX / SPEED,
    }
    assert_within(duet.run(case), -1, 1)


def test_pulsed_flow_compresses_nothing_out_of_range(duet):
    inlet = {"velocity": [f"{SPEED} * (t < 0.01 ? 1 : 0.3 + sin(600 * t))", 0], "scalar": "t < 0.02"}
    case = WATER | WALLS | at_peclet(30) | EVERY_STEP | {"lattice.size": [30, 10], "run.time": 0.03}
    case |= {
        "boundaries.left": inlet,
        "boundaries.right": {"pressure": 0},
        "scalar.initial": f"x > {20 * DX}",
    }
    assert_within(duet.run(case), 0, 1)


@pytest.mark.parametrize("degrees", [0, 30, 45])
def test_front_inside_the_range_hardly_overshoots(duet, start, degrees):
    """So only the values around a cell hold it."""
    disc = f"((x - {20 * DX})^2 + (y - {20 * DX})^2 < {(10 * DX) ** 2})"
    case = stream([40, 40], degrees) | at_peclet(50) | start
    case |= {"scalar.initial": disc, "run.time": 30 * DX / SPEED, "output.interval": DX / SPEED}
    case |= {"scalar.source": f"1e-20 * sin(x / {DX})"}  # which leaves the case no range at all
    frames = duet.run(case).read("scalar")
    assert frames.min() > -0.02 and 0.99 < frames[-1].max() <= frames.max() < 1.02


def layer(size, degrees, peclet):
    """Between two uniform streams that meet at the left side, 20 cells up."""
    velocity = [SPEED * np.cos(np.radians(degrees)), SPEED * np.sin(np.radians(degrees))]
    inlet = {"velocity": velocity, "scalar_inflow": f"y > {20 * DX} && y < {(20 + size[1] // 2) * DX}"}
    return (
        stream(size, degrees)
        | at_peclet(peclet)
        | {
            "boundaries.left": inlet,
            "boundaries.right": {"pressure": 0},
            "scalar.start": "steady-flow",
            "run.time": 2.3 * size[0] * DX / SPEED,
        }
    )


def test_layer_along_the_grid_is_the_error_function(duet):
    found = duet.run(layer([305, 64], 0, 100)).last("scalar")[:36, 300]
    exact = (1 + erf((centres(36) - 20) / np.sqrt(4 * 300.5 / 100))) / 2
    assert_close(found, exact, absolute=0.04)


@pytest.mark.parametrize("peclet", [100, 190, 1e4])
def test_false_diffusion_of_an_oblique_layer_is_as_stated(duet, peclet):
    """Two layers cross each column, and c (1 - c) adds up to sigma / sqrt(pi) across each."""
    result = duet.run(layer([265, 128], 30, peclet))
    c, cosine = result.last("scalar"), np.cos(np.radians(30))
    for cells in 30, 100, 300:
        columns = slice(round(cells * cosine) - 3, round(cells * cosine) + 3)
        sigma = np.sqrt(np.pi) * (c * (1 - c))[:, columns].sum(0).mean() * cosine / 2
        assert 0 < sigma**2 - 2 * cells / peclet < (0.9 if peclet <= 100 else 0.8 + 2 * cells / 130)
    assert ("more false diffusion than true" in result.stderr) == (peclet > 200)


@pytest.mark.parametrize("peclet", [1, 10, 50])
def test_carried_patch_spreads_by_its_own_diffusivity(duet, start, peclet):
    case = stream([96, 1]) | at_peclet(peclet) | start | DOUBLE
    case |= {"scalar.initial": f"exp(-(x / {DX} - 40)^2 / 50)", "run.time": 16 * DX / SPEED}
    first, last = duet.run(case).read("scalar")[[0, -1], 0]
    variances = [np.cov(centres(96), aweights=np.abs(c), ddof=0) for c in (first, last)]
    assert_close(variances[1] - variances[0], 32 / peclet, absolute=0.01 * variances[1])


def test_boundary_layer_at_an_absorbing_wall_is_leveque_s(duet):
    """Plane Couette flow over a wall held at 0, at a cell Peclet number of 200 under the lid."""
    height, length = 20 * DX, 150 * DX
    case = WATER | at_peclet(200) | {"lattice.size": [150, 20], "scalar.start": "steady-flow"}
    case |= {
        "boundaries.left": {"velocity": [f"{SPEED} * y / {height}", 0], "scalar_inflow": 1},
        "boundaries.right": {"pressure": 0},
        "boundaries.top": {"velocity": [SPEED, 0]},
        "boundaries.bottom": {"scalar": 0},
        "scalar.initial": 1,
        "run.steady": 1e-3,
    }
    diffusivity = case["scalar.diffusivity"]
    exact = 0.8075 * diffusivity * (SPEED / height * length**2 / diffusivity) ** (1 / 3)
    flux = duet.run(case).final["bottom.scalar_flux"]
    assert_close(flux, exact, rel=0.03)


def test_value_that_the_survey_missed_still_comes_in(duet):
    """A run without an end is surveyed for one viscous time."""
    case = stream([20, 2]) | at_peclet(2) | {"run.steps": 30_000, "output.series_every": 100}
    case |= {
        "boundaries.left": {"velocity": [SPEED, 0], "scalar_inflow": "t < 0.1 ? 1 : 3"},
        "boundaries.right": {"pressure": 0},
    }
    result = duet.run(case)
    assert "no longer held" in result.stderr
    assert_close(result.last("scalar"), 3, rel=1e-3)


def test_aquifer_whose_links_outrun_its_cells_stays_in_range(duet):
    case = (
        WATER
        | WALLS
        | {"lattice.size": [40, 20], "lattice.dx": 0.1, "scalar.diffusivity": 1e-9, "run.time": 4e5}
    )
    case |= {
        "medium.permeability": "1e-11 * exp(4 * sin(3 * x + y) * cos(4 * y - x))",
        "medium.porosity": 0.3,
        "medium.dispersivity": [0.1, 0.01],
        "boundaries.left": {"pressure": 500, "scalar_inflow": 1},
        "boundaries.right": {"pressure": 0},
    }
    assert_within(duet.run(case), 0, 1)


def test_plume_spreads_across_the_flow_by_its_small_dispersivity(duet):
    case = WATER | {"lattice.size": [96, 48], "lattice.dx": 1, "flow.acceleration": [1, 0], "run.time": 3e6}
    case |= {"medium.permeability": 1e-11, "medium.dispersivity": [1, 0.01], "scalar.diffusivity": 1e-12}
    case |= {"scalar.initial": "exp(-((x - 30)^2 + (y - 24)^2) / 50)", "scalar.start": "steady-flow"}
    first, last = (
        np.cov(centres(48), aweights=np.abs(c.sum(1)), ddof=0) for c in duet.run(case).read("scalar")[[0, -1]]
    )
    assert_close(last - first, 2 * 0.01 * 30, rel=0.03)
