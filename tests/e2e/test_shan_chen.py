"""Two fluids by the pseudopotential model, against what theory says of it."""

import re

import numpy as np
import pytest
from following import follow
from harness import DOUBLE, WALLS, assert_close, assert_same_bits, centres
from turning import Strip

FLUIDS = {"flow.viscosity": 1 / 6, "shan_chen.coupling": 3, "shan_chen.dissolved": 0.05}
DROP = FLUIDS | {"lattice.size": [30, 22], "shan_chen.initial": "(x - 12)^2 + (y - 6)^2 < 49"}


@pytest.mark.parametrize("coupling", [1, 1.8, 2.2])
def test_a_faint_wave_diffuses_or_grows_at_the_linear_rate(duet, coupling):
    """With both densities at 1/2, the diffusivity is (tau - 1/2) / 3 x (1 - G / 2), less a term in k^2."""
    case = FLUIDS | {
        "lattice.size": [128, 1],
        "flow.collision": "bgk",
        "shan_chen.coupling": coupling,
        "shan_chen.dissolved": 0,
        "shan_chen.initial": "0.5 + 1e-4 * sin(2 * pi * x / 128)",
        "run.steps": 4000,
        "output.every": 2000,
    }
    amplitude = np.ptp(duet.run(case | DOUBLE).read("phase"), axis=(1, 2))
    k = 2 * np.pi / 128
    expected = -k * k / 6 * (1 - coupling / 2)
    assert_close(np.log(amplitude[2] / amplitude[1]) / 2000, expected, rel=0.01)


@pytest.mark.parametrize(("precision", "drift"), [("double", 1e-10), ("single", 1e-4)])
def test_each_fluid_keeps_its_mass_in_a_closed_box(duet, precision, drift):
    case = DROP | WALLS | {"lattice.precision": precision, "shan_chen.adhesion": 0.1, "run.steps": 100_000}
    case |= {"geometry.shapes": [{"name": "post", "circle": [23, 14, 3.3]}], "flow.acceleration": [0, -1e-5]}
    result = duet.run(case)
    for fluid in "01":
        mass = result.series[f"mass{fluid}"]
        assert_close(mass, mass[0], rel=drift)
        assert_close(result.last(f"density{fluid}").sum(), mass[-1], rel=1e-6)


def test_fields_follow_from_the_densities(duet):
    result = duet.run(DROP | DOUBLE | {"run.steps": 300, "probes": [{"name": "p", "at": [12.5, 6.5]}]})
    first, second, phase = (result.read(name) for name in ("density0", "density1", "phase"))
    assert_close(phase, second / (first + second), rel=1e-12)
    assert_close(result.read("pressure"), (first + second + 3 * first * second) / 3, rel=1e-12)
    assert_close(result.final["saturation"], phase[-1].mean(), rel=1e-12)
    assert_close(result.final["p.phase"], phase[-1, 6, 12], rel=1e-12)
    assert phase[-1].max() > 0.9
    assert "permeability" not in result.summary


def test_fluids_of_unlike_viscosity_gain_the_momentum_of_their_weight(duet):
    case = DROP | {"shan_chen.viscosity": 0.05, "flow.acceleration": [1e-5, -2e-5], "run.steps": 1000}
    result = duet.run(case | DOUBLE)
    density = result.last("density0") + result.last("density1")
    velocity = [(density * result.last(u)).sum() / density.sum() for u in ("ux", "uy")]
    assert_close(velocity, [1e-2, -2e-2], rel=1e-9)


@pytest.mark.parametrize("viscosity", [1 / 6, 1 / 30])
@pytest.mark.sampled
def test_layers_flow_as_stokes_says(duet, side, viscosity):
    """The stress is the weight from the middle, and each cell shears at its own mixture's viscosity."""
    strip = Strip(side, 1, 64)
    case = FLUIDS | strip.case(flanks="wall") | DOUBLE
    case |= {
        "shan_chen.viscosity": viscosity,
        "shan_chen.initial": f"abs({strip.n} - 32) < 16",
        "flow.acceleration": strip.vector(1e-6),
        "probes": [strip.section("s", 0)],
        "run.steps": 40_000,
    }
    result = duet.run(case)
    densities = [strip.field(result, f"density{fluid}")[:, 0] for fluid in "01"]
    density = sum(densities)
    stress = 1e-6 * (density.sum() / 2 - (density.cumsum() - density / 2))
    shear = stress / (densities[0] / 6 + densities[1] * viscosity)
    expected = shear.cumsum() - shear / 2
    assert_close(strip.speed_along(result)[:, 0], expected, absolute=0.03 * expected.max())
    rates = [strip.sign * result.final[f"s.flow_rate{fluid}"] for fluid in "01"]
    assert_close(rates, [each @ expected for each in densities], rel=0.03)


