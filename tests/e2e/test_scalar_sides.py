"""Conditions for the scalar on each of the four sides, coupled and on a frozen flow."""

import numpy as np
import pytest
from harness import DOUBLE, START, assert_close
from samples import flow_through_grains, grains
from scipy.special import erfc
from turning import Strip

STILL = DOUBLE | {"flow.viscosity": 0.1, "scalar.diffusivity": 0.1}
CONVERGED = STILL | {"run.steady": 1e-8}


def plug_flow(strip, speed, inlet, outlet=None):
    case = strip.case({"velocity": strip.vector(speed)} | inlet, {"pressure": 0} | (outlet or {}), "slip")
    return case | {"flow.initial_velocity": strip.vector(speed)}


@pytest.mark.sampled
def test_sealed_walls_do_not_slow_diffusion(duet, side, start):
    strip = Strip(side, 32, 4)
    result = duet.run(strip.case({"scalar": 1}, {"scalar": 0}, "wall") | CONVERGED | start)
    assert_close(strip.field(result, "scalar"), 1 - strip.s_centres / 32, absolute=1e-7)
    assert_close(result.final[f"{strip.near}.scalar_flux"], -0.0125, rel=1e-6)
    assert_close(result.final[f"{strip.far}.scalar_flux"], 0.0125, rel=1e-6)
    assert result.final[f"{strip.near}.scalar_mean"] is None


@pytest.mark.sampled
def test_supply_sets_the_gradient(duet, side, start):
    strip = Strip(side, 16, 3)
    case = strip.case({"scalar_supply": 0.002}, {"type": "slip", "scalar": 5}, "slip")
    result = duet.run(case | CONVERGED | start)
    assert_close(strip.field(result, "scalar"), 5 + 0.002 / 0.1 * (16 - strip.s_centres), rel=1e-7)
    assert_close(result.final[f"{side}.scalar_passed"], -0.002 * 3 * result.final["time"], rel=1e-10)


def test_supply_on_a_segment_follows_time_and_place(duet, side):
    strip = Strip(side, 8, 10)
    heater = [{"from": 2, "to": 6, "scalar_supply": f"1e-6 * {strip.n} * t"}]
    series = duet.run(strip.case(heater, "wall", "wall") | STILL | {"run.steps": 300}).series
    assert_close(series["scalar_total"], 1e-6 * (6**2 - 2**2) / 2 * series["time"] ** 2 / 2, absolute=1e-13)


def test_fixed_value_follows_a_table(duet, side):
    """A value that rises steadily draws a parabola behind it."""
    strip = Strip(side, 12, 2)
    (duet.directory / "ramp.csv").write_text("0, 0\n20000, 20\n")
    result = duet.run(strip.case({"scalar": {"table": "ramp.csv"}}, "wall") | STILL | {"run.steps": 10_000})
    s = strip.s_centres
    assert_close(strip.field(result, "scalar"), 10 - 0.001 * s * (24 - s) / (2 * 0.1), absolute=2e-3)


@pytest.mark.sampled
def test_fixed_values_make_a_boundary_layer_in_a_flow(duet, side, start):
    strip, speed = Strip(side, 40, 2), 0.01
    result = duet.run(plug_flow(strip, speed, {"scalar": 1}, {"scalar": 0}) | CONVERGED | start)
    expected = 1 - np.expm1(speed * strip.s_centres / 0.1) / np.expm1(speed * 40 / 0.1)
    assert_close(strip.field(result, "scalar"), expected, absolute=2e-3)


@pytest.mark.sampled
def test_inflow_makes_the_front_of_a_flux_condition(duet, side, start):
    strip, u, diffusivity = Strip(side, 120, 2), 0.02, 0.05
    case = plug_flow(strip, u, {"scalar_inflow": 1}) | STILL | start
    result = duet.run(case | {"scalar.diffusivity": diffusivity, "run.time": 2000})
    s, t = strip.s_centres, result.final["time"]
    spread, peclet = 2 * np.sqrt(diffusivity * t), u * s / diffusivity
    expected = (
        erfc((s - u * t) / spread) / 2
        + u * np.sqrt(t / (np.pi * diffusivity)) * np.exp(-(((s - u * t) / spread) ** 2))
        - (1 + peclet + u * u * t / diffusivity) * np.exp(peclet) * erfc((s + u * t) / spread) / 2
    )
    assert_close(strip.field(result, "scalar"), expected, absolute=2e-3)
    assert_close(result.final["scalar_total"], u * 2 * t, rel=1e-5)
    assert_close(result.series[f"{side}.scalar_mean"][1:], 1, rel=1e-10)


def test_leaving_fluid_ignores_the_inflow_value(duet, side):
    strip = Strip(side, 12, 3)
    case = plug_flow(strip, 0.02, {"scalar_inflow": 2}, {"scalar_inflow": 9})
    assert_close(duet.run(case | CONVERGED).last("scalar"), 2, rel=1e-7)


