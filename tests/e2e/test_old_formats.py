"""Results and checkpoints that earlier releases wrote. They are never regenerated."""

import json
import shutil

import h5py
import numpy as np
import pytest
import xarray as xr
from harness import ROOT, assert_close, assert_same_bits, files_under

import duetlbm

FORMAT_1 = ROOT / "tests" / "data" / "format_1"
FLOW = ["ux", "uy", "pressure"]
SCALAR = [*FLOW, "scalar"]
PHASE = [*FLOW, "phase"]

# The steps of the frames, and their fields.
RESULTS = {
    "coupled": ([0, 200, 250], SCALAR),
    "frozen": ([0, 50, 70], SCALAR),
    "minus_probe": ([0, 50, 60], FLOW),
    "brinkman": ([0, 100, 120], SCALAR),
    "continued": ([0, 50, 60], SCALAR),
    "image": ([0, 300], FLOW),
    "leaking": ([0, 50, 60], SCALAR),
    "medium": ([0, 50, 60], SCALAR),
    "merged": (list(range(193)), ["ux"]),
    "second_fluid": ([0, 100, 120], PHASE),
    "shortened": ([0, 100_400, 203_200, 206_400], SCALAR),
    "shan_chen": ([0, 100, 120], [*PHASE, "density0", "density1"]),
    "two_layers": ([0, 100, 120], PHASE),
}
each_result = pytest.mark.parametrize("name", RESULTS)


def summary_of(name):
    return json.loads((FORMAT_1 / name / "summary.json").read_text())


@each_result
def test_result_opens_whole(duet, name):
    steps, fields = RESULTS[name]
    final = summary_of(name)["final"]
    with xr.open_dataset(FORMAT_1 / name / "result.h5", engine="h5netcdf") as run:
        assert run.attrs["format_version"] == 1
        assert run.step.values.tolist() == steps
        assert all(np.isfinite(run[field]).all() for field in fields)
        assert_close(float(run.ux[-1].mean()), final["mean_ux"], absolute=1e-6 * final["max_speed"])
        for field in fields:
            assert np.array_equal(duetlbm.open(FORMAT_1 / name)[field], run[field])
    last_row = duetlbm.series(FORMAT_1 / name).iloc[-1].dropna().to_dict()
    assert last_row == {column: value for column, value in final.items() if value is not None}
    info = json.loads(duet.command("info", FORMAT_1 / name, "--verify", "--json").stdout)
    assert (info["steps"], list(info["fields"]), info["problems"]) == (steps, fields, [])
    assert info["series"]["columns"] == list(final) and info["checkpoint_step"] == steps[-1]


@pytest.mark.parametrize("name", ["coupled", "second_fluid", "exported.h5"])
def test_result_is_reported_and_exported(duet, name):
    duet.command("report", FORMAT_1 / name, "--output", "page.html")
    assert "right.flow_rate" in (duet.directory / "page.html").read_text()
    duet.command("export", FORMAT_1 / name, "--output", "again.h5")
    duet.command("diff", FORMAT_1 / name, "again.h5")
    assert duetlbm.series(duet.directory / "again.h5").equals(duetlbm.series(FORMAT_1 / name))


def test_exported_file_holds_its_result(duet):
    exported, folder = FORMAT_1 / "exported.h5", FORMAT_1 / "second_fluid"
    for step in RESULTS["second_fluid"][0]:
        duet.command("diff", exported, folder, "--step", step)
    assert np.array_equal(duetlbm.open(exported).phase, duetlbm.open(folder).phase)
    assert duetlbm.summary(exported) == summary_of("second_fluid")
    assert_close(duetlbm.series(exported)["post.force_x"], duetlbm.series(folder)["post.force_x"])


