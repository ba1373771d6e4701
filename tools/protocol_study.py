"""Measures the figures of docs/protocols.md: each jump's pressure against its closed form.

Usage: python tools/protocol_study.py build/duet
"""

import csv
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[np.float64]
ANGLES = (0, 20, 40, 60, 75, 105, 140, 180)  # through the first fluid
WIDTHS = (9.3, 14.0, 21.6)


def curves(program: Path, geometry: str, angle: float, folder: Path) -> tuple[Array, Array]:
    """Saturations and pressures of a drainage, at a tension of 1 in lattice units."""
    (folder / "case.cfg").write_text(
        f'{geometry} flow = {{ viscosity = 0.1; }}; protocol = {{ kind = "drainage"; }};'
        f"second_fluid = {{ surface_tension = 1; contact_angle = {180 - angle}; }};"
    )
    command = [str(program), "run", "case.cfg", "--output", "out", "--overwrite", "--quiet", "--threads", "1"]
    subprocess.run(command, cwd=folder, check=True)
    with (folder / "out/curves.csv").open() as file:
        rows = np.array([[float(cell) for cell in row[:2]] for row in list(csv.reader(file))[1:]])
    return rows[:, 0], rows[:, 1]


def bundle(tilt: float, samples: int, folder: Path) -> str:
    """A picture of three slits; grey at the edges if a pixel has several samples."""
    slope, length = np.tan(np.radians(tilt)), 160
    openings = np.array(WIDTHS) * np.hypot(1, slope)
    starts = 6.2 + np.cumsum(openings + 8) - openings - 8
    height = int(starts[-1] + openings[-1] + 6 + slope * length)
    y, x = (np.mgrid[: height * samples, : length * samples] + 0.5) / samples
    across = (y - slope * x)[..., None] - starts
    pores = ((across > 0) & (across < openings)).any(-1).reshape(height, samples, length, samples)
    Image.fromarray(np.round(255 * pores.mean((1, 3))).astype(np.uint8)).save(folder / "slits.png")
    return 'geometry = { image = "slits.png"; };'


def slit_error(saturation: Array, pressure: Array, angle: float, widths: Array) -> float:
    """The worst of three, each where its slit is half full."""
    entries = 2 * np.cos(np.radians(angle)) / widths
    order = np.argsort(entries)
    halves = (np.cumsum(widths[order]) - widths[order] / 2) / widths.sum()
    errors = pressure[np.minimum(np.searchsorted(saturation, halves), len(pressure) - 1)] / entries[order] - 1
    return float(errors[np.abs(errors).argmax()])


def throat(radius: float, gap: float, samples: int, folder: Path) -> str:
    """Two half discs on the sealed sides: as shapes if there are no samples."""
    length, height = int(6 * radius), int(2 * radius + gap)
    centres = [(length / 2 + 0.3, height / 2 + side * (radius + gap / 2)) for side in (-1, 1)]
    if not samples:
        shapes = ", ".join(f"{{ circle = [{x}, {y}, {float(radius)}]; }}" for x, y in centres)
        return f"lattice = {{ size = [{length}, {height}]; }}; geometry = {{ shapes = ({shapes}); }};"
    y, x = (np.mgrid[: height * samples, : length * samples] + 0.5) / samples
    pores = np.all([np.hypot(x - a, y - b) > radius for a, b in centres], axis=0)
    shares = pores.reshape(height, samples, length, samples).mean((1, 3))
    Image.fromarray(np.round(255 * shares).astype(np.uint8)).save(folder / "throat.png")
    return 'geometry = { image = "throat.png"; };'


def purcell(radius: float, gap: float, angle: float) -> float:
    place = np.linspace(-np.pi / 2, np.pi / 2, 20001)
    return float((np.cos(np.radians(angle) - place) / (gap / 2 + radius * (1 - np.cos(place)))).max())


def show(name: str, error_at: Callable[[float], float], angles: tuple[int, ...] = ANGLES) -> None:
    print(f"{name:44}" + "".join(f"{100 * error_at(angle):+7.1f}" for angle in angles), flush=True)


def study_slits(program: Path, tilt: float, samples: int, folder: Path) -> None:
    geometry, widths = bundle(tilt, samples, folder), np.array(WIDTHS)
    if tilt == 0 and samples == 1:
        column = np.asarray(Image.open(folder / "slits.png"))[:, 0] > 0
        widths = np.diff(np.flatnonzero(np.diff(column)))[::2].astype(float)
    show(
        f"slits at {tilt} degrees, {'grey' if samples > 1 else 'black and white'}",
        lambda angle: slit_error(*curves(program, geometry, angle, folder), angle, widths),
    )


def study_throat(program: Path, radius: float, gap: float, samples: int, folder: Path) -> None:
    geometry = throat(radius, gap, samples, folder)

    def error_at(angle: float) -> float:
        saturation, pressure = curves(program, geometry, angle, folder)
        return float(pressure[np.searchsorted(saturation, 0.75)]) / purcell(radius, gap, angle) - 1

    kind = {0: "shapes", 1: "black and white"}.get(samples, "grey")
    show(f"throat {gap} by radius {radius}, {kind}", error_at, ANGLES[:-1])


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    print(f"{'error in %, at a first fluid angle of':44}" + "".join(f"{angle:7}" for angle in ANGLES))
    with tempfile.TemporaryDirectory() as name:
        for samples in (8, 1):
            for tilt in (0, 7, 20, 35):
                study_slits(program, tilt, samples, Path(name))
        for samples in (0, 8, 1):
            for radius, gap in ((20, 6), (20, 12), (40, 20)):
                study_throat(program, radius, gap, samples, Path(name))


if __name__ == "__main__":
    main()
