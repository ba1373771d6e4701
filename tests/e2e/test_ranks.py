"""One lattice across ranks: the same bits, one voice, and a share of the memory each."""

import json
import os
import re
import shlex
import signal
import sys

import numpy as np
import pytest
from harness import EMULATED, ROOT, TIMEOUT, assert_same_bits, assert_same_run, needs_emulator, only_error
from launcher import MPIRUN, launch, needs_mpi, run_on, start_on
from samples import (
    BUSY_AQUIFER,
    ENDLESS,
    FLOW_OF_BUSY_AQUIFER,
    STEADY_INLET,
    TINY,
    TWO_FLUIDS,
    pulse_through_grains,
)

pytestmark = needs_mpi


def pulse(duet):
    return pulse_through_grains(duet, 47, 29)


def test_one_two_and_three_ranks_agree(duet, start):
    case = pulse(duet) | STEADY_INLET | start | {"output.images": ["scalar"], "run.steps": 500}
    alone = duet.run(case)
    for ranks in 2, 3:
        split = run_on(duet, ranks, case, output=str(ranks))
        assert split.summary["hardware"].startswith(f"{ranks} ranks")
        assert split.stdout.count("results") == 1
        assert_same_run(split, alone)


@pytest.mark.parametrize(("model", "keys", "scalar"), TWO_FLUIDS)
def test_two_fluids_resume_on_any_count(duet, model, keys, scalar):
    """Their halos are twice as deep. The drop lies across the cuts and the periodic sides."""
    case = {
        "lattice.size": [30, 41],
        "flow.viscosity": 1 / 6,
        "flow.acceleration": [0, 1e-4],
        "geometry.shapes": [{"circle": [24, 21, 4.5]}],
        model: keys | {"initial": "(x - 12)^2 + (y - 14)^2 < 220"},
        "output.every": 100,
    } | scalar
    run_on(duet, 2, case | {"run.steps": 77}, "--steps-per-pass", 4)
    case |= {"run.steps": 200}
    resumed = run_on(duet, 3, case, "--steps-per-pass", 3)
    assert "resuming from step 77" in resumed.stderr
    assert resumed.summary["steps_per_pass"] == 3
    assert_same_run(resumed, duet.run(case, output="unbroken"))


@needs_emulator
def test_checkpoint_resumes_on_any_count_and_back_end(duet):
    case = pulse(duet)
    run_on(duet, 3, case | {"run.steps": 337})
    duet.run(case | {"run.steps": 600})
    on_gpus = run_on(duet, 2, case | {"run.steps": 650}, backend="cuda", binary=EMULATED)
    assert on_gpus.summary["backend"] == "cuda"
    resumed = duet.run(case)
    assert "resuming from step 650" in resumed.stderr
    assert_same_bits(resumed, duet.run(case, output="unbroken"))


def test_rows_are_shared_by_work(duet):
    solid = np.zeros((160, 32), bool)
    solid[:80] = True  # these rows count a quarter
    case = {"geometry.image": duet.write_image(solid), "flow.viscosity": 0.1, "run.steps": 1}
    assert run_on(duet, 2, case).summary["hardware"].startswith("2 ranks of 50 to 110 rows")


@pytest.mark.parametrize("name", ["SIGUSR1", "SIGTERM"])
def test_signal_to_one_rank_stops_all_at_a_checkpoint(duet, name):
    case = pulse(duet) | ENDLESS
    with start_on(duet, 3, duet.run_arguments(case), until="out/series.csv") as (process, ranks):
        os.kill(ranks[2], signal.Signals[name])
        (step,) = re.findall(f"stopped by {name} at step (\\d+)", process.communicate(timeout=TIMEOUT)[1])
    assert process.returncode == 5
    case |= {"run.steps": int(step) + 50}
    resumed = duet.run(case)
    assert f"resuming from step {step}" in resumed.stderr
    assert_same_bits(resumed, duet.run(case, output="unbroken"))