@pytest.mark.parametrize(
    ("case", "source", "field"),
    [
        ("coupled", "coupled", "scalar"),
        ("frozen", "frozen", "scalar"),
        ("shan_chen", "shan_chen", "density1"),
        ("second_fluid", "exported.h5", "ux"),
    ],
)
def test_result_starts_a_new_run(duet, case, source, field):
    flags = "--set", f"run.from={FORMAT_1 / source}", "--set", "run.steps=0"
    flags += ("--set", "scalar.reference=300") if case == "coupled" else ()
    result = duet.run(FORMAT_1 / f"{case}.cfg", *flags, status=None)
    assert_close(result.last(field), duetlbm.open(FORMAT_1 / source)[field][-1], rel=1e-6)


INTERFACES = "second_fluid", "two_layers"


@pytest.mark.parametrize("name", INTERFACES)
def test_interface_resumes_with_todays_scheme(duet, name):
    """It moves as it did, and no fluid is lost. The false currents and their pressures are not the same."""
    shutil.copytree(FORMAT_1 / name, duet.directory / "out")
    resumed = duet.run(FORMAT_1 / f"{name}.cfg", "--set", "run.steps=400")
    assert "resuming from step 120" in resumed.stderr
    with h5py.File(FORMAT_1 / name / "result.h5") as old:
        for field in PHASE:
            assert np.array_equal(resumed.read(field)[:2], old[field][:2])
    with np.load(FORMAT_1 / "resumed.npz") as stored:
        assert resumed.read("step").tolist() == stored[f"{name}.step"].tolist()
        for field in "phase", "ux":
            then = stored[f"{name}.{field}"][-1]
            assert_close(resumed.last(field), then, absolute=0.04 * np.abs(then).max())
    if name == "two_layers":
        assert_close(resumed.series["mass1"], summary_of(name)["final"]["mass1"], rel=1e-12)
        assert resumed.final["relative_permeability1"] > 0


@pytest.mark.parametrize("name", sorted(RESULTS.keys() - {"leaking", "medium", "shortened", *INTERFACES}))
def test_checkpoint_resumes_under_the_rules_of_its_time(duet, name):
    """A run that began without the control goes on without it, so a fresh run is no measure of it."""
    steps, fields = RESULTS[name]
    shutil.copytree(FORMAT_1 / name, duet.directory / "out")

    def tolerance(what):
        """Rounding, or the error of a few cells where today's scheme for the scalar has taken over."""
        return 0.04 if "scalar" in what else 1e-3 if name in ("coupled", "brinkman") else 1e-5

    end, kept = 200 if name == "merged" else 400, len(steps) - 1
    status = 4 if name in ("coupled", "image") else 0  # which are not steady by then
    resumed = duet.run(FORMAT_1 / f"{name}.cfg", "--set", f"run.steps={end}", status=status)
    assert f"resuming from step {steps[-1]}" in resumed.stderr
    assert resumed.summary["steps"] == end
    with np.load(FORMAT_1 / "resumed.npz") as stored:
        then = {key.partition(".")[2]: stored[key] for key in stored if key.startswith(f"{name}.")}
    assert resumed.read("step").tolist() == then["step"].tolist()
    with h5py.File(FORMAT_1 / name / "result.h5") as old:
        for field in fields:
            assert np.array_equal(resumed.read(field)[:kept], old[field][:-1])
            scale = (
                np.ptp(then[field])
                if field == "scalar"
                else np.abs(then["ux" if field == "uy" else field]).max()
            )
            assert_close(resumed.read(field)[kept:], then[field], absolute=tolerance(field) * scale)
    assert set(summary_of(name)["final"]) <= set(duetlbm.series(resumed.folder))
    assert resumed.series["step"].tolist() == then["rows"].tolist()
    for column in then.keys() - {"step", "rows", *fields}:
        scale = np.abs(then[column]).max() if "scalar" in column else 0
        assert_close(
            resumed.series[column], then[column], rel=tolerance(column), absolute=tolerance(column) * scale
        )


