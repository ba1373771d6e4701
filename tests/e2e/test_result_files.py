"""The result folder, as xarray, ParaView, a spreadsheet and an eye see it."""

import resource
import struct
import subprocess
import sys
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
import xarray
from harness import TESTS_ALL, assert_close, assert_same_bits, centres, files_under
from PIL import Image
from samples import TINY
from scipy import ndimage

ENGINES = ["h5netcdf", "netcdf4"]
IN_SI = {
    "lattice": {"size": [12, 8], "dx": 1e-3, "dt": 0.1},
    "geometry.shapes": [{"box": [2e-3, 1e-3, 5e-3, 3e-3]}],
    "flow": {"viscosity": 1e-6, "density": 1000, "acceleration": [1e-5, 0]},
    "scalar": {"diffusivity": 1e-6, "initial": "1 + 1e3 * x"},
    "run.time": 2.5,
    "output": {"interval": 1, "series_every": 4},
}

# As it looks, top row first. No flip or transposition leaves it the same.
LETTER_F = np.array([[mark == "#" for mark in row] for row in ["####", "#...", "###.", "#...", "#..."]])
PICTURE_OF_F = np.pad(LETTER_F, ((1, 2), (1, 3)))


def test_folder_holds_the_documented_files(duet):
    result = duet.run(IN_SI)
    frames = {f"fields/step-{step:012}.h5" for step in (0, 10, 20, 25)}
    others = {"result.h5", "result.xdmf", "series.csv", "summary.json", "checkpoint.h5", "final.png"}
    assert files_under(result.folder).keys() == frames | others
    assert result.series["step"].tolist() == [0, 4, 8, 12, 16, 20, 24, 25]
    assert result.final == dict(zip(result.series.dtype.names, result.series[-1].tolist(), strict=True))
    expected = {"status": "done", "steps": 25, "time": 2.5, "dt": 0.1, "backend": "cpu", "porosity": 90 / 96}
    assert {key: result.summary[key] for key in expected} == expected


def test_series_agrees_with_the_fields(duet):
    result = duet.run(IN_SI)
    ux, uy, scalar = (result.last(name) for name in ("ux", "uy", "scalar"))
    # The lattice fluid's compression holds a little too.
    assert_close(result.final["scalar_total"], scalar.sum() * 1e-6, rel=1e-5)
    expected = {
        "mean_ux": ux.mean(),
        "max_speed": np.hypot(ux, uy).max(),
        "mass": 1000 * 90 * 1e-6,
        "scalar_min": scalar[result.fluid].min(),
        "scalar_max": scalar.max(),
    }
    assert_close([result.final[name] for name in expected], list(expected.values()), rel=1e-6)
    assert not any(result.read(name)[:, ~result.fluid].any() for name in ("ux", "uy", "pressure", "scalar"))


@pytest.mark.parametrize("engine", ENGINES)
def test_xarray_names_the_axes_of_a_moved_result(duet, engine):
    moved = duet.run(IN_SI).folder.rename(duet.directory / "moved")
    with xarray.open_dataset(moved / "result.h5", engine=engine, decode_timedelta=False) as run:
        units = {"x": "m", "y": "m", "time": "s", "ux": "m/s", "uy": "m/s", "pressure": "Pa"}
        assert {name: run[name].attrs["units"] for name in units} == units
        assert run.ux.dims == run.scalar.dims == ("time", "y", "x")
        assert run.solid.dims == ("y", "x")
        assert run.attrs["format_version"] == 1
        assert_close(run.time, [0, 1, 2, 2.5], rel=1e-12)
        assert_close(run.x, 1e-3 * centres(12), rel=1e-12)
        assert_close(run.scalar.sel(time=0, x=7.5e-3, y=0.5e-3, method="nearest"), 8.5, rel=1e-6)


def test_recorded_case_repeats_the_run(duet):
    first = duet.run(IN_SI, "--set", "flow.viscosity=1e-6/3", output="first")
    assert_same_bits(duet.run(first.read("case").decode()), first)


