"""The tutorial's commands work as written, and the pages' links lead somewhere."""

import re
import shlex

import pytest
from harness import ROOT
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
