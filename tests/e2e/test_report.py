"""`duet report`: what the page says, and that a browser shows it from one file."""

import base64
import io
import json
import os
import shutil
import subprocess
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, assert_close, files_under
from pictures import Picture, pixels_of
from PIL import Image

# The cell Peclet number is 1/4: at 1/2, the lattice itself takes 1.3% off the skewness.
SPEED, DIFFUSIVITY, DISTANCE, PULSE = 0.025, 0.1, 80, 200
TOO_FAST = {
    "lattice.size": [60, 30],
    "geometry.shapes": [{"circle": [15, 14.5, 5]}],
    "flow.viscosity": 1e-4,
    "boundaries": {"left": {"velocity": [0.2, 0]}, "right": {"pressure": 0}},
    "run.steps": 20000,
}


def column(inflow, steps=24000):
    return {
        "lattice": {"size": [2 * DISTANCE, 1], "precision": "double"},
        "flow": {"viscosity": 0.1, "initial_velocity": [SPEED, 0]},
        "scalar.diffusivity": DIFFUSIVITY,
        "boundaries": {"left": {"velocity": [SPEED, 0], "scalar_inflow": inflow}, "right": {"pressure": 0}},
        "probes": [{"name": "middle", "x": DISTANCE}],
        "run.steps": steps,
        "output.series_every": 10,
    }


