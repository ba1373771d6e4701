"""Walls, inlets and outlets for the flow, each on all four sides."""

import numpy as np
import pytest
from harness import DOUBLE, WALLS, assert_close
from samples import flow_through_grains, grains, slit_permeability
from turning import Strip

CONVERGED = DOUBLE | {"run.steady": 1e-7}


def test_wall_whose_speed_jumps_at_a_periodic_seam_leaks_nothing(duet, side):
    strip = Strip(side, 6, 10)
    case = strip.case({"velocity": strip.vector(0, f"0.002 * {strip.n}")}, "wall") | DOUBLE
    result = duet.run(case | {"flow.viscosity": 0.1, "run.steps": 200})
    assert result.final["max_speed"] > 0.005
    assert_close(result.series["mass"], 60, rel=1e-13)


def test_parabolic_inlet_stays_parabolic(duet, side):
    strip, mean, viscosity = Strip(side, 30, 12), 0.005, 0.1
    inlet = {"velocity": strip.vector(f"6 * {mean} * {strip.n} * (12 - {strip.n}) / 144")}
    case = strip.case(inlet, {"pressure": 0.002}, "wall") | {"flow.viscosity": viscosity}
    result = duet.run(case | CONVERGED)
    n, gradient = strip.n_centres, 12 * viscosity * mean / 144
    assert_close(strip.speed_along(result), 6 * mean * n * (12 - n) / 144, absolute=0.01 * mean)
    expected = 0.002 + gradient * (30 - strip.s_centres)
    assert_close(strip.field(result, "pressure"), expected, absolute=0.015 * 30 * gradient)
    assert_close(result.final[f"{strip.near}.flow_rate"], -12 * mean, rel=1e-12)
    assert_close(result.final[f"{strip.far}.flow_rate"], 12 * mean, rel=1e-6)


def test_pressure_difference_drives_poiseuille_flow(duet, side):
    strip = Strip(side, 60, 20)
    case = strip.case({"pressure": 3e-4}, {"pressure": -1e-4}, "wall")
    result = duet.run(case | CONVERGED | {"flow.viscosity": 0.2, "flow.density": 2})
    assert_close(result.final[f"{strip.far}.flow_rate"], 20**3 / 12 * 4e-4 / 60 / (0.2 * 2), rel=2e-3)
    assert_close(strip.field(result, "pressure"), 3e-4 - 4e-4 * strip.s_centres / 60, absolute=1e-6)
    assert_close(result.summary["permeability"], slit_permeability(20), rel=2e-3)


def test_moving_wall_drives_couette_flow(duet, side):
    strip = Strip(side, 10, 5)
    case = strip.case({"velocity": strip.vector(0, 0.02)}, "wall") | {"flow.viscosity": 0.1}
    result = duet.run(case | CONVERGED)
    assert_close(strip.speed_across(result), 0.02 * (1 - strip.s_centres / 10), absolute=1e-8)
    assert_close(strip.speed_along(result), 0, absolute=1e-8)


def test_slip_side_is_a_plane_of_symmetry(duet, side):
    strip = Strip(side, 10, 5)
    flow = {"flow.viscosity": 0.1, "flow.acceleration": strip.vector(0, 1e-5)}
    result = duet.run(strip.case("slip", "wall") | flow | CONVERGED)
    assert_close(strip.speed_across(result), 1e-5 * (100 - strip.s_centres**2) / (2 * 0.1), rel=1e-6)


@pytest.mark.parametrize("outlet", [{"pressure": 0}, "outflow"], ids=["pressure", "outflow"])
def test_plug_flow_between_slip_sides_is_exact(duet, side, outlet):
    strip = Strip(side, 16, 6)
    case = strip.case({"velocity": strip.vector(0.03)}, outlet, "slip") | {"flow.viscosity": 0.2}
    result = duet.run(case | CONVERGED)
    assert_close(strip.speed_along(result), 0.03, rel=1e-6)
    assert_close(strip.speed_across(result), 0, absolute=1e-8)
    assert_close(result.last("pressure"), 0, absolute=1e-7)


def test_vortex_leaves_through_an_outflow(duet, side):
    strip, stream, swirl = Strip(side, 64, 40), 0.05, 0.02
    s, n = f"({strip.s} - 32)", f"({strip.n} - 20)"
    bell = f"{swirl} / 5 * exp(0.5 - ({s}^2 + {n}^2) / 50)"
    case = strip.case({"velocity": strip.vector(stream)}, "outflow", "slip") | {
        "flow.viscosity": 0.005,
        "flow.initial_velocity": strip.vector(f"{stream} - {n} * {bell}", f"{s} * {bell}"),
        "flow.initial_pressure": f"-12.5 * ({bell})^2",
        "run.steps": 1600,
    }
    result = duet.run(case)
    assert_close(strip.speed_across(result), 0, absolute=0.02 * swirl)
    assert_close(strip.speed_along(result), stream, absolute=0.1 * swirl)


def test_segments_open_only_their_part_of_a_side(duet, side):
    strip = Strip(side, 24, 20)
    inlets = [
        {"to": 4, "velocity": strip.vector(0.004)},
        {"from": 12, "to": 17, "velocity": strip.vector(0.01)},
    ]
    outlet = [{"from": 5, "to": 11, "pressure": 0}]
    result = duet.run(strip.case(inlets, outlet, "wall") | CONVERGED | {"flow.viscosity": 0.1})
    rate = 4 * 0.004 + 5 * 0.01
    assert_close(result.final[f"{strip.near}.flow_rate"], -rate, rel=1e-12)
    assert_close(result.final[f"{strip.far}.flow_rate"], rate, rel=1e-5)
    speed = strip.speed_along(result)
    assert_close(speed[13:16, 0], 0.01, rel=0.1)
    assert_close(speed[6:10, 0], 0, absolute=5e-4)
    assert_close(speed[14:, -1], 0, absolute=5e-4)


