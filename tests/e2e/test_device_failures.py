"""A GPU that fails, played by the emulated one, ends the run with the cause and costs no checkpoint."""

import os

import h5py
import pytest
from harness import EMULATED, assert_same_bits, files_under, needs_emulator
from samples import pulse_through_grains

pytestmark = needs_emulator


def fail(duet, case, plan):
    environment = os.environ | {"DUET_EMULATED_FAILURE": plan, "DUET_EMULATED_MULTIPROCESSORS": "1"}
    arguments = duet.run_arguments(case, backend="cuda")
    return duet.command(*arguments, status=1, binary=EMULATED, env=environment).stderr


@pytest.fixture
def case(duet):
    return pulse_through_grains(duet, 24, 14) | {"run.steps": 200, "checkpoint.every": 40}


@pytest.mark.parametrize("allocation", [1, 2, 3])
def test_failed_allocation_leaves_the_result_as_it_was(duet, case, allocation):
    folder = duet.run(case | {"run.steps": 80}).folder
    before = files_under(folder)
    assert "cudaMalloc: out of memory" in fail(duet, case, f"cudaMalloc:{allocation}")
    assert files_under(folder) == before


@pytest.mark.parametrize("plan", ["cudaLaunchKernelExC:50", "cudaStreamSynchronize:14", "cudaMemcpy2D:130"])
def test_error_in_mid_run_keeps_the_last_checkpoint(duet, case, plan):
    assert f"{plan.partition(':')[0]}: unspecified launch failure" in fail(duet, case, plan)
    with h5py.File(duet.directory / "out" / "checkpoint.h5") as checkpoint:
        assert checkpoint.attrs["step"] in (40, 80, 120, 160)
    assert not (duet.directory / "out" / "summary.json").exists()
    resumed = duet.run(case)
    assert "resum" in resumed.stdout + resumed.stderr
    assert_same_bits(resumed, duet.run(case, output="unbroken"))
