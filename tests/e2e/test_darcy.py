"""Flow in Darcy's regime, against finite volumes of our own and closed forms."""

import shutil

import h5py
import numpy as np
import pytest
from finite_volumes import heads_and_rate
from harness import DOUBLE, WALLS, assert_close, assert_same_bits, centres
from scipy.special import erfc

G, DAY = 9.80665, 86400
WATER = {"flow.viscosity": 1e-6, "flow.density": 1000}
STEADY = {"run.steady": 1e-4}
ACROSS = WALLS | {"boundaries.left": {"head": 1}, "boundaries.right": {"head": 0}}
X, Y = np.meshgrid(centres(40), centres(20))


def stored(duet, name, values):
    with h5py.File(duet.directory / f"{name}.h5", "w") as file:
        file["k"] = values
    return {"file": f"{name}.h5", "dataset": "/k"}


def aquifer(nx, ny, dx, conductivity=1e-4):
    return WATER | {"lattice.size": [nx, ny], "lattice.dx": dx, "medium.conductivity": conductivity}


MEDIA = {
    "aquitard": (np.where(abs(X - 20 - 0.3 * (Y - 10) - 0.01) < 1.5, 1e-11, 1e-3), 1),
    "lens": (np.where(np.hypot(X - 20, Y - 10) < 6, 1e-3, 1e-11), 1),
    "lognormal": (1e-5 * np.exp(3 * np.random.default_rng(1).standard_normal(X.shape)), 1),
    "anisotropic": 10 ** np.random.default_rng(2).uniform(-4, 0, (2, *X.shape)) * [[[1e-3]], [[100]]],
}


@pytest.mark.parametrize("medium", MEDIA)
def test_flow_equals_that_of_finite_volumes(duet, medium):
    conductivity, anisotropy = MEDIA[medium][0], MEDIA[medium][1] * np.ones(X.shape)
    case = aquifer(40, 20, 2, stored(duet, "k", conductivity)) | ACROSS | STEADY | DOUBLE
    result = duet.run(case | {"medium.anisotropy": stored(duet, "a", anisotropy)})
    heads, rate = heads_and_rate(conductivity, conductivity * anisotropy)
    assert_close(result.last("head"), heads, absolute=1e-7)
    assert_close([-result.final["left.flow_rate"], result.final["right.flow_rate"]], rate, rel=1e-6)
    assert_close(result.summary["permeability"], 2 * rate * 1e-6 / G, rel=1e-6)


def test_periodic_layers_at_a_slope_pass_the_tensor_of_their_means(duet):
    layers = "sin(2 * pi * (x + y) / 96) > 0 ? 1e-11 : 2.5e-12"
    case = WATER | {"lattice.size": [96, 96], "lattice.dx": 1, "medium.permeability": layers} | STEADY
    final = duet.run(case | {"flow.acceleration": [0.01, 0]}).final
    along, across = 6.25e-12, 4e-12
    expected = np.array([along + across, across - along]) / 2 * 0.01 / 1e-6
    assert_close([final["mean_ux"], final["mean_uy"]], expected, absolute=0.02 * expected[0])


def test_head_counts_the_height_under_gravity(duet):
    case = aquifer(20, 10, 1) | WALLS | STEADY | {"flow.acceleration": [0, -9.81]}
    case |= {"boundaries.left": {"head": 112}, "boundaries.right": {"head": 110}}
    result = duet.run(case | {"probes": [{"name": "p", "at": [5, 3]}]})
    heads = np.tile(112 - 0.1 * centres(20), (10, 1))
    assert_close(result.last("head"), heads, absolute=1e-4)
    assert_close(result.last("pressure"), 9810 * (heads - centres(10)[:, None]), rel=1e-6)
    assert_close([result.final["p.head"], result.final["right.flow_rate"]], [111.5, 1e-4], rel=1e-6)


def test_heads_need_no_density(duet):
    case = aquifer(8, 2, 1) | ACROSS | STEADY
    del case["flow.density"]
    assert_close(duet.run(case).last("head")[0], 1 - centres(8) / 8, absolute=1e-6)


def test_recharge_raises_a_mound(duet):
    case = aquifer(100, 1, 10) | STEADY | {"medium.thickness": 20, "medium.recharge": 1e-8}
    result = duet.run(case | {"boundaries.left": {"head": 50}, "boundaries.right": {"head": 50}})
    x = 10 * centres(100)
    assert_close(result.last("head")[0] - 50, 1e-8 * x * (1000 - x) / (2 * 2e-3), absolute=2e-4)
    assert_close(20 * result.final["right.flow_rate"], 1e-8 * 500 * 10, rel=1e-6)


