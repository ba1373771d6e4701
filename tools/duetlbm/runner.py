"""Drives `duet run` and `duet sweep`."""

import itertools
import os
import re
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import h5py
import pandas as pd
import xarray as xr

from . import dataset
from .errors import ERRORS, DuetWarning, RunError
from .files import AnyPath
from .locate import find_program
from .settings import Plane, Store, setting_text, value_text
from .tables import sweep_table

FAILURE = re.compile(r"^(?:error|not steady|interrupted): (.*)", re.MULTILINE | re.DOTALL)
WARNING = re.compile(r"^warning: (.*)", re.MULTILINE)
FOLDER = re.compile(r"^ +results +(.+)\n\Z", re.MULTILINE)


def run(
    case: AnyPath,
    overrides: Mapping[str, object] | None = None,
    *,
    output: AnyPath | None = None,
    overwrite: bool = False,
    backend: str | None = None,
    device: int | None = None,
    threads: int | None = None,
    max_minutes: float | None = None,
    progress: bool = False,
    program: AnyPath | None = None,
) -> xr.Dataset:
    """Runs or resumes a case file, and opens its result.

    `overrides` maps keys to numbers, lists, dictionaries, paths, text as for `--set`, or arrays as for
    `Simulation`. The options are the flags of `duet run`; `progress` prints what it prints. The program is
    `program`, $DUET, the one that came with this package, or `duet` on the PATH. Its warnings become
    DuetWarning, and its failure a RunError.
    """
    flags = {"output": output, "backend": backend, "device": device, "threads": threads}
    arguments = ["run", *_flags(flags | {"overwrite": bool(overwrite), "max-minutes": max_minutes})]
    with _temporary_store() as store:
        arguments += _set_flags(overrides, store)
        return dataset.open(_call(program, arguments, case, progress, accepted={0}))


def sweep(
    case: AnyPath,
    vary: Mapping[str, Iterable[object]],
    overrides: Mapping[str, object] | None = None,
    *,
    progress: bool = False,
    program: AnyPath | None = None,
    **options: object,
) -> pd.DataFrame:
    """Runs or resumes a case for every combination of the values in `vary`, and returns `sweep_table`.

    The overrides and the options are those of `run`. A member that diverges, or is not steady, draws a
    DuetWarning and is marked in the `status` column.
    """
    arguments = ["sweep", *_flags({name.replace("_", "-"): value for name, value in options.items()})]
    with _temporary_store() as store:
        arguments += _set_flags(overrides, store)
        for key, values in vary.items():
            if isinstance(values, str):
                raise TypeError(f"the values of {key} must be a list, not the text {values!r}.")
            arguments.append(f"--vary={key}={','.join(_listed_text(key, value, store) for value in values)}")
        return sweep_table(_call(program, arguments, case, progress, accepted={0, 3, 4}))


def _flags(options: Mapping[str, object]) -> list[str]:
    return [
        f"--{name}"
        if value is True
        else f"--{name}={os.fspath(value) if isinstance(value, os.PathLike) else value}"
        for name, value in options.items()
        if value is not None and value is not False
    ]


def _set_flags(overrides: Mapping[str, object] | None, store: Store) -> list[str]:
    return [f"--set={setting_text(key, value, store)}" for key, value in (overrides or {}).items()]


def _listed_text(key: str, value: object, store: Store) -> str:
    """Text is as for `--set`, but a bare word's commas must not split it."""
    is_enclosed = isinstance(value, str) and value.startswith(tuple('"[({'))
    return str(value) if is_enclosed else value_text(key, value, store)


@contextmanager
def _temporary_store() -> Iterator[Store]:
    """Hands arrays over in files. The program knows a file by its bytes, so the same arrays resume a run."""
    with tempfile.TemporaryDirectory(prefix="duetlbm-") as folder:
        numbers = itertools.count()

        def store(plane: Plane) -> Mapping[str, object]:
            path = Path(folder, f"array-{next(numbers)}.h5")
            with path.open("w+b") as stream, h5py.File(stream, "w") as file:
                file.create_dataset("array", data=plane, track_times=False)
            return {"file": path, "dataset": "/array"}

        yield store


def _call(
    program: AnyPath | None, arguments: list[str], case: AnyPath, progress: bool, accepted: set[int]
) -> Path:
    """The folder of the results."""
    command = [find_program(program), *arguments, "--", os.fspath(case)]
    status, printed, messages = execute(command, progress)
    for warning in WARNING.findall(messages):
        warnings.warn(warning, DuetWarning, stacklevel=3)
    named = FOLDER.search(printed)
    folder = Path(named[1]).absolute() if named else None
    if status in accepted and folder:
        return folder
    raise failure_of(command, status, messages, folder)


def failure_of(command: list[str], status: int, messages: str, folder: Path | None = None) -> RunError:
    failure = FAILURE.search(messages)
    message = failure[1] if failure else f"{command[0]} ended with status {status}. {messages}"
    return ERRORS.get(status, RunError)(message.strip(), status, folder)


def execute(command: list[str], progress: bool) -> tuple[int, str, str]:
    """The exit status, stdout and stderr."""
    with (
        tempfile.TemporaryFile("w+", errors="replace") as messages,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=messages,
            errors="surrogateescape",
            env=os.environ | {"DUET_ALONE": "1"},  # a launcher that started this script did not start Duet
        ) as process,
    ):
        try:
            printed = _relay(process.stdout or (), progress)
        except BaseException:
            process.terminate()  # it stops at a checkpoint, so an interrupt loses nothing
            process.wait()
            raise
        status = process.wait()
        messages.seek(0)
        return status, printed, messages.read()


def _relay(lines: Iterable[str], progress: bool) -> str:
    seen = []
    for line in lines:
        seen.append(line)
        if progress:
            print(line, end="", flush=True)
    return "".join(seen)
