"""A result's series and summary, and a sweep's table."""

import csv
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr

from .dataset import Result
from .errors import ResultError
from .files import AnyPath, attributes, find_result, open_result, read_text

TEXT_MARK = re.compile(r"\A'(?=[-=+@\t\r])")  # keeps a spreadsheet from taking a cell for a formula
GIVEN_DENSITY = re.compile(r"^flow = \{\n(  .*\n)*?  density = ", re.MULTILINE)  # in a resolved case


def series(result: Result) -> pd.DataFrame:
    """series.csv, of a path or an opened result: a row a sample, with NaN for an empty cell."""
    path = _file_of(result)
    with open_result(path) as file:
        time_units = attributes(file["time"])["units"]
        per_density = time_units == "s" and not GIVEN_DENSITY.search(read_text(file, "case"))
        if "self_contained" not in file.attrs:
            table = _read_csv(path.with_name("series.csv"))
        elif "series" in file:
            table = pd.DataFrame({name: column[()] for name, column in file["series"].items()})
        else:
            raise ResultError(f"{path} has no series.")
    table["step"] = table["step"].astype("int64")
    table.attrs["time_units"] = time_units
    table.attrs["per_density"] = per_density
    return table


def summary(result: Result) -> dict[str, Any]:
    """summary.json, of a path or an opened result. A run has none until it stops."""
    path = _file_of(result)
    with open_result(path) as file:
        if "self_contained" in file.attrs:
            text = read_text(file, "summary") if "summary" in file else None
        else:
            path = path.with_name("summary.json")
            text = path.read_text("utf-8", errors="replace") if path.exists() else None
    if text is None:
        raise ResultError(f"{path}: there is no summary, so the run was still going or was killed.")
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise ResultError(f"{path}: the summary is damaged: {error}") from error


def sweep_table(folder: AnyPath) -> pd.DataFrame:
    """sweep.csv, or the one in a folder: a row a member, with its result's path in the column `folder`."""
    path = Path(folder, "sweep.csv") if Path(folder).is_dir() else Path(folder)
    try:
        with path.open(encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
            header, *rows = ([TEXT_MARK.sub("", cell) for cell in row] for row in csv.reader(file) if row)
        values = [list(map(_cell_value, row)) for row in rows]
        table = pd.DataFrame(values, columns=header).set_index("member")
    except (OSError, ValueError, KeyError, csv.Error) as error:
        raise ResultError(f"{path} is missing, or is not a sweep's table: {error}") from error
    folders = [str(path.absolute().parent / str(member)) for member in table.index]
    return pd.concat([table, pd.Series(folders, table.index, name="folder")], axis=1)


def _cell_value(cell: str) -> float | str:
    """Not left to pandas, which may lose a number's last bit."""
    for kind in int, float:
        with suppress(ValueError):
            return kind(cell or "nan")
    return {"true": True, "false": False}.get(cell.lower(), cell)


def _file_of(result: Result) -> Path:
    if not isinstance(result, xr.Dataset):
        return find_result(result)
    if "source" not in result.attrs:
        raise ResultError(
            "this Dataset does not say where it came from. Give the result's path, or Simulation.series()."
        )
    return find_result(result.attrs["source"])


def _read_csv(path: Path) -> pd.DataFrame:
    """Not with pandas, which fills a short row with NaN and may lose a number's last bit."""
    try:
        # What follows the last newline is a row that is still being written.
        header, *rows = (line.split(",") for line in path.read_text().split("\n")[:-1])
        header = [TEXT_MARK.sub("", name) for name in header]
        if header[:2] != ["step", "time"]:
            raise ValueError("its header does not start with step and time")
        for number, row in enumerate(rows, 2):
            if len(row) != len(header) or not row[0]:
                raise ValueError(f"line {number} does not match the header")
        values = [[float(cell or "nan") for cell in row] for row in rows]
    except (OSError, ValueError) as error:
        raise ResultError(f"{path} is missing or damaged: {error}") from error
    return pd.DataFrame(values, columns=header, dtype=float)
