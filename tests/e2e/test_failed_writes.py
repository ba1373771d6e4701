"""A write that fails while the solver goes on still ends the run, and costs nothing written before."""

import resource
import signal
import time

import h5py
from harness import TIMEOUT, assert_same_bits
from samples import ENDLESS_CHANNEL, TINY


def test_failed_frame_ends_a_run_that_has_no_other_file_due(duet):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    arguments = duet.run_arguments(TINY | {"lattice.size": [512, 512], "run.steps": 10**12})
    message = duet.command(*arguments, status=1, preexec_fn=limit_file_size).stderr
    assert "step-000000000000.h5: File too large" in message


def test_no_checkpoint_follows_a_failed_frame(duet):
    """A folder takes the name of a frame that is still to come."""
    every, folder = 20_000, duet.directory / "out"
    case = ENDLESS_CHANNEL | {"output.every": every, "checkpoint.every": every}
    process = duet.start(case)
    while not (folder / "series.csv").exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)
    process.send_signal(signal.SIGSTOP)
    step = every * (len(list((folder / "fields").iterdir())) + 2)
    obstacle = folder / "fields" / f"step-{step:012}.h5"
    obstacle.mkdir()
    process.send_signal(signal.SIGCONT)
    assert obstacle.name in process.communicate(timeout=TIMEOUT)[1]
    assert process.returncode == 1
    assert not (folder / "summary.json").exists()
    with h5py.File(folder / "checkpoint.h5") as checkpoint:
        assert checkpoint.attrs["step"] == step - every

    obstacle.rmdir()
    case |= {"run.steps": step + 1}
    assert_same_bits(duet.run(case), duet.run(case, output="unbroken"))
