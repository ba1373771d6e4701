"""Going back and changing the step, the collision or the precision leave a result that is like any other."""

import json
import os
import re
import shutil
import signal
import subprocess
from functools import cache

import numpy as np
import pytest
from controlled import (
    EVENTS,
    HEATED,
    PULSED,
    SLIT,
    checkpoint_step,
    design_reynolds,
    promotions,
    retreats,
    time_steps,
)
from harness import (
    DOUBLE,
    EMULATED,
    ROOT,
    TESTS_ALL,
    Duet,
    Result,
    assert_close,
    assert_same_bits,
    needs_emulator,
)
from in_memory import bits, simulate
from launcher import needs_mpi, run_on

import duetlbm

# A call that ends before the control has looked warns of what the run will then go back on.
pytestmark = pytest.mark.filterwarnings("ignore::duetlbm.DuetWarning")

LATE = "back to a later state"  # of 200,000 steps


def each_event(*sample):
    return pytest.mark.parametrize("name", EVENTS if TESTS_ALL else sample)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """Gives an event's case, and its result on one thread."""

    @cache
    def run(name):
        duet, event = Duet(tmp_path_factory.mktemp("unbroken")), EVENTS[name]
        case = event.case
        if event.earlier:
            case = case | {"run.from": str(duet.run(event.earlier, output="earlier").folder)}
        result = duet.run(case)
        assert event.has_happened(result), result.stderr
        return case, result

    return run


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    path = tmp_path_factory.mktemp("shim") / "after_checkpoint.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", path, ROOT / "tests/e2e/after_checkpoint.c"], check=True)
    return path


def run_to_a_checkpoint(duet, shim, case, number):
    """The run gets the signal `number` as soon as it has written one."""
    settings = {
        "LD_PRELOAD": str(shim),
        "AFTER_CHECKPOINT": str(int(number)),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    }
    return duet.command(*duet.run_arguments(case), status=None, env=os.environ | settings)


TIMED = [name for name, event in EVENTS.items() if "output.interval" in event.case]


@pytest.mark.parametrize("name", [name for name in TIMED if TESTS_ALL or name != LATE])
def test_frames_and_rows_keep_their_times(unbroken, name):
    case, result = unbroken(name)
    series, times = result.series, result.read("time")
    longest = time_steps(series).max() * (1 + 1e-9)
    interval = case["output.interval"]
    assert_close(times, interval * np.arange(round(case["run.time"] / interval) + 1), absolute=longest)
    assert (np.diff(series["time"]) > 0).all()
    assert series["step"][:-1].tolist() == list(range(0, result.summary["steps"], int(series["step"][1])))
    assert series["time"][-1] == times[-1] == result.summary["time"]
    files = sorted(path.name for path in (result.folder / "fields").iterdir())
    assert files == [f"step-{step:012}.h5" for step in result.read("step")]


def test_nothing_is_left_of_an_abandoned_attempt(duet):
    """It is the run that had the shorter step from the start, for as long as that step lasts.

    With "bgk", since the other collisions are tuned to the speeds that the attempt has met.
    """
    dense = HEATED | {"run.time": 2, "output.interval": 1, "output.series_every": 7, "output.images": "ux"}
    dense |= {"scalar.source": "x < 0.004 ? 3 : 0", "flow.collision": "bgk"}
    result = duet.run(dense)
    assert retreats(result)
    dt = time_steps(result.series)
    first = np.flatnonzero(np.isclose(dt, dt[0], rtol=1e-9, atol=0))
    assert len(first) > 20
    given = duet.run(dense | {"lattice.dt": float(f"{dt[0]:.9g}"), "output.images": "none"}, output="given")
    for column in "time", "max_speed", "mass", "scalar_total":
        assert_close(result.series[column][first], given.series[column][first])
    pictures = sorted(int(re.search(r"\d+", png.name)[0]) for png in result.folder.glob("*/**/*.png"))
    assert pictures == result.read("step").tolist()


def test_collision_changes_in_mid_run(duet, unbroken):
    case, result = unbroken("new collision")
    assert design_reynolds(duet.run(case | {"run.steps": 50})) <= 4 < design_reynolds(result)
    plain = duet.run(case | {"flow.collision": "trt"}, output="trt")
    assert_close(result.series["mean_ux"], plain.series["mean_ux"], rel=0.01, absolute=1e-9)


@each_event("back to run.from", "jump", "double when frozen")
def test_same_bits_at_any_depth_and_thread_count(duet, unbroken, name):
    case, reference = unbroken(name)
    # Threads that wait for a busy core cost much.
    sample = [(3, 2 if name == "back to run.from" else 1)]
    for depth, threads in [(3, 2), (1, 1), (7, 3)] if TESTS_ALL else sample:
        result = duet.run(case, "--steps-per-pass", depth, "--overwrite", threads=threads)
        assert_same_bits(result, reference)


