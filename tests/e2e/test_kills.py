"""Signals at random moments, each followed by the same command. DUET_TEST_ALL=1 sends 100 to each case."""

import random
import re
import shutil
import signal
import time

import h5py
import numpy as np
import pytest
from harness import TESTS_ALL, TIMEOUT, assert_same_bits, files_under
from samples import STEADY_INLET, pulse_through_grains

KILLS = 100 if TESTS_ALL else 4
SIGNALS = [signal.SIGKILL] * 4 + [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1, signal.SIGHUP]

# Most of the time goes on files, so that most kills fall within a write. Over 190 frames make a merge.
CASES = {
    "coupled": {"run.steps": 2100 if TESTS_ALL else 400, "output.every": 10, "checkpoint.every": 70},
    "frozen": STEADY_INLET | {"scalar.start": "steady-flow", "output.every": 50, "checkpoint.every": 170},
    "steady": STEADY_INLET
    | {"geometry.shapes": [{"name": "post", "circle": [6, 7, 3.3], "scalar": 1}], "scalar.diffusivity": 0.1}
    | {"run.steps": 100_000, "run.steady": 1e-3, "output.every": 200, "checkpoint.every": 130},
}


def assert_readable(folder, unbroken):
    """What a viewer finds between the kill and the next command."""
    if (folder / "result.h5").exists():
        with h5py.File(folder / "result.h5") as file:
            steps, values = file["step"][()], file["scalar"][()]
        assert np.isfinite(values).all()
        scheduled = np.isin(steps, unbroken.read("step"))  # a signal adds a frame where it stops
        assert np.array_equal(values[scheduled], unbroken.read("scalar")[: scheduled.sum()])


def other_files(folder):
    """Than those of the frames, which a signal's extra frame can cause to be merged at another step."""
    return {name for name in files_under(folder) if not re.fullmatch(r"fields/step(-\d+)+\.h5", name)}


@pytest.mark.parametrize("name", CASES)
def test_kills_at_random_moments_change_nothing(duet, name):
    case = pulse_through_grains(duet, 24, 14) | {"output.series_every": 7} | CASES[name]
    start = time.monotonic()
    unbroken = duet.run(case, output="unbroken")
    duration, chance, kills, folder = time.monotonic() - start, random.Random(name), 0, duet.directory / "out"
    while kills < KILLS:
        shutil.rmtree(folder, ignore_errors=True)
        for _ in range(4):
            process, sent = duet.start(case), chance.choice(SIGNALS)
            time.sleep(chance.uniform(0, duration / 2))
            process.send_signal(sent)
            message = process.communicate(timeout=TIMEOUT)[1]
            assert process.returncode in (0, 5, -sent), message
            if process.returncode == 0:
                duration *= 0.9
                break
            kills += 1
            assert_readable(folder, unbroken)
        finished = duet.run(case)
        assert_same_bits(finished, unbroken)
        assert finished.final == unbroken.final
        assert other_files(folder) == other_files(unbroken.folder)
