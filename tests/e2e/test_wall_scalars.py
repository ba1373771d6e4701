"""Every condition on the scalar, on every kind of wall, against closed forms."""

import numpy as np
import pytest
from harness import DOUBLE, WALLS, assert_close, centres
from samples import covered
from scipy.special import erfcx, jn_zeros
from turning import Strip

CELLS, CENTRE, INNER, OUTER, DX = 44, 22.2, 8.3, 20.4, 1e-5
DIFFUSIVITY, AMBIENT = 1.4e-7, 300
WATER = {"lattice.dx": DX, "flow.viscosity": 1e-6, "flow.density": 1000}
RESISTANCE = np.log(OUTER / INNER) / (2 * np.pi * DIFFUSIVITY)
AREA, SPEED = 2 * np.pi * INNER * DX, 2e-3

# Each with what it gives the fluid.
CONDITIONS = {
    "scalar": (310, 10 / RESISTANCE),
    "scalar_supply": (0.02, 0.02 * AREA),
    "scalar_transfer": ([SPEED, 310], 10 / (RESISTANCE + 1 / (SPEED * AREA))),
    "wall_reaction": (SPEED, -AMBIENT / (RESISTANCE + 1 / (SPEED * AREA))),
}


def disc(radius, **keys):
    return {"circle": [CENTRE * DX, CENTRE * DX, radius * DX]} | keys


def annulus(duet, wall, key, value):
    case = WATER | {"scalar.diffusivity": DIFFUSIVITY, "scalar.initial": AMBIENT, "run.steady": 1e-4}
    outer = disc(OUTER, name="outer", outside=True, scalar=AMBIENT)
    if wall == "shape":
        return case | {
            "lattice.size": [CELLS, CELLS],
            "geometry.shapes": [disc(INNER, name="inner", **{key: value}), outer],
        }
    share = covered(CELLS, CENTRE, CENTRE, INNER)
    case |= {
        "geometry.image": duet.write_image(share if wall == "grey" else share > 0.5),
        "geometry.shapes": [outer],
    }
    return case | {f"{'scalar' if key == 'wall_reaction' else 'geometry'}.{key}": value}


@pytest.mark.parametrize("wall", ["shape", "grey", "black and white"])
@pytest.mark.parametrize("key", CONDITIONS)
@pytest.mark.sampled
def test_conduction_between_concentric_circles(duet, start, wall, key):
    value, given = CONDITIONS[key]
    final = duet.run(annulus(duet, wall, key, value) | start | DOUBLE).final
    assert_close(final["outer.scalar_flux"], given, rel=0.02 if wall == "black and white" else 0.005)
    assert_close(final["wall_flux"], 0, absolute=2e-3 * abs(given))
    if wall == "shape":
        assert_close(-final["inner.scalar_flux"], given, rel=0.005)
    if key == "wall_reaction":
        assert_close(final["wall_uptake"], -final["outer.scalar_flux"], rel=2e-3)


def test_reacting_disc_of_molins(duet):
    """Part I of Molins et al. (2021), Comput. Geosci. 25, 1285. Finite elements give 4.3357e-4 mol/m^2/s."""
    sides = {"boundaries.left": {"velocity": [1.2e-3, 0], "scalar": 10}, "boundaries.right": {"pressure": 0}}
    scalar = {"diffusivity": 1e-9, "wall_reaction": 8.9125e-4, "initial": 10, "start": "steady-flow"}
    grain = {
        "lattice.size": [256, 128],
        "lattice.dx": 1e-3 / 256,
        "geometry.shapes": [{"circle": [5e-4, 2.5e-4, 1e-4]}],
    }
    final = duet.run(WALLS | WATER | sides | grain | {"scalar": scalar, "run.time": 2.5}, threads=2).final
    assert_close(final["wall_uptake"] / (2 * np.pi * 1e-4), 4.3357e-4, rel=0.02)


def test_heat_from_pins_does_not_depend_on_the_zero_of_temperature(duet, start):
    def heat(cold):
        pins = [{"name": "pin", "circle": [16 * DX, 8 * DX, 4.1 * DX], "scalar": cold + 10}]
        sides = {
            "boundaries.left": {"velocity": [0.02, 0], "scalar_inflow": cold},
            "boundaries.right": {"pressure": 0},
        }
        case = {
            "lattice.size": [48, 16],
            "geometry.shapes": pins,
            "scalar.diffusivity": DIFFUSIVITY,
            "scalar.initial": cold,
        }
        final = duet.run(case | WATER | sides | start | {"run.steady": 1e-3}, output=str(cold)).final
        return -final["pin.scalar_flux"], (final["right.scalar_mean"] - cold) * final["right.flow_rate"]

    assert_close([*heat(300), *heat(0)], heat(0)[0], rel=3e-3)


