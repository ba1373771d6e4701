"""Walls of any shape keep mass and scalar, and their forces close the balance of momentum."""

import numpy as np
import pytest
from harness import DOUBLE, WALLS, assert_close
from turning import Strip

CONVERGED = DOUBLE | {"flow.viscosity": 0.1, "run.steady": 1e-8}
WATER = {"flow.viscosity": 1e-6, "flow.density": 1000}


def turning(x, y, spin):
    return [f"-{spin} * (y - {y})", f"{spin} * (x - {x})"]


@pytest.mark.sampled
def test_water_through_many_pillars_all_comes_out(duet, side):
    strip, dx = Strip(side, 150, 20), 1e-5
    pillars = [{"circle": [dx * v for v in (*strip.point(20 * i, 10 * (i % 2)), 6.1)]} for i in range(1, 7)]
    case = strip.case({"velocity": strip.vector(0.12)}, {"pressure": 0}) | WATER | DOUBLE
    final = duet.run(case | {"lattice.dx": dx, "geometry.shapes": pillars, "run.steady": 1e-7}).final
    assert_close(
        [-final[f"{strip.near}.flow_rate"], final[f"{strip.far}.flow_rate"]], 0.12 * 20 * dx, rel=1e-6
    )


POSTS = {
    "resting": {},
    "turning": {"velocity": turning(15.2, 14.7, 2e-3)},
    "rocking": {"velocity": turning(15.2, 14.7, "2e-3 * sin(t / 90)")},
    "squirming": {"velocity": turning(15.2, 14.7, "4e-4 * (y - 14.7)")},
}


@pytest.mark.parametrize("post", POSTS)
def test_mass_and_a_sealed_scalar_are_kept(duet, post):
    shapes = [
        {"name": "post", "circle": [15.2, 14.7, 6.3]} | POSTS[post],
        {"polygon": [(1, 2), (9.3, 4), (2.2, 8.8)]},
    ]
    case = {
        "lattice.size": [30, 30],
        "geometry.shapes": shapes,
        "flow.viscosity": 0.1,
        "flow.acceleration": [2e-5, 0],
    }
    scalar = {"scalar.diffusivity": 0.02, "scalar.initial": "x < 10 ? 1 : 0", "run.steps": 5000}
    series = duet.run(case | scalar | DOUBLE).series
    assert "post.flow_rate" not in series.dtype.names
    for column in "mass", "scalar_total":
        assert_close(series[column], series[column][0], rel=1e-12)
    assert series["scalar_max"][-1] < 0.9


def test_frozen_flow_round_a_turning_post_keeps_a_scalar_whole_and_even(duet):
    shapes = [{"circle": [15.2, 14.7, 6.3]} | POSTS["turning"]]
    case = {"lattice.size": [30, 30], "geometry.shapes": shapes, "flow.viscosity": 0.1} | DOUBLE
    scalar = {"scalar.diffusivity": 0.02, "scalar.initial": "x < 10 ? 1 : 0", "scalar.start": "steady-flow"}
    result = duet.run(case | scalar | {"run.steps": 10000})
    total = result.series["scalar_total"]
    assert_close(total, total[0], rel=1e-12)
    assert_close(result.last("scalar")[result.fluid], total[0] / result.fluid.sum(), rel=1e-4)


@pytest.mark.parametrize("post", ["resting", "turning"])
def test_each_of_two_fluids_is_kept(duet, post):
    shapes = [{"circle": [15.2, 14.7, 6.3]} | POSTS[post]]
    second = {"surface_tension": 0.005, "density": 3, "viscosity": 0.05, "initial": "x < 14"}
    case = {
        "lattice.size": [30, 30],
        "geometry.shapes": shapes,
        "flow.viscosity": 0.1,
        "second_fluid": second,
    }
    series = duet.run(case | DOUBLE | WALLS | {"run.steps": 3000}).series
    for column in "mass0", "mass1":
        assert_close(series[column], series[column][0], rel=1e-12)


