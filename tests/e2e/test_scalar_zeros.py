"""No zero of the scalar's scale is hidden in a result, and nothing slow is rounded to it."""

import numpy as np
import pytest
from harness import DOUBLE, WALLS, assert_close

WATER = {"lattice.dx": 1e-4, "flow.viscosity": 1e-6, "flow.density": 1000, "scalar.diffusivity": 1.4e-7}
DUCT = WATER | WALLS | {"lattice.size": [20, 10], "boundaries.right": {"pressure": 0}, "run.time": 0.6}


def with_zero_at(zero):
    """A step that an eddy lies behind, a tide, and a chimney."""
    start = {"scalar.initial": f"{zero} + 5 * (x > 1e-3)"}
    jet = {"velocity": ["y > 5e-4 ? 0.04 : 0", 0], "scalar": zero + 10}
    tide = {"velocity": ["3e-3 * sin(20 * t)", 0], "scalar_inflow": zero - 5}
    return {
        "eddy": DUCT
        | start
        | {"boundaries.left": jet, "run.time": 0.1, "boundaries.top": {"scalar_transfer": [1e-3, zero]}},
        "tide": DUCT | start | {"boundaries.left": tide},
        "chimney": DUCT
        | start
        | {"boundaries.left": {"pressure": 0}, "boundaries.top": {"scalar": zero + 9}}
        | {"scalar.buoyancy": [2e-3, 0], "scalar.reference": zero},
    }


@pytest.mark.parametrize("name", with_zero_at(0))
def test_constant_added_to_every_value_is_added_to_the_result(duet, name):
    plain, kelvin = (duet.run(with_zero_at(zero)[name], output=f"at{zero}") for zero in (0, 300))
    assert np.ptp(plain.last("scalar")) > 1
    assert_close(kelvin.last("scalar") - 300, plain.last("scalar"), absolute=1e-3)
    assert_close(kelvin.last("ux"), plain.last("ux"), absolute=1e-4 * plain.final["max_speed"])


def test_tide_brings_back_what_left(duet):
    case = DUCT | {"boundaries.left": {"pressure": "0.1 * sin(20 * t)"}, "scalar.initial": 300}
    series = duet.run(case).series
    assert series["right.flow_rate"].min() < 0 < series["right.flow_rate"].max()
    assert_close([series["scalar_min"], series["scalar_max"]], 300)


@pytest.mark.parametrize(
    "keys",
    [
        {"boundaries.left": {"velocity": [1e-3, 0]}},
        {"boundaries.left": {"pressure": 0.01}},
        {"boundaries.left": {"pressure": 0}, "boundaries.right": {"velocity": [1e-3, 0]}},
        {
            "boundaries.left": {"pressure": 0, "scalar_supply": 1},
            "flow.acceleration": [0.01, 0],
            "boundaries.right": "outflow",
        },
    ],
    ids=["velocity", "pressure", "suction", "pulled"],
)
def test_inlet_must_say_what_it_brings_to_a_scalar_that_is_not_0(duet, keys):
    assert "boundaries.left, which does not say" in duet.refuse(DUCT | keys | {"scalar.initial": 300})


def test_salty_start_needs_the_reference_of_its_sea(duet):
    sea = {"pressure": "25 * 9.81 * (1e-3 - y)", "scalar": 1}
    case = DUCT | {"scalar.buoyancy": [0, -0.245], "scalar.initial": 1, "boundaries.right": sea}
    assert "scalar.reference" in duet.refuse(case)


STILL = (
    WATER
    | WALLS
    | {"lattice.size": [2, 2], "scalar.start": "together", "lattice.dt": "1e-2 / 3", "run.steps": 300_000}
)
STILL |= {"output.series_every": 100_000}


@pytest.mark.parametrize(
    ("keys", "gain"),
    [
        ({"scalar.decay": 1e-7, "scalar.initial": 1}, np.expm1(-1e-4)),
        ({"scalar.source": 1e-6, "scalar.initial": "300 + 1e3 * x"}, 1e-3),
        ({"scalar.source": 1e-6}, 1e-3),
        ({"boundaries.left": {"scalar_supply": 2e-10}, "scalar.initial": "1e4 * x"}, 1e-3),
    ],
    ids=["decay", "source beside a slope", "source from nothing", "supply"],
)
def test_slow_process_is_not_rounded_away(duet, keys, gain):
    total = duet.run(STILL | keys).series["scalar_total"] / 4e-8
    assert_close(total[-1] - total[0], gain, rel=1e-3)


def test_budget_that_drifts_goes_on_in_double(duet):
    case = STILL | {"lattice.size": [4, 1], "scalar.diffusivity": 1e-10, "boundaries.left": {"scalar": 1}}
    result, exact = (
        duet.run(case | {"run.steps": 700_000}),
        duet.run(case | {"run.steps": 700_000} | DOUBLE, output="double"),
    )
    assert "let the scalar's budget drift" in result.stderr
    assert_close(result.final["scalar_total"], -result.final["left.scalar_passed"], rel=1e-3)
    assert_close(result.last("scalar"), exact.last("scalar"), rel=1e-3)