def test_killed_rank_ends_the_others_and_the_run_resumes(duet):
    case = pulse(duet) | ENDLESS | {"checkpoint.every": 300}
    with start_on(duet, 2, duet.run_arguments(case), until="out/checkpoint.h5") as (process, ranks):
        os.kill(ranks[1], signal.SIGKILL)
        process.communicate(timeout=TIMEOUT)
    assert process.returncode not in (0, 5)
    probe = duet.run(case, "--max-minutes", 1e-9, status=5)
    assert "resuming from step" in probe.stderr
    case |= {"run.steps": probe.summary["steps"] + 50}
    assert_same_bits(duet.run(case), duet.run(case, output="unbroken"))


@needs_emulator
@pytest.mark.parametrize(
    ("ranks", "plan"),
    [("2", "cudaMalloc:1"), ("1", "cudaLaunchKernelExC:30"), ("[12]", "cudaMemcpyAsync:40")],
)
def test_failure_on_some_ranks_ends_all_with_one_message(duet, ranks, plan):
    prelude = f"case $RANK in {ranks}) export DUET_EMULATED_FAILURE={plan};; esac"
    failed = run_on(duet, 3, pulse(duet), backend="cuda", binary=EMULATED, prelude=prelude, status=1)
    pattern = rf"rank {ranks.strip('[')[0]} on \S+: the GPU failed in {plan.partition(':')[0]}: .*"
    assert re.fullmatch(pattern, only_error(failed))
    assert not (failed.folder / "summary.json").exists()


@needs_emulator
@pytest.mark.parametrize(("uuid", "free"), [("one", 384), ("$RANK", 768)])
def test_ranks_that_share_a_gpu_count_its_memory_once(duet, uuid, free):
    case, prelude = TINY | {"lattice.size": [30000, 30000]}, f"export DUET_EMULATED_UUID={uuid}"
    refused = run_on(duet, 2, case, backend="cuda", binary=EMULATED, prelude=prelude, status=2)
    assert f" {free} MiB is free" in only_error(refused)


def test_too_many_ranks_are_refused(duet):
    refused = run_on(duet, 3, TINY | {"lattice.size": [40, 5]}, status=2)
    assert re.search("3 ranks are too many.*at most 2.*long side", only_error(refused))
    assert not refused.folder.exists()


def test_ranks_with_different_arguments_are_refused(duet):
    arguments = duet.run_arguments(TINY)[:2]
    process = launch(duet, 2, *arguments, prelude='set -- "$@" --output out$RANK', status=2)
    assert "DUET_ALONE=1" in only_error(process)


@pytest.mark.parametrize(
    "variables", [{}, {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "1", "DUET_ALONE": "1"}]
)
def test_mpi_is_not_started_without_a_launcher(duet, variables):
    """Open MPI would fail on this setting."""
    duet.command(*duet.run_arguments(TINY), env=os.environ | variables | {"OMPI_MCA_pml": "missing"})
    assert json.loads((duet.directory / "out" / "summary.json").read_text())["status"] == "done"


def test_peak_memory_falls_with_the_ranks(duet, monkeypatch):
    """A lattice of 1024 x 1024 takes 165 MiB, of which 72 are one copy of the populations."""
    monkeypatch.delenv("GLIBC_TUNABLES", raising=False)  # those of tools/test pad the heap
    flags = "--size", 1024, "--ranks", 3, "--launcher", shlex.join(MPIRUN), "--backend", "cpu", "--threads", 1
    table = duet.command(ROOT / "tools" / "scaling.py", "memory", *flags, binary=sys.executable).stdout
    peaks = {
        int(row[0]): (int(row[1]), int(row[2])) for row in re.findall(r"\| (\d) \| (\d+) \| (\d+) \|", table)
    }
    assert peaks.keys() == {2, 3}
    for ranks, (first, others) in peaks.items():
        assert 165 / ranks < others < 170 / ranks + 45
        assert first < 170 / ranks + 65


@pytest.mark.parametrize("case", [BUSY_AQUIFER, FLOW_OF_BUSY_AQUIFER], ids=["scalar", "flow"])
def test_ranks_agree_on_an_aquifer(duet, case):
    assert_same_bits(run_on(duet, 2, case, output="split"), duet.run(case))
