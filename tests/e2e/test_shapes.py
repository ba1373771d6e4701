"""Curved walls that move, heat and feel forces."""

import numpy as np
from harness import DOUBLE, assert_close, centres
from turning import Strip

CONVERGED = DOUBLE | {"flow.viscosity": 0.1, "run.steady": 1e-6}
CELLS, INNER, OUTER = 44, 8.3, 20.4
CENTRE = CELLS / 2


def annulus(inner, outer):
    shapes = [
        {"name": "inner", "circle": [CENTRE, CENTRE, INNER]} | inner,
        {"name": "outer", "circle": [CENTRE, CENTRE, OUTER], "outside": True} | outer,
    ]
    return CONVERGED | {"lattice.size": [CELLS, CELLS], "geometry.shapes": shapes}


def offsets(result):
    """Of the fluid cells from the centre: x, y and the radius."""
    x, y = (axis[result.fluid] for axis in np.meshgrid(centres(CELLS) - CENTRE, centres(CELLS) - CENTRE))
    return x, y, np.hypot(x, y)


def test_turning_cylinder_drives_couette_flow(duet):
    spin = 1e-3
    result = duet.run(annulus({"velocity": [f"-{spin} * (y - {CENTRE})", f"{spin} * (x - {CENTRE})"]}, {}))
    x, y, r = offsets(result)
    turning = spin * (OUTER**2 / r**2 - 1) / (OUTER**2 / INNER**2 - 1)
    assert_close(result.last("ux")[result.fluid], -turning * y, absolute=0.01 * spin * INNER)
    assert_close(result.last("uy")[result.fluid], turning * x, absolute=0.01 * spin * INNER)


def test_heated_cylinder_conducts_to_a_cold_one(duet, start):
    result = duet.run(annulus({"scalar": 1}, {"scalar": 0}) | start | {"scalar.diffusivity": 0.1})
    _, _, r = offsets(result)
    assert_close(
        result.last("scalar")[result.fluid], np.log(OUTER / r) / np.log(OUTER / INNER), absolute=5e-3
    )
    heat = 2 * np.pi * 0.1 / np.log(OUTER / INNER)
    assert_close([-result.final["inner.scalar_flux"], result.final["outer.scalar_flux"]], heat, rel=3e-3)


def test_supply_counts_the_true_surface(duet, start):
    result = duet.run(annulus({"scalar_supply": 0.01}, {"scalar": 0}) | start | {"scalar.diffusivity": 0.1})
    _, _, r = offsets(result)
    assert_close(result.final["outer.scalar_flux"], 0.01 * 2 * np.pi * INNER, rel=0.02)
    assert_close(result.last("scalar")[result.fluid], 0.01 * INNER / 0.1 * np.log(OUTER / r), absolute=0.03)


def slab(strip, start, end, **keys):
    return {"box": [*strip.point(start, -5), *strip.point(end, strip.width + 5)]} | keys


def test_walls_lie_between_the_cell_centres(duet, side):
    strip = Strip(side, 16, 4)
    walls = [
        slab(strip, -1, 2.2, name="belt", velocity=strip.vector(0, 0.01), scalar=1),
        slab(strip, 13.9, 17, name="bed", scalar=0),
    ]
    case = strip.case("wall", "wall") | {"geometry.shapes": walls, "scalar.diffusivity": 0.1}
    result = duet.run(case | CONVERGED)
    fluid, share = strip.view(result.fluid), (13.9 - strip.s_centres) / 11.7
    assert_close(strip.speed_across(result)[fluid], 0.01 * share[fluid], absolute=1e-7)
    assert_close(strip.field(result, "scalar")[fluid], share[fluid], absolute=1e-4)
    shear = 0.1 * 0.01 / 11.7 * 4
    assert_close(
        [-result.final[f"{name}.force_{strip.n}"] for name in ("belt", "bed")], [shear, -shear], rel=1e-4
    )


def test_drag_balances_the_body_force(duet):
    triangle = {"name": "wedge", "polygon": [(5.2, 4.1), (17.6, 9.3), (8.4, 18.7)]}
    case = {"lattice.size": [24, 24], "geometry.shapes": [triangle], "flow.acceleration": [2e-6, -1e-6]}
    result = duet.run(case | CONVERGED | {"flow.density": 3})
    weight = 3 * result.fluid.sum() * np.array([2e-6, -1e-6])
    assert_close([result.final["wedge.force_x"], result.final["wedge.force_y"]], weight, rel=1e-4)