READ_EVERY_FRAME = """
import sys, numpy, xarray
for engine in sys.argv[1:]:
    with xarray.open_dataset("out/result.h5", engine=engine) as run:
        numpy.save(engine, run.ux.values)
"""


@pytest.mark.long
def test_thousands_of_frames_read_back_with_few_open_files(duet):
    frames = 5000 if TESTS_ALL else 1200

    def limit_open_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    case = TINY | {"lattice.precision": "double", "run.steps": frames - 1, "output.every": 1}
    duet.command(*duet.run_arguments(case), preexec_fn=limit_open_files)
    assert len(list((duet.directory / "out" / "fields").iterdir())) < 200
    reader = [sys.executable, "-c", READ_EVERY_FRAME, *ENGINES]
    subprocess.run(reader, cwd=duet.directory, preexec_fn=limit_open_files, check=True)
    for engine in ENGINES:
        expected = np.broadcast_to(1e-5 * np.arange(frames)[:, None, None], (frames, 6, 8))
        assert_close(np.load(duet.directory / f"{engine}.npy"), expected, absolute=1e-12)


def test_xdmf_leads_paraview_to_every_frame(duet):
    result = duet.run(IN_SI)
    frames = ElementTree.parse(result.folder / "result.xdmf").findall(
        "Domain/Grid[@CollectionType='Temporal']/Grid"
    )
    assert_close([float(frame.find("Time").get("Value")) for frame in frames], [0, 1, 2, 2.5], rel=1e-12)
    for index, frame in enumerate(frames):
        assert frame.find("Topology").attrib == {"TopologyType": "3DCoRectMesh", "Dimensions": "1 8 12"}
        origin, spacing = ([float(word) for word in item.text.split()] for item in frame.find("Geometry"))
        assert (origin, spacing[1:]) == ([0, 5e-4, 5e-4], [1e-3, 1e-3])
        items = {field.get("Name"): field.find("DataItem") for field in frame.findall("Attribute")}
        assert items.keys() == {"ux", "uy", "pressure", "scalar", "solid"}
        for name, item in items.items():
            file, dataset = item.text.split(":")
            with h5py.File(result.folder / file) as source:
                values = source[dataset][()]
            assert values.itemsize == int(item.get("Precision"))
            assert np.array_equal(values, result.read(name) if name == "solid" else result.read(name)[index])


def save_letter(path, top_down):
    """A BMP's rows run upwards, unless its height is negative."""
    pixels = np.where(PICTURE_OF_F, 0, 255).astype(np.uint8)
    Image.fromarray(pixels[::-1] if top_down else pixels).save(path)
    if top_down:
        content = bytearray(path.read_bytes())
        struct.pack_into("<i", content, 22, -len(pixels))
        path.write_bytes(content)


def largest_grey_shape(path, rows, columns):
    """Solids are drawn in one grey. Samples the largest patch of it on a grid."""
    with Image.open(path) as picture:
        labels, _ = ndimage.label((np.asarray(picture.convert("RGB")) == 153).all(axis=2))
    largest = 1 + np.bincount(labels.ravel())[1:].argmax()
    patch = labels[ndimage.find_objects(labels)[largest - 1]] == largest
    y, x = (
        (centres(count) * size / count).astype(int)
        for count, size in zip((rows, columns), patch.shape, strict=True)
    )
    return patch[np.ix_(y, x)]


@pytest.mark.parametrize("name", ["f.png", "f.bmp", "top_down.bmp", "f.pgm", "f.tif"])
def test_letter_f_stays_upright(duet, name):
    save_letter(duet.directory / name, top_down=name.startswith("top_down"))
    case = {"geometry.image": name, "flow.viscosity": 0.1, "flow.acceleration": [1e-5, 0], "run.steps": 20}
    result = duet.run(case)
    with xarray.open_dataset(result.folder / "result.h5", engine="h5netcdf") as run:
        from_the_top = run.sortby("y", ascending=False)
        assert np.array_equal(from_the_top.solid, PICTURE_OF_F)
        assert np.array_equal(from_the_top.ux[-1] == 0, PICTURE_OF_F)
    assert np.array_equal(largest_grey_shape(result.folder / "final.png", *LETTER_F.shape), LETTER_F)