def test_disc_cools_at_the_rate_of_its_slowest_mode(duet):
    case = {"lattice.size": [CELLS, CELLS], "geometry.shapes": [disc(OUTER, outside=True, scalar=AMBIENT)]}
    rate = DIFFUSIVITY * (jn_zeros(0, 1)[0] / (OUTER * DX)) ** 2
    scalar = {"scalar.diffusivity": DIFFUSIVITY, "scalar.initial": AMBIENT + 10, "run.time": 3 / rate}
    series = duet.run(case | WATER | scalar).series
    late = series[series["time"] > 2 / rate]
    assert_close(-np.polyfit(late["time"], np.log(late["scalar_max"] - AMBIENT), 1)[0], rate, rel=0.01)


@pytest.mark.parametrize(
    "medium", [{}, {"medium.porosity": 0.4, "scalar.retardation": 2, "medium.dispersivity": [1, 0.3]}]
)
def test_named_walls_close_the_budget_while_their_values_change(duet, start, medium):
    shapes = [
        {"name": "a", "circle": [8.2, 9.1, 4.4], "scalar": "1 + sin(t / 50)"},
        {"name": "b", "box": [11.5, 6.2, 17.7, 10.9], "scalar_transfer": [0.05, "x / 9 * min(t / 99, 1)"]},
        {"name": "c", "polygon": [(20, 2), (27, 5), (22, 16)], "scalar_supply": "1e-3 * cos(t / 70)"},
        {"name": "d", "circle": [23, 15, 2.6]},
    ]
    case = {
        "lattice.size": [30, 20],
        "geometry.shapes": shapes,
        "flow.viscosity": 0.1,
        "flow.acceleration": [1e-4, 0],
    }
    scalar = {
        "scalar.diffusivity": 0.03,
        "scalar.initial": 0.5,
        "scalar.wall_reaction": "0.002 * y",
        "run.steps": 900,
    }
    series = duet.run(case | scalar | start | medium | DOUBLE).series
    passed = sum(series[f"{name}.scalar_passed"] for name in "abcd")
    assert np.ptp(passed) > 10
    assert_close(series["scalar_total"] + passed, series["scalar_total"][0], rel=1e-11)
    assert_close(series["wall_flux"], sum(series[f"{name}.scalar_flux"] for name in "abcd"), absolute=1e-12)


def test_varying_value_on_a_picture_acts_as_on_a_shape(duet):
    case = {
        "lattice.size": [12, 6],
        "flow.viscosity": 0.1,
        "scalar.diffusivity": 0.05,
        "run.steps": 300,
    } | DOUBLE
    value = "(1 + y / 6) * sin(t / 40)"
    x = np.meshgrid(centres(12), centres(6))[0]
    picture = duet.run(
        case | {"geometry.image": duet.write_image((x > 3) & (x < 7)), "geometry.scalar": value}
    )
    shape = duet.run(case | {"geometry.shapes": [{"box": [3, -9, 7, 19], "scalar": value}]}, output="shape")
    assert np.ptp(shape.last("scalar")) > 0.1
    assert_close(picture.last("scalar"), shape.last("scalar"), absolute=1e-12)


def test_supply_counts_the_corners_of_a_small_box(duet):
    box = {"name": "chip", "box": [3.3, 4.1, 7.7, 6.9], "scalar_supply": 0.01}
    case = {
        "lattice.size": [12, 12],
        "geometry.shapes": [box],
        "flow.viscosity": 0.1,
        "scalar.diffusivity": 0.1,
    }
    assert_close(
        duet.run(case | {"run.steps": 5}).final["chip.scalar_flux"], -0.01 * 2 * (4.4 + 2.8), rel=1e-6
    )


@pytest.mark.parametrize("key", ["scalar_transfer", "wall_reaction"])
@pytest.mark.sampled
def test_side_resists_in_series_with_the_fluid(duet, side, start, key):
    strip, far_value = Strip(side, 12, 3), 290 if key == "scalar_transfer" else 0
    case = strip.case({"scalar": 300}, {key: [SPEED, 290] if far_value else SPEED}) | WATER | DOUBLE | start
    final = duet.run(
        case | {"scalar.diffusivity": DIFFUSIVITY, "scalar.initial": 300, "run.steady": 1e-7}
    ).final
    flux = 3 * DX * (300 - far_value) / (12 * DX / DIFFUSIVITY + 1 / SPEED)
    assert_close([-final[f"{strip.near}.scalar_flux"], final[f"{strip.far}.scalar_flux"]], flux, rel=1e-5)
    assert_close(final.get("wall_uptake", 0), 0 if far_value else flux, rel=1e-5)


