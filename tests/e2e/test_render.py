"""`duet render`: what the pictures show, read back through their own colour bars."""

import resource
import shutil
import subprocess
import time
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import ROOT, WALLS, Duet, assert_close, centres, files_under
from pictures import SOLID, Picture, pixels_of, runs_of
from PIL import Image, ImageSequence

NX, NY = 40, 20
X, Y = np.meshgrid(centres(NX) / NX, centres(NY) / NY)
# A scalar that stays where it is and halves from frame to frame, around a block at the top left.
FADING = WALLS | {
    "lattice.size": [NX, NY],
    "geometry.shapes": [{"box": [4, 12, 10, 18]}],
    "flow.viscosity": 0.1,
    "scalar": {"diffusivity": 1e-5, "initial": f"(x / {NX} + 2 * y / {NY}) / 3", "decay": np.log(2) / 20},
    "run.steps": 60,
    "output.every": 20,
}
RAMP = (X + 2 * Y) / 3
SHEAR = {
    "lattice.size": [NX, NY],
    "flow": {"viscosity": 0.1, "initial_velocity": [f"0.04 * y / {NY}", 0]},
    "boundaries": {"bottom": "wall", "top": {"velocity": [0.04, 0]}},
    "run.steps": 2,
}


@pytest.fixture(scope="module")
def fading(tmp_path_factory):
    return Duet(tmp_path_factory.mktemp("fading")).run(FADING)


def render(duet, folder, *flags, output="a.png"):
    duet.command("render", folder, "--output", output, *flags)
    return duet.directory / output


def frames_of(path):
    with Image.open(path) as gif:
        return [Picture(frame) for frame in ImageSequence.Iterator(gif)]


def assert_shows(picture, result, shares):
    assert_close(picture.shares(NX, NY)[result.fluid], shares[result.fluid], absolute=0.012)
    assert ((picture.cells(NX, NY) == SOLID).all(axis=2) == ~result.fluid).all()


def test_a_picture_is_upright_to_scale_and_true_to_its_bar(duet, fading):
    picture = Picture(render(duet, fading.folder, "--field", "scalar", "--step", 0, "--range", "0,1"))
    assert picture.panel.shape[1] == 2 * picture.panel.shape[0]
    assert_shows(picture, fading, RAMP)


def test_the_default_is_the_last_scalar_over_its_own_range(duet, fading):
    values = fading.last("scalar")
    low, high = values[fading.fluid].min(), values.max()
    assert_shows(Picture(render(duet, fading.folder)), fading, (values - low) / (high - low))


def test_a_logarithmic_bar(duet, fading):
    picture = Picture(render(duet, fading.folder, "--step", "first", "--log", "--range", "0.01,1"))
    assert_shows(picture, fading, 1 + np.log10(RAMP) / 2)


def test_a_region_at_twice_the_scale(duet, fading):
    flags = ["--step", 0, "--range", "0,1", "--region", "20,5,99,15", "--no-title"]
    small, large = (Picture(render(duet, fading.folder, *flags, "--scale", scale)) for scale in (1, 2))
    assert large.panel.shape[:2] == tuple(2 * np.array(small.panel.shape[:2]))
    assert_close(large.shares(20, 10), RAMP[5:15, 20:], absolute=0.012)


def test_solids_alone_have_no_bar(duet, fading):
    picture = Picture(render(duet, fading.folder, "--field", "solid"))
    assert picture.bar is None
    assert (picture.cells(NX, NY)[:, :, 0] == np.where(fading.fluid, 255, SOLID[0])).all()


def test_an_animation_keeps_one_scale_and_smooth_colours(duet, fading):
    frames = frames_of(render(duet, fading.folder, "--fps", 4, output="a.gif"))
    fields = fading.read("scalar")
    assert len(frames) == 4
    for frame, values in zip(frames, fields, strict=True):
        assert (frame.bar == frames[0].bar).all()
        assert_shows(frame, fading, values / fields.max())
    still = Picture(render(duet, fading.folder, "--step", 0, "--range", f"{fields.min()},{fields.max()}"))
    one_shade = np.abs(np.diff(still.bar, axis=0)).max()
    assert np.abs(frames[0].panel - still.panel).max() <= one_shade
    with Image.open(duet.directory / "a.gif") as gif:
        assert (gif.info["duration"], gif.info["loop"]) == (250, 0)


