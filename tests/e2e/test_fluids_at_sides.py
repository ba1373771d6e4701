"""Two fluids at a pressure side: its sound, and interfaces that reach it or lie across it."""

import pytest
from harness import assert_close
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