def test_pool_dissolves_into_an_aquifer_by_transverse_dispersion(duet):
    """Johnson and Pankow (1992), Environ. Sci. Technol. 26, 896: the rate is 2 c sqrt(q n D L / pi)."""
    speed, dispersivity, length = 1e-5, 0.02, 6
    pool = {"name": "pool", "box": [1, -1, 1 + length, 0.13], "scalar": 1}
    bed = [{"box": [-1, -1, 1, 0.13]}, {"box": [1 + length, -1, 9, 0.13]}]
    case = {
        "lattice.size": [160, 32],
        "geometry.shapes": [pool, *bed],
        "boundaries.bottom": "slip",
        "boundaries.top": "slip",
    }
    medium = {
        "medium.permeability": 1e-11,
        "medium.porosity": 0.3,
        "medium.dispersivity": [0.1, dispersivity],
    }
    sides = {"boundaries.left": {"velocity": [speed, 0]}, "boundaries.right": {"pressure": 0}}
    run = {"lattice.dx": 0.05, "scalar.diffusivity": 1e-9, "run.time": 6e5}
    final = duet.run(case | WATER | medium | sides | run | {"scalar.start": "steady-flow"}).final
    assert_close(-final["pool.scalar_flux"], 2 * speed * np.sqrt(dispersivity * length / np.pi), rel=0.05)


def test_shape_with_a_rate_of_its_own_ignores_the_fields(duet):
    shapes = [
        {"name": "inert", "circle": [5, 5, 3], "wall_reaction": 0},
        {"name": "grain", "circle": [15, 5, 3]},
    ]
    case = {"lattice.size": [20, 10], "geometry.shapes": shapes, "flow.viscosity": 0.1, "run.steps": 20}
    final = duet.run(
        case | DOUBLE | {"scalar": {"diffusivity": 0.1, "initial": 1, "wall_reaction": 1e-5}}
    ).final
    assert final["inert.scalar_flux"] == 0
    assert_close([final["grain.scalar_flux"], final["wall_uptake"]], 1e-5 * 6 * np.pi, rel=1e-3)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"geometry.scalar": 1}, "is for the walls of geometry.image"),
        ({"scalar.wall_reaction": 1}, "needs geometry.image or geometry.shapes"),
        ({"boundaries.left": {"scalar_transfer": 3}}, "expected [h, value]"),
        ({"boundaries.left": {"scalar_transfer": [-1, 3]}}, "must be at least 0"),
        ({"boundaries.left": {"scalar_transfer": ["y - 4", 3]}}, "must be finite and not negative"),
        ({"boundaries.left": {"scalar_transfer": [1, 3], "scalar": 2}}, "keep one"),
        ({"boundaries.left": {"pressure": 0, "wall_reaction": 1}}, "there is no wall to react"),
        (
            {"geometry.shapes": [{"circle": [4, 4, 2], "wall_reaction": "x - 4"}]},
            "must be finite and not negative",
        ),
        ({"geometry.shapes": [{"circle": [4, 4, 2]}], "scalar.wall_reaction": "x - 4"}, "must be at least 0"),
    ],
)
def test_bad_condition_is_refused(duet, keys, message):
    case = {"lattice.size": [8, 8], "flow.viscosity": 0.1, "scalar.diffusivity": 0.1, "run.steps": 1}
    assert message in duet.refuse(case | keys)


def test_segment_of_a_side_has_its_true_length(duet, side):
    strip = Strip(side, 6, 20)
    case = strip.case([{"from": 10.3, "to": 13.7, "scalar_supply": 1e-3}], "wall") | {"flow.viscosity": 0.1}
    final = duet.run(case | {"scalar.diffusivity": 0.1, "run.steps": 5}).final
    assert_close(-final[f"{strip.near}.scalar_flux"], 3.4e-3, rel=1e-5)


@pytest.mark.parametrize("rate", [1e-9, 1e-7, 2e-6, 1e-5])
@pytest.mark.parametrize("wall", ["shape", "side"])
def test_slow_reaction_is_not_rounded_away(duet, wall, rate):
    """A mineral in water, with the precision left to Duet."""
    grain = {"geometry.shapes": [{"circle": [12.2 * DX, 11.7 * DX, 7 * DX], "wall_reaction": rate}]}
    case = WATER | {
        "lattice.size": [24, 24],
        "scalar.diffusivity": 1e-9,
        "scalar.initial": 1,
        "run.time": 0.05,
    }
    series = duet.run(
        case | (grain if wall == "shape" else {"boundaries.bottom": {"wall_reaction": rate}})
    ).series
    uptake = rate * DX * (14 * np.pi if wall == "shape" else 24)
    depletion = erfcx(rate * np.sqrt(series["time"][1:] / 1e-9))  # beside a flat wall
    assert_close(series["wall_uptake"][1:], uptake * depletion, rel=0.08)
    lost = series["scalar_total"][0] - series["scalar_total"][-1]
    assert_close(lost, series["wall_uptake"][1:].mean() * series["time"][-1], rel=0.01)


def test_chosen_precision_holds_across_a_resume(duet):
    case = {
        "lattice.size": [8, 8],
        "flow.viscosity": 0.1,
        "scalar": {"diffusivity": 0.1, "initial": 1, "decay": 1e-9},
    }
    duet.run(case | {"run.steps": 100})
    result = duet.run(case | {"run.steps": 300})
    assert "resuming" in result.stderr
    assert_close(1 - result.last("scalar"), 300e-9, rel=1e-4)
    single = duet.run(case | {"run.steps": 1, "lattice.precision": "single"}, output="single")
    assert single.read("scalar").dtype == np.float32