def test_inlet_without_a_condition_brings_clean_fluid(duet, side):
    strip = Strip(side, 12, 3)
    patch = f"3 * ({strip.s} > 6)"
    result = duet.run(plug_flow(strip, 0.05, {}) | STILL | {"scalar.initial": patch, "run.steps": 4000})
    assert_close(result.last("scalar"), 0, absolute=1e-6)
    assert_close(result.final[f"{strip.far}.scalar_passed"], 3 * 6 * 3, rel=1e-6)


@pytest.mark.parametrize("slope", [0, 1], ids=["straight", "diagonal"])
@pytest.mark.sampled
def test_scalar_does_not_cross_a_wall_of_one_pixel(duet, side, slope):
    """Stirred, since the flow carries the scalar along the diagonals."""
    strip = Strip(side, 24, 12)
    past_wall = strip.s_centres - 6.5 - slope * (strip.n_centres - 0.5)
    case = strip.case({"velocity": strip.vector(0, 0.05)}, "wall", "wall") | {
        "geometry.image": duet.write_image(strip.turn(past_wall == 0)),
        "scalar.initial": f"{strip.s} - 6.5 - {slope} * ({strip.n} - 0.5) < 0 ? 1 : 0",
        "run.steps": 2000,
    }
    scalar = strip.field(duet.run(case | STILL), "scalar")
    assert not scalar[past_wall > 0].any()
    assert_close(scalar[past_wall < 0].mean(), 1, rel=1e-10)


def porous_flow(duet, side, inflow):
    """The fastest pore has a cell Peclet number of 10."""
    strip, _ = grains(side)
    _, case = flow_through_grains(duet, side, {"velocity": strip.vector(0.006), "scalar_inflow": inflow})
    padding = {"geometry.pad": {side: 8}, "lattice.size": strip.pair(strip.length + 8, strip.width)}
    return strip, case | padding | {"scalar.diffusivity": 0.00233, "output.series_every": 20}


@pytest.mark.sampled
def test_uniform_scalar_stays_uniform_in_pores(duet, side, start):
    _, case = porous_flow(duet, side, 1)
    series = duet.run(case | start | {"scalar.initial": 1, "run.time": 5000}).series
    assert_close(series["max_speed"][-1] / case["scalar.diffusivity"], 10, rel=0.02)
    assert_close([series["scalar_min"], series["scalar_max"]], 1, rel=1e-4)


def test_inflow_fills_the_pores_evenly(duet, start):
    """Harder than staying uniform, when the solver stores only the difference from the initial value."""
    _, case = porous_flow(duet, "left", 1)
    result = duet.run(case | start | DOUBLE | {"run.time": 30_000, "output.series_every": 1000})
    assert_close(result.last("scalar")[result.fluid], 1, rel=1e-4)


@pytest.mark.sampled
def test_pulse_keeps_its_range_and_its_budget(duet, side, start):
    strip, case = porous_flow(duet, side, "t > 2000 && t < 4000 ? 1 : 0")
    series = duet.run(case | start | {"run.time": 10_000}).series
    assert series["scalar_min"].min() > -0.01
    assert 0.95 < series["scalar_max"].max() < 1.01
    entered, left = -series[f"{side}.scalar_passed"], series[f"{strip.far}.scalar_passed"]
    assert_close(entered[-1], -2000 * series[f"{side}.flow_rate"][-1], rel=2e-3)
    assert left[-1] > 0.5 * entered[-1]
    assert_close(series["scalar_total"] + left, entered, absolute=1e-5 * entered[-1])


@pytest.mark.sampled
def test_budget_closes_with_every_kind_of_condition(duet, side, start):
    strip = Strip(side, 30, 16)
    case = strip.case({"velocity": strip.vector(0.01), "scalar": "2 + sin(t / 100)"}, "outflow") | {
        f"boundaries.{strip.flanks[0]}": {"scalar_supply": 0.003},
        f"boundaries.{strip.flanks[1]}": {"type": "slip", "scalar": 0.5},
        "geometry.shapes": [{"name": "post", "circle": [*strip.point(14, 7.3), 3.2], "scalar": 4}],
        "scalar.initial": 1,
        "run.time": 2000,
        "run.accelerate": False,
    }
    series = duet.run(case | STILL | start).series
    passed = [series[f"{name}.scalar_passed"] for name in (strip.near, strip.far, *strip.flanks, "post")]
    assert all(abs(amount[-1]) > 1 for amount in passed)
    # A frozen flow keeps the last of its imbalance, which carries a scalar of under 4.
    imbalance = abs(series[f"{strip.near}.flow_rate"][-1] + series[f"{strip.far}.flow_rate"][-1])
    assert imbalance < 1e-5 * 0.01 * 16
    lost = 4 * 2000 * imbalance if start == START["frozen"] else 0
    assert_close(series["scalar_total"] + sum(passed), series["scalar_total"][0], rel=1e-10, absolute=lost)