@needs_mpi
@each_event("back to run.from")
def test_same_bits_on_two_ranks(duet, unbroken, name):
    case, reference = unbroken(name)
    assert_same_bits(run_on(duet, 2, case), reference)


@needs_emulator
@each_event("back to the start")
def test_same_bits_on_the_emulated_gpu(duet, unbroken, name):
    case, reference = unbroken(name)
    process = duet.command(*duet.run_arguments(case, backend="cuda"), binary=EMULATED)
    assert_same_bits(Result(duet.directory / "out", process), reference)


@each_event("back to run.from", "brisk interval", "double")
def test_resuming_before_at_and_after_each_event(duet, unbroken, shim, name):
    """A run that has a checkpoint writes another at each event, which is how the first pass finds them."""
    case, reference = unbroken(name)
    folder = duet.directory / "out"
    duet.run(case, "--max-minutes", 1e-9, status=5)
    events = []
    while (process := run_to_a_checkpoint(duet, shim, case, signal.SIGTERM)).returncode == 5:
        events.append(checkpoint_step(folder))
        assert len(events) < 20
    assert process.returncode == 0, process.stderr
    assert_same_bits(Result(folder, process), reference)

    if name == "jump":
        events = [round(20 / case["lattice.dt"])]
    left, reached = (retreats(reference) or [(events[0], events[0])])[0]
    assert reached in events
    shutil.rmtree(folder)
    for every, step in (left - 1, left - 1), (left, reached), (reached + 1, reached + 1):
        process = run_to_a_checkpoint(duet, shim, case | {"checkpoint.every": every}, signal.SIGKILL)
        assert process.returncode == -signal.SIGKILL, process.stderr
        assert checkpoint_step(folder) == step
    assert_same_bits(duet.run(case), reference)


def test_finished_result_goes_on_in_double_for_a_tighter_goal(duet):
    first = duet.run(SLIT | {"run.steady": 1e-3})
    frames, steps = first.read("ux"), first.summary["steps"]
    assert not promotions(first) and frames.dtype == np.float32
    shutil.copytree(first.folder, duet.directory / "copy")
    tighter = SLIT | {"run.steady": 1e-9}
    result = duet.run(tighter)
    assert result.summary["status"] == "steady" and promotions(result)[0] >= steps
    assert np.array_equal(result.read("ux")[: len(frames) - 1], frames[:-1])
    exact = duet.run(SLIT | {"run.steady": 1e-11}, output="double")
    assert_close(result.final["mean_ux"], exact.final["mean_ux"], rel=2e-9)
    assert_same_bits(duet.run(tighter, "--steps-per-pass", 3, output="copy"), result)
    duet.command("info", "out", "--verify")


def test_given_precision_is_kept(duet):
    result = duet.run(SLIT | {"lattice.precision": "single"}, status=4)
    assert not promotions(result)


@pytest.mark.parametrize(("case", "dt"), [(HEATED, 0.1), (PULSED, 0.2)], ids=["heated", "pulsed"])
def test_given_time_step_is_kept(duet, case, dt):
    result = duet.run(case | {"lattice.dt": dt, "output.series_every": 10})
    assert not retreats(result)
    assert_close(time_steps(result.series), dt, rel=1e-9)


def test_budgets_close_across_changes_of_step(unbroken):
    _, result = unbroken("brisk interval")
    series = result.series
    entered = -series["left.scalar_passed"]
    left = series["right.scalar_passed"]
    # Rounding adds a little to each row, where a change of step would add a jump.
    assert_close(np.diff(series["scalar_total"] + left - entered), 0, absolute=2e-6 * entered[-1])


def test_closed_box_keeps_its_mass_and_adds_up_its_source(duet):
    lid = {"velocity": ["2e-4 * (1 + exp(-((t - 100) / 0.3)^2))", 0]}
    box = {"boundaries.left": "wall", "boundaries.right": "wall", "boundaries.top": lid}
    result = duet.run(PULSED | box | DOUBLE | {"scalar.source": "x < 0.004 ? 0.1 : 0"})
    series = result.series
    assert time_steps(series).max() > 2 * time_steps(series).min()
    assert_close(series["mass"], 1000 * 0.012 * 0.008, rel=1e-12)
    assert_close(series["scalar_total"], 0.1 * 0.004 * 0.008 * series["time"], rel=1e-9, absolute=1e-15)


