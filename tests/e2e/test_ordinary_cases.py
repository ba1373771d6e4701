"""Ordinary cases in SI are right with every numerical key left out. The cases are in ordinary/."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import ordinary
import pytest
from harness import TESTS_ALL
from ordinary.dice import SIGNALS
from ordinary.judging import Answer, excess, judge

# Cheap cases, by their number within the family.
SAMPLE = {
    "sliding_wall": (6, 34, 35, 40, 42, 44),
    "falling_film": (16, 28),
    "pressed_channel": (19, 45),
    "plug": (1, 3, 8),
    "fed_channel": (16, 21),
    "tilted_channel": (11, 14),
    "still_tank": (41, 43),
    "taylor_green": (23, 31),
    "cavity": (0, 1, 10, 37),
    "bearing": (21, 29),
    "disc_array": (2,),
    "developing_channel": (0, 27),
    "manifold": (0, 2, 26),
    "disc_in_stream": (3, 17),
    "still_slab": (0, 20),
    "column": (1, 3, 6),
    "two_streams": (3,),
    "stirred_box": (18, 19),
}
SEED_AT = {(ordinary.family(seed).__name__, ordinary.place(seed)[1]): seed for seed in ordinary.SEEDS}
SEEDS = [SEED_AT[name, number] for name, numbers in SAMPLE.items() for number in numbers]
CHANNEL = next(seed for seed in SEEDS if ordinary.family(seed).__name__ == "tilted_channel")


def label(seed):
    return f"{seed}-{ordinary.family(seed).__name__}"


@pytest.fixture
def channel():
    return ordinary.case(CHANNEL)


@pytest.mark.parametrize("seed", ordinary.SEEDS if TESTS_ALL else SEEDS, ids=label)
def test_the_answer_is_right(seed, tmp_path):
    verdict = judge(ordinary.case(seed), tmp_path)
    assert verdict.passed, f"{verdict}\n{(tmp_path / 'case.cfg').read_text()}"


def test_the_sample_has_every_kind_of_case_and_no_numerical_key(tmp_path):
    cases = [ordinary.case(seed) for seed in SEEDS]
    assert {ordinary.family(seed) for seed in SEEDS} == set(ordinary.FAMILIES)
    assert {case.signal.kind for case in cases} == set(SIGNALS)
    assert {case.setup.turns for case in cases} == {0, 1, 2, 3}
    for case in cases:
        case.setup.write(tmp_path / "case.cfg")
        assert not re.search(r"\b(dt|precision|collision|magic|start)\b", (tmp_path / "case.cfg").read_text())


def test_the_judge_sees_a_wrong_viscosity(channel, tmp_path):
    assert judge(channel, tmp_path).passed
    channel.setup.keys["flow"]["viscosity"] *= 1.1
    assert judge(channel, tmp_path).status == "wrong"


def test_the_judge_sees_a_refusal(channel, tmp_path):
    channel.setup.keys["flow"]["viscosity"] = -1
    assert judge(channel, tmp_path).status == "exit-2"


@pytest.mark.parametrize(("value", "passes"), [(1.009, True), (1.011, False), (np.nan, False)])
def test_the_judge_allows_one_percent_and_no_nan(channel, value, passes):
    answer = replace(channel.answers[0], expected=1.0, scale=1.0, allowance=0.0)
    series = {"time": channel.duration * np.array([0.5, 1]), answer.quantity: np.array([1, value])}
    worst, _ = excess(channel, answer, series)
    assert worst < 1 if passes else worst > 1


@pytest.mark.parametrize(("first", "passes"), [(-5, True), (1.009, True), (1.011, False), (np.nan, False)])
def test_the_judge_holds_a_bound_on_one_side_from_the_first_row(channel, first, passes):
    bound = Answer("scalar_max", 1.0, 1.0, wrong_side=1, every_row=True)
    series = {"time": np.array([0, channel.duration]), "scalar_max": np.array([first, 0.5])}
    worst, _ = excess(channel, bound, series)
    assert worst < 1 if passes else worst > 1


def test_the_command_needs_no_package_but_numpy(tmp_path):
    for name in ("h5py", "PIL", "pytest"):
        (tmp_path / f"{name}.py").write_text("raise ImportError\n")
    (tmp_path / "ordinary").symlink_to(Path(ordinary.__file__).parent)
    seed = str(CHANNEL)
    command = [sys.executable, "-m", "ordinary", seed, "--keep", "kept"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert process.stdout.endswith("\n1 ok\n"), process.stdout + process.stderr
    assert (tmp_path / "kept" / seed / "case.cfg").is_file()
