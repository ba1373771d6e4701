"""duet export."""

import base64
import json
import os
import shutil
import signal
import subprocess
import time
import xml.etree.ElementTree as ET

import h5py
import numpy as np
import pytest
import xarray as xr
from crafted import craft, read_table
from harness import BINARY, ROOT, TIMEOUT, WALLS, assert_close, files_under

import duetlbm

OLD = ROOT / "tests" / "data" / "format_1"
FIELDS = "ux", "uy", "pressure", "scalar"


@pytest.fixture
def out(duet):
    return shutil.copytree(OLD / "coupled", duet.directory / "out")


@pytest.mark.parametrize("name", ["coupled", "frozen"])
def test_table_holds_the_stored_bits(duet, name):
    duet.command("export", OLD / name, "--output", "last.csv")
    duet.command("export", OLD / name, "--output", "all.csv", "--step", "all")
    last, every = (read_table(duet.directory / file) for file in ("last.csv", "all.csv"))
    assert last.dtype.names == ("x", "y", *FIELDS, "solid")
    with h5py.File(OLD / name / "result.h5") as file:
        for field in FIELDS:
            assert np.array_equal(last[field].astype(file[field].dtype), file[field][-1].ravel())
            assert np.array_equal(every[field].astype(file[field].dtype), file[field][()].ravel())
        assert np.array_equal(last["solid"], file["solid"][()].ravel())
        assert_close(
            np.array([last["x"], last["y"]]).reshape(2, 8, 12), np.meshgrid(file["x"], file["y"]), rel=1e-12
        )
        assert_close(every["time"], np.repeat(file["time"], 96), rel=1e-14)
        assert np.array_equal(every["step"], np.repeat(file["step"], 96))


def test_step_and_fields_are_chosen(duet, out):
    duet.command(
        "export", "out", "--output", "a.csv", "--step", "2e2", "--fields", "scalar,speed", "--field", "ux"
    )
    table = read_table(duet.directory / "a.csv")
    assert table.dtype.names == ("x", "y", "scalar", "speed", "ux", "solid")
    with h5py.File(out / "result.h5") as file:
        assert_close(table["speed"], np.hypot(file["ux"][1], file["uy"][1]).ravel(), rel=2e-7)


def test_blocks_of_rows_join_without_a_seam(duet):
    _, x, y = craft(duet, {"lattice.size": [701, 751]}, lambda x, y: {"ux": x + 1000 * y})
    duet.command("export", "out", "--output", "a.vti", "--field", "ux")
    stored = base64.b64decode(ET.parse(duet.directory / "a.vti").find(".//*[@Name='ux']").text, validate=True)
    assert np.array_equal(np.frombuffer(stored, offset=8), (x + 1000 * y).ravel())


def profile(duet, line, *flags):
    duet.command("export", "out", "--output", "line.csv", "--line", line, *flags)
    return read_table(duet.directory / "line.csv")


def test_profile_interpolates_in_the_units_of_the_case(duet):
    case = WALLS | {"lattice.size": [20, 10], "lattice.dx": 0.1}
    craft(duet, case, lambda x, y: {"ux": 2 * x - 3 * y + x * y})
    upright = profile(duet, "0.72,1,0.72,0")
    assert_close(upright["y"], np.arange(0.95, 0, -0.1), absolute=1e-12)
    assert_close(upright["distance"], 1 - upright["y"], absolute=1e-12)
    slanted = profile(duet, "0.1,0.2,1.9,0.9", "--points", 7)
    assert_close(slanted["x"], np.linspace(0.1, 1.9, 7), rel=1e-12)
    assert_close(slanted["distance"][-1], np.hypot(1.8, 0.7), rel=1e-11)
    for line in upright, slanted:
        assert_close(line["ux"], 2 * line["x"] - 3 * line["y"] + line["x"] * line["y"], absolute=1e-11)


