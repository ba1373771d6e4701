"""Prints the tables of docs/resolution.md. Results go to out/resolution."""

from pathlib import Path

import numpy as np
from PIL import Image

import duetlbm

CONFIG = Path(__file__).parents[1] / "config"
OUTPUT = Path("out/resolution")
SOLID_FRACTION, DRAG, SPACING = 0.5, 532.55, 1e-4  # the drag is from data/reference/cylinder_array.csv
OFFSETS, SAMPLES = 100, 16


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def array_error(cells: int, geometry: dict[str, object]) -> float:
    keys = {"constants.c": SOLID_FRACTION, "constants.N": cells, "geometry": geometry}
    result = duetlbm.run(
        CONFIG / "cylinder_array.cfg", keys, output=OUTPUT / "array", overwrite=True, threads=1
    )
    return float(duetlbm.summary(result)["permeability"] * DRAG / SPACING**2 - 1)


def errors_at(cells: int, x: float, y: float) -> list[float]:
    """With the disc's centre at these shares of the period."""
    radius, fine = np.sqrt(SOLID_FRACTION / np.pi), (np.arange(SAMPLES * cells) + 0.5) / (SAMPLES * cells)
    is_fluid = np.hypot(fine - x, fine[::-1, None] - y) > radius
    share = is_fluid.reshape(cells, SAMPLES, cells, SAMPLES).mean((1, 3))
    grey, binary = OUTPUT / "grey.png", OUTPUT / "binary.png"
    Image.fromarray(np.round(255 * share).astype(np.uint8)).save(grey)
    Image.fromarray(share > 0.5).save(binary)
    return [
        array_error(cells, {"shapes": [{"circle": [float(SPACING * v) for v in (x, y, radius)]}]}),
        array_error(cells, {"image": grey}),
        array_error(cells, {"image": binary}),
        array_error(3 * cells, {"image": binary, "refine": 3}),
        array_error(cells, {"image": binary, "walls": "pixels"}),
    ]


def cylinder_array() -> None:
    """One geometry with a known permeability, at random places among the pixels."""
    print_row(
        "Pixels across the gap", "Shape", "Grey", "Black and white", "The same, `refine = 3`", "Square pixels"
    )
    for cells in (15, 20, 35):
        centres = 0.5 + (np.random.default_rng(cells).random((OFFSETS, 2)) - 0.5) / cells
        errors = np.array([errors_at(cells, x, y) for x, y in centres])
        gap = cells * (1 - 2 * np.sqrt(SOLID_FRACTION / np.pi))
        print_row(f"{gap:.0f}", *(f"{error:.1%}" for error in np.sqrt(np.mean(errors**2, axis=0))))


def sand_pack() -> None:
    """A corner of porous_tracer, as it is and refined."""
    print_row("`refine`", "Permeability, darcy", "Mean arrival, s", "Variance, s²")
    for refine in (1, 2, 3):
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
