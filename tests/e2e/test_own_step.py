"""A scalar gets the time step that it needs, not the flow's, and the same answer."""

import numpy as np
import pytest
from harness import DOUBLE, EMULATED, WALLS, assert_close, assert_same_bits, centres, needs_emulator
from in_memory import simulate
from scipy.special import erfc

import duetlbm

WATER = {"flow.viscosity": 1e-6, "flow.density": 1000, "scalar.diffusivity": 1e-9}
TOGETHER = {"scalar.start": "together"}
CHANNEL = WATER | WALLS
CHANNEL |= {
    "lattice.size": [24, 12],
    "lattice.dx": 5e-6,
    "geometry.shapes": [{"name": "post", "circle": [6e-5, 2.7e-5, 1.3e-5], "scalar_transfer": [1e-5, 300]}],
    "boundaries.left": {"pressure": 0.2, "scalar_inflow": "t < 0.103 ? 350 : 320"},
    "boundaries.right": {"pressure": 0},
    "scalar.initial": 300,
    "run.time": 0.3,
    "output.interval": 0.1,
}


def test_flow_is_frozen_once_it_is_steady(duet):
    result, reference = duet.run(CHANNEL), duet.run(CHANNEL | TOGETHER | DOUBLE, output="together")
    assert "the flow is steady by" in result.stderr
    assert result.summary["steps"] < reference.summary["steps"] / 10
    assert_close(result.read("time"), [0, 0.1, 0.2, 0.3], rel=1e-9)
    assert_close(result.read("scalar"), reference.read("scalar"), absolute=0.01 * 50)
    assert not result.read("ux")[0].any()
    early = result.series[1:4]
    assert_close(early["mean_ux"], reference.series["mean_ux"][1:4], rel=1e-4)
    for column in "right.flow_rate", "post.force_x", "post.scalar_passed", "left.scalar_passed":
        assert_close(result.final[column], reference.final[column], rel=0.01)


@pytest.mark.parametrize("side", [{"pressure": 0}, {"velocity": [3e-4, 0]}], ids=["pressure", "rate"])
def test_budget_closes_at_every_row_across_the_freezing(duet, side):
    inlet = {"velocity": [3e-4, 0], "scalar": 350}
    case = CHANNEL | DOUBLE | {"boundaries.left": inlet, "boundaries.right": side, "output.series_every": 1}
    result = duet.run(case)
    series = result.series
    assert "the flow is steady by" in result.stderr
    account = series["scalar_total"] + sum(
        series[f"{name}.scalar_passed"] for name in ("left", "right", "post")
    )
    assert_close(account, account[0], absolute=1e-5 * 50 * 24 * 12 * 25e-12)
    assert (np.diff(series["time"]) > 0).all() and (series["post.scalar_flux"][-50:] > 0).all()


def test_run_resumes_on_either_side_of_the_freezing(duet):
    case = CHANNEL | {"run.time": 0.4}
    whole = duet.run(case, output="whole")
    duet.run(case | {"run.time": 0.2})
    assert_close(duet.run(case).read("scalar"), whole.read("scalar"))


@needs_emulator
def test_freezing_has_the_same_bits_on_the_emulated_gpu(duet):
    case = CHANNEL | {
        "lattice.size": [20, 8],
        "geometry.shapes": [{"box": [4e-5, 0, 6e-5, 1e-5], "scalar": 310}],
    }
    arguments = duet.run_arguments(case, output="gpu", backend="cuda")
    process = duet.command(*arguments, binary=EMULATED)
    assert "the flow is steady by" in process.stderr
    assert_same_bits(type(cpu := duet.run(case))(duet.directory / "gpu", process), cpu)


def test_long_run_costs_what_a_steady_flow_does(duet):
    case = CHANNEL | {"run.time": 5, "output.interval": 1}
    result, asked = duet.run(case), duet.run(case | {"scalar.start": "steady-flow"}, output="asked")
    assert result.summary["steady_flow"]["steps"] == asked.summary["steady_flow"]["steps"]
    assert result.summary["steps"] < 1.3 * asked.summary["steps"]
    assert_close(result.read("time"), range(6), rel=1e-9)
    assert_close(result.last("scalar"), asked.last("scalar"), absolute=0.05)


def test_flow_that_keeps_speeding_up_is_not_frozen(duet):
    case = WATER | {
        "lattice.size": [4, 4],
        "lattice.dx": 1e-5,
        "flow.acceleration": [1e-4, 0],
        "run.time": 0.5,
    }
    assert_close(duet.run(case).final["mean_ux"], 5e-5, rel=1e-3)


def test_frozen_flow_thaws_when_it_is_written():
    simulation = simulate(CHANNEL)
    simulation.advance_to(0.05)
    assert simulation.dt > 1e-4
    scalar = simulation["scalar"]
    simulation["ux"] = 0
    simulation.advance(1)
    assert simulation.dt < 1e-5
    fluid = np.isfinite(scalar)
    assert fluid.mean() > 0.5
    assert_close(simulation["scalar"][fluid], scalar[fluid], absolute=0.01 * 50)