def test_surface_that_lets_fluid_through_reports_it(duet, start):
    """A well: what it gives carries its fixed value."""
    velocity = ["2e-3 * (x - 15.2) / 5.4", "2e-3 * (y - 14.7) / 5.4"]
    well = {"name": "well", "circle": [15.2, 14.7, 5.4], "velocity": velocity, "scalar": 3}
    case = {"lattice.size": [30, 30], "geometry.shapes": [well], "scalar.diffusivity": 0.05} | start
    final = duet.run(
        case | CONVERGED | WALLS | {"boundaries.right": {"pressure": 0}, "run.steady": 1e-6}
    ).final
    assert_close(-final["well.flow_rate"], 2 * np.pi * 5.4 * 2e-3, rel=0.01)
    assert_close(final["right.flow_rate"], -final["well.flow_rate"], rel=1e-5)
    assert_close(
        [final["right.scalar_flux"], -final["well.scalar_flux"]], 3 * final["right.flow_rate"], rel=1e-3
    )


def test_body_cut_by_a_side_takes_all_the_drag(duet, side):
    strip = Strip(side, 15, 30)
    body = {"name": "half", "circle": [*strip.point(0, 15.2), 4.3]}
    case = strip.case("slip", "slip") | {
        "geometry.shapes": [body],
        "flow.acceleration": strip.vector(0, 1e-6),
    }
    result = duet.run(case | CONVERGED)
    assert_close(result.final[f"half.force_{strip.n}"], 1e-6 * result.fluid.sum(), rel=1e-6)


def test_pressure_pushes_touching_bodies_by_their_wet_outlines(duet):
    shapes = [{"name": "low", "box": [4, 0, 10, 5]}, {"name": "high", "box": [10, 0, 13, 9]}]
    case = {"lattice.size": [20, 14], "geometry.shapes": shapes, "flow.viscosity": 0.1, "run.steps": 10}
    final = duet.run(case | WALLS | DOUBLE | {"boundaries.top": {"pressure": 7}}).final
    forces = [final[f"{name}.force_{axis}"] for name in ("low", "high") for axis in "xy"]
    assert_close(forces, [7 * 5, -7 * 6, -7 * 5, -7 * 3], rel=1e-12)
    assert_close([final["low.torque"], final["high.torque"]], [0, -7 * 5 * 2], absolute=1e-11)


@pytest.mark.parametrize("pressure", [0, 1e5])
def test_loads_on_a_free_body_do_not_depend_on_the_zero_of_pressure(duet, pressure):
    wedge = {"name": "wedge", "polygon": [(1.52e-4, 0.61e-4), (2.76e-4, 1.13e-4), (1.84e-4, 1.87e-4)]}
    case = (
        {"lattice.size": [48, 26], "lattice.dx": 1e-5, "geometry.shapes": [wedge], "run.steady": 1e-4}
        | WATER
        | WALLS
    )
    finals = [
        duet.run(
            case | {"boundaries.left": {"pressure": p + 0.5}, "boundaries.right": {"pressure": p}},
            output=str(p),
        ).final
        for p in (pressure + 3, -1)
    ]
    for load in "force_x", "force_y", "torque":
        assert_close(finals[0][f"wedge.{load}"], finals[1][f"wedge.{load}"], rel=2e-3)


def test_torque_is_about_the_centroid_also_across_a_seam(duet):
    """In a uniform shear, Stokes flow turns a fixed disc with 2 pi viscosity R^2 times the shear rate."""
    case = {
        "lattice.size": [96, 96],
        "boundaries.bottom": {"velocity": [-1e-4, 0]},
        "boundaries.top": {"velocity": [1e-4, 0]},
    }
    case |= DOUBLE | {"flow.viscosity": 1, "run.steady": 1e-5}
    torques = [
        duet.run(case | {"geometry.shapes": [{"name": "disc", "circle": [x, 48, 5.3]}]}, output=str(x)).final[
            "disc.torque"
        ]
        for x in (40.3, 1.3)
    ]
    assert_close(torques[0], torques[1], rel=1e-6)
    assert_close(torques, -2 * np.pi * 5.3**2 * 2e-4 / 96, rel=0.03)


