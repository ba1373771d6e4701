"""Flows in SI that the lattice's sound or its collision would spoil, with every numerical key left out."""

import numpy as np
import pytest
from harness import WALLS, assert_close, centres
from turning import Strip

WATER = {"flow.viscosity": 1e-6, "flow.density": 1000}


def strip_case(strip, dx, *sides):
    return strip.case(*sides) | WATER | {"lattice.dx": dx}


def probe(strip, dx, name, s, n):
    return {"name": name, "at": [dx * place for place in strip.point(s, n)]}


@pytest.mark.parametrize("dx", [1e-6, 1e-4, 0.1])
def test_still_water_is_hydrostatic_and_floats_a_disc(duet, dx):
    disc = {"name": "disc", "circle": [9.3 * dx, 11.1 * dx, 4.4 * dx]}
    case = {"lattice": {"size": [20, 24], "dx": dx}, "flow.acceleration": [3, -9], "geometry.shapes": [disc]}
    result = duet.run(case | WATER | WALLS | {"run.time": 5e8 * dx**2})
    assert result.series["max_speed"].max() == 0
    x, y = np.meshgrid(dx * centres(20), dx * centres(24))
    hydrostatic = (3000 * x - 9000 * y)[result.fluid]
    assert_close(result.last("pressure")[result.fluid], hydrostatic - hydrostatic.mean(), absolute=0.1 * dx)
    displaced = 1000 * np.pi * (4.4 * dx) ** 2
    assert_close([result.final[f"disc.force_{axis}"] / displaced for axis in "xy"], [-3, 9], rel=1e-4)


def test_gravity_across_a_channel_leaves_its_flow_alone(duet):
    case = strip_case(Strip("left", 30, 10), 1e-4, {"velocity": [1e-3, 0]}, "outflow", "wall") | {
        "run.time": 1
    }
    level, heavy = duet.run(case, output="level"), duet.run(case | {"flow.acceleration": [0, -9.81]})
    assert_close(heavy.last("ux"), level.last("ux"), absolute=1e-9)
    head = 9810 * 1e-4 * (5 - centres(10))[:, None]
    assert_close(heavy.last("pressure"), level.last("pressure") + head, absolute=1e-6)


@pytest.mark.sampled
def test_pulsed_channel_follows_womersley(duet, side):
    strip, dx, frequency = Strip(side, 60, 12), 1e-4, 2 * np.pi * 3
    case = strip_case(strip, dx, {"pressure": f"0.2 * sin({frequency} * t)"}, {"pressure": 0}, "wall")
    series = duet.run(case | {"run.time": 1.4}).series
    series = series[series["time"] > 1]
    z = np.sqrt(1j * frequency / 1e-6) * 6 * dx
    rate = 0.2 / (1000 * 60 * dx) / (1j * frequency) * (1 - np.tanh(z) / z) * 12 * dx
    exact = (rate * np.exp(1j * frequency * series["time"])).imag
    for found in -series[f"{strip.near}.flow_rate"], series[f"{strip.far}.flow_rate"]:
        assert_close(found, exact, absolute=0.01 * abs(rate))


@pytest.mark.sampled
@pytest.mark.parametrize("start", [0, 0.05])
def test_sudden_inlet_needs_no_ramp(duet, side, start):
    """Re 60. A flow-through takes 0.2 s."""
    strip, dx, speed = Strip(side, 192, 16), 6.25e-5, 0.06
    profile = f"6e6 * {speed} * {strip.n} * (1e-3 - {strip.n}) * (t >= {start})"
    case = strip_case(strip, dx, {"velocity": strip.vector(profile)}, "outflow", "wall")
    probes = [probe(strip, dx, "a", 32, 8), probe(strip, dx, "b", 160, 8)]
    series = duet.run(case | {"probes": probes, "run.time": start + 0.4}).series
    assert_close(series[f"{strip.far}.flow_rate"][series["time"] > start + 0.04], 1e-3 * speed, rel=0.005)
    drop = (series["a.pressure"] - series["b.pressure"])[series["time"] > start + 0.2]
    assert_close(drop, 12 * 1e-3 * speed * 128 * dx / 1e-6, rel=0.01)


def test_drag_at_re_40_is_steady_after_25_diameters(duet):
    diameter, speed = 4e-3, 0.01
    case = strip_case(Strip("left", 160, 64), diameter / 8, {"velocity": [speed, 0]}, "outflow", "slip")
    rod = {"name": "rod", "circle": [6 * diameter, 4 * diameter, diameter / 2]}
    series = duet.run(case | {"geometry.shapes": [rod], "run.time": 40 * diameter / speed}).series
    drag = series["rod.force_x"][series["time"] > 25 * diameter / speed]
    assert_close(drag, drag[-1], rel=0.005)


def test_coarse_cavity_at_a_cell_reynolds_number_of_21_is_near_erturk(duet):
    case = {"lattice": {"size": [48, 48], "dx": 0.01 / 48}, "boundaries.top": {"velocity": [0.1, 0]}}
    for collision in {}, {"flow.collision": "regularized"}:
        result = duet.run(WALLS | case | WATER | collision | {"run.steady": 3e-3}, "--overwrite")
        assert_close(result.last("ux")[:, 23:25].mean(axis=1).min() / 0.1, -0.3886, rel=0.01)
        assert result.series["max_speed"].max() < 0.1


