"""Two fluids by the phase field, against what theory says of them."""

import re

import numpy as np
import pytest
from harness import DOUBLE, ROOT, WALLS, assert_close, assert_same_bits, centres
from turning import Strip

FLUIDS = {"flow.viscosity": 0.1, "second_fluid.surface_tension": 0.01}
DROP = FLUIDS | {"lattice.size": [40, 32], "second_fluid.initial": "(x - 18)^2 + (y - 15)^2 < 100"}
LAYERS = ROOT / "config/layered_flow.cfg"


def height_of_wave(result):
    """Of the first cosine in the second fluid's depth, at each frame."""
    depth = result.read("phase").sum(axis=1)
    return 2 * (depth * np.cos(2 * np.pi * centres(depth.shape[1]) / depth.shape[1])).mean(axis=1)


def radius_of_drop(result):
    """Without the compression that a closed case's phase holds."""
    phase = result.last("phase").astype(float)
    inside, outside = phase[phase.shape[0] // 2, phase.shape[1] // 2], phase[0, 0]
    return np.sqrt(((phase - outside) / (inside - outside)).sum() / np.pi)


def wave(length, height):
    profile = f"(1 + tanh(({length} + {height} * cos(2 * pi * x / {length}) - y) / 3)) / 2"
    sides = {"boundaries.bottom": "slip", "boundaries.top": "slip"}
    return sides | {"lattice.size": [length, 2 * length], "second_fluid.initial": profile}


@pytest.mark.parametrize("density", [1, 10, 1000])
def test_ripple_swings_at_kelvins_frequency(duet, density):
    """Viscosity slows it by k sqrt(2 nu omega) r / (1 + r)^2, for a density ratio r (Lamb)."""
    k, viscosity, tension = 2 * np.pi / 96, 0.004, 0.002 * (1 + density)
    case = wave(96, 2) | {"flow.viscosity": viscosity, "run.steps": 7500, "output.every": 100}
    result = duet.run(case | {"second_fluid.density": density, "second_fluid.surface_tension": tension})
    height, steps = height_of_wave(result), result.read("step")
    before = np.flatnonzero(height[:-1] * height[1:] < 0)
    crossings = steps[before] + 100 * height[before] / (height[before] - height[before + 1])
    inviscid = np.sqrt(tension * k**3 / (1 + density))
    expected = inviscid - k * np.sqrt(2 * viscosity * inviscid) * density / (1 + density) ** 2
    assert_close(np.pi / np.diff(crossings), expected, rel=0.05)


@pytest.mark.parametrize("share", [0.95, 1.05])
def test_tension_holds_up_a_heavy_layer_below_rayleighs_limit(duet, share):
    limit = 0.01 * (2 * np.pi / 64) ** 2 / (1 - 0.3)
    case = FLUIDS | wave(64, 1) | {"second_fluid.density": 0.3}
    case |= {"flow.acceleration": [0, -share * limit], "run.steps": 4000, "output.every": 2000}
    height = height_of_wave(duet.run(case))
    assert height[2] / height[1] > 1.1 if share > 1 else height[2] / height[1] < 0.9


@pytest.mark.parametrize("density", [1e-3, 1000])
def test_drop_has_laplaces_pressure_at_any_density(duet, density):
    case = {"flow.viscosity": 0.1, "lattice.size": [80, 80], "run.steps": 12_000}
    tension = 0.002 * max(density, 1)
    case["second_fluid"] = {"density": density, "surface_tension": tension}
    result = duet.run(case | {"second_fluid.initial": "(x - 40)^2 + (y - 40)^2 < 25^2"})
    assert_close(result.final["capillary_pressure"], tension / radius_of_drop(result), rel=0.002)
    assert result.final["max_speed"] < 1e-5


@pytest.mark.parametrize("density", [0.01, 1, 10])
@pytest.mark.sampled
def test_drop_leaves_through_a_pressure_side(duet, side, density):
    """With the volume that it has on its way there, which is less if the lattice compresses it."""
    strip = Strip(side, 60, 40)
    case = FLUIDS | strip.case({"velocity": strip.vector("0.01 * min(1, t / 500)")}, {"pressure": 0}, "slip")
    case |= {"second_fluid.initial": f"({strip.s} - 30)^2 + ({strip.n} - 20)^2 < 64", "run.steps": 7000}
    series = duet.run(case | {"second_fluid.density": density, "output.series_every": 10}).series
    assert_close(series["saturation"][0], np.pi * 64 / 2400, rel=0.05)
    assert abs(series["saturation"][-1]) < 1e-3
    assert_close(10 * series[f"{strip.far}.flow_rate1"].sum(), 2400 * series["saturation"][150], rel=0.03)


@pytest.mark.parametrize("entering", [0, 1])
@pytest.mark.sampled
def test_either_fluid_enters_at_the_inlets_rate(duet, side, entering):
    strip = Strip(side, 60, 24)
    inlet = {"velocity": strip.vector("0.005 * min(1, t / 1000)"), "phase": entering}
    case = FLUIDS | strip.case(inlet, {"pressure": 0}, "wall") | {"second_fluid.density": 0.2}
    case |= {"second_fluid.initial": f"({strip.s} < 12) == {entering}", "run.steps": 4500}
    final = duet.run(case).final
    assert_close(final[f"{side}.flow_rate{entering}"], -0.005 * 24, rel=1e-4)
    assert_close(final[f"{strip.far}.flow_rate{1 - entering}"], 0.005 * 24, rel=0.01)
    assert_close(abs(1 - entering - final["saturation"]), (12 + 0.005 * 4000) / 60, rel=0.02)


@pytest.mark.sampled
def test_layers_have_the_exact_relative_permeabilities(duet, side):
    strip = Strip(side, 2, 64)
    case = FLUIDS | strip.case(flanks="wall") | {"flow.acceleration": strip.vector(1e-6), "run.steps": 40_000}
    result = duet.run(case | {"second_fluid.initial": f"abs({strip.n} - 32) < 16"})
    assert_close([result.final[f"relative_permeability{i}"] for i in "01"], [0.3125, 0.6875], rel=0.03)
    assert_close(result.summary["permeability"], 64**2 / 12, rel=2e-3)


@pytest.mark.parametrize("ratio", [0.1, 10])
def test_layers_of_unequal_viscosity_are_right_at_a_low_capillary_number(duet, ratio):
    """Which is 3e-5 here. Nothing varies along them, so no false flow does."""
    case = {"lattice.size": [2, 64], "lattice.dx": 1e-6, "boundaries.bottom": "wall"}
    case["flow"] = {"viscosity": 1e-6 / min(ratio, 1), "density": 1000, "acceleration": [3, 0]}
    case["second_fluid"] = {"viscosity": 1e-6 * max(ratio, 1), "surface_tension": 0.03}
    result = duet.run(case | {"second_fluid.initial": "abs(y - 32e-6) < 16e-6", "run.time": 0.004})
    exact = [0.3125, 0.125 + 0.5625 * ratio]
    assert_close([result.final[f"relative_permeability{i}"] for i in "01"], exact, rel=0.02)
    assert result.summary["warnings"] == []


@pytest.mark.parametrize("model", ["second_fluid", "shan_chen"])
@pytest.mark.parametrize("axis", [0, 1])
def test_relative_permeabilities_are_withheld_where_a_false_flow_would_swamp_them(duet, model, axis):
    def drive(acceleration):
        return {"flow.acceleration": np.roll([acceleration, 0], axis).tolist()}

    case = {"lattice.size": [40, 40], "geometry.shapes": [{"circle": [20, 21, 8]}], "flow.viscosity": 0.1}
    case[model] = {"surface_tension": 0.02} if model == "second_fluid" else {"coupling": 3}
    case |= {f"{model}.initial": "(x - 11)^2 + (y - 14)^2 < 100", "run.steps": 200}
    weak = duet.run(case | drive(1e-14), output="weak")
    (reason,) = (warning for warning in weak.summary["warnings"] if "withheld" in warning)
    assert weak.final["relative_permeability0"] is None and weak.final["relative_permeability1"] is None
    factor = float(re.search(r"flow.acceleration (\S+) times larger", reason)[1])
    assert "false flow" in reason
    assert "false flow" not in duet.run(case | drive(1e-14 * factor), output="strong").stderr
    alone = duet.run(case | drive(1e-9) | {f"{model}.initial": 0}, output="alone")
    assert "withheld" not in alone.stderr and alone.final["relative_permeability0"] is not None


@pytest.mark.parametrize("width", [4, 4.7, 12])
def test_tension_holds_at_any_width(duet, width):
    """In a quarter of a drop, which is large beside the widest interface."""
    case = FLUIDS | dict.fromkeys(WALLS, "slip") | {"lattice.size": [84, 84], "second_fluid.width": width}
    case |= {"flow.viscosity": 0.3, "second_fluid.initial": "x^2 + y^2 < 56^2", "run.steps": 8000}
    result = duet.run(case)
    phase = result.last("phase")
    radius = np.sqrt(4 / np.pi * ((phase - phase[-1, -1]) / (phase[0, 0] - phase[-1, -1])).sum())
    assert_close(result.final["capillary_pressure"], 0.01 / radius, rel=0.005)


def test_si_case_gives_the_lattice_result_in_its_units(duet):
    dx, dt, density = 1e-5, 1e-6, 900
    second = {"density": 0.5, "viscosity": 0.05, "surface_tension": 0.01, "contact_angle": 70}
    units = {"density": density, "viscosity": dx**2 / dt, "surface_tension": density * dx**3 / dt**2}
    common = WALLS | DOUBLE | {"lattice.size": [40, 32], "run.steps": 300}
    plain = common | {"flow.viscosity": 0.1, "flow.acceleration": [0, -1e-5]}
    plain["second_fluid"] = second | {"initial": "(x - 18)^2 + y^2 < 150"}
    si = common | {"lattice.dx": dx, "lattice.dt": dt, "flow.density": density}
    si |= {"flow.viscosity": 0.1 * units["viscosity"], "flow.acceleration": [0, -1e-5 * dx / dt**2]}
    si["second_fluid"] = {key: value * units.get(key, 1) for key, value in second.items()}
    si["second_fluid"]["initial"] = "(x - 18e-5)^2 + y^2 < 150e-10"
    plain, si = duet.run(plain, output="plain"), duet.run(si)
    pressure = density * (dx / dt) ** 2
    for name, unit in {"phase": 1, "uy": dx / dt, "pressure": pressure}.items():
        assert_close(si.last(name) / unit, plain.last(name), absolute=1e-8)  # the root of rounding
    for name, unit in {"mass1": density * dx**2, "capillary_pressure": pressure, "saturation": 1}.items():
        assert_close(si.final[name] / unit, plain.final[name], rel=1e-9)


def test_layers_under_gravity_start_at_rest(duet):
    case = FLUIDS | WALLS | {"lattice.size": [16, 60], "flow.acceleration": [0, -2e-5], "run.steps": 1000}
    result = duet.run(case | {"second_fluid.density": 10, "second_fluid.initial": "y < 30"})
    pressure = result.read("pressure")[:, :, 8]
    assert_close(pressure[:, 0] - pressure[:, -1], 2e-5 * 29.5 * (10 + 1), rel=0.02)
    assert result.series["max_speed"].max() < 1e-4


def test_check_gives_the_capillary_and_bond_numbers(duet):
    strip = Strip("left", 60, 30)
    case = FLUIDS | strip.case({"velocity": [0.002, 0], "phase": 1}, {"pressure": 0}, "wall")
    case |= {"second_fluid.density": 3, "flow.acceleration": [0, -1e-5], "run.steps": 1}
    assert "capillary number 0.06 at 0.002 cells a step, Bond number 1.8 over 30" in duet.check(case).stdout


def test_resuming_keeps_the_bits_and_the_relative_permeabilities(duet):
    unbroken = duet.run(LAYERS, "--set", "run.steps=500")
    duet.run(LAYERS, "--set", "run.steps=137", output="parts")
    resumed = duet.run(LAYERS, "--set", "run.steps=500", "--set", "output.every=50", output="parts")
    assert "resuming from step 137" in resumed.stderr
    assert resumed.final == unbroken.final
    assert resumed.final["relative_permeability1"] > 0
    assert resumed.summary["permeability"] == unbroken.summary["permeability"]


def test_open_case_resumes_with_the_same_bits(duet):
    inlet = {"velocity": ["0.01 * sin(t / 200)^2", 0], "phase": "t > 200"}
    case = DROP | Strip("left", 40, 32).case(inlet, {"pressure": 0}, "wall") | {"second_fluid.density": 4}
    case |= {"second_fluid.contact_angle": 50, "run.steps": 500, "output.every": 200}
    unbroken = duet.run(case)
    duet.run(case | {"run.steps": 137}, output="parts")
    assert_same_bits(duet.run(case, "--steps-per-pass", 5, output="parts", threads=2), unbroken)


def test_a_result_starts_a_new_run(duet):
    case = DROP | {"second_fluid.density": 0.2}
    first = duet.run(case | {"run.steps": 200}, output="first")
    second = duet.run(case | {"run.steps": 0, "run.from": "first"})
    assert "warning" not in second.stderr
    for field in ("ux", "phase", "pressure"):
        assert_close(second.last(field), first.last(field), absolute=1e-3 * np.ptp(first.last(field)))


def test_pictures_and_report_show_the_phase(duet):
    result = duet.run(DROP | {"run.steps": 300})
    duet.command("render", result.folder, "--output", "default.png")
    duet.command("render", result.folder, "--field", "phase", "--output", "phase.png")
    assert (duet.directory / "default.png").read_bytes() == (duet.directory / "phase.png").read_bytes()
    duet.command("report", result.folder, "--output", "report.html")
    assert "Capillary pressure" in (duet.directory / "report.html").read_text()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"shan_chen.coupling": 3}, "keep one of second_fluid and shan_chen"),
        ({"medium.porosity": 0.5}, "keep only medium.depth"),
        ({"flow.collision": "bgk"}, "remove flow.collision"),
        ({"flow.magic": 0.1}, "remove flow.magic"),
        ({"flow.magic": "3/16"}, "remove flow.magic"),
        ({"second_fluid.density": 30_000}, "Make the lighter one denser"),
        (DOUBLE | {"second_fluid.viscosity": 5e-8}, "Make the thinner one more viscous"),
        ({"second_fluid.surface_tension": 1}, "ripples outrun the time step"),
        ({"second_fluid.contact_angle": 200}, "180"),
        ({"second_fluid.initial": "(x - 18)^2 + (y - 15)^2 < 4"}, "at least 8 cells across"),
        ({"second_fluid.initial": "x"}, "within 0 and 1"),
        ({"boundaries.left": {"pressure": 0, "phase": 2}}, "within 0 and 1"),
    ],
)
def test_what_the_model_cannot_do_is_refused(duet, changes, words):
    assert words in duet.refuse(DROP | {"run.steps": 1} | changes)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (WALLS | {"second_fluid.contact_angle": 175}, "complete wetting"),
        (WALLS | {"second_fluid.density": 0.5, "flow.acceleration": [0, -6e-3]}, "capillary length"),
    ],
)
def test_check_warns(duet, changes, words):
    assert "warning" not in duet.check(DROP | {"run.steps": 1}).stderr
    assert words in duet.check(DROP | {"run.steps": 1} | changes).stderr