def test_profile_leaves_solids_out_and_crosses_periodic_sides(duet):
    case = {"lattice.size": [10, 8], "geometry.shapes": [{"box": [4, 2, 6, 6]}]}
    craft(duet, case, lambda x, y: {"pressure": 7 + 0 * x, "uy": x})
    line = profile(duet, "0,4,10,4", "--points", 34)
    solid = (line["x"] > 4) & (line["x"] < 6)
    assert np.array_equal(line["solid"], solid)
    assert_close(line["pressure"], np.where(solid, 0, 7), rel=1e-15)
    assert_close(line["uy"][[0, -1]], 5, rel=1e-15)


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_one_file_holds_the_whole_run(duet, out, engine):
    duet.command("export", "out", "--output", "run.h5", "--compression", 4)
    shutil.rmtree(out)
    with (
        xr.open_dataset(duet.directory / "run.h5", engine=engine) as run,
        xr.open_dataset(OLD / "coupled" / "result.h5", engine=engine) as original,
    ):
        for name in (*FIELDS, "solid", "step", "case"):
            xr.testing.assert_identical(run[name], original[name])
        assert np.isfinite(run.scalar).all()


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_series_of_the_one_file_opens_as_netcdf(duet, out, engine):
    """With names that are long, and the same for longer still."""
    path, stem = out / "series.csv", "n" * 300
    path.write_text(path.read_text().replace("mean_ux", f"{stem}x").replace("mean_uy", f"'-{stem}y"))
    duet.command("export", "out", "--output", "first.h5")
    path.write_text(path.read_text().replace(stem, "n" * 100))
    duet.command("export", "out", "--output", "run.h5")
    assert f"-{stem}y" in json.loads(duet.command("info", "first.h5", "--json").stdout)["series"]["columns"]
    expected = duetlbm.series(out).astype(float).set_index("step").to_xarray()
    with xr.open_dataset(duet.directory / "run.h5", group="series", engine=engine) as series:
        xr.testing.assert_equal(series, expected)
    with xr.open_datatree(duet.directory / "run.h5", engine=engine) as tree:
        xr.testing.assert_equal(tree["series"].to_dataset(inherit=False), expected)
        assert np.isfinite(tree.isel(time=-1)["ux"]).all()
    with h5py.File(duet.directory / "run.h5") as file:
        assert h5py.h5ds.is_attached(file["series/time"].id, file["series/step"].id, 0)


def test_commands_take_the_one_file_as_a_result(duet, out):
    duet.command("export", "out", "--output", "first.h5")
    duet.command("export", "first.h5", "--output", "run.h5")
    series = np.genfromtxt(out / "series.csv", delimiter=",", names=True, deletechars="")
    with h5py.File(duet.directory / "run.h5") as file:
        assert tuple(file["series"]) == series.dtype.names
        for name in series.dtype.names:
            np.testing.assert_array_equal(file["series"][name], series[name])
    info = json.loads(duet.command("info", "run.h5", "--json", "--verify").stdout)
    assert info["summary"] == json.loads((out / "summary.json").read_text())
    duet.command("diff", "run.h5", "out", "--step", 200, "--fields", "all")
    flags = "--set", "run.from=run.h5", "--set", "run.steps=0", "--set", "scalar.reference=300"
    with h5py.File(out / "result.h5") as file:
        restarted = duet.run(OLD / "coupled.cfg", *flags, output="new", status=4)
        assert_close(restarted.last("scalar"), file["scalar"][-1], rel=1e-7)


def test_no_file_of_a_result_is_replaced(duet, out):
    here = duet.directory
    duet.command("export", "out", "--output", "run.h5")
    shutil.copytree(out, here / "other")
    (here / "alias").symlink_to("out")
    (here / "soft.csv").symlink_to("out/series.csv")
    os.link(out / "fields" / "step-000000000200.h5", here / "hard.h5")
    os.link(here / "run.h5", here / "twin.h5")
    before = files_under(here)
    outputs = ["out/result.h5", "alias/series.csv", "out/fields/../checkpoint.h5", "soft.csv", "hard.h5"]
    outputs += ["out/checkpoint.previous.h5", "out/fields/step-000000000300.h5", "other/series.csv"]
    for source, output in [*(("out", name) for name in outputs), ("run.h5", "run.h5"), ("run.h5", "twin.h5")]:
        assert output in duet.command("export", source, "--output", output, status=2).stderr
    assert files_under(here) == before
    for _ in range(2):
        duet.command("export", "out", "--output", "out/mine.csv")


