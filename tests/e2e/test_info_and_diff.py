"""duet info and duet diff, and what every command on results must cope with."""

import json
import re
import resource
import shutil
import signal
import time

import h5py
import numpy as np
import pytest
from crafted import craft, flip_a_stored_bit
from harness import ROOT, assert_close

OLD = ROOT / "tests" / "data" / "format_1"
READERS = ["info", "--verify"], ["export", "--output", "a.h5"], ["diff", OLD / "coupled", "--step", 200]


def info(duet, path, *flags, status=0):
    return json.loads(duet.command("info", path, "--json", *flags, status=status).stdout)


@pytest.mark.parametrize("name", ["coupled", "frozen"])
def test_info_agrees_with_the_files(duet, name):
    found, saved = info(duet, OLD / name), info(duet, OLD / name / "checkpoint.h5")
    summary = json.loads((OLD / name / "summary.json").read_text())
    with h5py.File(OLD / name / "result.h5") as file:
        assert (found["nx"], found["ny"], found["dx"]) == (12, 8, file.attrs["dx"])
        assert (found["steps"], found["times"]) == (file["step"][()].tolist(), file["time"][()].tolist())
        scalar = file["scalar"][-1][file["solid"][()] == 0]
        assert duet.command("info", OLD / name, "--case").stdout == file["case"].asstr()[()]
    assert (found["fields"]["scalar"]["min"], found["fields"]["scalar"]["max"]) == (
        scalar.min(),
        scalar.max(),
    )
    assert (found["status"], found["summary"], found["problems"]) == (summary["status"], summary, [])
    assert found["series"]["columns"] == list(summary["final"])
    assert found["checkpoint_step"] == saved["step"] == summary["steps"]
    assert (saved["kind"], saved["units"], saved["dt"]) == ("checkpoint", summary["units"], summary["dt"])
    assert_close(saved["time"], summary["time"], rel=1e-15)
    for path in OLD / name, OLD / name / "checkpoint.h5":
        assert "12 x 8 cells" in duet.command("info", path).stdout


def test_info_tells_periodic_sides(duet):
    duet.run({"lattice.size": [4, 4], "flow.viscosity": 0.1, "boundaries.top": "slip", "run.steps": 0})
    assert info(duet, "out")["periodic"] == ["x"]


@pytest.mark.parametrize("command", READERS)
def test_path_that_is_no_result_lists_what_is_there(duet, command):
    def message(path):
        return duet.command(command[0], path, *command[1:], status=2).stderr

    assert re.search("are: .*coupled, .*frozen", message(OLD))
    assert re.search("are: .*coupled, .*frozen", message(OLD / "cupled"))
    assert "holds: step-000000000000.h5, " in message(OLD / "coupled" / "fields")
    assert re.search("coupled.cfg is not a result.*are: .*coupled", message(OLD / "coupled.cfg"))
    assert f"The folder {OLD / 'frozen'} is one." in message(OLD / "frozen" / "result.xdmf")
    assert "wait for the flow to settle" in message(duet.directory)


@pytest.mark.parametrize(("cut", "status"), [(False, 2), (True, 1)])
def test_lost_index_is_reported_and_resuming_restores_it(duet, cut, status):
    case = {"lattice.size": [4, 4], "flow.viscosity": 0.1, "run.steps": 1}
    index = duet.run(case).folder / "result.h5"
    if cut:
        index.write_bytes(index.read_bytes()[:3000])
    else:
        index.unlink()
    assert "resum" in duet.command("report", "out", status=status).stderr
    duet.run(case)
    assert info(duet, "out")["steps"] == [0, 1]


@pytest.mark.parametrize("damage", ["removed", "cut", "flipped"])
def test_damaged_frame_is_named(duet, damage):
    frame = shutil.copytree(OLD / "coupled", duet.directory / "out") / "fields" / "step-000000000200.h5"
    if damage == "removed":
        frame.unlink()
    elif damage == "cut":
        frame.write_bytes(frame.read_bytes()[:3000])
    else:
        flip_a_stored_bit(frame, "step-000000000200/uy")
    for command in READERS:
        message = duet.command(command[0], "out", *command[1:], status=1).stderr
        assert "at step 200" in message and "steps are: 0, 200, 250" in message
    assert [path.name for path in duet.directory.iterdir()] == ["out"]
    assert info(duet, "out", "--verify", status=1)["damaged_steps"] == [200]
    duet.command("export", "out", "--output", "last.csv")