def test_a_wedge_passes_the_rate_of_its_logarithm(duet):
    result = duet.run(aquifer(50, 1, 2) | ACROSS | STEADY | {"medium.thickness": "10 + 0.3 * x"})
    rate, thickness = 1e-4 * 0.3 / np.log(4), 10 + 0.6 * centres(50)
    assert_close(25 * result.final["right.flow_rate"], 2 * rate, rel=1e-3)
    assert_close(result.last("ux")[0], rate / thickness, rel=1e-3)


def test_a_rise_of_the_river_spreads_as_the_error_function(duet):
    case = aquifer(200, 1, 5) | {"medium.storage": 1e-4, "flow.initial_head": 10}
    case |= {"boundaries.left": {"head": 11}, "run.time": 8000, "output.interval": 2000}
    result = duet.run(case | {"probes": [{"name": "p", "at": [22.5, 2]}]})
    times, series = result.read("time"), result.series[1:]
    assert_close(times, 2000 * np.arange(5), rel=1e-12)
    exact = erfc(5 * centres(200) / (2 * np.sqrt(times[1:, None])))
    assert_close(result.read("head")[1:, 0] - 10, exact, absolute=1e-3)
    assert_close(series["p.head"][3:] - 10, erfc(22.5 / (2 * np.sqrt(series["time"][3:]))), absolute=5e-3)
    assert_close(
        series["mass"][-1] - result.series["mass"][0], 1000 * 1e-4 * 5 * 2 * np.sqrt(8000 / np.pi), rel=2e-3
    )


def test_a_tide_fades_and_lags_inland(duet):
    period, diffusivity = 44712, 1.0
    length = np.sqrt(diffusivity * period / np.pi)
    case = aquifer(160, 1, 5) | {"medium.storage": 1e-4, "run.time": 6 * period}
    case |= {
        "boundaries.left": {"head": f"sin(2 * pi * t / {period})"},
        "probes": [{"name": "p", "at": [100, 2]}],
    }
    series = duet.run(case).series
    late = series[series["time"] > 5 * period]
    exact = np.exp(-100 / length) * np.sin(2 * np.pi * late["time"] / period - 100 / length)
    assert_close(late["p.head"], exact, absolute=3e-3)


@pytest.mark.parametrize("degrees", [0, 30])
def test_forchheimers_term_resists_along_the_flow(duet, degrees):
    k, speed = 1e-8, 0.05
    direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    force = 1e-6 * speed / k + 0.55 * speed**2 / np.sqrt(k)
    case = WATER | {"lattice.size": [6, 5], "lattice.dx": 0.01, "medium.permeability": k} | STEADY
    final = duet.run(case | {"medium.forchheimer": 0.55, "flow.acceleration": list(force * direction)}).final
    assert_close([final["mean_ux"], final["mean_uy"]], speed * direction, absolute=1e-5 * speed)


def test_forchheimers_term_acts_in_series_between_heads(duet):
    case = WATER | {"lattice.size": [20, 3], "lattice.dx": 0.05, "medium.forchheimer": 0.5} | ACROSS | STEADY
    rate = duet.run(case | {"medium.permeability": "x < 0.5 ? 1e-7 : 1e-8"}).final["right.flow_rate"]
    linear, quadratic = 0.5e-6 * (1e7 + 1e8), 0.25 * (1e-7**-0.5 + 1e4)
    assert_close(rate / 0.15, (np.sqrt(linear**2 + 4 * quadratic * G) - linear) / (2 * quadratic), rel=1e-5)


def lens_uptake(duet, diffusivity):
    inside = "(x - 30)^2 + (y - 20)^2 < 100"
    case = aquifer(60, 40, 1, f"{inside} ? 1e-12 : 1e-4") | ACROSS | {"medium.porosity": 0.3}
    case |= {"scalar.diffusivity": diffusivity, "medium.dispersivity": [1, 0.1], "run.time": 1000 * DAY}
    c = duet.run(case | {"boundaries.left": {"head": 1, "scalar_inflow": 1}}).last("scalar")
    radius = np.hypot(*np.meshgrid(centres(60) - 30, centres(40) - 20))
    assert c.min() > -1e-5 and c.max() < 1 + 1e-5 and c[radius > 10].mean() > 0.99
    return c, radius


def test_no_flow_carries_solute_into_a_clay_lens(duet):
    c, radius = lens_uptake(duet, 1e-13)
    assert c[radius < 8.5].max() < 1e-3


def test_solute_diffuses_into_a_clay_lens(duet):
    c, radius = lens_uptake(duet, 1e-8)
    root = np.sqrt(1e-8 * 930 * DAY / 100)  # it arrives after 70 days. Crank (1975), eq. 5.25
    assert_close(c[radius < 10].mean(), 4 * root / np.sqrt(np.pi) - root**2, rel=0.03)


