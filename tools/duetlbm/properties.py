"""Drives `duet properties`, on files or on arrays."""

import csv
import json
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .errors import DuetWarning
from .files import AnyPath
from .locate import find_program
from .runner import WARNING, execute, failure_of
from .settings import Plane, as_cells, setting_text
from .tables import TEXT_MARK

Image = AnyPath | ArrayLike
WORDS = ("image", "reason", "periodic", "size", "spacing")  # what stays as JSON gives it


def properties(
    image: Image,
    pixel: float,
    *,
    periodic: bool = False,
    all_pixels: bool = False,
    threads: int | None = None,
    program: AnyPath | None = None,
    **geometry: object,
) -> dict[str, Any]:
    """The porosity, surface, pore sizes, permeability, formation factor and tortuosity of a picture, in SI.

    `image` is a file, or an array [y, x] with row 0 at the bottom, as for `Simulation`. Its lower values, or
    False, are solid. `pixel` is in metres, and other keywords are keys of the geometry, such as
    `solid="light"`. The result is that of `duet properties --json`, with lists as arrays.
    """
    if isinstance(image, str | os.PathLike) and os.path.isdir(image):
        raise ValueError(f"{os.fspath(image)} is a folder. Use properties_table for its images.")
    flags = ["--json", *_flags(pixel, periodic, all_pixels, threads, geometry)]
    with tempfile.TemporaryDirectory(prefix="duetlbm-") as folder:
        printed = _call(program, flags, [_file_of(image, Path(folder, "array.npy"))], folder)
    return _as_numbers(json.loads(printed))


def properties_table(
    images: AnyPath | Iterable[Image],
    pixel: float,
    *,
    periodic: bool = False,
    all_pixels: bool = False,
    threads: int | None = None,
    program: AnyPath | None = None,
    **geometry: object,
) -> pd.DataFrame:
    """A row for each image of a folder, of a list, or of an array [z, y, x]. The rest is as for `properties`.

    An image that cannot be measured draws a DuetWarning, and its row has only the `reason`.
    """
    listed = [images] if isinstance(images, str | os.PathLike) else images
    with tempfile.TemporaryDirectory(prefix="duetlbm-") as folder:
        output = Path(folder, "table.csv")
        files = [_file_of(image, Path(folder, f"{number}.npy")) for number, image in enumerate(listed)]
        flags = [f"--output={output}", *_flags(pixel, periodic, all_pixels, threads, geometry)]
        _call(program, flags, files, folder, output)
        with output.open(encoding="utf-8", newline="") as file:
            header, *rows = ([TEXT_MARK.sub("", cell) for cell in row] for row in csv.reader(file))
    values = [
        [_unnamed(name, folder), *(float(cell or "nan") for cell in numbers), _unnamed(reason, folder)]
        for name, *numbers, reason in rows
    ]
    return pd.DataFrame(values, columns=header)


def _flags(
    pixel: float, periodic: bool, all_pixels: bool, threads: int | None, geometry: Mapping[str, object]
) -> list[str]:
    def refuse(_: Plane) -> Mapping[str, object]:
        raise TypeError("only the image can be an array of cells.")

    switches = {
        "--periodic": periodic,
        "--all-pixels": all_pixels,
        f"--threads={threads}": threads is not None,
    }
    return [
        f"--pixel={float(pixel)!r}",
        *(flag for flag, is_given in switches.items() if is_given),
        *(f"--set={setting_text(f'geometry.{key}', value, refuse)}" for key, value in geometry.items()),
    ]


def _file_of(image: Image, spare: Path) -> str:
    if isinstance(image, str | os.PathLike):
        return os.fspath(image)
    cells = as_cells(image)
    if cells.ndim != 2:
        raise ValueError(
            f"an image has the shape (ny, nx), not {cells.shape}. Choose one slice or colour, or give a "
            "volume to properties_table."
        )
    np.save(spare, cells[::-1])  # a file's first row is the top one
    return str(spare)


def _unnamed(text: str, folder: str) -> str:
    """Arrays go by their numbers, and not by the files that they passed through."""
    return text.replace(folder + os.sep, "").replace(".npy", "") if folder in text else text


def _call(
    program: AnyPath | None, flags: list[str], files: list[str], folder: str, table: Path | None = None
) -> str:
    command = [find_program(program), "properties", *flags, "--", *files]
    status, printed, messages = execute(command, progress=False)
    messages = _unnamed(messages, folder)
    for warning in WARNING.findall(messages):
        warnings.warn(warning, DuetWarning, stacklevel=3)
    if status and not (table and table.exists()):
        raise failure_of(command, status, messages)
    if status:
        warnings.warn(str(failure_of(command, status, messages)), DuetWarning, stacklevel=3)
    return _unnamed(printed, folder)


def _as_numbers(group: Mapping[str, Any]) -> dict[str, Any]:
    """The text "inf" becomes infinity, and null NaN."""

    def converted(value: Any) -> Any:
        if isinstance(value, Mapping):
            return _as_numbers(value)
        return np.array(value, dtype=float) if isinstance(value, list) else float(value)

    return {name: value if name in WORDS else converted(value) for name, value in group.items()}
