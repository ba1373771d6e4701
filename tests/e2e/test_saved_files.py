"""Files as other programs save them give the clean file's result."""

import struct
import subprocess

import numpy as np
import pytest
from harness import assert_same_bits
from PIL import Image, ImageOps

LETTER = np.array(
    [[cell == "#" for cell in row] for row in ("####.", "#....", "###..", "#....", "#....", ".....")]
)
PICTURE = np.where(np.kron(LETTER, np.ones((5, 5))), 0, 255).astype(np.uint8)
COMPRESSION_TAG, ORIENTATION_TAG = 0x0103, 0x0112


def case_of(name):
    return {"geometry.image": name, "flow.viscosity": 0.1, "run.steps": 0, "checkpoint.enabled": False}


def solid_pixels(duet, name):
    return ~duet.run(case_of(name)).fluid[::-1]


@pytest.mark.parametrize(
    ("mode", "options"), [("L", {}), ("RGB", {"progressive": True}), ("RGB", {"quality": 50}), ("CMYK", {})]
)
def test_jpeg(duet, mode, options):
    path = duet.directory / "letter.jpg"
    Image.fromarray(PICTURE).convert(mode).save(path, **options)
    assert np.array_equal(solid_pixels(duet, path.name), PICTURE == 0)
    path.write_bytes(path.read_bytes()[:-40])
    assert "cut short" in duet.refuse(case_of(path.name), "--overwrite")


def test_tiff_of_inks(duet):
    inks = np.random.default_rng(1).integers(0, 2, (9, 11, 4), np.uint8) * np.uint8(255)
    picture = Image.frombytes("CMYK", (11, 9), inks.tobytes())
    picture.save(duet.directory / "print.tif")
    listed = duet.run(case_of("print.tif") | {"geometry.solid": ["#000000", "#ff0000"]})
    assert np.array_equal(listed.fluid[::-1], np.asarray(picture.convert("RGB"))[..., 1:].any(axis=-1))


@pytest.mark.parametrize("orientation", range(2, 9))
def test_photograph_is_turned_as_viewers_turn_it(duet, orientation):
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = orientation
    Image.fromarray(PICTURE).save(duet.directory / "photo.jpg", exif=exif)
    with Image.open(duet.directory / "photo.jpg") as photo:
        seen = np.asarray(ImageOps.exif_transpose(photo)) < 128
    assert not np.array_equal(seen, PICTURE == 0)
    assert np.array_equal(solid_pixels(duet, "photo.jpg"), seen)


@pytest.mark.parametrize("name", ["stack.tif", "stack.png"])
def test_stack_is_named(duet, name):
    first, *others = (Image.fromarray(np.roll(PICTURE, shift)) for shift in range(3))
    first.save(duet.directory / name, save_all=True, append_images=others)
    assert "a stack of 3 slices" in duet.refuse(case_of(name))


def test_imagej_stack_with_one_directory_is_named(duet):
    path = duet.directory / "stack.tif"
    picture = np.tile(PICTURE, (8, 8))  # libtiff cuts a strip of this size into several
    Image.fromarray(picture).save(path, description="ImageJ=1.54\nimages=3\nslices=3\n")
    one_slice = path.read_bytes()
    path.write_bytes(one_slice + 2 * picture.tobytes())
    assert "a stack of 3 slices" in duet.refuse(case_of(path.name))
    path.write_bytes(one_slice)
    assert np.array_equal(solid_pixels(duet, path.name), picture == 0)


@pytest.mark.parametrize(("mode", "compression"), [("1", "group4"), ("L", "jpeg")])
def test_damage_that_a_tiff_codec_paints_over_is_refused(duet, mode, compression):
    path, picture = duet.directory / "scan.tif", np.tile(PICTURE, (8, 8))
    Image.fromarray(picture).convert(mode).save(path, compression=compression)
    assert np.array_equal(solid_pixels(duet, path.name), picture == 0)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 40] = b"\xff\xd9" * 20 if mode == "L" else bytes(40)
    path.write_bytes(data)
    assert "damaged" in duet.refuse(case_of(path.name), "--overwrite")


def test_unknown_tiff_compression_is_named(duet):
    path = duet.directory / "scan.tif"
    Image.fromarray(PICTURE).save(path)
    plain, jpeg_2000 = (struct.pack("<HHIH", COMPRESSION_TAG, 3, 1, scheme) for scheme in (1, 34712))
    path.write_bytes(path.read_bytes().replace(plain, jpeg_2000))
    assert "compression (scheme 34712) is not read" in duet.refuse(case_of(path.name))


def test_jpeg_with_a_phones_wrong_scan_header(duet):
    path = duet.directory / "phone.jpg"
    Image.fromarray(PICTURE).save(path)
    data = bytearray(path.read_bytes())
    last_coefficient = data.index(b"\xff\xda") + 8
    assert data[last_coefficient] == 63
    data[last_coefficient] = 0
    path.write_bytes(data)
    assert np.array_equal(solid_pixels(duet, path.name), PICTURE == 0)


CASE = """# Grès, 2 µm
@include "données/fluide visqueux.cfg"
Geometry = { Image = "données/coupe n°1.txt"; Solid = "Light"; };
boundaries = { top = { velocity = [{ table = "données/débit.csv"; }, 0]; }; };
run = { steps = 12; };
"""
FILES = {
    "fluide visqueux.cfg": "flow = { viscosity = 0.125; };\n",
    "coupe n°1.txt": "0,0,0\n0,1,0\n0,0,0\n",
    "débit.csv": "t,u\n0,0\n10.5,0.025\n",
}


def save_case(duet, encoding="utf-8", newline="\n", text=CASE):
    (duet.directory / "données").mkdir(exist_ok=True)
    for name, content in FILES.items():
        (duet.directory / "données" / name).write_text(content, encoding=encoding, newline=newline)
    path = duet.directory / "mon cas.cfg"
    path.write_text(text, encoding=encoding, newline=newline)
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_case_saved_on_windows(duet, encoding):
    clean = duet.run(save_case(duet), output="clean")
    assert clean.last("ux").any()
    assert_same_bits(duet.run(save_case(duet, encoding, "\r\n"), output="résultat 1"), clean)


def test_latin_1_is_harmless_in_comments_and_named_in_paths(duet):
    plain = "# Grès, 2 µm\nlattice = { size = [4, 4]; }; flow = { viscosity = 0.1; }; run = { steps = 1; };"
    assert duet.run(save_case(duet, "latin-1", text=plain)).stderr == ""
    process = duet.command("check", save_case(duet, "latin-1"), status=2, errors="replace")
    assert "not in UTF-8" in process.stderr


def test_backslashes_in_a_path_are_named(duet):
    assert "write / between" in duet.refuse(save_case(duet, text=CASE.replace("s/coupe", "s\\coupe")))


def test_locale_changes_nothing(duet, monkeypatch):
    """The locale is built here, since few machines have it installed."""
    clean = duet.run(save_case(duet), output="clean")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", duet.directory / "tr_TR"], check=True)
    monkeypatch.setenv("LOCPATH", str(duet.directory))
    monkeypatch.setenv("LC_ALL", "tr_TR")
    assert subprocess.check_output(["locale", "decimal_point"], text=True) == ",\n"
    turkish = duet.run(save_case(duet, text=CASE.replace("Solid", "SOLID").replace("0];", '"0.5 * 0"];')))
    assert_same_bits(turkish, clean)
    assert turkish.summary["final"] == clean.summary["final"]
    assert (turkish.folder / "result.xdmf").read_text() == (clean.folder / "result.xdmf").read_text()
