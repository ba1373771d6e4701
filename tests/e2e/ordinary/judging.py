"""Runs a case, and compares its series with the answers."""

import json
import math
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .dice import CONSTANT, Signal
from .setups import Setup

BINARY = Path(os.environ.get("DUET", Path(__file__).resolve().parents[3] / "build" / "duet")).resolve()
TIMEOUT = 300
TOLERANCE = 0.01
ROWS = 1600  # of a series; a quarter as many will do
QUARTER_STEP = "the same case at a quarter of the step"


def row_spacing(steps):
    """Odd, so that the rows show what flips at each step."""
    return int(steps / ROWS) | 1


@dataclass(frozen=True)
class Answer:
    """What a column, or a sum such as "a.pressure - b.pressure", must be from the time `after` on.

    `expected` is a number, a function of time, QUARTER_STEP, or another `Setup` that must give the same. The
    error may be `tolerance` of the scale for the step, and `allowance` of it for the cells' size. The scale
    is `scale`, or the largest expected value if that is more.

    With `wrong_side`, 1 or -1, it is a bound that only values above or below it miss. With `since_start`, it
    is of the change since the first row. With `every_row`, neither the start nor a jump is given any grace.
    """

    quantity: str
    expected: object
    scale: float
    allowance: float = 0.0
    after: float = 0.0
    tolerance: float = TOLERANCE
    wrong_side: int = 0
    since_start: bool = False
    every_row: bool = False

    @property
    def terms(self):
        words = ["+", *self.quantity.split()]
        return {name: 1 if sign == "+" else -1 for sign, name in zip(words[::2], words[1::2], strict=True)}

    def measure(self, series):
        values = sum(sign * series[name] for name, sign in self.terms.items())
        return values - values[0] if self.since_start else values


@dataclass
class Case:
    """It runs for `duration`; or to within `steady` of a steady state, which takes about as long.

    `signal` sets a velocity, or else a pressure. Sound has `span` metres to cross, and friction slows the
    flow at the rate `resistance`: those two only serve to estimate the cost.
    """

    setup: Setup
    answers: list
    duration: float
    signal: Signal = CONSTANT
    steady: float | None = None
    sets_velocity: bool = True
    span: float = 0.0
    resistance: float = 0.0

    def __post_init__(self):
        twins = [answer.expected for answer in self.answers if isinstance(answer.expected, Setup)]
        self.setups = list(dict.fromkeys([self.setup, *twins]))
        for setup in self.setups:
            setup.keys["run"] = {"steady": self.steady} if self.steady else {"time": self.duration}
            if not self.steady:
                setup.keys["output"] = {"series_every": row_spacing(self.duration / self.step)}

    @property
    def grace(self):
        """The time that is not judged after a jump."""
        return min(self.duration / 10, self.setup.length / self.setup.scales.speed / 5)

    @property
    def step(self):
        """A guess at the time step that the case needs."""
        scales = self.setup.scales
        step = min(0.03 * scales.dx / scales.speed, scales.dx**2 / (6 * scales.nu))
        if self.steady:
            return step
        period = min(self.signal.period, 5 * self.grace if self.signal.jumps else self.duration)
        span = max(self.span / scales.dx, 4)
        return min(step, period / (200 * span) / math.sqrt(1 + self.resistance * period / 50))

    @property
    def updates(self):
        """A guess at the cell updates of all its runs."""
        runs = len(self.setups) + 4 * any(answer.expected is QUARTER_STEP for answer in self.answers)
        return runs * self.setup.cells * self.duration / self.step

    def judged(self, answer, times):
        """Which rows count. Where a velocity has a kink, pressures and forces jump."""
        if answer.every_row:
            return np.full(len(times), True)
        if self.steady:
            return np.arange(len(times)) == len(times) - 1
        jumps = self.signal.jumps
        if self.sets_velocity and any(word in answer.quantity for word in ("pressure", "force", "torque")):
            jumps += self.signal.kinks
        rows = times >= max(self.duration / 10, answer.after)
        for jump in jumps:
            rows &= (times < jump - self.duration / 300) | (times > jump + self.grace)
        return rows


