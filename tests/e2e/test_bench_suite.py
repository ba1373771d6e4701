"""`duet bench --suite`: whole runs of the workloads, and their cases."""

import json
import os
import signal
import subprocess
import time

import numpy as np
from harness import BINARY, assert_close
from PIL import Image
from scipy import ndimage

ON_CPU = ("--backend", "cpu", "--threads", "1")


def test_every_workload_is_timed_and_leaves_nothing(duet):
    flags = ("--suite", "--scale", 0.1, "--steps", 4, "--json", *ON_CPU)
    environment = os.environ | {"TMPDIR": str(duet.directory)}
    rows = json.loads(duet.command("bench", *flags, env=environment).stdout)
    assert [(row["nx"], row["ny"]) for row in rows] == 5 * [(322, 232)] + 2 * [(240, 240)] + 3 * [(410, 205)]
    for row in rows:
        roofline = 1e3 * row["copy_gb_per_s"] / (73 if row["workload"] in ("posts_flow", "cylinder") else 145)
        assert row["steps"] == 4 and row["steps_per_pass"] >= 1
        assert 0 < row["whole_run_mlups"] < row["mlups"]
        assert_close(row["whole_run_mlups"], 4e-6 * row["nx"] * row["ny"] / row["seconds"], rel=1e-9)
        assert_close(row["whole_run_rooflines"], row["whole_run_mlups"] / roofline, rel=1e-9)
        assert_close(row["rooflines"], row["mlups"] / roofline, rel=1e-9)
    assert list(duet.directory.iterdir()) == []


def test_an_interrupted_suite_leaves_nothing(duet):
    flags = ("--workload", "cylinder", "--scale", "0.1", "--steps", "1000000000", *ON_CPU)
    environment = os.environ | {"TMPDIR": str(duet.directory)}
    with subprocess.Popen([BINARY, "bench", *flags], env=environment, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not list(duet.directory.glob("*/out")):
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        assert b"SIGTERM stopped cylinder" in process.communicate()[1]
    assert process.returncode == 5
    assert list(duet.directory.iterdir()) == []


def test_a_written_case_is_the_one_in_the_table(duet):
    flags = ("--workload", "rock_drainage", "--scale", 0.1, "--steps", 6)
    name, nx, _, ny, steps, *_ = duet.command("bench", *flags, *ON_CPU).stdout.splitlines()[-1].split()
    duet.command("bench", *flags, "--write-cases", "cases")
    assert {path.name for path in (duet.directory / "cases").iterdir()} == {f"{name}.cfg", "rock.pbm"}
    assert f"{nx} x {ny}" in duet.command("run", f"cases/{name}.cfg", "--output", "out", *ON_CPU).stdout
    assert json.loads((duet.directory / "out/summary.json").read_text())["steps"] == int(steps) == 6


def test_the_rock_is_like_berea_sandstone(duet):
    """The figures are of the micromodel in the MPLBM-UT repository."""
    duet.command("bench", "--workload", "rock_tracer", "--write-cases", ".")
    pores = np.array(Image.open(duet.directory / "rock.pbm"))
    assert pores.shape == (2320, 2900)
    assert_close(pores.mean(), 0.334, rel=0.01)
    assert_close((pores & ndimage.maximum_filter(~pores, 3)).mean(), 0.0150, rel=0.05)
    assert ndimage.label(pores)[1] == 1 and pores[:, 0].any() and pores[:, -1].any()
