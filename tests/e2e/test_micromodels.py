"""Two fluids between a floor and a roof, in SI and with no numerical keys."""

import numpy as np
import pytest
from harness import TESTS_ALL, WALLS, assert_close, assert_same_run, centres
from hele_shaw import duct_permeability, entry_curvature, finger_width, growth_rate
from test_protocol_rates import at_rate, slit, throat
from test_protocols import PIXEL, TENSION, WIDTHS, bundle, case_of, curves, rows_after_slits

DX = 2e-6
WATER, DECANE, SILICONE, AIR = (998, 1e-6), (730, 1.26e-6), (960, 5e-5), (1.2, 1.5e-5)
CHANNEL = {"boundaries.bottom": "wall", "boundaries.top": "wall"}


def fluids(first, second, tension, depth, dx=DX):
    """The depth is in cells."""
    return {
        "lattice.dx": dx,
        "medium.depth": depth * dx,
        "flow.density": first[0],
        "flow.viscosity": first[1],
        "second_fluid.density": second[0],
        "second_fluid.viscosity": second[1],
        "second_fluid.surface_tension": tension,
        "checkpoint.enabled": False,
    }


def sealed_duct(width, tilt, **of_walls):
    """Half of it holds the second fluid."""
    along = np.array([np.cos(np.radians(tilt)), np.sin(np.radians(tilt))])
    across, far = np.array([-along[1], along[0]]), 9 * width
    size = np.ceil(width * (3 * abs(along) + abs(across)) + 4)

    def block(x0, x1, y0, y1):
        corners = [size / 2 + x * along + y * across for x, y in [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]]
        return {"polygon": (DX * np.array(corners)).tolist()} | of_walls

    sides = [block(-far, far, sign * width / 2, sign * far) for sign in (-1, 1)]
    ends = [block(sign * 1.5 * width, sign * far, -far, far) for sign in (-1, 1)]
    return WALLS | {
        "lattice.size": size.astype(int).tolist(),
        "geometry.shapes": sides + ends,
        "second_fluid.initial": f"x * {along[0]} + y * {along[1]} < {DX * size / 2 @ along}",
        "run.time": 3e-4,
    }


@pytest.mark.parametrize("fluid", [0, 1])
def test_either_fluid_alone_has_the_ducts_permeability(duet, fluid):
    case = fluids(WATER, DECANE, 0.05, depth=4) | CHANNEL
    case |= {"lattice.size": [4, 32], "flow.acceleration": [1e4, 0], "run.time": 1e-4}
    result = duet.run(case | {"second_fluid.initial": fluid})
    assert_close(result.summary["permeability"], duct_permeability(32 * DX, 4 * DX), rel=0.015)
    assert_close(result.final[f"relative_permeability{fluid}"], 1, rel=1e-3)


@pytest.mark.sampled
@pytest.mark.parametrize(("second", "fluid"), [(DECANE, 0), (DECANE, 1), (AIR, 1)])
@pytest.mark.parametrize("depth", [1, 2, 4])
def test_pressure_drives_either_fluid_by_darcys_law(duet, second, fluid, depth):
    case = fluids(WATER, second, 0.05, depth) | CHANNEL | {"lattice.size": [16, 32]}
    case |= {"second_fluid.initial": fluid, "run.time": 1e-5 + 2e-6 * depth**2}
    case["boundaries.left"] = {"pressure": 100, "phase": fluid}
    case["boundaries.right"] = {"pressure": 0, "phase": fluid}
    flux = duct_permeability(32 * DX, depth * DX) / np.prod((WATER, second)[fluid]) * 100 / (16 * DX)
    assert_close(duet.run(case).last("ux").mean(), flux, rel=0.015)


def test_layers_between_plates_alone_each_have_their_share(duet):
    case = fluids(WATER, (850, 6e-6), 0.03, depth=4) | {"lattice.size": [4, 320], "run.time": 5e-5}
    final = duet.run(case | {"flow.acceleration": [1e4, 0], "second_fluid.initial": f"y < {96 * DX}"}).final
    assert_close([final["relative_permeability0"], final["relative_permeability1"]], [0.7, 0.3], rel=0.03)


@pytest.mark.sampled
@pytest.mark.parametrize("depth", [40, 20, 10, 4, 2])
@pytest.mark.parametrize("angle", [180, 160, 140, 110, 45, 0])
@pytest.mark.parametrize("tilt", [0, 25, 45])
def test_meniscus_holds_the_ducts_entry_pressure(duet, depth, angle, tilt):
    """Diagonal walls are as far off without a depth."""
    case = fluids(WATER, DECANE, 0.05, depth) | sealed_duct(20, tilt) | {"second_fluid.contact_angle": angle}
    expected = 0.05 * entry_curvature(20 * DX, depth * DX, angle)
    assert_close(
        duet.run(case).final["capillary_pressure"], expected, rel={0: 0.003, 25: 0.01, 45: 0.025}[tilt]
    )