class RunError(Exception):
    """A run that gave nothing to judge."""

    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Verdict:
    """`worst` is the largest error over its tolerance, and `detail` says where."""

    status: str
    worst: float
    detail: str
    steps: int
    seconds: float

    @property
    def passed(self):
        return self.status == "ok"


def run_once(case, setup, path, flags):
    setup.write(path)
    output = path.with_suffix("")
    command = [BINARY, "run", path, "--output", output, "--overwrite", "--quiet", "--threads", "1", *flags]
    try:
        process = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        raise RunError("timeout", f"{path.name} took over {TIMEOUT} s") from None
    if process.returncode:
        raise RunError(
            f"exit-{process.returncode}", f"{path.name}: {' '.join(process.stderr.split())[-300:]}"
        )
    summary = json.loads((output / "summary.json").read_text())
    series = setup.read(output / "series.csv")
    if case.steady:
        arrived = summary["status"] == "steady" and summary["steady_distance"] <= case.steady
    else:
        arrived = abs(series["time"][-1] - case.duration) <= max(case.duration / 100, summary["dt"])
    if not arrived:
        raise RunError("short", f"{path.name} ended as {summary['status']} at t = {summary['time']}")
    return summary, series


def run(case, setup, path, flags):
    """Runs again, with closer rows, if it took far fewer steps than were guessed."""
    summary, series = run_once(case, setup, path, flags)
    if case.steady or len(series["time"]) >= min(ROWS / 4, summary["steps"]):
        return summary, series
    return run_once(case, setup, path, [*flags, f"--set=output.series_every={row_spacing(summary['steps'])}"])


def excess(case, answer, series, twin=None):
    """The largest error over its tolerance, which is infinite for NaN, and its description."""
    rows = case.judged(answer, series["time"])
    if not rows.any():
        return math.inf, f"{answer.quantity} has no row to judge"
    times, actual = series["time"][rows], answer.measure(series)[rows]
    if twin is None:
        expected = (
            answer.expected(times) if callable(answer.expected) else np.full_like(times, answer.expected)
        )
    elif case.steady:
        expected = answer.measure(twin)[-1:]
    else:
        expected = np.interp(times, twin["time"], answer.measure(twin))
    if not (np.isfinite(actual).all() and np.isfinite(expected).all()):
        return math.inf, f"{answer.quantity} is not finite"
    limit = (answer.tolerance + answer.allowance) * max(answer.scale, np.abs(expected).max())
    limit += sum(case.setup.slack.get(name, 0) for name in answer.terms)
    errors = actual - expected
    errors = np.maximum(answer.wrong_side * errors, 0) if answer.wrong_side else np.abs(errors)
    row = np.argmax(errors)
    when = "the end" if case.steady else f"{times[row] / case.duration:.0%} of the run"
    detail = f"{answer.quantity} = {actual[row]:.4g}, not {expected[row]:.4g}, at {when}"
    return float(errors[row] / limit), detail


def quarter_step_flags(case, series):
    """Of the shortest step. In double precision, so that rounding is not taken for the first run's error."""
    step = float(f"{(np.diff(series['time']) / np.diff(series['step'])).min() / 4:.9g}")
    keys = {"lattice.dt": step, "lattice.precision": "double"}
    keys["output.series_every"] = row_spacing(case.duration / step)
    return [f"--set={key}={value}" for key, value in keys.items()]


def judge(case, folder, flags=("--backend", "cpu")):
    """Leaves the case files and their results in `folder`."""
    start, steps = time.monotonic(), 0
    try:
        summary, series = run(case, case.setup, folder / "case.cfg", flags)
        steps = summary["steps"]
        twins = {
            setup: run(case, setup, folder / f"twin_{number}.cfg", flags)[1]
            for number, setup in enumerate(case.setups[1:])
        }
        if any(answer.expected is QUARTER_STEP for answer in case.answers):
            finer = [*flags, *quarter_step_flags(case, series)]
            twins[QUARTER_STEP] = run(case, case.setup, folder / "quarter_step.cfg", finer)[1]
        worst, detail = max(
            excess(case, answer, series, twins.get(answer.expected)) for answer in case.answers
        )
        status = "ok" if worst <= 1 else "wrong"
    except RunError as error:
        status, worst, detail = error.status, math.inf, str(error)
    return Verdict(status, worst, detail, steps, time.monotonic() - start)