def test_no_input_of_the_case_is_replaced(duet):
    zones = duet.write_image(np.eye(4, dtype=bool), 'a "b"\t\\x41.png')
    (duet.directory / "inlet.csv").write_text("0,0\n1,0.01\n")
    with h5py.File(duet.directory / "k.h5", "w") as file:
        file["k"] = np.ones((4, 4))
    case = {
        "geometry.image": duet.write_image(np.arange(16).reshape(4, 4) == 5),
        "flow.viscosity": 0.1,
        "flow.initial_pressure": {"image": zones, "values": [[0, 0], [255, 1e-4]]},
        "medium.permeability": {"file": "k.h5", "dataset": "/k"},
        "boundaries": {"left": {"pressure": {"table": "inlet.csv"}}, "right": {"pressure": 0}},
        "run.steps": 1,
    }
    duet.run(case)
    before = files_under(duet.directory)
    writers = {"solid.png": "render", zones: "render", "inlet.csv": "export", "k.h5": "export"}
    for name, command in writers.items():
        assert "which the case reads" in duet.command(command, "out", "--output", name, status=2).stderr
    assert "which the case reads" in duet.check(case, "--picture", zones, status=2).stderr
    assert files_under(duet.directory) == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--output is missing"),
        ("--output a.png", "must end in .csv, .vti, .pvd or .h5"),
        ("--output nowhere/a.csv", "there is no folder nowhere/"),
        ("--output a.csv --step 100", "no frame at step 100. Its steps are: 0, 200, 250."),
        ("--output a.csv --step soon", "one of the steps of out: 0, 200, 250."),
        (
            "--output a.csv --field phase",
            'no field "phase". Its fields are: ux, uy, pressure, scalar, speed, vort',
        ),
        ("--output a.vti --step all", "write a .pvd"),
        ("--output a.vti --line 0,0,1,1", "must end in .csv"),
        ("--output a.csv --line 0,0,1", "four numbers"),
        ("--output a.csv --line 0,0,nan,0", "four numbers"),
        ("--output a.csv --line 0,0,12,8", "runs from (0, 0) to (0.0012, 0.0008) m"),
        ("--output a.csv --line 0,0,0,0", "two different points"),
        ("--output a.csv --points 5", "needs a --line"),
    ],
)
def test_bad_request_is_explained_and_writes_nothing(duet, out, flags, message):
    assert message in duet.command("export", "out", *flags.split(), status=2).stderr
    assert os.listdir(duet.directory) == ["out"]


def test_interrupted_export_leaves_nothing(duet, out):
    long_job = "--line", "0,0,1e-3,0", "--points", "1e6", "--step", "all"
    with subprocess.Popen([BINARY, "export", out, "--output", out / "a.csv", *long_job]) as process:
        while process.poll() is None and not any(path.stat().st_size for path in out.glob(".duet-*")):
            time.sleep(0.002)
        process.terminate()
        assert process.wait(TIMEOUT) == -signal.SIGTERM
    assert files_under(out) == files_under(OLD / "coupled")


def test_failed_collection_adds_no_file(duet, out):
    duet.command("export", out, "--output", "earlier.pvd", "--step", "first")
    (out / "fields" / "step-000000000250.h5").write_bytes(b"cut")
    before = sorted(duet.directory.rglob("*")), files_under(duet.directory)
    for name in "new.pvd", "earlier.pvd":
        assert "step-000000000250.h5" in duet.command("export", out, "--output", name, status=1).stderr
        assert (sorted(duet.directory.rglob("*")), files_under(duet.directory)) == before


def test_names_stay_text(duet):
    case = {
        "lattice.size": [4, 4],
        "flow.viscosity": 0.1,
        "probes": [{"name": "-A1", "at": [2, 2]}],
        "run.steps": 1,
    }
    folder = '<b> & "c"'
    result = duet.run(case, output=folder)
    series = result.folder / "series.csv"
    assert ",'-A1.ux," in series.read_text()
    assert "-A1.ux" in json.loads(duet.command("info", folder, "--json").stdout)["series"]["columns"]
    ET.parse(result.folder / "result.xdmf")
    duet.command("export", folder, "--output", f"{folder}.pvd")
    members = ET.parse(duet.directory / f"{folder}.pvd").findall(".//DataSet")
    assert [ET.parse(duet.directory / member.get("file")).getroot().tag for member in members] == [
        "VTKFile"
    ] * 2

    series.write_text(series.read_text().replace("'", ""))  # as the first release wrote it
    assert duet.run(case | {"run.steps": 2}, output=folder).series["step"].tolist() == [0, 2]