def test_diffusion_across_still_water_needs_no_flow(duet):
    case = WATER | WALLS | {"lattice.size": [40, 4], "lattice.dx": 1e-6, "run.steady": 1e-5}
    result = duet.run(case | {"boundaries.left": {"scalar": 1}, "boundaries.right": {"scalar": 0}})
    assert result.summary["steps"] < 20_000
    assert_close([-result.final["left.scalar_flux"], result.final["right.scalar_flux"]], 1e-10, rel=1e-4)


@pytest.mark.parametrize("length", [0.0007, 0.0333])
def test_pulse_that_is_short_beside_the_run_brings_its_amount(duet, length):
    (duet.directory / "pulse.csv").write_text(f"t,c\n0,0\n1,0\n1,1\n{1 + length},1\n{1 + length},0\n")
    inlet = {"velocity": [1e-4, 0], "scalar_inflow": {"table": "pulse.csv"}}
    case = WATER | {"lattice.size": [60, 2], "lattice.dx": 1e-5, "run.time": 2, "boundaries.left": inlet}
    result = duet.run(case | {"boundaries.right": {"pressure": 0}, "scalar.start": "steady-flow"})
    assert_close(result.final["scalar_total"], 1e-4 * 2e-5 * length, rel=1e-3)


BRINE = WATER | WALLS | {"lattice.size": [20, 20], "lattice.dx": 2.5e-5, "scalar.buoyancy": [0, -0.1]}


@pytest.mark.parametrize(
    ("keys", "saving"),
    [({"scalar.initial": "x < 2.5e-4"}, 10), ({"boundaries.top": {"scalar": "1 + 0.5 * cos(6283 * x)"}}, 6)],
    ids=["lock", "dissolving"],
)
def test_convecting_brine_takes_far_fewer_steps(duet, keys, saving):
    """Than at a lattice viscosity of 1/6, which any other flow keeps to."""
    case = BRINE | keys | {"run.time": 25}
    result, reference = duet.run(case), duet.run(case | {"lattice.dt": 1e-4}, output="short")
    assert result.summary["steps"] < reference.summary["steps"] / saving
    assert_close(result.last("scalar"), reference.last("scalar"), absolute=0.01)
    speed = reference.final["max_speed"]
    assert_close(result.last("uy"), reference.last("uy"), absolute=0.01 * speed)
    assert np.abs(np.diff(reference.last("uy"), 2, axis=0)).max() < 0.3 * speed  # no chequerboard


def test_flux_into_a_medium_is_right_from_the_first_rows(duet):
    """The first cell is filled at 2 D / dx, until the layer is thick enough for the closed form."""
    case = WATER | {"lattice.size": [4, 50], "lattice.dx": 0.1, "scalar.diffusivity": 1e-8, "run.time": 2e7}
    case |= {"medium.permeability": 1e-12, "medium.porosity": 0.2, "scalar.buoyancy": [0, -0.0981]}
    result = duet.run(
        case
        | {
            "boundaries.top": {"scalar": 1},
            "boundaries.bottom": "wall",
            "output.series_every": 15,
            "output.interval": 2e5,
        }
    )
    series = result.series[1:]
    flux, time = -series["top.scalar_flux"] / (0.2 * 0.4), series["time"]
    assert (np.diff(flux) < 0).all() and 0.9 * 2e-7 < flux[0] < 2e-7
    late = time > 3e6
    assert_close(flux[late], np.sqrt(1e-8 / (np.pi * time[late])), rel=0.025)
    assert_close(series["scalar_total"], -series["top.scalar_passed"], rel=1e-3)
    depth = 5 - 0.1 * centres(50)
    assert_close(result.last("scalar")[:, 0], erfc(depth / np.sqrt(4e-8 * 2e7)), absolute=0.005)


def test_flux_across_a_jump_does_not_ring(duet):
    case = (
        WATER | WALLS | TOGETHER | {"lattice.size": [8, 2], "lattice.dx": 1e-5, "scalar.initial": "x < 4e-5"}
    )
    case |= {"probes": [{"name": "cut", "x": 4e-5}], "run.steps": 200, "output.series_every": 1}
    flux = duet.run(case | DOUBLE).series["cut.scalar_flux"][2:]
    assert_close(flux, 1e-9 / 1e-5 * 2e-5 * 0.9, rel=0.15)


def test_depth_adds_taylor_s_dispersion(duet):
    case = WATER | {"lattice.size": [400, 1], "lattice.dx": 5e-6, "medium.depth": 2e-5, "run.time": 1}
    case |= {"flow.acceleration": [12e-6 * 1e-3 / 4e-10, 0], "scalar.initial": "exp(-((x - 5e-4) / 1e-4)^2)"}
    frames = duetlbm.open(duet.run(case).folder).scalar[[0, -1], 0]
    variances = [np.cov(frame.x, aweights=np.abs(frame), ddof=0) for frame in frames]
    assert_close((variances[1] - variances[0]) / 2, 1e-9 * (1 + 20**2 / 210), rel=0.01)


@pytest.mark.parametrize("end", [{}, {"run.time": 100}], ids=["no end", "an end"])
def test_state_is_not_steady_before_its_signal_has_changed(duet, end):
    case = (
        WATER
        | WALLS
        | {"lattice.size": [8, 2], "lattice.dx": 1e-5, "run.steady": 1e-4, "scalar.initial": 293}
    )
    result = duet.run(case | end | {"boundaries.left": {"scalar": "t < 50 ? 293 : 323"}})
    assert_close(result.last("scalar"), 323, absolute=0.01)