def test_permeability_does_not_depend_on_the_viscosity(duet):
    shapes = [{"circle": [10.3, 9.6, 7.9]}]
    case = {
        "lattice.size": [20, 20],
        "geometry.shapes": shapes,
        "run.accelerate": False,
        "run.steady": 1e-9,
    } | DOUBLE
    found = [
        duet.run(
            case | {"flow.viscosity": nu, "flow.acceleration": [1e-9 * nu**2, 0]}, output=str(nu)
        ).summary["permeability"]
        for nu in (0.005, 0.2, 1.5)
    ]
    assert_close(found, found[0], rel=1e-7)


@pytest.mark.parametrize("rise", [1, 2, 3, 4])
def test_tilted_slit_passes_poiseuilles_flow(duet, rise):
    """Its walls rise by so much in 4, and the gap is 10 cells."""
    slope, nx = rise / 4, 96
    ny, height = round(nx * slope), 10 * np.hypot(1, slope)
    wall = [(0, 0.3), (nx, ny + 0.3), (nx, 2 * ny - height + 0.3), (0, ny - height + 0.3)]
    along = np.array([1, slope]) / np.hypot(1, slope)
    case = {
        "lattice.size": [nx, ny],
        "geometry.shapes": [{"polygon": wall}],
        "flow.acceleration": list(1e-7 * along),
    }
    final = duet.run(case | CONVERGED | {"run.steady": 1e-5}).final
    assert_close(final["mean_ux"] * ny, 1e-7 * 10**3 / (12 * 0.1), rel=0.02)


def test_pressure_presses_a_low_bump_over_its_true_base(duet, side):
    strip = Strip(side, 12, 40)
    bump = {"name": "bump", "polygon": [strip.point(*corner) for corner in ((-1, 10), (-1, 30), (5, 22))]}
    case = strip.case("wall", {"pressure": 7}) | {
        "geometry.shapes": [bump],
        "flow.viscosity": 0.1,
        "run.steps": 5,
    }
    final = duet.run(case | DOUBLE).final
    assert_close(strip.sign * final[f"bump.force_{strip.along}"], -7 * 20 * 5 / 6, rel=1e-9)


@pytest.mark.parametrize(("thickness", "lean"), [(0.6, 9), (0.05, 3), (0.3, 0)])
@pytest.mark.sampled
def test_plate_that_is_thinner_than_a_cell_is_tight(duet, side, thickness, lean):
    strip = Strip(side, 40, 20)
    corners = (15.1, -1), (15.1 + thickness, -1), (15.1 + thickness + lean, 21), (15.1 + lean, 21)
    plate = {"name": "plate", "polygon": [strip.point(*corner) for corner in corners]}
    case = strip.case({"pressure": 1e-4}, {"pressure": 0}, "wall") | {"geometry.shapes": [plate]}
    final = duet.run(case | DOUBLE | {"flow.viscosity": 0.3, "run.steps": 6000}).final
    assert final[f"{strip.far}.flow_rate"] == 0
    assert_close(strip.sign * final[f"plate.force_{strip.along}"], 20e-4, rel=1e-3)


def test_each_line_of_cells_carries_the_whole_flow(duet, side):
    strip = Strip(side, 60, 20)
    pillars = [{"circle": [*strip.point(20 * i, 10.3 * (i % 2)), 6.1]} for i in (1, 2)]
    case = strip.case({"velocity": strip.vector(1e-3)}, {"pressure": 0}) | {"geometry.shapes": pillars}
    assert_close(strip.speed_along(duet.run(case | CONVERGED)).sum(0), 20e-3, rel=1e-6)