class Page(HTMLParser):
    """`tables` has each table's rows by their first cell, and `pictures` the images by description."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.text, self.tables, self.pictures, self.row = Counter(), "", {}, {}, []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        attributes = dict(attributes)
        if tag == "table":
            self.table = self.tables[attributes["id"]] = {}
        elif tag == "tr":
            self.row = []
        elif tag == "img":
            kind, data = attributes["src"].split(",")
            assert kind == "data:image/png;base64"
            self.pictures[attributes["alt"]] = Image.open(io.BytesIO(base64.b64decode(data, validate=True)))

    def handle_data(self, data):
        self.text += data
        if self.lasttag == "td" and data.strip():
            self.row.append(data)
            self.table[self.row[0]] = self.row[1:]


def report(duet, folder):
    duet.command("report", folder, "--output", "page.html")
    return Page((duet.directory / "page.html").read_text())


def chromium(page, screenshot):
    buses = {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SESSION", "SYSTEM")}
    return subprocess.run(
        ["/usr/bin/python3", Path(__file__).with_name("browser.py"), page, screenshot],
        env=os.environ | buses | {"HOME": str(page.parent), "XDG_RUNTIME_DIR": str(page.parent)},
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )


@pytest.mark.parametrize(
    ("shape", "changes", "size"),
    [
        ("pulse", column(f"t < {PULSE}"), PULSE),
        ("step", column(2), 2),
        ("step", column(0) | {"scalar.initial": 1}, -1),
    ],
    ids=["pulse", "step", "flush"],
)
def test_moments_are_those_of_advection_and_diffusion(duet, shape, changes, size):
    """Times of first arrival have an inverse Gaussian distribution, to which the inlet adds its own."""
    moments = report(duet, duet.run(changes).folder).tables["moments"]
    length = PULSE if shape == "pulse" else 0
    mean = DISTANCE / SPEED + length / 2
    variance = 2 * DIFFUSIVITY * DISTANCE / SPEED**3 + length**2 / 12
    skewness = 12 * DIFFUSIVITY**2 * DISTANCE / SPEED**5 / variance**1.5
    assert list(moments) == ["right", "middle"]
    assert moments["middle"][0] == shape
    measured = list(map(float, moments["middle"][1:]))
    assert_close(measured[:2], [size, mean], rel=1e-3)
    assert_close(measured[2:], [variance, variance**0.5, skewness], rel=1e-2)
    lowered = 2 * DIFFUSIVITY * (2 * DISTANCE / SPEED**3 - DIFFUSIVITY / SPEED**4) + length**2 / 12
    assert_close(float(moments["right"][3]), lowered, rel=1e-2)


def test_a_curve_that_is_cut_short_or_has_not_begun_says_so(duet):
    page = report(
        duet, duet.run(column(f"t < {PULSE}", steps=1000) | {"probes": [{"name": "s", "x": 10}]}).folder
    )
    assert page.tables["moments"]["s"][0] == "pulse, cut short"
    assert page.tables["moments"]["right"] == ["nothing has broken through"]
    assert "Raise run.time" in page.text


def test_an_aquifer_shows_heads_and_only_what_its_wells_have_pumped(duet):
    case = {"lattice": {"size": [20, 1], "dx": 10}, "flow.viscosity": 1e-6, "boundaries.right": {"head": 0}}
    case |= {"medium.conductivity": 1e-4, "scalar.diffusivity": 1e-8, "run.time": 1e8}
    case["wells"] = [
        {"name": "source", "at": [5, 5], "rate": 2e-4, "scalar": 1},
        {"name": "late", "at": [55, 5], "rate": "t < 5e7 ? 0 : -1e-4"},
    ]
    page = report(duet, duet.run(case).folder)
    assert "head" in page.pictures and "pressure" not in page.pictures
    assert "source" not in page.tables["moments"]
    assert page.tables["moments"]["right"][0] == "step"
    # The front had passed before it started, so its curve is flat.
    assert page.tables["moments"]["late"] == ["nothing has broken through"]


def test_numbers_and_units_in_si(duet):
    gap = 16e-5
    case = {
        "lattice": {"size": [4, 16], "dx": gap / 16},
        "flow": {"viscosity": 1e-6, "density": 1000, "acceleration": [0.1, 0]},
        "boundaries": {"bottom": "wall", "top": "wall"},
        "run.steady": 1e-4,
    }
    result = duet.run(case)
    assert duet.command("report", "out").stdout == "out/report.html\n"
    page = Page((result.folder / "report.html").read_text())
    permeability, units = page.tables["numbers"]["permeability"][0].split()
    assert_close(float(permeability), gap**2 / 12, rel=5e-3)
    assert units == "m²" and "Reynolds" in page.tables["numbers"]["estimates"][0]
    assert page.tables["final"]["mean_ux"] == [f"{result.final['mean_ux']:.6g} m/s"]
    assert "reached a steady state" in page.text and result.read("case").decode() in page.text
    assert list(page.pictures) == ["speed", "pressure", "Change per step", "Velocity"]


def test_chromium_shows_the_page_alone_and_names_stay_text(duet):
    name = "<script>a&amp;<i>'"
    result = duet.run(column(1, steps=4000) | {"output.directory": f"</pre>{name}"}, output=name)
    # No case can name a column so, but the files can be edited.
    series = result.folder / "series.csv"
    series.write_text(series.read_text().replace("middle", name))
    (result.folder / "summary.json").write_text(
        json.dumps(result.summary | {"reason": name, "warnings": [name]})
    )
    report(duet, result.folder)
    shutil.rmtree(result.folder)
    shot = duet.directory / "shot.png"
    shown = chromium(duet.directory / "page.html", shot)
    page = Page(shown.stdout)
    assert "CONSOLE" not in shown.stderr
    assert not {"script", "i", "link", "a"} & set(page.tags)
    assert name in page.tables["moments"] and f"{name}.flow_rate" in page.tables["final"]
    assert page.text.count(f"\n{name}\n") >= 3  # the title, the heading and the warning
    assert f"Reason: {name}" in page.text and f'</pre>{name}"' in page.text
    at_inlet = Picture(page.pictures["scalar"]).cells(20, 1)[0, 0]
    assert (np.abs(pixels_of(shot) - at_inlet).max(axis=2) <= 2).sum() > 5000


def test_a_diverged_run_gives_its_reason_and_warnings(duet):
    result = duet.run(TOO_FAST, status=3)
    page = report(duet, result.folder)
    assert "The run diverged" in page.text and result.summary["reason"] in page.text
    assert page.tags["li"] == len(result.summary["warnings"]) > 0
    assert all(warning in page.text for warning in result.summary["warnings"])


def test_a_run_that_ended_before_its_first_frame(duet):
    result = duet.run(TOO_FAST | {"scalar": {"diffusivity": 0.1, "start": "steady-flow"}}, status=3)
    assert not (result.folder / "result.h5").exists()
    page = report(duet, result.folder)
    assert result.summary["reason"] in page.text and not page.pictures


def test_a_killed_run_is_reported_as_far_as_it_got(duet):
    folder = duet.run(column(1, steps=30)).folder
    (folder / "summary.json").unlink()
    (folder / "series.csv").write_text((folder / "series.csv").read_text()[:-9])
    page = report(duet, folder)
    assert "still going, or was killed" in page.text and page.tables["numbers"]["steps"] == ["20"]


@pytest.mark.parametrize(
    ("name", "outcome"), [("summary.json", "is unknown"), ("series.csv", "did not reach")]
)
def test_damaged_part_is_named_and_the_rest_reported(duet, name, outcome):
    folder = shutil.copytree(ROOT / "tests" / "data" / "format_1" / "coupled", duet.directory / "out")
    (folder / name).write_text((folder / name).read_text().replace(",", ";", 30))
    warning = duet.command("report", folder).stderr
    page = Page((folder / "report.html").read_text())
    assert warning.startswith("warning: ") and name in warning and "damaged" in warning
    assert warning.removeprefix("warning: ").strip() in page.text and outcome in page.text
    assert page.tables["numbers"]["steps"] == ["250"] and "scalar" in page.pictures


@pytest.mark.parametrize("name", ["coupled", "frozen"])
def test_format_1_results(duet, name):
    folder = ROOT / "tests" / "data" / "format_1" / name
    page, summary = report(duet, folder), json.loads((folder / "summary.json").read_text())
    assert_close(float(page.tables["numbers"]["porosity"][0]), summary["porosity"], rel=1e-5)
    assert set(page.tables["final"]) == set(summary["final"]) and "scalar" in page.pictures


def test_nothing_but_an_earlier_report_is_replaced(duet):
    folder = duet.run(column(1, steps=1)).folder
    for _ in range(2):
        duet.command("report", folder)
    (folder / "report.html").write_text("my notes")
    before = files_under(duet.directory)
    assert "--output" in duet.command("report", folder, status=2).stderr
    assert "would replace" in duet.command("report", folder, "--output", "out/series.csv", status=2).stderr
    assert "end in .html" in duet.command("report", folder, "--output", "case.cfg", status=2).stderr
    assert "not a result" in duet.command("report", "nowhere", status=2).stderr
    assert files_under(duet.directory) == before