@pytest.mark.sampled
def test_cavity_keeps_its_mass(duet, side):
    strip = Strip(side, 47, 65)
    case = strip.case({"velocity": strip.vector(0, 0.05)}, "wall", "wall") | DOUBLE
    steps = 100_000 if side == "top" else 10_000
    mass = duet.run(case | {"flow.viscosity": 0.02, "run.steps": steps}).series["mass"]
    assert_close(mass, 65 * 47, rel=1e-15 * steps)


def test_grains_on_inlet_and_outlet_keep_the_balance(duet, side):
    strip, solid = grains(side)
    _, case = flow_through_grains(duet, side, {"velocity": strip.vector(0.01)})
    final = duet.run(case | CONVERGED | {"flow.viscosity": 0.03}).final
    assert_close(final[f"{strip.near}.flow_rate"], -0.01 * np.sum(~solid[:, 0]), rel=1e-12)
    assert_close(final[f"{strip.far}.flow_rate"], -final[f"{strip.near}.flow_rate"], rel=1e-5)


def blocked_inlet(duet, strip, solid, far):
    case = strip.case({"velocity": strip.vector(0.01)}, far, "wall") | {"flow.viscosity": 0.1}
    return case | CONVERGED | {"geometry.image": duet.write_image(strip.turn(solid))}


def test_inlet_facing_walls_is_refused(duet, side):
    strip = Strip(side, 20, 10)
    message = duet.refuse(blocked_inlet(duet, strip, np.zeros((10, 20), bool), "wall"))
    assert f"boundaries.{side}" in message
    assert "no way out of the region of 200 cells" in message
    assert "`pressure`" in message


def test_inlet_behind_a_barrier_is_refused(duet, side):
    strip = Strip(side, 20, 10)
    message = duet.refuse(blocked_inlet(duet, strip, strip.s_centres == 7.5, {"pressure": 0}))
    span = "0 to 7" if strip.sign > 0 else "13 to 20"
    assert "no way out of the region of 70 cells" in message
    assert f"{strip.along} = {span}" in message


def test_dead_end_on_the_inlet_is_closed(duet, side):
    strip = Strip(side, 20, 12)
    pocket = (strip.s_centres < 5) & (strip.n_centres < 3)
    solid = (strip.s_centres < 6) & (strip.n_centres < 4) & ~pocket
    result = duet.run(blocked_inlet(duet, strip, solid, {"pressure": 0}))
    assert "3 of its 11 cells lead into dead ends" in result.stderr
    assert_close(result.final[f"{strip.far}.flow_rate"], 8 * 0.01, rel=1e-5)
    assert_close(strip.speed_along(result)[pocket], 0, absolute=1e-12)
    assert_close(strip.field(result, "pressure")[pocket], 0, absolute=1e-12)


def test_sealed_fluid_comes_to_rest(duet, side):
    strip = Strip(side, 15, 12)
    solid = np.zeros((12, 15), bool)
    solid[4:7, 5:8] = True
    solid[5, 6] = False
    case = {
        "geometry.image": duet.write_image(strip.turn(solid)),
        "flow.viscosity": 0.1,
        "flow.acceleration": strip.vector(1e-5),
        "run.steps": 6001,
        "output.every": 6000,
    }
    result = duet.run(case | WALLS | DOUBLE)
    assert result.read("step").tolist() == [0, 6000, 6001]
    assert_close(np.hypot(result.read("ux"), result.read("uy"))[1:], 0, absolute=1e-9)
    assert_close(np.diff(strip.field(result, "pressure")[0]), 1e-5, rel=1e-4)


def organ_pipe(side):
    """Left to itself, a sudden inlet would ring here for 1e5 steps, with a period of 2,800."""
    strip = Strip(side, 400, 8)
    return strip, strip.case({"velocity": strip.vector(0.02)}, {"pressure": 0}, "slip") | {
        "flow.viscosity": 0.01
    }


@pytest.mark.sampled
def test_sudden_inlet_sets_off_no_sound(duet, side):
    strip, case = organ_pipe(side)
    result = duet.run(case | {"run.steps": 3000})
    assert_close(strip.speed_along(result), 0.02, rel=1e-3)
    assert_close(result.series["max_speed"][1:], 0.02, rel=1e-3)
    assert result.summary["warnings"] == []


def test_pipe_is_steady_within_one_period_of_its_sound(duet):
    strip, case = organ_pipe("left")
    result = duet.run(case | {"run.steady": 0.03})
    assert result.summary["steps"] < 2 * 2800
    assert_close(strip.speed_along(result), 0.02, rel=1e-3)


def test_ringing_sound_is_not_taken_for_a_steady_state(duet):
    """Only "bgk" leaves sound undamped, and a ramp this short sets it off."""
    strip, case = organ_pipe("left")
    ramp = {"boundaries.left": {"velocity": ["0.02 * (1 - exp(-(t / 200)^2))", 0]}, "flow.collision": "bgk"}
    result = duet.run(case | ramp | {"run.steady": 0.03, "run.steps": 10_000}, status=4)
    assert result.summary["status"] == "not-steady"
    assert np.abs(strip.speed_along(result) / 0.02 - 1).max() > 0.1
