"""tools/duet.slurm with real ranks and real signals. Only scontrol is played by a script."""

import os
import re
import shlex
import signal
import subprocess

import pytest
from harness import BINARY, ROOT, TIMEOUT, Result, assert_same_bits, wait_for
from launcher import MPIRUN, needs_mpi
from samples import ENDLESS, ENDLESS_CHANNEL, TINY, pulse_through_grains


class Job:
    def __init__(self, duet, case, *flags, launcher="", **variables):
        self.folder, self.requests = duet.directory / "out", duet.directory / "requests"
        self.requests.write_text("")
        scontrol = duet.directory / "scontrol"
        scontrol.write_text('#!/bin/sh\necho "$@" >> requests\n')
        scontrol.chmod(0o755)
        variables |= {"DUET": BINARY, "DUET_LAUNCHER": launcher, "SLURM_JOB_ID": 17}
        variables["PATH"] = f"{duet.directory}:{os.environ['PATH']}"
        self.process = subprocess.Popen(
            [ROOT / "tools" / "duet.slurm", *map(str, duet.run_arguments(case, *flags))],
            cwd=duet.directory,
            env=os.environ | {name: str(value) for name, value in variables.items()},
            stderr=subprocess.PIPE,
            text=True,
        )

    def interrupt(self, number):
        wait_for(self.folder / "series.csv", self.process)
        self.process.send_signal(number)
        return self

    def finish(self, status, *, requeues):
        _, self.process.stderr = self.process.communicate(timeout=TIMEOUT)
        assert self.process.returncode == status, self.process.stderr
        assert self.requests.read_text() == ("requeue 17\n" if requeues else "")
        return Result(self.folder, self.process)


@needs_mpi
def test_early_warning_checkpoints_requeues_and_resumes(duet):
    case, launcher = pulse_through_grains(duet, 47, 29) | ENDLESS, shlex.join([*MPIRUN, "-n", "2"])
    first = (
        Job(duet, case, "--overwrite", launcher=launcher).interrupt(signal.SIGUSR1).finish(5, requeues=True)
    )
    step = int(re.search(r"stopped by SIGUSR1 at step (\d+)", first.stderr)[1])
    case |= {"run.steps": step + 100}
    second = Job(duet, case, "--overwrite", launcher=launcher, SLURM_RESTART_COUNT=1).finish(
        0, requeues=False
    )
    assert f"resuming from step {step}" in second.stderr
    assert_same_bits(second, duet.run(case, output="unbroken"))


def test_cancelled_job_checkpoints_and_is_not_requeued(duet):
    result = Job(duet, ENDLESS_CHANNEL).interrupt(signal.SIGTERM).finish(5, requeues=False)
    assert result.summary["status"] == "interrupted"
    assert (result.folder / "checkpoint.h5").is_file()


@pytest.mark.parametrize(("restarts", "requeues"), [(2, True), (3, False)])
def test_max_minutes_requeues_a_limited_number_of_times(duet, restarts, requeues):
    job = Job(duet, ENDLESS_CHANNEL, "--max-minutes", 1e-4, SLURM_RESTART_COUNT=restarts, DUET_MAX_RESTARTS=3)
    assert ("after 3 restarts" in job.finish(5, requeues=requeues).stderr) != requeues


def test_bad_case_is_not_requeued(duet):
    Job(duet, TINY | {"flow.viscosity": -1}).finish(2, requeues=False)
