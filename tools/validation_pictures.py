"""Makes the pictures of docs/validation.md: small copies of those that `duet validate --output DIR` draws."""

import argparse
from pathlib import Path

from PIL import Image

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
RUNS = {"lid_cavity": 1, "cylinder_shedding": 0, "heated_cavity": 3, "rayleigh_benard": 2}
SHRINK = 0.55


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder that `duet validate --output` filled")
    results = parser.parse_args().results
    for name, run in RUNS.items():
        with Image.open(results / name / str(run) / "final.png") as picture:
            size = round(picture.width * SHRINK), round(picture.height * SHRINK)
            small = picture.convert("RGB").resize(size, Image.Resampling.LANCZOS)
        small.quantize(method=Image.Quantize.MAXCOVERAGE).save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
