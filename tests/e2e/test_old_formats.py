"""Results and checkpoints that earlier releases wrote. They are never regenerated."""

import json
import shutil

import h5py
import numpy as np
import pytest
import xarray as xr
from harness import ROOT, assert_close

FORMAT_1 = ROOT / "tests" / "data" / "format_1"
STEPS = {"coupled": [0, 200, 250], "frozen": [0, 50, 70]}
pytestmark = pytest.mark.parametrize("name", STEPS)


def test_result_opens_whole(name):
    final = json.loads((FORMAT_1 / name / "summary.json").read_text())["final"]
    with xr.open_dataset(FORMAT_1 / name / "result.h5", engine="h5netcdf") as run:
        assert run.attrs["format_version"] == 1
        assert run.step.values.tolist() == STEPS[name]
        assert all(np.isfinite(run[field]).all() for field in ("ux", "uy", "pressure", "scalar"))
        assert_close(float(run.ux[-1].mean()), final["mean_ux"], rel=1e-6)
        assert_close(float(run.scalar[-1].max()), final["scalar_max"], rel=1e-6)


def test_result_starts_a_new_run(duet, name):
    flags = "--set", f"run.from={FORMAT_1 / name}", "--set", "run.steps=0"
    result = duet.run(FORMAT_1 / f"{name}.cfg", *flags, status=None)
    with h5py.File(FORMAT_1 / name / "result.h5") as old:
        assert_close(result.last("scalar"), old["scalar"][-1], rel=1e-7)


def test_checkpoint_resumes_to_what_an_unbroken_run_gives(duet, name):
    shutil.copytree(FORMAT_1 / name, duet.directory / "old")
    longer = FORMAT_1 / f"{name}.cfg", "--set", "run.steps=400"
    resumed = duet.run(*longer, output="old", status=None)
    # The release that wrote these took no shortcuts to a steady flow.
    unbroken = duet.run(*longer, "--set", "run.accelerate=false", output="new", status=None)
    assert f"resuming from step {STEPS[name][-1]}" in resumed.stderr
    assert resumed.summary["steps"] == 400
    assert resumed.read("step").tolist() == unbroken.read("step").tolist()
    # To rounding only, since a later release may order its arithmetic differently.
    for field in ("ux", "uy", "pressure", "scalar"):
        expected = unbroken.read(field)
        assert_close(resumed.read(field), expected, absolute=1e-5 * np.abs(expected).max())
    assert_close(resumed.series["right.scalar_passed"], unbroken.series["right.scalar_passed"], rel=1e-5)