@pytest.mark.parametrize(
    ("flags", "halvings"),
    [
        (["--step", "all", "--every", 2], [0, 2, 3]),
        (["--step", "20:40"], [1, 2]),
        (["--step", "40:"], [2, 3]),
    ],
)
def test_an_animation_of_chosen_frames(duet, fading, flags, halvings):
    frames = frames_of(render(duet, fading.folder, "--range", "-1,1", *flags, output="a.gif"))
    shown = [2 * frame.shares(1, 1)[0, 0] - 1 for frame in frames]
    assert_close(shown, RAMP[10, 20] * 0.5 ** np.array(halvings), absolute=0.02)


def test_pdf_and_svg_show_the_same_as_png(duet, fading):
    flags = ["--step", 0, "--range", "0,1"]
    png = pixels_of(render(duet, fading.folder, *flags))
    pdf = render(duet, fading.folder, *flags, output="a.pdf")
    subprocess.run(["pdftoppm", "-r", "198", "-singlefile", pdf, pdf.with_name("page")], check=True)
    page = pixels_of(pdf.with_name("page.ppm"))[: png.shape[0], : png.shape[1]]
    assert np.abs(page - png).mean() < 1.5
    svg = ElementTree.parse(render(duet, fading.folder, *flags, "--title", "<b>&", output="a.SVG"))
    assert len(svg.findall(".//{*}image")) == 2 and len(svg.findall(".//{*}path")) > 20


def test_signed_fields_are_white_at_zero_and_blue_below(duet):
    result = duet.run(SHEAR)
    red, _, blue = Picture(render(duet, result.folder, "--field", "vorticity")).cells(1, 1)[0, 0]
    assert blue > red + 60
    ux = Picture(render(duet, result.folder, "--field", "ux")).cells(1, NY)[:, 0]
    assert ux[0].min() > 230 and ux[-1, 0] > ux[-1, 2] + 60


def test_streamlines_part_the_flow_equally_and_point_along_it(duet):
    panel = Picture(render(duet, duet.run(SHEAR).folder, "--field", "solid", "--lines", 4)).panel
    dark = panel[:, :, 0] < 170
    lines = runs_of(dark.all(axis=1)).mean(axis=1) / len(panel)
    low, high = (centres(NY)[[0, -1]] / NY) ** 2  # the stream function grows as the square of y
    assert_close(lines, np.sqrt(low + (high - low) * centres(4) / 4), absolute=0.005)
    thickness = dark[int(lines[0] * len(panel)) - 8 :][:16].sum(axis=0)
    start, end = runs_of(thickness > 2)[0]
    assert thickness[start + 1] > thickness[end - 1]  # an arrowhead narrows to the right


def test_streamlines_run_straight_to_a_well(duet):
    head = {"head": "0.5 * log((x - 130)^2 + (y - 90)^2)"}
    case = {"lattice": {"size": [60, 40], "dx": 5}, "flow.viscosity": 1e-6, "medium.conductivity": 1e-4}
    case |= dict.fromkeys(WALLS, head) | {"run.steady": 1e-6}
    result = duet.run(case | {"wells": [{"name": "w", "at": [130, 90], "rate": -2e-4 * np.pi}]})
    panel = Picture(render(duet, result.folder, "--field", "solid", "--lines", 8)).panel
    rows, columns = np.nonzero(panel[:, :, 0] < 170)
    places = (columns + 0.5 + 1j * (rows + 0.5)) * 200 / len(panel) - (130 + 90j)
    inner, outer = (np.angle(places[abs(abs(places) - radius) < 0.5]) for radius in (50, 70))
    turns = abs(np.angle(np.exp(1j * (inner[:, None] - outer)))).min(axis=1)
    assert len(set(np.floor(inner / (np.pi / 2)))) == 4
    assert np.quantile(turns, 0.75) < 0.01  # the rest are arrowheads, and lines that end