@pytest.mark.parametrize("name", ["brinkman", "medium", "second_fluid", "shan_chen"])
def test_recorded_case_resumes_with_the_defaults_of_its_time(duet, name):
    """It says "trt", and a 3/16 that gave way to 3/8 under strong drag and to 1/4 with a second fluid."""
    recorded = duet.command("info", FORMAT_1 / name, "--case").stdout
    assert 'collision = "trt"' in recorded and 'magic = "3/16"' in recorded
    for folder in "own", "recorded":
        shutil.copytree(FORMAT_1 / name, duet.directory / folder)
    mobility = ("--set", "second_fluid.mobility=0.05") if name == "second_fluid" else ()
    own = duet.run(FORMAT_1 / f"{name}.cfg", "--set", "run.steps=200", *mobility, output="own")
    for end in 150, 170:
        assert "resuming" in duet.run(recorded, "--set", f"run.steps={end}", output="recorded").stderr
    rewritten = duet.command("info", "recorded", "--case").stdout
    assert 'collision = "trt"' in rewritten and "3/16" not in rewritten
    assert_same_bits(duet.run(rewritten, "--set", "run.steps=200", output="recorded"), own)
    for other in "flow.magic=0.25", "flow.viscosity=0.123":
        assert "a different case" in duet.run(recorded, "--set", other, output="own", status=2).stderr


def test_checkpoint_keeps_its_shortened_step_and_its_good_state(duet):
    """The wall jumps to 1e4 at 2530 s, which the step cannot take."""
    shutil.copytree(FORMAT_1 / "shortened", duet.directory / "out")
    result = duet.run(FORMAT_1 / "shortened.cfg", "--set", "run.time=2520.5")
    assert "resuming from step 206400" in result.stderr and result.summary["steps"] == 206_560
    # As the commit that wrote it went on.
    assert_close(
        [result.final["max_speed"], result.final["scalar_total"]], [1.145092e-03, 1.901110e-05], rel=1e-5
    )

    result = duet.run(FORMAT_1 / "shortened.cfg", "--set", "run.time=2530.25")
    assert "goes back to step 200000" in result.stderr
    assert_close(result.read("time"), [0, 1255, 2510, 2530.25], rel=1e-12)
    old = duetlbm.open(FORMAT_1 / "shortened")
    assert np.array_equal(result.read("scalar")[:2], old.scalar[:2])
    assert result.read("step")[2] > old.step[2]
    assert_close(result.read("scalar")[2].mean(), float(old.scalar[2].mean()), rel=0.02)


def test_frozen_flow_keeps_the_leaks_of_its_shapes(duet):
    """Sealed, they would pile the solute up. Later columns are empty in the earlier rows."""
    shutil.copytree(FORMAT_1 / "leaking", duet.directory / "out")
    for end in 200, 400:
        result = duet.run(FORMAT_1 / "leaking.cfg", "--set", f"run.steps={end}")
        assert 'was begun with geometry.walls = "pixels"' in result.stderr
        assert_close(result.last("scalar")[result.fluid], 1, absolute=2e-4)
        assert_close(result.final["post.force_x"], summary_of("leaking")["final"]["post.force_x"], rel=1e-12)
    old = duetlbm.series(FORMAT_1 / "leaking")[:3]
    series = duetlbm.series(result.folder)
    assert series[old.columns][:3].equals(old)
    for column in "post.torque", "post.scalar_flux", "wall_uptake":
        assert series[column].isna().tolist() == [True] * 3 + [False] * 18


def test_result_of_square_pixels_is_not_resumed_with_smooth_walls(duet):
    shutil.copytree(FORMAT_1 / "image", duet.directory / "out")
    assert "it has geometry.walls = pixels" in duet.refuse(
        FORMAT_1 / "image.cfg", "--set", "geometry.walls=smooth"
    )


def test_checkpoint_of_a_settling_flow_resumes(duet):
    shutil.copytree(FORMAT_1 / "settling", duet.directory / "old")
    resumed, unbroken = (duet.run(FORMAT_1 / "settling.cfg", output=folder) for folder in ("old", "new"))
    assert "resuming from step 700" in resumed.stderr
    assert resumed.read("step").tolist() == [0, 50, 70]
    assert_close(resumed.read("scalar"), unbroken.read("scalar"), absolute=1e-5)


