"""Prints the tables of docs/resolution.md. Results go to out/resolution."""

from pathlib import Path

import numpy as np
from PIL import Image

import duetlbm

CONFIG = Path(__file__).parents[1] / "config"
OUTPUT = Path("out/resolution")
SOLID_FRACTION, DRAG, SPACING = 0.5, 532.55, 1e-4  # the drag is from data/reference/cylinder_array.csv


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def array_error(name: str, cells: int, keys: dict[str, object]) -> str:
    common = {"constants.c": SOLID_FRACTION, "constants.N": cells, "lattice.precision": "double"}
    result = duetlbm.run(CONFIG / "cylinder_array.cfg", common | keys, output=OUTPUT / name, threads=1)
    return f"{duetlbm.summary(result)['permeability'] * DRAG / SPACING**2 - 1:+.1%}"


def cylinder_array() -> None:
    """One geometry with a known permeability: as an image, as that image refined, and as a shape."""
    print_row("Cells across the gap", "Image", "Same image, `refine = 4`", "Shape")
    for cells in (10, 15, 20, 30, 40, 60, 80):
        y, x = (np.indices((cells, cells)) + 0.5) / cells - 0.5
        image = OUTPUT / f"disc-{cells}.png"
        Image.fromarray(np.pi * (x**2 + y**2) > SOLID_FRACTION).save(image)
        pixels = array_error(f"image-{cells}", cells, {"geometry": {"image": image}})
        refined = array_error(f"refined-{cells}", 4 * cells, {"geometry": {"image": image, "refine": 4}})
        gap = cells * (1 - 2 * np.sqrt(SOLID_FRACTION / np.pi))
        print_row(f"{gap:.0f}", pixels, refined, array_error(f"shape-{cells}", cells, {}))


def sand_pack() -> None:
    """A corner of porous_tracer, as it is and refined."""
    print_row("`refine`", "Permeability, darcy", "Mean arrival, s", "Variance, s²")
    for refine in (1, 2):
        keys = {
            "lattice": {"dx": 1e-5 / refine, "precision": "double"},
            "geometry.crop": [0, 0, 90, 60],
            "geometry.refine": refine,
            "geometry.pad": {"left": 12 * refine, "right": 12 * refine},
            "run.time": 80,
            "output.interval": 80,
        }
        folder = OUTPUT / f"sand-{refine}"
        result = duetlbm.run(CONFIG / "porous_tracer.cfg", keys, output=folder, overwrite=True, threads=1)
        summary, arrival = duetlbm.summary(result), duetlbm.moments(duetlbm.breakthrough(result))
        numbers = (
            f"{value:.4g}" for value in (summary["permeability_darcy"], arrival.mean, arrival.variance)
        )
        print_row(refine, *numbers)


if __name__ == "__main__":
    OUTPUT.mkdir(parents=True, exist_ok=True)
    cylinder_array()
    print()
    sand_pack()
