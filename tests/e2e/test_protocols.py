"""Curves in the limit of slow flow, against closed forms."""

import csv
import signal

import numpy as np
import pytest
from harness import ROOT, assert_close, assert_same_run, files_under, wait_for
from scipy import ndimage

import duetlbm

TENSION, PIXEL = 0.03, 2e-6
WIDTHS = np.array([10, 15, 22])  # in pixels


def case_of(geometry, angle, kind="drainage"):
    """`angle` is measured through the first fluid."""
    return geometry | {
        "flow": {"viscosity": 1e-6, "density": 1000},
        "second_fluid.surface_tension": TENSION,
        "second_fluid.contact_angle": 180 - angle,
        "protocol.kind": kind,
    }


def picture(duet, solid):
    return {"geometry.image": duet.write_image(solid), "geometry.pixel": PIXEL}


def bundle(duet, tilt=0, length=150):
    slope = np.tan(np.radians(tilt))
    openings = WIDTHS * np.hypot(1, slope)
    starts = np.cumsum(openings + 6) - openings
    y, x = np.mgrid[: int(starts[-1] + openings[-1] + 6 + slope * length), :length] + 0.5
    across = (y - slope * x)[..., None] - starts
    return picture(duet, ~((across > 0) & (across < openings)).any(-1))


def pack(duet):
    """Discs of many sizes, with their centres and radii in pixels."""
    y, x = np.mgrid[:120, :160] + 0.5
    random = np.random.default_rng(3)
    places = np.mgrid[16:160:32, 0:140:30].reshape(2, -1).T + random.uniform(-4, 4, (25, 2))
    radii = random.uniform(9, 13, len(places))
    gaps = np.min([np.hypot(x - a, y - b) - r for (a, b), r in zip(places, radii, strict=True)], axis=0)
    return picture(duet, np.clip(0.5 - gaps, 0, 1)), places, radii


def curves(result, branch="drainage"):
    with (result.folder / "curves.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row.pop("branch") == branch]
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}


def slit_pressures(angle):
    return 2 * TENSION * np.cos(np.radians(angle)) / (WIDTHS * PIXEL)


def rows_after_slits(share_taken, order):
    """The first row at which each slit is over half taken."""
    return np.searchsorted(share_taken, (np.cumsum(WIDTHS[order]) - WIDTHS[order] / 2) / WIDTHS.sum())


def rows_between(found, entries):
    """The last rows before each next slit is due, and the last of all."""
    return [*np.searchsorted(found["capillary_pressure"], 0.1 * entries[:-1] + 0.9 * entries[1:]) - 1, -1]


@pytest.mark.parametrize(
    ("tilt", "angle"), [(0, 0), (0, 60), (7, 75), (20, 0), (30, 40), (20, 130), (20, 180)]
)
def test_slits_fill_at_their_entry_pressures_and_flow_as_their_cubes(duet, tilt, angle):
    found = curves(duet.run(case_of(bundle(duet, tilt), angle)))
    order = np.argsort(slit_pressures(angle))
    rows = rows_after_slits(found["saturation"], order)
    assert_close(found["capillary_pressure"][rows], slit_pressures(angle)[order], rel=0.015)
    assert found["saturation"][0] == 0 and found["saturation"][-1] > 0.99
    settled = rows_between(found, slit_pressures(angle)[order])
    second = np.cumsum(WIDTHS[order] ** 3) / (WIDTHS**3).sum()
    assert_close(found["relative_permeability1"][settled], second, absolute=0.01)
    assert_close(found["relative_permeability0"][settled], 1 - second, absolute=0.01)
    assert (found["relative_permeability0"][0], found["relative_permeability1"][0]) == (1, 0)


@pytest.mark.parametrize(("tilt", "angle"), [(0, 0), (20, 50)])
def test_the_first_fluid_returns_to_the_narrowest_slit_first(duet, tilt, angle):
    found = curves(duet.run(case_of(bundle(duet, tilt), angle, "imbibition")), "imbibition")
    rows = rows_after_slits(1 - found["saturation"], np.arange(3))
    assert_close(found["capillary_pressure"][rows], slit_pressures(angle), rel=0.015)
    first = np.cumsum(WIDTHS**3) / (WIDTHS**3).sum()
    assert_close(found["relative_permeability0"][[*(rows[1:] - 1), -1]], first, absolute=0.01)


@pytest.mark.parametrize("angle", [0, 50, 110])
def test_a_throat_between_discs_bursts_at_purcells_pressure(duet, angle):
    radius, gap = 15 * PIXEL, 6 * PIXEL
    discs = [{"circle": [45.3 * PIXEL, y, radius]} for y in (0, 2 * radius + gap)]
    geometry = {"lattice": {"size": [90, 36], "dx": PIXEL}, "geometry.shapes": discs}
    found = curves(duet.run(case_of(geometry, angle)))
    place = np.linspace(-np.pi / 2, np.pi / 2, 2001)
    purcell = TENSION * np.cos(np.radians(angle) - place) / (gap / 2 + radius * (1 - np.cos(place)))
    assert_close(
        found["capillary_pressure"][np.searchsorted(found["saturation"], 0.75)], purcell.max(), rel=0.01
    )