@pytest.mark.parametrize("size", [[3, 64], [9000, 1], [1, 40000]])
def test_thin_lattices(duet, size):
    ramp = "x / 9000" if size[0] > size[1] else f"y / {size[1]}"
    case = {"lattice.size": size, "flow.viscosity": 0.1, "run.steps": 1}
    result = duet.run(case | {"scalar": {"diffusivity": 0.1, "initial": ramp}})
    picture = Picture(render(duet, result.folder, "--step", 0, "--range", "0,1", "--streamlines"))
    shares = picture.shares(8, 1) if size[0] > size[1] else picture.shares(1, 8)
    assert_close(shares.ravel(), centres(8) / 8, absolute=0.02)


@pytest.mark.parametrize("name", ["coupled", "frozen"])
def test_format_1_results(duet, name):
    folder = ROOT / "tests" / "data" / "format_1" / name
    assert len(frames_of(render(duet, folder, "--field", "speed", "--streamlines", output="a.gif"))) == 3


def test_final_png_shows_the_fields_that_are_stored(duet):
    result = duet.run(SHEAR | {"output.fields": ["ux"]})
    drawn = render(duet, result.folder, "--title", "case")
    assert np.array_equal(pixels_of(result.folder / "final.png"), pixels_of(drawn))
    message = duet.command("render", "out", "--streamlines", "--output", "b.png", status=2).stderr
    assert "cannot draw streamlines" in message and "needs both ux and uy" in message


def test_a_run_that_is_still_going(duet):
    run = duet.start(FADING | {"run.steps": 10**9, "output.every": 20000}, "--quiet")
    try:
        while duet.command("render", "out", "--output", "a.png", status=None).returncode != 0:
            assert run.poll() is None
            time.sleep(0.01)
        assert frames_of(render(duet, "out", "--every", 1000, output="a.gif"))
        assert run.poll() is None
    finally:
        run.kill()
        run.communicate()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "--output X.png"),
        (["--output", "a.jpg"], "must end in .png"),
        (["--output", "no/a.png"], "no folder no/"),
        (["--output", "a.gif", "--field", "heat"], "ux, uy, pressure, scalar, speed"),
        (["--output", "a.png", "--step", 30], "0, 20, 40, 60"),
        (["--output", "a.gif", "--step", "40:20"], "earlier step first"),
        (["--output", "a.png", "--step", "0:20"], "is for an animation"),
        (["--output", "a.png", "--step", "all"], "is for an animation"),
        (["--output", "a.png", "--fps", 5], "is for an animation"),
        (["--output", "a.png", "--range", "1,0"], "the lower first"),
        (["--output", "a.png", "--range", "0,nan"], "two numbers"),
        (["--output", "a.png", "--range", "0,1", "--log"], "above 0"),
        (["--output", "a.gif", "--field", "ux", "--step", 0, "--log"], "nowhere above 0"),
        (["--output", "a.png", "--region", "50,0,60,10"], "0,0,40,20 in cells"),
        (["--output", "a.png", "--colours", "jet"], "lagoon, ice"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(duet, fading, flags, words):
    assert words in duet.command("render", fading.folder, *flags, status=2).stderr
    assert not list(duet.directory.iterdir())


def test_no_file_of_the_result_is_replaced(duet, fading):
    before = files_under(fading.folder)
    (duet.directory / "link.png").symlink_to(fading.folder / "result.h5")
    for output in (fading.folder / "final.png", "link.png"):
        message = duet.command("render", fading.folder, "--output", output, status=2).stderr
        assert "would replace" in message
    assert files_under(fading.folder) == before


def test_a_failed_animation_leaves_the_earlier_one(duet, fading):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    shutil.copytree(fading.folder, duet.directory / "out")
    (duet.directory / "a.gif").write_text("earlier")
    arguments = ["render", "out", "--output", "a.gif"]
    assert "a.gif: File too large" in duet.command(*arguments, status=1, preexec_fn=limit_file_size).stderr
    next((duet.directory / "out" / "fields").glob("*40.h5")).unlink()
    assert "step 40 is missing" in duet.command(*arguments, status=1).stderr
    assert sorted(path.name for path in duet.directory.iterdir()) == ["a.gif", "out"]
    assert (duet.directory / "a.gif").read_text() == "earlier"
