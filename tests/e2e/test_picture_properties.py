"""`duet properties` against published and closed forms, and against the lattice."""

import csv
import json

import h5py
import numpy as np
import pytest
from harness import ROOT, assert_close, only_error
from PIL import Image

import duetlbm

pytestmark = pytest.mark.filterwarnings("ignore::duetlbm.DuetWarning")  # many pictures are coarse on purpose

PIXEL = 2.5e-6
GRAINS = ROOT / "data" / "grains.png"


def reference(name):
    lines = (ROOT / "data" / "reference" / name).read_text().splitlines()
    _, *rows = csv.reader(line for line in lines if not line.startswith("#"))
    return {float(row[0]): float(row[1]) for row in rows}


DRAG, CONDUCTIVITY = reference("cylinder_array.csv"), reference("array_conduction.csv")


def drawn(is_fluid, nx, ny, samples=1):
    """Each pixel's share of fluid, with row 0 at the bottom."""
    x, y = ((np.arange(samples * n) + 0.5) / samples for n in (nx, ny))
    return (
        np.broadcast_to(is_fluid(x, y[:, None]), (len(y), len(x)))
        .reshape(ny, samples, nx, samples)
        .mean((1, 3))
    )


def disc(size, solid_fraction, centre, samples=1):
    def is_fluid(x, y):
        apart = (
            (at - middle + size / 2) % size - size / 2 for at, middle in zip((x, y), centre, strict=True)
        )
        return np.hypot(*apart) > size * np.sqrt(solid_fraction / np.pi)

    return drawn(is_fluid, size, size, samples)


def measure(image, **options):
    return duetlbm.properties(image, PIXEL, threads=1, **options)


def printed_json(duet, *arguments, status=0):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    text = duet.command("properties", *arguments, "--pixel", PIXEL, "--json", status=status).stdout
    return json.loads(text, parse_constant=refuse)


@pytest.mark.parametrize("samples", [1, 8], ids=["two levels", "grey"])
@pytest.mark.parametrize(("solid_fraction", "size"), [(0.1, 20), (0.3, 48), (0.5, 20), (0.5, 80), (0.6, 48)])
def test_errors_hold_the_truth_of_a_disc_array_and_are_not_far_too_large(solid_fraction, size, samples):
    centres = np.random.default_rng(size).random((12, 2)) * size
    images = [disc(size, solid_fraction, centre, samples) for centre in centres]
    table = duetlbm.properties_table(images, PIXEL, periodic=True, threads=1)
    period, radius = size * PIXEL, size * PIXEL * np.sqrt(solid_fraction / np.pi)
    truths = {
        "porosity": 1 - solid_fraction,
        "specific_surface": 2 * np.pi * radius / period**2,
        "pore_size_d90": np.sqrt(2) * period - 2 * radius,
        "permeability_xx": period**2 / DRAG[solid_fraction],
        "permeability_yy": period**2 / DRAG[solid_fraction],
        "permeability_xy": 0,
        "formation_factor_xx": 1 / CONDUCTIVITY[solid_fraction],
        "formation_factor_xy": 0,
        "tortuosity_y": (1 - solid_fraction) / CONDUCTIVITY[solid_fraction],
    }
    for name, truth in truths.items():
        misses = np.abs(table[name].to_numpy() - truth) / table[f"{name}_error"].to_numpy()
        assert np.sum(misses <= 1) >= 11 and misses.max() < 1.5, name
        assert truth == 0 or misses.max() > 1 / 6, name


@pytest.mark.parametrize("solid_fraction", [0.1, 0.3, 0.5, 0.6])
def test_a_fine_grey_picture_gives_the_published_values(solid_fraction):
    found = measure(disc(128, solid_fraction, (20.3, 71.8), 8), periodic=True)
    k = (128 * PIXEL) ** 2 / DRAG[solid_fraction]
    assert_close(found["permeability"] / k, np.eye(2), absolute=2e-3)
    assert_close(found["formation_factor"] * CONDUCTIVITY[solid_fraction], np.eye(2), absolute=1e-3)
    assert "reason" not in found


