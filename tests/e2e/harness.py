"""Uses Duet as a person does: writes a case, gives a command, and reads the files that come out."""

import json
import os
import re
import subprocess
import time
from functools import cached_property
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("DUET", ROOT / "build" / "duet")).resolve()
EMULATED = BINARY.with_name("duet_emulated")
TIMEOUT = 600
TESTS_ALL = "DUET_TEST_ALL" in os.environ

needs_emulator = pytest.mark.skipif(not EMULATED.exists(), reason="this build has no duet_emulated")

DOUBLE = {"lattice.precision": "double"}
WALLS = {f"boundaries.{side}": "wall" for side in ("left", "right", "bottom", "top")}
START = {"coupled": {"scalar.start": "together"}, "frozen": {"scalar.start": "steady-flow"}}


def value_text(value):
    if isinstance(value, dict):
        return "{ " + "".join(f"{key} = {value_text(item)}; " for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "(" + ", ".join(map(value_text, value)) + ")"
    return json.dumps(value)


def case_text(case):
    """A case file from a dictionary whose keys are written as in `duet keys`: {"flow.viscosity": 0.1}."""
    groups = {}
    for key, value in case.items():
        group, _, name = key.partition(".")
        groups[group] = groups.get(group, {}) | {name: value} if name else value
    return "".join(f"{group} = {value_text(value)};\n" for group, value in groups.items())


def centres(cells):
    return np.arange(cells) + 0.5


def assert_close(actual, expected, *, rel=0.0, absolute=0.0):
    """Unlike NumPy's default, this fails on NaN and has no hidden tolerance."""
    assert np.size(actual) > 0
    np.testing.assert_allclose(actual, expected, rtol=rel, atol=absolute, equal_nan=False)


def stand_in(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


def files_under(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Result:
    """A result folder, and what the run that wrote it printed."""

    def __init__(self, folder, process):
        self.folder, self.stdout, self.stderr = folder, process.stdout, process.stderr

    @cached_property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def final(self):
        return self.summary["final"]

    @cached_property
    def series(self):
        path = self.folder / "series.csv"
        return np.genfromtxt(path, delimiter=",", names=True, deletechars="", ndmin=1)

    def read(self, name):
        with h5py.File(self.folder / "result.h5") as file:
            return file[name][()]

    def last(self, name):
        return self.read(name)[-1].astype(float)

    @property
    def fluid(self):
        return self.read("solid") == 0


def assert_same_bits(result, reference):
    """In every frame, and in series.csv."""
    with h5py.File(reference.folder / "result.h5") as file:
        fields = [name for name, data in file.items() if data.ndim == 3]
    assert fields
    assert result.read("step").tolist() == reference.read("step").tolist()
    for name in ["time", *fields]:
        values, expected = result.read(name), reference.read(name)
        assert np.isfinite(values).all(), name
        same = values.shape == expected.shape and values.tobytes() == expected.tobytes()
        assert same, f"{name} differs by {np.abs(values - expected).max()}"
    rows, expected = ((run.folder / "series.csv").read_text().splitlines() for run in (result, reference))
    assert rows == expected


def findings(summary):
    """What does not depend on the machine."""
    of_the_machine = "backend", "hardware", "steps_per_pass", "mlups", "seconds"
    return {
        key: findings(value) if isinstance(value, dict) else value
        for key, value in summary.items()
        if key not in of_the_machine
    }


def assert_same_run(result, reference):
    """Also in the summary and the pictures."""
    assert_same_bits(result, reference)
    assert findings(result.summary) == findings(reference.summary)
    pictures = [
        {png.name: png.read_bytes() for png in run.folder.rglob("*.png")} for run in (result, reference)
    ]
    assert pictures[0] == pictures[1] != {}


def only_error(process):
    (message,) = re.findall(r"^error: (.*)", process.stderr, re.M)
    return message


def wait_for(path, process):
    deadline = time.monotonic() + TIMEOUT
    while not path.exists():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Duet:
    """The program, with a working directory. A case is a dictionary, the text of a file, or a path."""

    def __init__(self, directory):
        self.directory = directory

    def command(self, *arguments, status=0, binary=BINARY, **options):
        """`status` is the exit status to insist on, or None for any."""
        process = subprocess.run(
            [binary, *map(str, arguments)],
            cwd=self.directory,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            **options,
        )
        assert status in (None, process.returncode), f"exit {process.returncode}\n{process.stderr}"
        return process

    def write_case(self, case):
        if isinstance(case, Path):
            return case
        (self.directory / "case.cfg").write_text(case if isinstance(case, str) else case_text(case))
        return "case.cfg"

    def write_image(self, solid, name="solid.png"):
        """`solid` is indexed [y, x], like a field. A share between 0 and 1 becomes grey."""
        Image.fromarray(np.round(255 - 255.0 * solid[::-1]).astype(np.uint8)).save(self.directory / name)
        return name

    def run_arguments(self, case, *flags, output="out", backend="cpu", threads=1):
        machine = ["--backend", backend, "--threads", threads]
        return ["run", self.write_case(case), "--output", output, *machine, *flags]

    def run(self, case, *flags, status=0, output="out", **machine):
        process = self.command(*self.run_arguments(case, *flags, output=output, **machine), status=status)
        return Result(self.directory / output, process)

    def start(self, case, *flags, stdout=subprocess.PIPE, **settings):
        """A run in the background."""
        arguments = [BINARY, *map(str, self.run_arguments(case, *flags, **settings))]
        return subprocess.Popen(
            arguments, cwd=self.directory, stdout=stdout, stderr=subprocess.PIPE, text=True
        )

    def check(self, case, *flags, status=0):
        return self.command("check", self.write_case(case), "--backend", "cpu", *flags, status=status)

    def refuse(self, case, *flags):
        """The message of a run that exits with 2 and writes nothing."""
        arguments = self.run_arguments(case, *flags)
        before = sorted(self.directory.rglob("*")), files_under(self.directory)
        message = self.command(*arguments, status=2).stderr
        assert (sorted(self.directory.rglob("*")), files_under(self.directory)) == before
        assert "error: " in message
        return message
