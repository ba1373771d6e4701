"""output.fields, output.compression and output.images."""

import os

import h5py
import numpy as np
import pytest
from harness import assert_same_bits, files_under
from PIL import Image

CASE = {
    "lattice.size": [24, 12],
    "geometry.shapes": [{"circle": [8, 6, 3]}],
    "flow.viscosity": 0.1,
    "flow.acceleration": [1e-4, 0],
    "scalar.diffusivity": 0.05,
    "scalar.initial": "x < 4",
    "run.steps": 20,
    "output.every": 10,
}


def stored(result):
    """The fields of result.h5, which must be those of every frame."""
    with h5py.File(result.folder / "result.h5") as file:
        names = {name for name, data in file.items() if data.ndim == 3}
    for path in (result.folder / "fields").iterdir():
        with h5py.File(path) as file:
            assert set(file[path.stem]) == names
    return names


@pytest.mark.parametrize("fields", [["scalar", "uy"], ["ux"], ["pressure"]])
def test_only_the_chosen_fields_are_stored(duet, fields):
    part, whole = duet.run(CASE | {"output.fields": fields}), duet.run(CASE, output="whole")
    assert stored(part) == set(fields)
    assert_same_bits(whole, part)
    assert (part.folder / "final.png").is_file()
    refusal = duet.command("export", "out", "--output", "a.csv", "--field", "speed", status=2)
    assert "needs both ux and uy" in refusal.stderr


def test_resumed_run_keeps_the_fields_of_its_frames(duet):
    duet.run(CASE, "--set", "output.fields=ux,scalar", "--set", "run.steps=7")
    resumed = duet.run(CASE | {"output.fields": "pressure"})
    assert "hold ux, scalar, and so will the new ones" in resumed.stderr
    assert stored(resumed) == {"ux", "scalar"}
    assert_same_bits(duet.run(CASE, output="whole"), resumed)
    assert stored(duet.run(CASE | {"output.fields": "pressure"}, "--overwrite")) == {"pressure"}


def test_starting_from_some_fields_says_what_is_missing(duet):
    earlier = duet.run(CASE | {"output.fields": "scalar"}, output="earlier")
    later = duet.run(CASE | {"run.from": "earlier", "run.steps": 0})
    assert "does not hold ux, uy, pressure" in later.stderr
    assert np.abs(later.last("scalar") - earlier.last("scalar")).max() < 1e-6
    flow_only = {key: value for key, value in CASE.items() if not key.startswith("scalar")}
    assert (
        "holds none of ux, uy, pressure" in duet.check(flow_only | {"run.from": "earlier"}, status=2).stderr
    )


def test_compression_loses_nothing_and_may_change_on_resuming(duet):
    duet.run(CASE | {"run.steps": 7})
    mixed = duet.run(CASE | {"output.compression": 6})
    assert_same_bits(mixed, duet.run(CASE, output="plain"))
    duet.command("diff", "out", "plain")
    with h5py.File(mixed.folder / "fields" / "step-000000000020.h5") as file:
        data = file["step-000000000020/ux"]
        assert (data.compression_opts, data.fletcher32) == (6, True)
        assert data.id.get_storage_size() < data.nbytes


def test_images_show_each_frame_even_of_fields_that_are_not_stored(duet):
    drawn = CASE | {"output.images": ["scalar", "vorticity"], "run.steps": 10}
    whole, part = duet.run(drawn, output="a/case"), duet.run(drawn | {"output.fields": "pressure"})
    images = files_under(whole.folder / "images")
    assert set(images) == {f"{name}-{step:012}.png" for name in ("scalar", "vorticity") for step in (0, 10)}
    assert len(set(images.values())) == 4
    assert files_under(part.folder / "images") == images
    duet.command("render", "a/case", "--field", "vorticity", "--step", 10, "--output", "rendered.png")
    paths = duet.directory / "rendered.png", whole.folder / "images" / "vorticity-000000000010.png"
    assert np.array_equal(*(np.asarray(Image.open(path)) for path in paths))


def test_images_follow_the_frames_through_resume_and_overwrite(duet):
    drawn = CASE | {"output.images": "speed", "run.steps": 10}
    images = duet.run(drawn | {"run.steps": 7}).folder / "images"
    assert (images / "speed-000000000007.png").is_file()
    duet.run(drawn)
    assert files_under(images) == files_under(duet.run(drawn, output="unbroken").folder / "images")

    (images / "mine-000000000001.png").write_text("mine")
    report = images.parent / "report.html"
    report.write_text("mine")
    duet.run(CASE | {"output.images": "all", "run.steps": 0}, "--overwrite")
    assert len(os.listdir(images)) == 1 + 7
    duet.run(CASE, "--overwrite")
    assert os.listdir(images) == ["mine-000000000001.png"]
    assert report.read_text() == "mine"