@pytest.mark.parametrize("periods", [(1, 1), (2, 1), (1, -3)])
def test_tilted_slits_give_the_whole_tensor(periods):
    nx, ny, porosity = 120, 90, 0.4
    along = np.array(periods) * (nx, ny)
    width = porosity * nx * ny / np.hypot(*along)
    image = drawn(lambda x, y: (y * periods[0] / ny - x * periods[1] / nx + 0.13) % 1 < porosity, nx, ny, 8)
    found = measure(image, periodic=True)
    projection = np.outer(along, along) / (along @ along)
    exact = {
        "permeability": porosity * (width * PIXEL) ** 2 / 12 * projection,
        "relative_diffusivity": porosity * projection,
        "specific_surface": 2 * porosity / (width * PIXEL),
    }
    for name, value in exact.items():
        assert_close(found[name], value, rel=0.005)
    assert (np.abs(found["permeability"] - exact["permeability"]) <= found["errors"]["permeability"]).all()
    assert_close(found["tortuosity"], 1 / np.diag(projection), rel=0.02)
    assert_close(found["pore_sizes"]["d50"], width * PIXEL, absolute=0.2 * PIXEL)
    assert np.isinf(found["formation_factor"]).all() and "oblique" in found["reason"]


def test_an_oblique_array_has_tensors_that_turn_with_it():
    def is_fluid(x, y):
        return ((x + y - 64) / 44) ** 2 + ((x - y) / 18) ** 2 > 1

    image = drawn(is_fluid, 64, 64, 4)
    found, flipped = measure(image, periodic=True), measure(image[::-1], periodic=True)
    assert found["permeability"][0, 1] > 0.1 * found["permeability"][0, 0]
    assert_close(found["formation_factor"] @ found["relative_diffusivity"], np.eye(2), absolute=1e-12)
    for name in "permeability", "formation_factor":
        assert_close(flipped[name], found[name] * [[1, -1], [-1, 1]], rel=1e-6)


@pytest.mark.parametrize("periodic", [False, True])
def test_the_lattice_agrees(duet, periodic):
    def is_fluid(x, y):
        return (((x + y - 46) / 20) ** 2 + ((x - y - 2) / 9) ** 2 > 1) & (np.hypot(x - 48, y - 30) > 7)

    name = duet.write_image(1 - drawn(is_fluid, 64, 48, 4))
    case = {
        "geometry.image": name,
        "geometry.pixel": PIXEL,
        "run.steady": 1e-5,
        "lattice.precision": "double",
    }
    case |= {"flow.viscosity": 1e-6, "flow.density": 1000}
    sealed = {"boundaries": {"left": {"pressure": 1e-3}, "right": {"pressure": 0}, "top": "wall"}}
    result = duet.run(case | ({"flow.acceleration": [1e-2, 0]} if periodic else sealed))
    found = printed_json(duet, name, *["--periodic"] * periodic)
    assert_close(found["permeability"][0][0], result.summary["permeability"], rel=0.015)
    assert found["porosity"] == result.summary["porosity"]
    if periodic:
        drift = np.sum(result.last("uy")[result.fluid]) / np.sum(result.last("ux")[result.fluid])
        assert_close(found["permeability"][1][0] / found["permeability"][0][0], drift, rel=0.02)


def test_a_slit_and_a_closed_pore(duet):
    fluid = drawn(lambda x, y: (abs(y - 14) < 10) | (np.hypot(x - 25, y - 42) < 6), 50, 60)
    found = printed_json(duet, duet.write_image(1 - fluid))
    assert (found["porosity"], found["connected_porosity"]) == (fluid.mean(), 1 / 3)
    assert_close(found["permeability"], [[(20 * PIXEL) ** 2 / 36, 0], [0, 0]], rel=1e-4)
    assert found["formation_factor"] == [[pytest.approx(3), 0], [0, "inf"]]
    assert found["tortuosity"] == [pytest.approx(1), "inf"]
    assert found["reason"] == "the pores do not connect along y"
    assert found["errors"]["permeability"][0][1] is None
    sizes = found["pore_sizes"]
    assert_close([sizes["d10"], sizes["d50"]], np.array([12, 20]) * PIXEL, absolute=0.75 * PIXEL)
    assert_close([sum(sizes["shares"]), sizes["shares"][20]], [1, 1000 / fluid.sum()], rel=1e-12)
    assert sizes["diameters"][20] == pytest.approx(20 * PIXEL)


