"""Measures the figures of docs/protocols.md at a capillary number: against closed forms and the slow limit.

Usage: python tools/rate_study.py build/duet [slit] [throat] [pack] [steady]
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from protocol_study import Array, purcell, throat

ANGLE = 40  # through the first fluid


def curves(program: Path, geometry: str, kind: str, number: float, folder: Path) -> Array:
    """The numbers of curves.csv, at a tension of 1 in lattice units. A `number` of 0 is the slow limit."""
    rate = f"capillary_number = {number};" if number else ""
    (folder / "case.cfg").write_text(
        f'{geometry} flow = {{ viscosity = 0.2; }}; protocol = {{ kind = "{kind}"; {rate} }};'
        f"second_fluid = {{ surface_tension = 1; contact_angle = {180 - ANGLE}; }};"
    )
    command = [str(program), "run", "case.cfg", "--output", "out", "--overwrite", "--quiet", "--threads", "1"]
    subprocess.run(command, cwd=folder, check=True)
    with (folder / "out/curves.csv").open() as file:
        return np.array([[float(cell) for cell in row[:4]] for row in list(csv.reader(file))[1:]])


def study_slit(program: Path, folder: Path) -> None:
    length, width = 100, 20
    for number in (4e-3, 1e-3, 2.5e-4):
        rows = curves(program, f"lattice = {{ size = [{length}, {width}]; }};", "drainage", number, folder)
        expected = 2 * np.cos(np.radians(ANGLE)) / width + 12 * number * length / width**2
        found = np.median(rows[np.abs(rows[:, 0] - 0.5) < 0.25, 1])
        print(f"slit at {number:g}: {found / expected - 1:+.1%} from entry pressure and Poiseuille's drop")


def study_throat(program: Path, folder: Path) -> None:
    radius, gap = 10, 14
    for number in (4e-3, 1e-3, 5e-4):
        rows = curves(program, throat(radius, gap, 0, folder), "drainage", number, folder)
        print(f"throat at {number:g}: {rows[:, 1].max() / purcell(radius, gap, ANGLE) - 1:+.1%} from Purcell")


def pack(folder: Path) -> str:
    y, x = np.mgrid[:80, :100] + 0.5
    random = np.random.default_rng(3)
    places = np.mgrid[18:100:30, 0:100:27].reshape(2, -1).T + random.uniform(-3, 3, (12, 2))
    radii = random.uniform(6.5, 9, len(places))
    gaps = np.min([np.hypot(x - a, y - b) - r for (a, b), r in zip(places, radii, strict=True)], axis=0)
    Image.fromarray(np.round(255 * np.clip(0.5 + gaps, 0, 1)[::-1]).astype(np.uint8)).save(
        folder / "pack.png"
    )
    return 'geometry = { image = "pack.png"; };'


def study_pack(program: Path, folder: Path) -> None:
    for number in (0, 1e-2, 2e-3, 5e-4):
        rows = curves(program, pack(folder), "drainage", number, folder)
        highest = np.maximum.accumulate(rows[:, 1])[np.searchsorted(rows[:, 0], 0.45)]
        print(f"pack at {number:g}: the highest pressure up to a saturation of 0.45 is {highest:.4f}")


def study_steady(program: Path, folder: Path) -> None:
    for number in (0, 1e-4):
        rows = curves(program, pack(folder), "relative-permeability", number, folder)
        print(f"steady pack at {number:g}: saturation, then both relative permeabilities")
        print(np.array2string(rows[:, [0, 2, 3]].T, precision=3, suppress_small=True, max_line_width=110))


def main() -> None:
    studies = {"slit": study_slit, "throat": study_throat, "pack": study_pack, "steady": study_steady}
    with tempfile.TemporaryDirectory() as name:
        for study in sys.argv[2:] or studies:
            studies[study](Path(sys.argv[1]).resolve(), Path(name))


if __name__ == "__main__":
    main()