def contact_angle(duet, side, adhesion):
    """Of the circle through the drop's edge, away from the wall."""
    strip = Strip(side, 44, 80)
    case = FLUIDS | strip.case("wall", "wall") | {"shan_chen.adhesion": adhesion, "run.steps": 8000}
    phase = strip.field(
        duet.run(case | {"shan_chen.initial": f"{strip.s}^2 + ({strip.n} - 40)^2 < 18^2"}, "--overwrite"),
        "phase",
    )
    rows = [row for row in range(4, 40) if phase[40, row] > 0.9]
    s = centres(44)[rows]
    half_widths = np.array([np.interp(-0.5, -phase[40:, row], centres(40)) for row in rows])
    slope, constant = np.polyfit(s, half_widths**2 + s**2, 1)
    return np.degrees(np.arccos(-slope / 2 / np.sqrt(constant + slope**2 / 4)))


@pytest.mark.sampled
def test_adhesion_sets_the_contact_angle(duet, side):
    wetting, neutral, shunning = (contact_angle(duet, side, adhesion) for adhesion in (0.15, 0, -0.15))
    assert_close([neutral, (wetting + shunning) / 2], 90, absolute=3)
    assert wetting < 80


def test_resuming_keeps_the_bits(duet):
    case = DROP | WALLS | {"probes": [{"name": "s", "x": 12}], "run.steps": 500, "output.every": 200}
    unbroken = duet.run(case)
    duet.run(case | {"run.steps": 137}, output="parts")
    assert_same_bits(duet.run(case, "--steps-per-pass", 5, output="parts", threads=2), unbroken)


def test_a_result_starts_a_new_run(duet):
    first = duet.run(DROP | {"run.steps": 200}, output="first")
    second = duet.run(DROP | {"run.steps": 0, "run.from": "first"})
    assert "warning" not in second.stderr
    for field in ("ux", "density0", "density1", "phase", "pressure"):
        assert_close(second.last(field), first.last(field), rel=1e-6)


def test_output_keys_and_pictures_know_the_phase(duet):
    result = duet.run(DROP | {"run.steps": 5, "output.fields": ["phase"], "output.images": ["density1"]})
    assert len(list((result.folder / "images").glob("density1*"))) == 2
    assert "density0" not in duet.command("info", result.folder, "--json").stdout.replace("shan_chen", "")
    duet.command("report", result.folder)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"scalar.diffusivity": 0.1}, "keep one of scalar and shan_chen"),
        ({"lattice.dx": 1e-6}, "remove lattice.dx"),
        ({"medium.depth": 5}, "remove medium"),
        ({"flow.density": 1000}, "remove flow.density"),
        ({"flow.initial_pressure": "x"}, "remove flow.initial_pressure"),
        ({"flow.collision": "regularized"}, '"trt" or "bgk"'),
        ({"boundaries.left": {"pressure": 0}}, "flow.acceleration"),
        ({"geometry.shapes": [{"circle": [5, 5, 2], "velocity": [0.01, 0]}]}, "walls at rest"),
        ({"shan_chen.initial": "x"}, "within 0 and 1"),
        ({"output.fields": "scalar"}, "no scalar"),
    ],
)
def test_what_the_model_cannot_do_is_refused(duet, changes, words):
    assert words in duet.refuse(DROP | {"run.steps": 1} | changes)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"shan_chen.coupling": 1.8}, "the fluids mix"),
        ({"shan_chen.coupling": 5}, "may diverge"),
        ({"lattice.size": [30, 3], "boundaries.top": "wall"}, "narrower than the interface"),
    ],
)
def test_check_warns(duet, changes, words):
    assert "warning" not in duet.check(DROP | {"run.steps": 1}).stderr
    assert words in duet.check(DROP | {"run.steps": 1} | changes).stderr


def lone_drop(coupling, radius, relation="<"):
    case = FLUIDS | {"lattice.size": [48, 48], "shan_chen.coupling": coupling, "shan_chen.dissolved": 0.01}
    return case | {
        "shan_chen.initial": f"(x - 24.2)^2 + (y - 24.4)^2 {relation} {radius}^2",
        "run.steps": 14_000,
    }


def dissolves(result, relation="<"):
    return bool(((result.last("phase") > 0.5) == (relation == ">")).all())


@pytest.mark.parametrize(("coupling", "radius", "relation"), [(2.6, 9.6, "<"), (3, 7, ">"), (3.5, 5.2, "<")])
def test_drop_is_warned_of_just_if_it_is_going_to_dissolve(duet, coupling, radius, relation):
    for factor in 0.9, 1.1:
        result = duet.run(lone_drop(coupling, factor * radius, relation), "--overwrite")
        warning = f"the {'second' if relation == '<' else 'first'} fluid is going to dissolve"
        assert (warning in result.stderr) == dissolves(result, relation) == (factor < 1)


@pytest.mark.parametrize(("coupling", "radius"), [(2.6, 8), (3, 2.5)])
def test_drop_keeps_its_size_if_the_advice_is_followed(duet, coupling, radius):
    warning = duet.check(lone_drop(coupling, radius)).stderr
    radius = float(larger[1]) if (larger := re.search(r"a radius of (\d+) cells", warning)) else radius
    result = duet.run(follow(warning, lone_drop(coupling, radius)))
    assert result.summary["warnings"] == []
    assert_close(result.summary["drops"][0]["diameter"], 2 * radius, rel=0.1)


def test_divergence_names_the_cure(duet):
    result = duet.run(DROP | {"shan_chen.coupling": 12, "run.steps": 2000}, status=3)
    assert "Lower shan_chen.coupling" in result.stderr