def test_result_that_started_from_another_refuses_a_new_source(duet):
    shutil.copytree(FORMAT_1 / "continued", duet.directory / "out")
    shutil.copytree(FORMAT_1 / "brinkman", duet.directory / "other")
    assert "its run.from is /tmp/duet/brinkman" in duet.refuse(
        FORMAT_1 / "continued.cfg", "--set", "run.from=other"
    )


def test_sweep_opens_and_extends(duet):
    table = duetlbm.sweep_table(FORMAT_1 / "sweep")
    assert table["constants.a"].tolist() == [-1e-5, 2e-5]
    assert table["final.mean_ux"].tolist() == [summary_of(f"sweep/{i}")["final"]["mean_ux"] for i in (0, 1)]
    shutil.copytree(FORMAT_1 / "sweep", duet.directory / "out")
    first_frame = files_under(FORMAT_1 / "sweep")["1/fields/step-000000000000.h5"]
    flags = "--vary", "constants.a=-1e-5,2e-5,4e-5", "--output", "out", "--backend", "cpu"
    duet.command("sweep", FORMAT_1 / "sweep.cfg", *flags, "--set", "run.steps=90")
    longer = duetlbm.sweep_table(duet.directory / "out")
    assert longer.steps.tolist() == [90, 90, 90]
    assert files_under(duet.directory / "out")["1/fields/step-000000000000.h5"] == first_frame
    assert_close(longer["final.mean_ux"] / longer["final.mean_ux"][2], [-0.25, 0.5, 1], rel=1e-5)


@pytest.mark.parametrize("name", ["darcy_coupled", "darcy_frozen", "darcy_flow"])
def test_darcy_flow_from_the_lattice_goes_on_by_finite_volumes(duet, name):
    shutil.copytree(FORMAT_1 / name, duet.directory / "out")
    case, longer = FORMAT_1 / f"{name}.cfg", ("--set", "run.time=6000")
    assert "resuming from step" in duet.run(case, "--set", "run.time=4000").stderr
    resumed, fresh = duet.run(case, *longer), duet.run(case, *longer, output="fresh")
    old = duetlbm.open(FORMAT_1 / name)
    assert np.array_equal(resumed.read("ux")[0], old.ux[0]) and resumed.read("step")[1] == old.step[1]
    assert_close(resumed.read("time"), [0, 2000, 4000, 6000], absolute=20)
    assert_close(resumed.last("ux"), fresh.last("ux"), absolute=0.02 * fresh.final["max_speed"])
    if name != "darcy_flow":
        assert_close(resumed.read("scalar")[1], old.scalar[1], rel=1e-6, absolute=1e-6)
        assert_close(resumed.last("scalar"), fresh.last("scalar"), absolute=0.02)
        assert_close(resumed.final["right.scalar_passed"], fresh.final["right.scalar_passed"], rel=0.02)


def test_layers_from_the_lattice_go_on_with_their_exact_flow(duet):
    shutil.copytree(FORMAT_1 / "medium", duet.directory / "out")
    old, resumed = (
        duetlbm.open(FORMAT_1 / "medium"),
        duet.run(FORMAT_1 / "medium.cfg", "--set", "run.steps=400"),
    )
    assert resumed.read("step").tolist() == [0, *range(50, 401, 50)]
    assert np.array_equal(resumed.read("scalar")[:2], old.scalar[:2])
    assert_close(resumed.last("ux")[:, 5], [1e-6] * 4 + [4e-6] * 4, rel=1e-6)
    flags = "--set", f"run.time={resumed.summary['time']}"
    fresh = duet.run(FORMAT_1 / "medium.cfg", *flags, output="fresh")
    assert_close(resumed.last("scalar"), fresh.last("scalar"), absolute=0.005)
    assert_close(resumed.final["left.scalar_passed"], fresh.final["left.scalar_passed"], rel=2e-3)
