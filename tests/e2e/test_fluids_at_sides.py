"""Two fluids at a pressure side: its sound, and interfaces that reach it or lie across it."""

import numpy as np
import pytest
from harness import WALLS, assert_close
from turning import Strip

DX, WIDTH = 2e-6, 32e-6
AIR = {"viscosity": 1.5e-5, "density": 1.2}
WATER = {"viscosity": 1e-6, "density": 998}
DECANE = {"viscosity": 1.3e-6, "density": 730}


@pytest.mark.parametrize(
    ("first", "second", "tension", "angle", "speed"),
    [(WATER, AIR, 0.072, 150, 1), (AIR, WATER, 0.072, 40, 1), (WATER, DECANE, 0.05, 140, 0.05)],
    ids=["air", "water", "oil"],
)
def test_pumped_fluid_breaks_through_and_flows_on(duet, first, second, tension, angle, speed):
    case = Strip("left", 32, 16).case({"velocity": [speed, 0], "phase": 1}, {"pressure": 0}, "wall")
    case |= {"lattice.dx": DX, "flow": first, "run.time": 30 * DX / speed}
    case["second_fluid"] = second | {
        "surface_tension": tension,
        "contact_angle": angle,
        "initial": "x < 48e-6",
    }
    result = duet.run(case)
    assert result.summary["warnings"] == []
    assert result.final["saturation"] > 0.98 and result.final["max_speed"] < 2.5 * speed
    assert_close(result.final["right.flow_rate"], speed * WIDTH, rel=0.01)


@pytest.mark.parametrize("second", [AIR, DECANE], ids=["air", "oil"])
def test_layers_pass_between_two_pressures(duet, second):
    """With the flow rate of two layers in a long slit, each of depth h."""
    h, length, drop, upper = WIDTH / 2, 96 * DX, 20, f"y > {WIDTH / 2}"
    ends = ({"pressure": pressure, "phase": upper} for pressure in (drop, 0))
    case = Strip("left", 96, 16).case(*ends, "wall") | {"lattice.dx": DX, "flow": WATER, "run.time": 4e-4}
    result = duet.run(case | {"second_fluid": second | {"surface_tension": 0.03, "initial": upper}})
    a, b = (fluid["viscosity"] * fluid["density"] for fluid in (WATER, second))
    expected = drop / length * h**3 / 12 * ((7 * a + b) / a + (7 * b + a) / b) / (a + b)
    assert_close(result.final["saturation"], 0.5, absolute=0.01)
    assert_close(result.final["right.flow_rate"], expected, rel=0.05)


@pytest.mark.parametrize("top", ["wall", "outflow"])
def test_layers_stay_at_rest_beside_an_outflow(duet, top):
    """A constant pressure there would drive 0.3 m/s."""
    case = WALLS | {"boundaries.right": "outflow", "boundaries.top": top, "lattice.size": [24, 32]}
    case |= {"lattice.dx": 2e-4, "flow": WATER | {"acceleration": [0, -9.81]}, "run.time": 0.5}
    oil = {"viscosity": 1e-5, "density": 850, "surface_tension": 0.03, "initial": "y > 3.2e-3"}
    result = duet.run(case | {"second_fluid": oil})
    assert result.series["max_speed"].max() < 1e-3
    assert_close(result.final["saturation"], 0.5, absolute=0.002)


def test_liquid_pressed_into_a_gas_takes_its_own_step_and_precision(duet):
    """The gas cannot outrun it, and rounding leaves no speckle on its pressure."""
    mercury = {"viscosity": 1.14e-7, "density": 13534, "surface_tension": 0.485, "initial": "x < 32e-6"}
    case = Strip("left", 32, 16).case({"pressure": 5e4, "phase": 1}, {"pressure": 0}, "wall")
    result = duet.run(case | {"lattice.dx": DX, "flow": AIR, "second_fluid": mercury, "run.time": 4e-6})
    assert result.summary["warnings"] == [] and result.summary["steps"] < 20_000
    assert_close(result.series["left.flow_rate"][-1], -5e4 / (13534 * 32e-6) * 4e-6 * WIDTH, rel=0.1)
    assert np.abs(np.diff(result.last("pressure")[8, :8], 2)).max() < 0.05 * 5e4


def test_second_fluid_that_is_nowhere_gets_a_warning(duet):
    case = {"lattice.size": [32, 32], "lattice.dx": DX, "flow": WATER, "run.steps": 1}
    drop = {"surface_tension": 0.03, "initial": "(x - 16)^2 + (y - 16)^2 < 64"}
    assert "x and y are in metres" in duet.check(case | {"second_fluid": drop}).stderr