@pytest.mark.parametrize(("wall", "floor"), [(170, 135), (30, 170), (140, 90)])
def test_field_of_angles_holds_on_the_walls_beside_the_floors_own(duet, wall, floor):
    case = fluids(WATER, (1100, 2e-6), 0.05, depth=10) | sealed_duct(20, 25)
    case["second_fluid.contact_angle"] = f"x < {15 * DX} ? 90 : {wall}"
    case["second_fluid.floor_angle"] = floor
    expected = 0.05 * entry_curvature(20 * DX, 10 * DX, wall, floor)
    assert_close(duet.run(case).final["capillary_pressure"], expected, rel=0.015)


def test_walls_with_their_own_angle_leave_the_floor_its_own(duet):
    case = fluids(WATER, DECANE, 0.05, depth=10) | sealed_duct(20, 25, contact_angle=70)
    case["second_fluid.contact_angle"] = 140
    assert "floor and roof have a contact angle of 140, and add 3830 Pa" in duet.check(case).stdout
    expected = -2 * 0.05 / DX * (np.cos(np.radians(140)) / 10 + np.cos(np.radians(70)) / 20)
    assert_close(duet.run(case).final["capillary_pressure"], expected, rel=0.015)


def open_duct(second, tension, pressure):
    return fluids(WATER, second, tension, depth=8) | CHANNEL | {
        "lattice.size": [64, 16],
        "second_fluid.initial": f"x < {32 * DX}",
        "boundaries.left": {"pressure": pressure, "phase": 1},
        "boundaries.right": {"pressure": 0},
    }  # fmt: skip


