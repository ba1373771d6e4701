"""Drives `duet run` and `duet sweep`."""

import json
import math
import os
import re
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from . import dataset
from .errors import CaseError, DivergedError, DuetWarning, NotSteadyError, RunError, StoppedError
from .files import AnyPath
from .tables import sweep_table

ERRORS = {2: CaseError, 3: DivergedError, 4: NotSteadyError, 5: StoppedError}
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

    `overrides` maps keys to numbers, lists, dictionaries, paths, or text as for `--set`. The options are the
    flags of `duet run`; `progress` prints what it prints. The program is `program`, $DUET, or `duet` on the
    PATH. Its warnings become DuetWarning, and its failure a RunError.
    """
    flags = {"output": output, "backend": backend, "device": device, "threads": threads}
    arguments = [
        "run",
        *_flags(flags | {"overwrite": bool(overwrite), "max-minutes": max_minutes}, overrides),
    ]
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
    arguments = [
        "sweep",
        *_flags({name.replace("_", "-"): value for name, value in options.items()}, overrides),
    ]
    for key, values in vary.items():
        if isinstance(values, str):
            raise TypeError(f"the values of {key} must be a list, not the text {values!r}.")
        arguments.append(f"--vary={key}={','.join(map(_listed_text, values))}")
    return sweep_table(_call(program, arguments, case, progress, accepted={0, 3, 4}))


def _flags(options: Mapping[str, object], overrides: Mapping[str, object] | None) -> list[str]:
    flags = [
        f"--{name}"
        if value is True
        else f"--{name}={os.fspath(value) if isinstance(value, os.PathLike) else value}"
        for name, value in options.items()
        if value is not None and value is not False
    ]
    for key, setting in (overrides or {}).items():
        flags.append(f"--set={key}={setting if isinstance(setting, str) else _case_text(setting)}")
    return flags


def _listed_text(value: object) -> str:
    """Text is as for `--set`, but a bare word's commas must not split it."""
    return value if isinstance(value, str) and value.startswith(tuple('"[({')) else _case_text(value)


def _call(
    program: AnyPath | None, arguments: list[str], case: AnyPath, progress: bool, accepted: set[int]
) -> Path:
    """The folder of the results."""
    command = [_find_program(program), *arguments, "--", os.fspath(case)]
    status, printed, messages = _execute(command, progress)
    for warning in WARNING.findall(messages):
        warnings.warn(warning, DuetWarning, stacklevel=3)
    named = FOLDER.search(printed)
    folder = Path(named[1]).absolute() if named else None
    if status in accepted and folder:
        return folder
    failure = FAILURE.search(messages)
    message = failure[1] if failure else f"{command[0]} ended with status {status}. {messages}"
    raise ERRORS.get(status, RunError)(message.strip(), status, folder)


def _find_program(program: AnyPath | None) -> str:
    name = os.fspath(program or os.environ.get("DUET") or "duet")
    if found := shutil.which(name):
        return found
    raise RunError(
        f"cannot find the program {name}, which is installed apart from this package. "
        "Put it on the PATH, or name it in $DUET or with program=."
    )


def _case_text(value: object) -> str:
    """A value in the syntax of a case file."""
    match value:
        case bool() | np.bool_():
            return "true" if value else "false"
        case Integral():
            return str(value)
        case Real():
            return repr(float(value)) if math.isfinite(value) else f'"{float(value)}"'
        case str() | os.PathLike():
            return json.dumps(os.fspath(value), ensure_ascii=False)
        case np.ndarray() | xr.DataArray():
            return _case_text(np.asarray(value).tolist())
        case Mapping():
            return "{ " + "".join(f"{key} = {_case_text(item)}; " for key, item in value.items()) + "}"
        case list() | tuple():
            return "(" + ", ".join(map(_case_text, value)) + ")"
    raise TypeError(f"a case cannot hold {value!r}. Give a number, text, a path, a list or a dictionary.")


def _execute(command: list[str], progress: bool) -> tuple[int, str, str]:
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
