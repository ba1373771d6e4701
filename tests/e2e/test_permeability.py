"""Body forces, permeability and porosity, and the honesty of `run.steady`."""

import re

import numpy as np
import pytest
from harness import DOUBLE, assert_close
from samples import slit, slit_permeability
from turning import SIDES, Strip

CONVERGED = DOUBLE | {"run.steady": 1e-8}


@pytest.mark.parametrize(("side", "tau"), [("left", 0.6), ("right", 1), ("bottom", 2), ("top", 0.6)])
def test_permeability_does_not_depend_on_viscosity(duet, side, tau):
    _, case = slit(side, 8, viscosity=(tau - 0.5) / 3)
    summary = duet.run(case | CONVERGED).summary
    assert summary["status"] == "steady"
    assert_close(summary["permeability"], 5.375, rel=1e-7)


@pytest.mark.parametrize(("tau", "permeability"), [(0.6, 5.257), (1, 5.417), (2, 6.750)])
def test_bgk_has_its_known_slip(duet, tau, permeability):
    _, case = slit("left", 8, viscosity=(tau - 0.5) / 3)
    result = duet.run(case | CONVERGED | {"flow.collision": "bgk"})
    assert_close(result.summary["permeability"], permeability, absolute=5e-4)
    assert ("lets walls slip" in result.stderr) == (tau == 2)


def half_solid(duet, strip):
    return {"geometry.image": duet.write_image(strip.turn(abs(strip.n_centres - 20) > 10))}


def test_porosity_counts_once(duet, side):
    strip = Strip(side, 4, 40)
    flow = {"flow.viscosity": 1 / 6, "flow.acceleration": strip.vector(1e-6), "run.steady": 1e-4}
    summary = duet.run(half_solid(duet, strip) | flow).summary
    assert summary["porosity"] == 0.5
    assert_close(summary["permeability"], 16.67, rel=2e-3)


def test_permeability_in_darcy(duet):
    flow = {"flow.viscosity": 1e-6, "flow.density": 1000, "flow.acceleration": [10, 0], "run.steady": 1e-4}
    result = duet.run(half_solid(duet, Strip("left", 4, 40)) | flow | {"lattice.dx": 1e-6})
    assert_close(result.summary["permeability"], 16.67e-12, rel=2e-3)
    assert_close(result.summary["permeability_darcy"], 16.9, rel=2e-3)
    assert "darcy" in result.stdout


def test_padding_leaves_the_sample_as_it_is(duet, side):
    strip = Strip(side, 120, 16)
    case = strip.case({"pressure": 1e-4}, {"pressure": 0}) | {
        "lattice.size": strip.pair(120 + 2 * 16, 16),
        "geometry.image": duet.write_image(strip.turn(abs(strip.n_centres - 8) > 4)),
        "geometry.pad": {strip.near: 16, strip.far: 16},
        "flow.viscosity": 0.1,
        "run.steady": 1e-4,
    }
    summary = duet.run(case | DOUBLE).summary
    assert summary["porosity"] == 0.5
    assert_close(summary["permeability"], slit_permeability(8) / 2, rel=0.02)  # less the entrance losses


def test_unconverged_value_is_marked(duet):
    _, case = slit("left", 128)
    result = duet.run(case | {"run.steps": 1000, "run.steady": 1e-5}, status=4)
    assert result.summary["status"] == "not-steady"
    assert "Raise run.steps" in result.stderr
    assert result.read("step").tolist() == [0, 1000]


def test_wide_slit_converges_in_double_precision(duet):
    _, case = slit("left", 128)
    summary = duet.run(case | DOUBLE | {"run.steady": 1e-5}).summary
    assert_close(summary["permeability"], slit_permeability(128), rel=1e-5)


def test_wide_slit_stalls_in_single_precision_and_says_so(duet):
    _, case = slit("left", 128)
    result = duet.run(case | {"run.steady": 1e-5, "lattice.precision": "single"}, status=4)
    assert 'lattice.precision = "double"' in result.stderr
    error = abs(result.summary["permeability"] / slit_permeability(128) - 1)
    assert error < 3e-3
    assert error < 2 * result.summary["steady_distance"]


def test_single_precision_keeps_a_weak_force(duet):
    _, case = slit("left", 16, acceleration=1e-8)
    assert_close(duet.run(case | {"run.steps": 4000}).summary["permeability"], 21.375, rel=1e-4)


@pytest.mark.parametrize("collision", ["trt", "bgk", "regularized"])
def test_force_gives_its_acceleration(duet, collision):
    case = {"lattice.size": [9, 7], "flow.viscosity": 0.05, "flow.collision": collision, "run.steps": 1000}
    result = duet.run(case | {"flow.acceleration": [0.6e-6, -0.8e-6]})
    assert_close(result.last("ux"), 0.6e-3, rel=1e-4)
    assert_close(result.last("uy"), -0.8e-3, rel=1e-4)
    assert_close(result.series["max_speed"], 1e-6 * result.series["time"], absolute=1e-7)


@pytest.mark.parametrize(("side", "drive"), list(zip(SIDES, ["force", "pressure"] * 2, strict=True)))
def test_pores_that_do_not_connect_have_no_permeability(duet, side, drive):
    strip = Strip(side, 24, 12)
    if drive == "force":
        case = strip.case(flanks="wall") | {"flow.acceleration": strip.vector(1e-6)}
    else:
        case = strip.case({"pressure": 1e-4}, {"pressure": 0}, "wall")
    diagonal_barrier = strip.s_centres - strip.n_centres == 6
    case |= {"geometry.image": duet.write_image(strip.turn(diagonal_barrier)), "flow.viscosity": 0.1}
    result = duet.run(case | {"run.steady": 1e-3})
    assert result.summary["permeability"] == 0
    assert f"do not connect along {strip.along}" in result.stderr


def test_stray_line_that_nearly_seals_a_picture_is_named(duet, side):
    strip = Strip(side, 120, 40)
    case = strip.case({"pressure": 1e-6}, {"pressure": 0}, "wall") | {"flow.viscosity": 0.1, "run.steps": 0}
    del case["lattice.size"]

    def warnings(columns):
        solid = np.isin(np.floor(strip.s_centres), columns) & (strip.n_centres > 3)
        image = {"geometry.image": duet.write_image(strip.turn(solid)), "geometry.refine": 2}
        return duet.command("check", duet.write_case(case | image), "--backend", "cpu").stderr

    assert re.search(rf"{side} end has 3 open pixels, against 40 .* cut 5 pixels", warnings([4]))
    assert warnings(range(5)) == warnings([60]) == ""  # a port, and a plate within the sample


def test_etch_depth_adds_its_drag(duet, side):
    """The depth-averaged flow in a flat duct is Brinkman's, with a permeability of h^2 / 12."""
    depth, width = 16, 32
    strip, case = slit(side, width)
    result = duet.run(case | CONVERGED | {"medium.depth": depth})
    layer = depth / np.sqrt(12)
    shape = 1 - np.cosh((strip.n_centres - width / 2) / layer) / np.cosh(width / 2 / layer)
    plug = 1e-6 * layer**2 / (1 / 6)
    assert_close(strip.speed_along(result), plug * shape, absolute=3e-3 * plug)
