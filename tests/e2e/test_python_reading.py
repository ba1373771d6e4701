"""duetlbm opens results: their fields, series and summary."""

import json
import pickle
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from harness import ROOT, assert_close

import duetlbm

FORMAT_1 = ROOT / "tests" / "data" / "format_1"
FIELDS = ["ux", "uy", "pressure", "scalar"]
SMALL = {"lattice.size": [6, 4], "flow.viscosity": 0.1, "flow.acceleration": [1e-5, 0]}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1 / "frozen", tmp_path / "frozen")


def flip_a_bit(path, name):
    with h5py.File(path) as file:
        dataset = file[name].id
        offset = dataset.get_chunk_info(dataset.get_num_chunks() - 1).byte_offset
    content = bytearray(path.read_bytes())
    content[offset + 9] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("name", ["coupled", "frozen"])
def test_first_format_opens_whole(name):
    result, series = duetlbm.open(FORMAT_1 / name), duetlbm.series(FORMAT_1 / name)
    assert list(result.data_vars) == FIELDS
    with h5py.File(FORMAT_1 / name / "result.h5") as file:
        for variable in [*FIELDS, "x", "y", "time", "step", "solid"]:
            assert_close(result[variable].values, file[variable][()])
            assert result[variable].attrs["units"] == file[variable].attrs["units"].decode()
        assert result.attrs["case"] == file["case"].asstr()[()]
    summary = json.loads((FORMAT_1 / name / "summary.json").read_text())
    assert duetlbm.summary(result) == summary
    final = {column: value for column, value in summary["final"].items() if value is not None}
    assert series.iloc[-1].dropna().to_dict() == final


@pytest.mark.parametrize(
    "choice",
    [
        {"time": -1, "y": 3, "x": 7},
        {"time": [2, 0], "x": [5, 1, 1]},
        {"y": [6, 2], "x": [0, 9]},
        {"time": slice(None, None, -2), "y": slice(7, 0, -3)},
        {"y": 2, "x": [3, 8]},
        {"time": slice(0, 0)},
        {"x": xr.DataArray([1, 8], dims="point"), "y": xr.DataArray([5, 2], dims="point")},
    ],
)
def test_any_selection_reads_the_right_values(choice):
    with xr.open_dataset(FORMAT_1 / "frozen" / "result.h5", engine="h5netcdf") as file:
        expected = file.scalar.load().isel(choice).values
    chosen = duetlbm.open(FORMAT_1 / "frozen" / "result.h5").scalar.isel(choice).values
    assert (chosen.shape, chosen.tolist()) == (expected.shape, expected.tolist())


def test_units_are_those_of_the_case(duet):
    result = duetlbm.open(duet.run(SMALL | {"lattice.dx": 1e-3, "run.steps": 1}).folder)
    units = {name: result[name].attrs["units"] for name in ("x", "time", "ux", "pressure")}
    assert units == {"x": "m", "time": "s", "ux": "m/s", "pressure": "m^2/s^2"}


def test_result_can_be_pickled_and_saved(tmp_path):
    result = duetlbm.open(FORMAT_1 / "frozen")
    xr.testing.assert_identical(pickle.loads(pickle.dumps(result)), result)
    result.to_netcdf(tmp_path / "copy.nc")
    assert_close(xr.load_dataset(tmp_path / "copy.nc").ux, result.ux)


def test_missing_frame_fails_only_when_it_is_read(folder):
    (folder / "fields" / "step-000000000050.h5").unlink()
    result = duetlbm.open(folder)
    assert np.isfinite(result.ux.isel(time=2)).all()
    with pytest.raises(duetlbm.ResultError, match=r"step 50 is missing.*step-000000000070\.h5"):
        result.ux.mean()


@pytest.mark.parametrize("damage", ["flipped bit", "cut short"])
def test_damaged_frame_is_named(folder, damage):
    path = folder / "fields" / "step-000000000050.h5"
    if damage == "flipped bit":
        flip_a_bit(path, "step-000000000050/ux")
    else:
        path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(duetlbm.ResultError, match=r"step-000000000050\.h5 is damaged"):
        duetlbm.open(folder).load()


def test_open_result_survives_a_merge_of_its_frames(duet):
    case = SMALL | {"output.every": 1, "checkpoint.enabled": True}
    result = duetlbm.open(duet.run(case | {"run.steps": 20}).folder)
    later = duet.run(case | {"run.steps": 195})
    assert not (later.folder / "fields" / "step-000000000001.h5").exists()
    assert_close(result.ux.values, later.read("ux")[:21])


def test_open_result_notices_that_it_was_overwritten(duet):
    result = duetlbm.open(duet.run(SMALL | {"run.steps": 5}).folder)
    duet.run(SMALL | {"run.steps": 5, "flow.viscosity": 0.2}, "--overwrite")
    with pytest.raises(duetlbm.ResultError, match="another case"):
        result.ux.load()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nowhere", "no such file or folder.*result.h5"),
        ("fields", "it has no result.h5.*step-000000000050.h5"),
        ("checkpoint.h5", "duet checkpoint"),
        ("series.csv", "is not an HDF5 file.*result.h5"),
    ],
)
def test_what_is_no_result_is_refused(folder, name, message):
    for read in duetlbm.open, duetlbm.series, duetlbm.summary:
        with pytest.raises(duetlbm.ResultError, match=message):
            read(folder / name)


def test_newer_format_is_refused(folder):
    with h5py.File(folder / "result.h5", "r+") as file:
        file.attrs["format_version"] = 99
    with pytest.raises(duetlbm.ResultError, match="format_version 99"):
        duetlbm.open(folder)


def test_run_in_progress_has_whole_rows_and_no_summary(folder):
    text = (folder / "series.csv").read_text()
    (folder / "series.csv").write_text(text[:-40])
    (folder / "summary.json").unlink()
    assert duetlbm.series(folder)["step"].tolist() == [0, 20, 40, 60]
    with pytest.raises(duetlbm.ResultError, match="still going"):
        duetlbm.summary(folder)


@pytest.mark.parametrize("row", ["80,250\n", "eighty" + ",0" * 24 + "\n"])
def test_damaged_row_is_refused(folder, row):
    with (folder / "series.csv").open("a") as file:
        file.write(row)
    with pytest.raises(duetlbm.ResultError, match=r"series\.csv is missing or damaged"):
        duetlbm.series(folder)


@pytest.fixture
def exported(duet):
    duet.command("export", FORMAT_1 / "frozen", "--output", "run.h5", "--compression", 1)
    return duet.directory / "run.h5"


def test_exported_file_opens_like_its_folder(exported):
    result = duetlbm.open(exported)
    xr.testing.assert_equal(result, duetlbm.open(FORMAT_1 / "frozen"))
    assert result.ux.attrs == {"units": "1", "long_name": "velocity along x"}
    pd.testing.assert_frame_equal(
        duetlbm.series(result), duetlbm.series(FORMAT_1 / "frozen"), check_exact=True
    )
    assert duetlbm.summary(result) == duetlbm.summary(FORMAT_1 / "frozen")


def test_damage_in_an_exported_file_is_named(exported):
    flip_a_bit(exported, "ux")
    with pytest.raises(duetlbm.ResultError, match="damaged: cannot read ux at step 70"):
        duetlbm.open(exported).load()