def test_results_jump_by_less_than_their_error_where_the_collision_changes(duet):
    """At a cell Reynolds number of 4.02."""
    case = WALLS | WATER | {"boundaries.top": {"velocity": [0.0402, 0]}, "run.steady": 1e-3}
    coarse = case | {"lattice": {"size": [24, 24], "dx": 1e-4}}
    chosen, trt = duet.run(coarse), duet.run(coarse | {"flow.collision": "trt"}, output="trt")
    fine = duet.run(case | {"lattice": {"size": [72, 72], "dx": 1e-4 / 3}}, output="fine").last("ux")[
        1::3, 1::3
    ]
    assert "regularized" in chosen.stdout
    assert np.linalg.norm(chosen.last("ux") - trt.last("ux")) < np.linalg.norm(trt.last("ux") - fine)


def test_junction_has_one_steady_flow_at_any_time_step(duet):
    slot = {"from": 8e-4, "to": 1.6e-3}
    case = WATER | {
        "lattice": {"size": [28, 24], "dx": 1e-4},
        "boundaries.left": [slot | {"velocity": [0.01, 0]}],
        "boundaries.right": [slot | {"pressure": 0}],
        "boundaries.top": [slot | {"type": "outflow"}],
        "run.steady": 1e-6,
    }
    own = duet.run(case)
    shorter = duet.run(case | {"lattice.dt": own.summary["dt"] / 8}, output="shorter")
    for field in "ux", "pressure":
        assert_close(own.last(field), shorter.last(field), absolute=1e-4 * np.abs(own.last(field)).max())


def test_free_jet_draws_no_cross_flow_through_its_open_sides(duet):
    """At a fixed static pressure, a stream from one open side to the other would cost nothing."""
    case = WATER | {
        "lattice": {"size": [60, 30], "dx": 2.5e-4},
        "boundaries": {"right": "outflow", "bottom": "outflow", "top": "outflow"},
        "run.time": 10,
    }
    case["boundaries"]["left"] = [{"from": 2.5e-3, "to": 4.5e-3, "velocity": [0.04, 0]}]
    final = duet.run(case).final
    assert final["max_speed"] < 1.3 * 0.04
    assert max(final["bottom.flow_rate"], final["top.flow_rate"]) < 0


def test_steady_tolerance_is_reached_past_single_precision(duet):
    case = strip_case(Strip("left", 4, 64), 1e-5, "periodic", "periodic", "wall")
    result = duet.run(case | {"flow.acceleration": [0.1, 0], "run.steady": 1e-5, "run.accelerate": False})
    y = 1e-5 * centres(64)
    exact = 0.1 / 2e-6 * y * (64e-5 - y)
    assert_close(result.last("ux")[:, 0], exact, absolute=2e-5 * exact.max())


@pytest.mark.sampled
def test_fast_couette_flow_passes_open_ends(duet, side):
    """Re 200."""
    strip = Strip(side, 30, 10)
    case = strip_case(strip, 1e-4, {"pressure": 0}, {"pressure": 0}, "wall")
    lid = {f"boundaries.{strip.flanks[1]}": {"velocity": strip.vector(0.2)}}
    result = duet.run(case | lid | {"run.time": 1})
    assert_close(result.final[f"{strip.far}.flow_rate"], 0.2 * 1e-3 / 2, rel=0.005)


def test_fast_flow_between_two_pressures_is_poiseuille(duet):
    """Re 400, in a channel of only two widths, whose drop is an eighth of the dynamic pressure."""
    case = strip_case(Strip("left", 40, 20), 1e-4, {"pressure": 2.4}, {"pressure": 0}, "wall")
    assert_close(duet.run(case | {"run.time": 3}).final["right.flow_rate"], 4e-4, rel=0.01)


def test_warm_air_rises_between_plates_as_its_buoyancy_says(duet):
    air = {"flow.viscosity": 1.5e-5, "flow.density": 1.2, "lattice.dx": 5e-4, "run.time": 5}
    case = Strip("bottom", 40, 20).case(
        {"pressure": 0, "scalar_inflow": 303}, {"pressure": 0}, {"scalar": 303}
    )
    scalar = {"diffusivity": 2.1e-5, "initial": 303, "reference": 293, "buoyancy": [0, 0.0335]}
    rate = duet.run(case | air | {"scalar": scalar}).final["top.flow_rate"]
    assert_close(rate, 0.335 * 0.01**3 / (12 * 1.5e-5), rel=0.01)


def test_backflow_at_an_outlet_keeps_a_uniform_temperature(duet):
    inlet = {"velocity": ["t < 0.4 ? 0.01 : 0", 0], "scalar_inflow": 293}
    case = strip_case(Strip("left", 30, 14), 1e-4, inlet, "outflow", "wall")
    result = duet.run(case | {"scalar": {"diffusivity": 5e-7, "initial": 293}, "run.time": 0.45})
    assert result.last("ux")[:, -1].min() < 0
    assert_close([result.series["scalar_min"], result.series["scalar_max"]], 293, absolute=1e-3)