def test_a_slit_between_two_minerals_takes_the_mean_of_their_cosines(duet):
    walls = [{"box": [-1, -1, 1, 3.3 * PIXEL], "contact_angle": 170}, {"box": [-1, 17.3 * PIXEL, 1, 1]}]
    geometry = {"lattice": {"size": [120, 21], "dx": PIXEL}, "geometry.shapes": walls}
    found = curves(duet.run(case_of(geometry, 100)))
    entry = TENSION * np.cos(np.radians([10, 100])).sum() / (14 * PIXEL)
    assert_close(found["capillary_pressure"][np.searchsorted(found["saturation"], 0.5)], entry, rel=0.015)


def test_the_entrance_gives_no_angle_to_the_walls_beside_it(duet):
    geometry = {"lattice": {"size": [60, 16], "dx": PIXEL}}
    geometry["geometry.shapes"] = [{"box": [-1, -1, 1, 2 * PIXEL], "contact_angle": 100}]
    entry = TENSION * np.cos(np.radians([30, 80])).sum() / (14 * PIXEL)
    assert_close(curves(duet.run(case_of(geometry, 30)))["capillary_pressure"].max(), entry, rel=0.005)


def duct_entry(width, depth, angle):
    """The least surface energy for each volume that enters, over the radius of the arcs in the corners."""
    opening = np.radians(max(45 - angle, 0))
    radius = np.linspace(0, min(width, depth) / 2, 2001)
    leg = np.sqrt(2) * radius * np.sin(opening)
    corner = leg**2 / 2 - radius**2 * (opening - np.sin(2 * opening) / 2)
    energy = np.cos(np.radians(angle)) * (2 * (width + depth) - 8 * leg) + 8 * radius * opening
    return TENSION * (energy / (width * depth - 4 * corner)).min()


def duct_conductance(width, depth):
    odd = np.arange(1, 200, 2)
    series = (np.tanh(odd * np.pi * width / (2 * depth)) / odd**5).sum()
    return width * depth**3 / 12 * (1 - 192 * depth / (np.pi**5 * width) * series)


@pytest.mark.parametrize(("tilt", "angle"), [(0, 0), (20, 25), (0, 60)])
def test_with_a_depth_slits_are_rectangular_ducts(duet, tilt, angle):
    depth = 10 * PIXEL
    result = duet.run(case_of(bundle(duet, tilt), angle) | {"medium.depth": depth})
    found, widths = curves(result), WIDTHS[::-1] * PIXEL
    rows = rows_after_slits(found["saturation"], np.arange(3)[::-1])
    entries = [duct_entry(width, depth, angle) for width in widths]
    assert_close(found["capillary_pressure"][rows], entries, rel=0.01)
    flows = np.cumsum([duct_conductance(width, depth) for width in widths])
    settled = rows_between(found, np.array(entries))
    assert_close(found["relative_permeability1"][settled], flows / flows[-1], absolute=0.015)
    if tilt == 0:
        area = depth * PIXEL * len(result.fluid)
        assert_close(result.summary["permeability"], flows[-1] / area, rel=0.06)


def test_breakthrough_is_that_of_the_largest_disc_that_passes(duet):
    """Each chain of grains from the bottom to the top must be crossed, at its widest gap."""
    geometry, places, radii = pack(duet)
    found = curves(duet.run(case_of(geometry, 0)))
    gaps = np.linalg.norm(places[:, None] - places, axis=2) - radii[:, None] - radii
    widest = places[:, 1] - radii  # on the best chain from the bottom to each grain
    for _ in radii:
        widest = np.minimum(widest, np.maximum(widest, gaps).min(1))
    radius = np.maximum(widest, 120 - places[:, 1] - radii).min() / 2
    pressure = found["capillary_pressure"][np.argmax(found["relative_permeability1"] > 0)]
    assert_close(pressure, TENSION / (radius * PIXEL), rel=0.015)


@pytest.mark.parametrize("angle", [20, 140])
def test_trapped_fluid_stays_and_does_not_flow(duet, angle):
    result = duet.run(case_of(pack(duet)[0], angle, "imbibition"))
    drainage, imbibition = curves(result), curves(result, "imbibition")
    phases, count = result.read("phase") == 1, len(drainage["saturation"])
    saturations = np.concatenate([drainage["saturation"], imbibition["saturation"]])
    assert_close(phases[:, result.fluid].mean(1), saturations, absolute=1e-12)
    assert np.all(np.diff(drainage["capillary_pressure"]) >= 0)
    assert np.all(np.diff(imbibition["capillary_pressure"]) <= 0)
    trapped = 0
    for frames, way_out in ((~phases[:count] & result.fluid, -1), (phases[count:], 0)):
        for index, displaced in enumerate(frames):
            labels = ndimage.label(displaced)[0]
            cut_off = displaced & ~np.isin(labels, labels[:, way_out])
            assert frames[index:, cut_off].all()
        trapped += cut_off.sum()
    assert trapped > 500
    assert drainage["relative_permeability0"][-1] == 0 < drainage["relative_permeability1"][-1] < 1
    assert imbibition["relative_permeability1"][-1] == 0 < imbibition["relative_permeability0"][-1] < 1