BUOYANT = (
    WATER
    | WALLS
    | {
        "lattice.size": [24, 16],
        "lattice.dx": 0.5,
        "medium.permeability": "1e-11 * exp(sin(x) * cos(y))",
        "medium.porosity": 0.3,
        "scalar.diffusivity": 1e-7,
        "scalar.buoyancy": [0, -0.25],
        "scalar.reference": 0,
        "scalar.initial": "x < 6",
        "run.time": 100 * DAY,
        "output.interval": 20 * DAY,
    }
)


def test_salt_slumps_within_its_range_and_keeps_its_total(duet):
    result = duet.run(BUOYANT)
    c = result.last("scalar")
    assert_close(result.read("time"), 20 * DAY * np.arange(6), rel=1e-12)
    assert_close(result.series["scalar_total"], 0.3 * 48, rel=1e-5)
    assert c.min() > -1e-5 and c.max() < 1 + 1e-5 and c[0].mean() > 0.9 and c[-1].mean() < 0.1


def test_a_constant_added_to_the_salt_changes_nothing_else(duet):
    shifted = BUOYANT | {"scalar.reference": 300, "scalar.initial": "300 + (x < 6)"}
    assert_close(
        duet.run(shifted, output="b").last("scalar") - 300, duet.run(BUOYANT).last("scalar"), absolute=1e-4
    )


@pytest.mark.parametrize("storage", [0, 1e-2])
def test_a_varying_flow_has_the_same_bits_however_it_is_run(duet, storage):
    case = BUOYANT | {"medium.storage": storage, "boundaries.right": {"head": "0.05 * (t > 4e6)"}}
    reference = duet.run(case, output="whole")
    assert_same_bits(duet.run(case, "--steps-per-pass", 3, output="deep", threads=2), reference)
    sparse = duet.run(case | {"output.series_every": 7}, output="rows")
    assert sparse.read("scalar").tobytes() == reference.read("scalar").tobytes()


REFUSALS = {
    "needs Darcy's law": {"medium.conductivity": "x < 5 ? 1e-4 : inf", "medium.storage": 1e-4},
    "both give the permeability": {"medium.permeability": 1e-11},
    "falls to -": {"medium.thickness": "5 - x"},
    "nothing takes up the difference": WALLS | {"medium.recharge": 1e-8},
    "both give the flow condition": {"boundaries.left": {"head": 1, "pressure": 0}},
    "medium.recharge_scalar = 5": {
        "medium.recharge": 1e-8,
        "scalar.diffusivity": 1e-9,
        "scalar.initial": 5,
        "boundaries.left": "wall",
    },
    "Leave lattice.dt out": {"scalar.diffusivity": 1e-9, "lattice.dt": 1e5},
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal_names_the_cause(duet, message):
    assert message in duet.refuse(aquifer(10, 4, 1) | ACROSS | STEADY | REFUSALS[message])


@pytest.mark.parametrize("storage", [0, 1e-2])
def test_a_varying_flow_resumes_with_the_same_bits(duet, storage):
    case = BUOYANT | {"medium.storage": storage, "boundaries.right": {"head": "0.05 * (t > 4e6)"}}
    case |= {"wells": [{"name": name, "at": [3, 3], "rate": -1e-6} for name in "ab"]}
    whole = duet.run(case | {"checkpoint.every": 101}, output="whole")
    earlier = whole.folder / "checkpoint.previous.h5"
    shutil.copytree(whole.folder, duet.directory / "out")
    shutil.copy(earlier, duet.directory / "out" / "checkpoint.h5")
    resumed = duet.run(case)
    assert "resuming from step" in resumed.stderr and f"step {whole.summary['steps']}." not in resumed.stderr
    assert_same_bits(resumed, whole)


def test_a_longer_run_takes_longer_steps(duet):
    case = aquifer(200, 1, 5) | {"medium.storage": 1e-4, "boundaries.left": {"head": 1}}
    case |= {"flow.initial_head": 0}
    duet.run(case | {"run.time": 10})
    result = duet.run(case | {"run.time": 1e4})
    assert result.summary["steps"] < 2000
    assert_close(result.last("head")[0], erfc(5 * centres(200) / 200), absolute=1e-3)


def test_a_steady_result_starts_a_transient_one(duet):
    case = aquifer(20, 2, 5) | ACROSS | {"medium.storage": 1e-4}
    steady = duet.run(case | STEADY, output="steady")
    assert "run.from" in duet.run(case | {"run.time": 100}, output="steady", status=2).stderr
    later = duet.run(case | {"run.time": 100, "run.from": "steady"})
    assert_close(later.last("head"), steady.last("head"), absolute=1e-6)