def pair(duet, change, **case):
    """Results a and b, which differ in one cell's pressure."""
    case = {"lattice.size": [6, 5], "lattice.dx": 0.5, "flow.density": 1} | case
    craft(duet, case, lambda x, y: {"pressure": 8 + 0 * x}, "a")
    craft(duet, case, lambda x, y: {"pressure": np.where((x == 2.25) & (y == 0.75), 8 + change, 8)}, "b")


def test_diff_says_where_and_how_large(duet):
    pair(duet, 0.25)
    assert "identical." in duet.command("diff", "a", "a").stdout
    said = duet.command("diff", "a", "b", status=1).stdout
    assert (
        "1 of 30 cells differ; largest difference 0.25 Pa at x = 2.25, y = 0.75 (cell 4, 1): 8 against 8.25"
        in said
    )
    duet.command("diff", "a", "b", "--tolerance", 0.25)
    duet.command("diff", "a", "b", "--tolerance", 0.24, status=1)
    duet.command("diff", "a", "b", "--tolerance", 0.032, "--relative")
    duet.command("diff", "a", "b", "--tolerance", 0.031, "--relative", status=1)
    duet.command("diff", "a", "b", "--fields", "ux,speed")


@pytest.mark.parametrize("change", [np.nan, np.inf])
def test_what_is_not_finite_always_differs(duet, change):
    pair(duet, change)
    for operands in "ab", "ba", "bb":
        assert (
            "not finite at x = 2.25" in duet.command("diff", *operands, "--tolerance", 1e300, status=1).stdout
        )
    assert info(duet, "b")["fields"]["pressure"]["not_finite"] == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lattice.size": [5, 6]}, "differ in their lattices"),
        ({"lattice.dx": 2}, "differ in their lattices"),
        ({"scalar.diffusivity": 0.1}, "only in B"),
        ({"geometry.shapes": [{"box": [1, 1, 3, 3]}]}, "4 of 30 cells differ"),
    ],
)
def test_other_lattices_and_fields_differ(duet, change, message):
    case = {"lattice.size": [6, 5], "flow.viscosity": 0.1, "run.steps": 0}
    duet.run(case, output="a")
    duet.run(case | change, output="b")
    assert message in duet.command("diff", "a", "b", "--tolerance", 10, status=1).stdout


def test_commands_work_while_the_run_goes_on(duet):
    case = {"lattice.size": [16, 16], "flow.viscosity": 0.1, "flow.initial_velocity": [0.01, 0]}
    run = duet.start(case | {"run.steps": 1e12, "output.every": 20})
    try:
        deadline, frames = time.monotonic() + 120, 0
        while frames < 200:  # past the first merge of frame files
            assert time.monotonic() < deadline and run.poll() is None
            if not frames and duet.command("info", "out", status=None).returncode:
                continue
            found = info(duet, "out")
            assert found["status"] == "unfinished"
            frames = found["frames"]
            duet.command("export", "out", "--output", "so_far.h5", "--field", "ux")
            duet.command("diff", "so_far.h5", "out", "--field", "ux", "--tolerance", 1e-7)
    finally:
        run.send_signal(signal.SIGTERM)
        run.communicate()
    assert run.returncode == 5


def test_result_larger_than_memory(duet):
    limit = 48 << 20

    def capped(*arguments):
        duet.command(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)))

    case = {"lattice.size": [512, 512], "lattice.precision": "double", "flow.viscosity": 0.1}
    duet.run(case | {"run.steps": 9, "output.every": 1, "checkpoint.enabled": False})
    capped("info", "out", "--verify")
    capped("export", "out", "--output", "run.h5", "--fields", "ux,pressure,stream_function")
    capped("export", "run.h5", "--output", "run.pvd", "--fields", "ux")
    capped("export", "out", "--output", "line.csv", "--step", "all", "--line", "0,0,512,512")
    capped("diff", "out", "out", "--fields", "all")
    assert (duet.directory / "run.h5").stat().st_size > limit