def test_relative_permeability_has_rows_within_jumps(duet):
    geometry = pack(duet)[0]
    plain = curves(duet.run(case_of(geometry, 30), output="plain"))
    close = curves(duet.run(case_of(geometry, 30, "relative-permeability")))
    assert np.diff(close["saturation"]).max() < 0.6 * np.diff(plain["saturation"]).max()
    assert_close(close["saturation"][-1], plain["saturation"][-1], absolute=2e-3)
    assert np.all(np.diff(close["relative_permeability0"]) < 1e-3)
    assert np.all(np.diff(close["relative_permeability1"]) > -1e-3)


def test_it_goes_on_after_a_stop_and_a_kill_on_any_threads(duet):
    case = case_of(pack(duet)[0], 40, "imbibition")
    reference = duet.run(case, output="whole")
    stopped = duet.run(case, "--max-minutes", 1e-9, status=5)
    assert (stopped.summary["status"], stopped.summary["rows"]) == ("interrupted", 1)
    process = duet.start(case)
    wait_for(duet.directory / "out/fields" / sorted((reference.folder / "fields").iterdir())[3].name, process)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    resumed = duet.run(case, threads=2)
    assert "resuming with" in resumed.stderr
    assert_same_run(resumed, reference)
    assert (resumed.folder / "curves.csv").read_text() == (reference.folder / "curves.csv").read_text()


def test_another_result_is_replaced_only_on_request(duet):
    geometry = bundle(duet, length=40)
    result = duet.run(case_of(geometry, 30))
    before = files_under(result.folder)
    assert "holds a different case" in duet.refuse(case_of(geometry, 40))
    assert files_under(result.folder) == before
    duet.run(geometry | {"flow.viscosity": 1e-6, "run.steps": 1}, "--overwrite")
    assert not list(result.folder.glob("curves.*"))


def test_the_example_works_with_the_other_commands(duet):
    case = ROOT / "config/capillary_curves.cfg"
    assert "limit of slow flow" in duet.check(case, "--picture", "sample.png").stdout
    result = duet.run(case, "--set", "geometry.crop=[0, 0, 120, 80]")
    for command in (
        ["info"],
        ["report"],
        ["render", "--output", "last.png"],
        ["export", "--output", "last.vti"],
    ):
        duet.command(command[0], "out", *command[1:])
    assert (result.folder / "curves.png").stat().st_size > 10000
    assert duetlbm.open(result.folder)["phase"].shape == (result.summary["rows"], 80, 120)
    assert result.final["saturation"] == curves(result, "imbibition")["saturation"][-1]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"flow": {"viscosity": 1e-6, "density": 1000, "acceleration": [0, -9.8]}}, "body force"),
        ({"second_fluid.surface_tension": 0}, "the tension decides"),
        ({"second_fluid.initial": "x < 1e-5"}, "first fluid alone"),
        ({"boundaries.left": {"pressure": 1}}, "reservoirs on the left"),
        ({"second_fluid.contact_angle": "100 + 1e5 * x", "medium.depth": 1e-5}, "floor and the roof"),
        ({"medium": {"depth": 1e-5, "porosity": 0.5}}, "keep only medium.depth"),
        ({"scalar.diffusivity": 1e-9}, "remove scalar"),
        ({"geometry.pad": 4}, "its own reservoirs"),
        ({"geometry.shapes": [{"box": [2e-5, 0, 3e-5, 1]}]}, "no pores join"),
        ({"geometry.crop": [0, 0, 5, 30]}, "at least 8 along x"),
    ],
)
def test_what_it_cannot_answer_is_refused(duet, keys, reason):
    assert reason in duet.refuse(case_of(bundle(duet, length=40), 30) | keys)


def test_it_needs_a_second_fluid_and_no_lattice(duet):
    geometry = bundle(duet, length=40)
    assert "needs two fluids" in duet.refuse(geometry | {"flow.viscosity": 1e-6, "protocol.kind": "drainage"})
    case = duet.write_case(case_of(geometry, 30))
    swept = duet.command("sweep", case, "--vary", "second_fluid.contact_angle=120,150", status=2)
    assert "Give this case to duet run" in swept.stderr


def test_unresolved_throats_draw_a_warning(duet):
    solid = np.ones((12, 40))
    solid[4:7] = 0
    assert "throats under about 4 cells" in duet.run(case_of(picture(duet, solid), 0)).summary["warnings"][0]
