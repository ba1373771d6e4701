"""Settings near and past the method's limits are announced, and never give NaN in silence."""

import re

import h5py
import numpy as np
from harness import assert_close, assert_same_bits
from samples import discs

TOO_FAST = {
    "lattice.size": [96, 40],
    "geometry.shapes": [{"circle": [24, 19, 6]}],
    "flow.viscosity": 1e-4,
    "flow.collision": "trt",
    "boundaries.left": {"velocity": [0.2, 0]},
    "boundaries.right": {"pressure": 0},
    "boundaries.bottom": "wall",
    "boundaries.top": "wall",
    "run.steps": 20_000,
    "output.every": 5,
    "checkpoint.every": 5,
}


def test_divergence_is_foretold_and_keeps_the_last_good_checkpoint(duet):
    result = duet.run(TOO_FAST, status=3)
    assert re.search(r"warning: .*may diverge.*error: ", result.stderr, re.DOTALL)
    assert re.search(
        r"diverged by step \d+, near x = [\d.]+, y = [\d.]+\. .*Leave flow.collision out", result.stderr
    )
    assert result.summary["status"] == "diverged"
    with h5py.File(result.folder / "checkpoint.h5") as checkpoint:
        assert 0 < result.summary["steps"] - checkpoint.attrs["step"] <= 5
        assert all(np.isfinite(array[()]).all() for array in checkpoint["arrays"].values())
    assert np.isfinite(result.read("ux")).all()
    assert np.isfinite(result.series["max_speed"]).all()


def test_divergence_between_outputs_is_caught(duet):
    result = duet.run(TOO_FAST | {"output.every": 20_000, "output.series_every": 20_000}, status=3)
    assert result.summary["steps"] <= 2000


def test_chosen_collision_holds_a_thin_shear_layer(duet):
    """Two shear layers at Re 10,000, far too thin for the cells, roll up and lose energy."""
    case = {
        "lattice.size": [64, 64],
        "flow.viscosity": 0.05 * 64 / 1e4,
        "flow.initial_velocity": ["0.05 * tanh(1.25 * (16 - abs(y - 32)))", "0.0025 * cos(2 * pi * x / 64)"],
        "run.steps": 4000,
    }
    duet.run(case | {"flow.collision": "trt"}, status=3, output="trt")
    result = duet.run(case)
    assert_same_bits(duet.run(case | {"flow.collision": "regularized"}, output="given"), result)
    first, last = np.sum(result.read("ux") ** 2 + result.read("uy") ** 2, axis=(1, 2))
    assert 0.8 * first < last < first
    assert np.abs(result.last("uy")).max() > 0.02


def test_cell_peclet_warning_gives_the_refinement_that_cures_it(duet):
    case = {
        "lattice.dx": 1,
        "geometry.image": duet.write_image(discs(16, 8, [(5, 4, 2), (11, 0, 2), (11, 8, 2)])),
        "flow.viscosity": 0.05,
        "scalar.diffusivity": 1e-4,
        "boundaries.left": {"velocity": [0.05, 0], "scalar_inflow": 1},
        "boundaries.right": {"pressure": 0},
        "run.steps": 10,
    }
    warning = re.search(r"warning: .*cell Peclet.*", duet.run(case).stderr)[0]
    refine, dx = re.search(r"geometry.refine = (\d+) with lattice.dx = ([\d.e-]*\d)", warning).groups()
    assert_close(int(refine) * float(dx), 1, rel=1e-3)
    cured = duet.check(case, "--set", f"geometry.refine={refine}", "--set", f"lattice.dx={dx}")
    assert "Peclet" not in cured.stderr


def test_time_step_that_a_refusal_gives_is_accepted(duet):
    case = {
        "lattice": {"size": [16, 16], "dx": 1e-4, "dt": 1e-3},
        "flow.viscosity": 1e-5,
        "boundaries": {"left": "wall", "top": {"velocity": [0.09, 0]}},
        "run.steps": 100,
    }
    dt = re.search(r"0\.9 cells a step.*Set lattice.dt = ([\d.e-]*\d)", duet.refuse(case))[1]
    assert duet.run(case, "--set", f"lattice.dt={dt}").summary["warnings"] == []


def test_a_budget_that_rounding_has_spoiled_draws_a_warning(duet):
    """Near 1, a cell that should gain under 3e-8 a step gains nothing in single precision."""
    case = {
        "lattice.size": [4, 1],
        "lattice.precision": "single",
        "flow.viscosity": 0.1,
        "scalar.diffusivity": 1e-5,
        "boundaries.left": {"scalar": 1},
        "boundaries.right": "wall",
        "run.steps": 2_000_000,
        "output.series_every": 100_000,
    }
    result = duet.run(case)
    drift = abs(1 + result.final["left.scalar_passed"] / result.final["scalar_total"])
    assert drift > 1e-3
    assert "rounding has put the scalar's budget off" in result.stderr
