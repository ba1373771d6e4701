"""What is at rest in the phase field stays so, and what barely moves is measured right."""

import pytest
from harness import DOUBLE, WALLS, assert_close, centres

DX = 2e-6
TENSION = 0.03
WATER = {"lattice.dx": DX, "flow.viscosity": 1e-6, "flow.density": 1000}
WATER |= {"second_fluid.surface_tension": TENSION}
CAPILLARY_SPEED = TENSION / 1e-3


def disc(x, y, radius):
    return f"(x / {DX} - {x})^2 + (y / {DX} - {y})^2 < {radius}^2"


def circles(*rows):
    return [{"circle": [DX * value for value in row]} for row in rows]


def test_two_drops_keep_their_places_and_sizes(duet):
    case = WATER | {
        "lattice.size": [80, 48],
        "second_fluid.initial": f"{disc(12, 24, 8)} || {disc(52, 24, 14)}",
    }
    phase = duet.run(case | {"run.steps": 30_000, "output.every": 15_000}).read("phase").astype(float)
    x = centres(80)
    for part in x < 29, x > 29:
        areas = (phase * part).sum(axis=(1, 2))
        places = (phase * part * x).sum(axis=(1, 2)) / areas
        assert_close(areas, areas[0], rel=1e-3)
        assert_close(places, places[0], absolute=0.1)


# A blob that bridges two unequal posts, so that no symmetry cancels a false flow.
BRIDGE = WATER | {"lattice.size": [48, 72], "geometry.shapes": circles((24, 18, 12), (28.5, 52.5, 10.5))}
BRIDGE |= {
    "second_fluid.contact_angle": 50,
    "second_fluid.initial": f"abs(x / {DX} - 26) < 7 && abs(y / {DX} - 36) < 10",
}


@pytest.mark.parametrize(("precision", "flux"), [("single", 1e-7), ("double", 1e-9)])
def test_trapped_blob_pumps_nothing(duet, precision, flux):
    final = duet.run(BRIDGE | {"lattice.precision": precision, "run.steps": 30_000}).final
    for column in "mean_ux0", "mean_ux1", "mean_uy0", "mean_uy1":
        assert abs(final[column]) < flux * CAPILLARY_SPEED


def test_trapped_blob_has_one_relative_permeability_at_any_low_capillary_number(duet):
    """Of 2e-6 and 2e-4. The blob's own is 0, and the water's is between that of the other throat and 1."""
    slow, fast = (
        duet.run(BRIDGE | {"flow.acceleration": [a, 0], "run.steps": 16_000}, output=f"at{a}")
        for a in (1, 100)
    )
    for result in slow, fast:
        assert result.summary["warnings"] == []
        assert_close(result.final["relative_permeability1"], 0, absolute=0.001)
        assert 0.4 < result.final["relative_permeability0"] < 0.8
    assert_close(slow.final["relative_permeability0"], fast.final["relative_permeability0"], rel=0.002)


def test_relative_permeabilities_wait_for_the_interfaces_to_settle(duet):
    result = duet.run(BRIDGE | {"flow.acceleration": [1, 0], "run.steps": 1000})
    assert result.final["relative_permeability0"] is None and result.final["relative_permeability1"] is None
    assert "Run for longer" in result.stderr


def test_puddle_under_gravity_comes_to_rest(duet):
    """And stays so: an interface feeds the momentum that flips from step to step."""
    case = WALLS | DOUBLE | {"lattice.size": [48, 24], "flow.viscosity": 0.1, "flow.acceleration": [0, -5e-5]}
    case["second_fluid"] = {"density": 10, "viscosity": 0.05, "surface_tension": 0.02, "contact_angle": 120}
    result = duet.run(case | {"second_fluid.initial": "x < 30 && y < 12", "run.steps": 80_000})
    assert result.final["max_speed"] < 1e-8


@pytest.mark.parametrize(("angle", "height"), [(40, 0), (90, 6), (140, 2)])
def test_force_on_a_cylinder_holds_its_contact_lines(duet, angle, height):
    """It alone keeps the interface from lying flat, so it bears the whole difference of pressure."""
    case = WATER | {"lattice.size": [72, 56], "boundaries.bottom": "wall", "boundaries.top": "wall"}
    case["geometry.shapes"] = [{"name": "rod"} | circles((36.2, 28 + height, 13))[0]]
    case |= {
        "second_fluid.contact_angle": angle,
        "second_fluid.initial": f"y < {28 * DX}",
        "flow.viscosity": 2e-6,
    }
    result = duet.run(case | {"run.steps": 12_000})
    pressure = result.last("pressure").astype(float)
    borne = (pressure[0].mean() - pressure[-1].mean()) * 72 * DX
    assert abs(borne) > 0.5 * TENSION
    assert_close(
        [result.final["rod.force_x"], result.final["rod.force_y"]], [0, borne], absolute=0.1 * TENSION
    )


def test_two_fluids_flow_past_the_true_walls(duet):
    """Layers along a slit of 17.1 cells, whose staircase has 18."""
    case = WATER | {"lattice.size": [24, 4], "flow.acceleration": [0, 1000], "run.steps": 20_000}
    case["geometry.shapes"] = [
        {"box": [-DX, -DX, 3.45 * DX, 5 * DX]},
        {"box": [20.55 * DX, -DX, 25 * DX, 5 * DX]},
    ]
    result = duet.run(case | {"second_fluid.initial": f"x < {12 * DX}"})
    assert_close(result.final["mean_uy"] * 24 * DX, 1000 * (17.1 * DX) ** 3 / 12e-6, rel=0.01)
    assert_close([result.final[f"relative_permeability{i}"] for i in "01"], 0.5, rel=0.01)
