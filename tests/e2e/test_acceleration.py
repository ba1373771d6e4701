"""Shortcuts to a steady flow: fewer steps, the same answer, and only where time does not matter."""

import numpy as np
import pytest
from harness import DOUBLE, START, assert_close, assert_same_bits
from turning import Strip

WATER = {"lattice.dx": 1e-6, "flow.viscosity": 1e-6, "flow.density": 1000, "run.steady": 1e-5}
PLAIN = {"run.accelerate": False}
ALONG, ACROSS = 240, 48


def rock():
    """Winding pores a few cells wide, with dead ends and sealed pockets. Indexed [across, along]."""
    noise = np.fft.rfft2(np.random.default_rng(3).normal(size=(ACROSS, ALONG)))
    waves = np.fft.fftfreq(ACROSS)[:, None] ** 2 + np.fft.rfftfreq(ALONG) ** 2
    smooth = np.fft.irfft2(noise * np.exp(-80 * waves))
    return smooth > np.quantile(smooth, 0.68)


def baffles():
    """Thin plates with a pinhole each, which a pore network judges worst."""
    solid = np.zeros((ACROSS, ALONG), bool)
    for number, place in enumerate(range(11, ALONG, 24)):
        solid[:, place] = True
        solid[5 + 7 * number % 30 :, place][:2] = False
    return solid


def sample(duet, solid, inlet=None, side="left"):
    strip = Strip(side, ALONG, ACROSS)
    return WATER | {
        "geometry.image": duet.write_image(solid if side in ("left", "right") else solid.T),
        "geometry.pad": {strip.near: 6, strip.far: 6},
        f"boundaries.{strip.near}": inlet or {"pressure": 1},
        f"boundaries.{strip.far}": {"pressure": 0},
        f"boundaries.{strip.flanks[0]}": "wall",
    }


def distance(result, reference):
    u, expected = (np.array([run.last("ux"), run.last("uy")]) for run in (result, reference))
    return np.linalg.norm(u - expected) / np.linalg.norm(expected)


def compare(duet, case, gain):
    quick, plain = duet.run(case | DOUBLE), duet.run(case | DOUBLE | PLAIN, output="plain")
    assert "accelerated" in quick.stdout
    assert "accelerated" not in plain.stdout
    assert gain * quick.summary["steps"] <= plain.summary["steps"]
    assert_close(quick.summary["permeability"], plain.summary["permeability"], rel=1e-5)
    return quick, plain


@pytest.mark.sampled
def test_rock_settles_five_times_sooner_to_the_same_flow(duet, side):
    quick, plain = compare(duet, sample(duet, rock(), side=side), gain=5)
    assert quick.summary["dt"] > 2 * plain.summary["dt"]
    assert distance(quick, plain) < 3e-5  # each run's estimate, and some margin for it


@pytest.mark.parametrize(
    "changes",
    [
        {"medium.depth": 8e-6},
        {"lattice.dt": 5e-8, "flow.collision": "bgk"},
    ],
    ids=["etch depth", "given step"],
)
def test_other_flows_keep_their_permeability(duet, changes):
    quick, _ = compare(duet, sample(duet, rock()) | changes, gain=3)
    assert quick.summary["dt"] == changes.get("lattice.dt", quick.summary["dt"])


def test_a_velocity_inlet_gives_the_same_flow_at_any_step(duet):
    case = sample(duet, rock(), {"velocity": [1e-5, 0]}) | DOUBLE
    quick, slow = duet.run(case), duet.run(case | {"lattice.dt": 2e-8}, output="slow")
    assert quick.summary["dt"] > 1e-7
    assert_close(quick.summary["permeability"], slow.summary["permeability"], rel=1e-5)
    assert_close(quick.final["right.flow_rate"], 1e-5 * ACROSS * 1e-6, rel=1e-5)


def test_pinholes_between_chambers_settle_sooner_to_the_same_flow(duet):
    """The network's worst case still saves nearly a third of the steps: a gain of 1.47."""
    quick, plain = compare(duet, sample(duet, baffles()), gain=1.35)
    assert distance(quick, plain) < 2e-5  # each run's estimate


def test_a_sample_that_does_not_conduct_comes_to_rest(duet):
    solid = rock()
    solid[:, ALONG // 2] = True
    summary = duet.run(sample(duet, solid) | DOUBLE).summary
    assert summary["permeability"] == 0
    assert summary["final"]["max_speed"] < 1e-10


def test_periodic_sample_keeps_its_mass(duet):
    case = WATER | {"geometry.image": duet.write_image(rock()), "flow.acceleration": [1, 0]}
    quick, plain = compare(duet, case, gain=2)
    assert_close(quick.series["mass"], quick.series["mass"][0], rel=1e-12)
    pressure = plain.last("pressure")
    assert_close(quick.last("pressure"), pressure, absolute=1e-3 * np.abs(pressure).max())


def test_single_precision_owns_up_to_its_distance(duet):
    case = sample(duet, rock())
    exact = duet.run(case | DOUBLE | {"run.steady": 1e-8}, output="exact")
    rough = duet.run(case | {"run.steady": 1e-7, "lattice.precision": "single"}, status=4)
    assert "double" in rough.stderr
    assert distance(rough, exact) < rough.summary["steady_distance"] < 1e-3


def test_resuming_anywhere_in_a_stretch_keeps_the_bits(duet):
    case = sample(duet, rock()) | {"output.series_every": 50}
    unbroken = duet.run(case, status=None)
    assert "corrected every 100 steps" in unbroken.stdout
    for steps in (199, 300, 437):
        duet.run(case | {"run.steps": steps}, output="parts", status=4, threads=2)
    assert_same_bits(duet.run(case, output="parts", status=None), unbroken)


def test_a_sudden_inlet_leaves_no_ripple_in_a_frozen_flow(duet):
    case = sample(duet, rock(), {"velocity": [1e-5, 0]}) | START["frozen"] | {"scalar.diffusivity": 1e-9}
    del case["run.steady"]
    ux = duet.run(case | {"run.steps": 0}).last("ux")
    assert_close(ux.mean(axis=0), 1e-5, rel=1e-3)


@pytest.mark.parametrize(
    ("changes", "accelerated"),
    [
        ({}, True),
        ({"run.time": 1}, False),
        ({"output.every": 100}, False),
        ({"output.every": 100, "run.accelerate": True}, True),
        ({"boundaries.left": {"pressure": "min(1, 1000 * t)"}}, False),
        ({"scalar.diffusivity": 1e-9}, True),
        ({"scalar.diffusivity": 1e-9, "scalar.start": "together"}, False),
    ],
)
def test_a_run_that_follows_time_takes_no_shortcut(duet, changes, accelerated):
    assert ("accelerated" in duet.check(sample(duet, rock()) | changes).stdout) == accelerated
