"""The tutorials' commands work as written, and the pages' links lead somewhere."""

import re
import shlex

import pandas as pd
import pytest
from harness import ROOT, assert_close
from PIL import Image

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_tutorial_works_on_a_small_image(duet):
    with Image.open(ROOT / "data" / "grains.png") as image:
        image.crop((0, 0, 40, 40)).save(duet.directory / "rock.png")
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)
    for language, text in blocks:
        if not language:
            (duet.directory / re.match(r"# (\S+):", text)[1]).write_text(text)
        for line in text.splitlines() if language == "sh" else []:
            _, *arguments = shlex.split(line)
            duet.command(*arguments, *(["--threads", 1] if arguments[0] == "run" else []))
    for name in "geometry.png", "speed.png", "out/tracer/report.html", "tracer.gif", "tracer.h5":
        assert (duet.directory / name).is_file()


def test_aquifer_tutorial_works_on_coarser_cells(duet):
    for block in re.findall(
        r"^```sh\n(.*?)^```", (ROOT / "docs/aquifer_tutorial.md").read_text(), re.M | re.S
    ):
        for _, *arguments in map(shlex.split, block.splitlines()):
            cheaply = ["--set", "constants.cell=40", "--threads", 1]
            duet.command(*arguments, *(cheaply if arguments[0] in ("run", "sweep") else []))
    for name in (
        "plan.png",
        "heads.png",
        "plume.png",
        "out/pumped_aquifer/report.html",
        "remedies/1/report.html",
    ):
        assert (duet.directory / name).is_file()
    rain = 0.3 / 31557600
    final = pd.read_csv(duet.directory / "out/pumped_aquifer/series.csv").iloc[-1]
    assert_close(0.012 + 15 * final["right.flow_rate"], rain * 2000 * 1200, rel=1e-5)
    assert_close(0.012 * final["supply.scalar_mean"], 2000 * rain * 200 * 160, rel=0.01)
    remedies = pd.read_csv(duet.directory / "remedies/sweep.csv")
    assert_close(remedies["final.supply.scalar_mean"].to_numpy(), [20.3, 3.4, 1.2], absolute=3)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^#)"]*)#?([^)"]*)', page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name}) |" not in PAGES[0].read_text()] == []