@pytest.mark.parametrize("share", [0.97, 1.03])
def test_air_enters_water_only_above_the_entry_pressure(duet, share):
    case = open_duct(AIR, 0.072, share * 0.072 * entry_curvature(16 * DX, 8 * DX, 150))
    series = duet.run(case | {"second_fluid.contact_angle": 150, "run.time": 6e-5}).series
    saturation = series["saturation"]
    assert (saturation[-1] - saturation[len(saturation) // 2]) * np.sign(share - 1) > 0.01


def test_fluids_start_with_the_jump_of_floor_and_roof(duet):
    jump = 0.05 / (8 * DX)  # at 120 degrees
    case = open_duct(DECANE, 0.05, jump) | {"boundaries.bottom": "slip", "boundaries.top": "slip"}
    result = duet.run(case | {"second_fluid.contact_angle": 120, "run.steps": 100})
    assert_close(result.last("pressure")[:, [4, -4]] / jump, np.tile([1, 0], (16, 1)), absolute=0.01)
    assert abs(result.last("ux")).max() < 0.02


def water_pushes_oil(cells, length, speed):
    """Half of a cell 16 mm wide and 1 mm deep, with so many cells across it."""
    return fluids(SILICONE, WATER, 0.035, cells / 8, 0.008 / cells) | {
        "lattice.size": [int(length * cells), cells],
        "boundaries.left": {"velocity": [speed, 0], "phase": 1},
        "boundaries.right": {"pressure": 0},
        "boundaries.bottom": "slip",
        "boundaries.top": "slip",
    }


def test_ripple_grows_at_the_saffman_taylor_rate(duet):
    dx, k = 0.008 / 32, np.pi / 0.008
    case = water_pushes_oil(32, 2.5, 0.03) | {"run.time": 0.1, "output.interval": 0.025}
    case["second_fluid.initial"] = f"min(1, max(0, 32.5 + 0.8 * cos({k} * y) - x / {dx}))"
    result = duet.run(case)
    amplitudes = result.read("phase").sum(axis=2, dtype=float) @ np.cos(k * dx * centres(32))
    rate = np.polyfit(result.read("time")[1:], np.log(amplitudes[1:]), 1)[0]
    assert_close(rate, growth_rate(k, 0.03, 1e-3, SILICONE, WATER, 0.035), rel=0.07)


def finger(duet, cells, aspect, speed):
    """Its share of the channel, from its tip's speed; and McLean and Saffman's."""
    duration = 0.0125 / speed
    case = water_pushes_oil(cells, 5, speed) | {"run.time": duration, "output.interval": duration / 5}
    case["second_fluid.initial"] = "x < 0.008 * (0.8 + 0.5 * cos(pi * y / 0.008))"
    case["medium.depth"] = 0.016 / aspect
    tips = duet.run(case, output=f"{cells}").read("phase")[:, 0].sum(axis=1, dtype=float)
    of_tip = (tips[-1] - tips[-2]) * 0.008 / cells / (duration / 5)
    beside = np.prod(WATER) / np.prod(SILICONE)  # the oil's speed there, over the finger's
    share = (speed / of_tip - beside) / (1 - beside)
    return np.array([share, finger_width(np.prod(SILICONE) * of_tip / 0.035, aspect)])


def test_finger_tends_to_the_width_of_mclean_and_saffman(duet):
    """Their theory has no viscous stress in the plane, so it is for cells many depths wide."""
    cells = 32 if TESTS_ALL else 20
    fine, coarse = finger(duet, cells, 32, 0.0125), finger(duet, 16, 32, 0.0125)
    share, theirs = (cells * fine - 16 * coarse) / (cells - 16)  # for an interface of no width
    assert fine[0] < coarse[0] < 1.1 * coarse[1]
    assert_close(share, theirs, rel=0.02)


def test_threads_and_a_resume_change_no_bit(duet):
    case = open_duct(DECANE, 0.05, 9000) | {"second_fluid.contact_angle": 150, "run.steps": 1200}
    case["checkpoint.enabled"] = True
    whole = duet.run(case, output="whole")
    duet.run(case, "--max-minutes", 1e-9, status=5)
    assert_same_run(duet.run(case, threads=2), whole)


@pytest.mark.parametrize(("tilt", "wall", "floor"), [(0, 180, 140), (20, 150, 170), (20, 50, 160)])
def test_slow_drainage_takes_a_floor_with_its_own_angle(duet, tilt, wall, floor):
    case = case_of(bundle(duet, tilt), 180 - wall) | {"medium.depth": 10 * PIXEL}
    found = curves(duet.run(case | {"second_fluid.floor_angle": floor}))
    entries = np.array([TENSION * entry_curvature(w * PIXEL, 10 * PIXEL, wall, floor) for w in WIDTHS])
    rows = rows_after_slits(found["saturation"], np.argsort(entries))
    assert_close(found["capillary_pressure"][rows], np.sort(entries), rel=0.01)


def test_pump_meets_a_mixed_ducts_entry_pressure_and_darcys_drop(duet):
    case = at_rate(slit(36, 12, {"contact_angle": 110}), 60, 4e-3) | {"medium.depth": 6 * PIXEL}
    found = curves(duet.run(case))
    entry = TENSION * (entry_curvature(12, 6, 110, 120) + entry_curvature(12, 6, 120)) / (2 * PIXEL)
    drop = 4e-3 * TENSION * 16 / 12 * 36 / (duct_permeability(12, 6) * PIXEL)
    inside = np.abs(found["saturation"] - 0.5) < 0.2
    assert inside.sum() > 10
    assert_close(found["capillary_pressure"][inside], entry + drop, rel=0.03)


@pytest.mark.skipif(not TESTS_ALL, reason="a shorter test has a pump with a depth; set DUET_TEST_ALL=1")
@pytest.mark.parametrize(("wall", "floor"), [(140, 100), (140, 140), (180, 180), (70, 150)])
def test_pump_nears_the_slow_limit_in_a_throat(duet, wall, floor):
    def highest(case):
        case |= {"medium.depth": 8 * PIXEL, "second_fluid.floor_angle": floor}
        return curves(duet.run(case, "--overwrite"))["capillary_pressure"].max()

    sample = throat(8, 12, 32)
    slow = highest(case_of(sample, 180 - wall))
    assert highest(at_rate(sample, 180 - wall, 2e-3)) > 1.05 * slow
    assert_close(highest(at_rate(sample, 180 - wall, 3e-4)), slow, rel=0.02)


def test_steady_flows_in_separate_ducts_share_as_their_conductances(duet):
    ducts = slit(12, 22)
    ducts["geometry.shapes"].append({"box": [-1, 10 * PIXEL, 1, 12 * PIXEL]})
    case = at_rate(ducts, 40, 1e-2, "relative-permeability", 2) | {"medium.depth": 6 * PIXEL}
    found = curves(duet.run(case))
    (row,) = np.flatnonzero(np.abs(found["saturation"] - 0.6) < 1e-3)
    flows = np.array([width * duct_permeability(width, 6) for width in (8, 12)])
    both = [found[f"relative_permeability{fluid}"][row] for fluid in (0, 1)]
    assert_close(both, flows / flows.sum(), absolute=0.01)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"medium.permeability": 1e-12}, "keep only medium.depth"),
        ({"wells": [{"name": "a", "at": [9 * DX, 9 * DX], "rate": 1e-12}]}, "remove wells"),
        ({"second_fluid.contact_angle": "100 + 1e5 * x"}, "give second_fluid.floor_angle"),
        ({"medium.depth": 0.1 * DX}, "the depth is 0.1 cells"),
    ],
)
def test_what_a_depth_cannot_go_with_is_refused(duet, change, words):
    assert words in duet.refuse(open_duct(DECANE, 0.05, 100) | {"run.steps": 10} | change)
