"""Makes the pictures in docs/images: small copies of those that `duet validate` and the examples draw."""

import argparse
from pathlib import Path

from PIL import Image

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
RUNS = {
    "lid_cavity": 1,
    "cylinder_shedding": 0,
    "heated_cavity": 3,
    "rayleigh_benard": 2,
    "plume": 0,
    "henry": 0,
    "rising_bubble": 0,
}
EXAMPLES = ["porous_tracer", "elder", "drainage"]
SHRINK = 0.55


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder that `duet validate --output` filled")
    parser.add_argument("examples", type=Path, help=f"the folder with the results of {', '.join(EXAMPLES)}")
    arguments = parser.parse_args()
    folders = {name: arguments.results / name / str(run) for name, run in RUNS.items()}
    for name, folder in (folders | {name: arguments.examples / name for name in EXAMPLES}).items():
        with Image.open(folder / "final.png") as picture:
            size = round(picture.width * SHRINK), round(picture.height * SHRINK)
            small = picture.convert("RGB").resize(size, Image.Resampling.LANCZOS)
        small.quantize(method=Image.Quantize.MAXCOVERAGE).save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
