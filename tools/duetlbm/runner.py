"""Drives `duet run`."""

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
import xarray as xr

from . import dataset
from .errors import CaseError, DivergedError, DuetWarning, NotSteadyError, RunError, StoppedError
from .files import AnyPath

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
    command = [_find_program(program), "run", *(["--overwrite"] if overwrite else [])]
    for name, value in (flags | {"max-minutes": max_minutes}).items():
        if value is not None:
            command.append(f"--{name}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    for key, setting in (overrides or {}).items():
        command.append(f"--set={key}={setting if isinstance(setting, str) else _case_text(setting)}")
    status, printed, messages = _execute([*command, "--", os.fspath(case)], progress)

    for warning in WARNING.findall(messages):
        warnings.warn(warning, DuetWarning, stacklevel=2)
    named = FOLDER.search(printed)
    folder = Path(named[1]).absolute() if named else None
    if status == 0 and folder:
        return dataset.open(folder)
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