def test_mass_follows_the_flow_rates_across_changes_of_step(duet):
    series = duet.run(PULSED | {"output.series_every": 1} | DOUBLE).series
    assert time_steps(series).max() > 2 * time_steps(series).min()
    gained = -1000 * np.diff(series["time"]) * (series["left.flow_rate"] + series["right.flow_rate"])[1:]
    # The start is balanced at the first step, and a smoothing step is the mean of two.
    assert_close(np.diff(series["mass"])[1:], gained[1:], absolute=1e-9 * series["mass"][0])


@pytest.mark.parametrize("name", ["back to the start", "brisk interval", "double"])
def test_simulation_gives_what_the_program_does(unbroken, name):
    case, result = unbroken(name)
    simulation = simulate(case)
    simulation.run()
    assert np.array_equal(simulation["ux"].astype(np.float32), result.read("ux")[-1])
    series = simulation.series()
    for column in "step", "time", "max_speed":
        assert series[column].tolist() == result.series[column].tolist()


def test_advance_to_reaches_its_time_in_any_number_of_calls():
    whole, pieces = simulate(HEATED), simulate(HEATED)
    first_dt = whole.dt
    whole.advance_to(8)
    assert whole.dt < first_dt
    for time in np.arange(1, 17) / 2:
        pieces.advance_to(time)
        assert -1e-9 < pieces.time - time < first_dt
    assert bits(pieces) == bits(whole)
    assert pieces.series().equals(whole.series())


def test_advance_never_loses_time():
    simulation = simulate(HEATED)
    first_dt = simulation.dt
    for _ in range(6):
        goal = simulation.time + 60 * simulation.dt
        simulation.advance(60)
        assert simulation.time >= goal * (1 - 1e-9)
    assert simulation.dt < first_dt
    assert (time_steps(simulation.series()) < first_dt).all()


def test_advance_counts_steps_across_a_brisk_interval():
    simulation = simulate(PULSED)
    calm = simulation.dt
    simulation.advance_to(50)  # past the start's echo
    before, steps = simulation.step, round(50 / calm)
    simulation.advance(steps)
    assert simulation.step == before + steps and simulation.dt < calm and simulation.time < 100


@pytest.mark.parametrize("change", ["write", "rebuild"])
def test_going_back_keeps_what_was_changed(change):
    simulation = simulate(HEATED | DOUBLE | ({"scalar.source": 0} if change == "rebuild" else {}))
    simulation.advance(10)
    if change == "write":
        simulation["scalar"] = simulation["scalar"] * 0.5
    else:
        simulation.rebuild({"scalar.source": HEATED["scalar.source"]})
    time, dt, total = simulation.time, simulation.dt, simulation.quantity("scalar_total")
    before = simulation.series()
    simulation.advance_to(time + 20)
    assert simulation.dt < dt
    gained = 0.1 * 0.004 * 0.008 * (simulation.time - time)
    assert_close(simulation.quantity("scalar_total"), total + gained, rel=1e-9)
    series = simulation.series()
    assert series[: len(before)].equals(before)
    assert (np.diff(series.step) > 0).all() and (np.diff(series.time) > 0).all()


@each_event("back to the start")
def test_commands_read_such_a_result(duet, unbroken, name):
    _, result = unbroken(name)
    info = json.loads(duet.command("info", result.folder, "--verify", "--json").stdout)
    assert info["problems"] == [] and info["steps"] == result.read("step").tolist()
    duet.command("export", result.folder, "--output", "whole.h5")
    duet.command("diff", result.folder, "whole.h5")
    assert duetlbm.open(duet.directory / "whole.h5").time.values.tolist() == result.read("time").tolist()
    duet.command("render", result.folder, "--output", "last.png")
    assert (duet.directory / "last.png").read_bytes().startswith(b"\x89PNG")
    duet.command("report", result.folder, "--output", "page.html")
    page = re.sub(r"base64,[\w+/=]+", "", (duet.directory / "page.html").read_text())
    assert "max_speed" in page and not re.search(r"\bnan\b", page, re.I)


@pytest.mark.parametrize("backend", ["cpu", *(["cuda"] if TESTS_ALL and EMULATED.exists() else [])])
def test_member_of_a_sweep_goes_back_alone(duet, unbroken, backend):
    case, reference = unbroken("back to the start")
    varied = case | {"constants.heat": 0.1, "scalar.source": "x < 0.004 ? heat : 0"}
    flags = "--vary", "constants.heat=0,0.1", "--output", "out", "--backend", backend, "--threads", 2
    program = {"binary": EMULATED} if backend == "cuda" else {}
    process = duet.command("sweep", duet.write_case(varied), *flags, **program)
    assert_same_bits(Result(duet.directory / "out" / "1", process), reference)
    table = duetlbm.sweep_table(duet.directory / "out")
    assert table.steps[0] < table.steps[1] == reference.summary["steps"]