def test_a_wall_along_the_pixels_may_lie_anywhere_within_one():
    for width in 11.4, 12.0, 12.6:
        image = drawn(lambda x, y, width=width: abs(y - 15) < width / 2, 80, 30)
        with pytest.warns(duetlbm.DuetWarning, match="in doubt"):
            found = measure(image)
        truth = width**3 / 12 / 30 * PIXEL**2
        assert abs(found["permeability"][0, 0] - truth) < found["errors"]["permeability"][0, 0] < 0.2 * truth
    exact = measure(image, walls="pixels")
    assert exact["errors"]["permeability"][0, 0] < 0.01 * exact["permeability"][0, 0]


@pytest.mark.parametrize("periodic", [False, True])
def test_pores_that_touch_only_at_corners_do_not_connect(periodic):
    found = measure(drawn(lambda x, y: (x // 6 + y // 6) % 2 == 0, 24, 24), periodic=periodic)
    assert found["connected_porosity"] == 0 and not found["permeability"].any()
    assert np.isposinf([*np.diag(found["formation_factor"]), *found["tortuosity"]]).all()
    assert found["reason"] == "the pores do not connect along x or y"


def test_a_picture_without_solid():
    sealed, endless = (measure(np.ones((30, 40)), periodic=periodic) for periodic in (False, True))
    assert_close(np.diag(sealed["permeability"]), (np.array([30, 40]) * PIXEL) ** 2 / 12, rel=1e-4)
    assert np.isposinf(np.diag(endless["permeability"])).all() and "no solid" in endless["reason"]
    for found in sealed, endless:
        assert_close(found["formation_factor"], np.eye(2), absolute=1e-9)


def test_wide_pores_get_a_coarser_grid():
    found = measure(disc(501, 0.5, (100, 333)), periodic=True)
    assert found["spacing"] > 1
    for name, truth in (
        ("permeability", (501 * PIXEL) ** 2 / DRAG[0.5]),
        ("formation_factor", 1 / CONDUCTIVITY[0.5]),
    ):
        assert (np.abs(found[name] - truth * np.eye(2)) < found["errors"][name]).all()
        assert_close(np.diag(found[name]), truth, rel=2e-3)


@pytest.mark.parametrize("detail", ["speck", "throat"])
def test_a_coarser_grid_overlooks_nothing(detail):
    """Lines two pixels apart would pass by either one. Far from it the flow is that of a plain slit."""
    image = np.ones((36, 3600))
    image[[0, -1]] = 0
    if detail == "speck":
        image[18, 100] = 0
    else:
        image[:18, 100:110] = image[19:, 100:110] = 0
    whole, part = (
        measure(pixels, walls="pixels")["permeability"][0, 0] for pixels in (image, image[:, :200])
    )
    slit = 34**3 / 12 / 36 * PIXEL**2
    assert_close(3600 / whole - 3400 / slit, 200 / part, rel=1e-3)
    assert part < 0.9 * slit


def test_keys_of_the_geometry_apply():
    grey = np.array(Image.open(GRAINS).convert("L"))[::-1]
    by_keys = measure(GRAINS, crop=[30, 20, 70, 50], mirror="x")
    part = grey[::-1][20:70, 30:100][::-1]
    by_hand = measure(255 - np.hstack([part, part[:, ::-1]]), solid="light")
    assert by_keys["size"] == by_hand["size"] == [140, 50]
    assert_close(by_keys["permeability"], by_hand["permeability"], rel=1e-9)
    refined = measure(part, mirror="x", refine=3)
    for name in "porosity", "specific_surface", "permeability", "formation_factor":
        assert np.all(np.abs(refined[name] - by_keys[name]) <= np.nan_to_num(by_keys["errors"][name])), name


def test_a_dataset_is_an_image(duet):
    image = disc(40, 0.3, (11, 17))
    with h5py.File(duet.directory / "rock.h5", "w") as file:
        file["mask"] = image
    found = printed_json(duet, "rock.h5", "--set", "geometry.image.dataset=/mask", "--periodic")
    assert found["permeability"] == measure(image, periodic=True)["permeability"].tolist()


def test_a_folder_gives_one_table_with_any_number_of_threads(duet):
    names = ["=1+2.png", 'a, "b".png', "s9.png", "s10.png", "ü\\n.png"]
    (duet.directory / "scan").mkdir()
    (duet.directory / "scan" / "scan.log").write_text("5 um")
    for i, name in enumerate(names):
        duet.write_image(1 - disc(40, 0.1 * (i + 1), (20, 20), 4), f"scan/{name}")
    rows = printed_json(duet, "scan", "--threads", 1)
    assert rows == printed_json(duet, "scan", "--threads", 3)
    assert [row["image"] for row in rows] == [f"scan/{name}" for name in names]
    assert rows[2] == printed_json(duet, "scan/s9.png")

    duet.directory /= "scan"
    lines = duet.command("properties", *names, "--pixel", PIXEL, "--output", "all.csv").stdout.splitlines()
    assert (
        len(lines) == 6
        and lines[3].startswith("s9.png")
        and f"{rows[2]['permeability'][0][0]:.4g}" in lines[3]
    )
    with (duet.directory / "all.csv").open(newline="") as file:
        table = list(csv.DictReader(file))
    assert [row["image"] for row in table] == ["'=1+2.png", *names[1:]]
    assert [float(row["permeability_yy"]) for row in table] == [row["permeability"][1][1] for row in rows]


def test_one_image_is_printed_with_its_errors_and_units(duet):
    found = printed_json(duet, GRAINS)
    k, error = found["permeability"][0][0], found["errors"]["permeability"][0][0]
    assert f"{k:.5g} +- {error:.2g} m^2" in duet.command("properties", GRAINS, "--pixel", PIXEL).stdout


def test_a_bad_slice_does_not_stop_the_table(duet):
    good = disc(40, 0.2, (20, 20), 4)
    (duet.directory / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    rows = printed_json(duet, "broken.png", duet.write_image(1 - good), status=2)
    assert "broken.png" in rows[0]["failure"] and rows[1]["porosity"] > 0.7
    with pytest.warns(duetlbm.DuetWarning, match="no fluid"):
        table = duetlbm.properties_table(np.stack([0 * good, good]), PIXEL)
    assert table["image"].tolist() == ["0", "1"] and "no fluid" in table["reason"][0]
    assert np.isnan(table["porosity"][0]) and table["porosity"][1] == rows[1]["porosity"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([GRAINS], "--pixel 5e-6"),
        ([GRAINS, "--pixel", "5um"], "--pixel 5um: give a number"),
        (["absent.png", "--pixel", 1e-6], "absent.png"),
        ([".", "--pixel", 1e-6], "has no file that ends like an image"),
        ([GRAINS, "--pixel", 1e-6, "--set", "flow.viscosity=1"], "only keys of the geometry"),
        ([GRAINS, "--pixel", 1e-6, "--set", "geometry.pad=4"], "needs no padding"),
        ([GRAINS, "--pixel", 1e-6, "--set", "geometry.treshold=4"], "threshold"),
        ([GRAINS, "--pixel", 1e-6, "--output", "table.png"], "ends in .csv"),
        ([GRAINS, "--pixel", 1e-6, "--output", "absent/table.csv"], "no such folder"),
    ],
)
def test_bad_input_is_refused(duet, arguments, words):
    process = duet.command("properties", *arguments, status=2)
    assert words in only_error(process) and not process.stdout and not list(duet.directory.iterdir())


def test_python_refuses_bad_arrays():
    with pytest.raises(ValueError, match="properties_table"):
        measure(np.ones((3, 8, 8)))
    with pytest.raises(duetlbm.CaseError, match="array"):
        measure(np.full((8, 8), np.nan))
