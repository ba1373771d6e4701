"""Awkward lattices, and the choice of back end, which must never change a bit."""

import numpy as np
import pytest
from harness import EMULATED, Duet, Result, assert_same_bits, needs_emulator
from launcher import needs_mpi, run_on
from samples import BUSY_AQUIFER, STEADY_INLET, TINY, TWO_FLUIDS, pulse_through_grains

AWKWARD = [(250, 37), (33, 17), (1, 64), (64, 1), (4, 70_000)]


@pytest.fixture(scope="module")
def cuda_probe(tmp_path_factory):
    duet = Duet(tmp_path_factory.mktemp("probe"))
    return duet.command("check", duet.write_case(TINY), "--backend", "cuda", status=None)


@pytest.fixture
def gpu(cuda_probe):
    if cuda_probe.returncode != 0:
        pytest.skip(cuda_probe.stderr.removeprefix("error: ").strip())


def stirred(duet, nx, ny):
    """Periodic, with something different in every cell."""
    solid = np.random.default_rng(3).random((ny, nx)) < 0.1
    return solid, {
        "geometry.image": duet.write_image(solid),
        "flow.viscosity": 0.1,
        "flow.acceleration": [1e-5, 2e-5],
        "flow.initial_velocity": ["0.01 * noise(x, y)", "0.01 * noise(y, x)"],
        "scalar.diffusivity": 0.1,
        "scalar.initial": "noise(x + 0.1, y)",
        "run.steps": 17,
        "checkpoint.enabled": False,
    }


@pytest.mark.parametrize(("nx", "ny"), AWKWARD)
def test_awkward_lattice_keeps_its_shape_at_any_depth(duet, nx, ny):
    solid, case = stirred(duet, nx, ny)
    plain = duet.run(case, "--steps-per-pass", 1, output="plain")
    assert plain.read("scalar").shape == (2, ny, nx)
    assert np.array_equal(plain.fluid, ~solid)
    assert plain.last("scalar")[~solid].all()
    for depth, threads in ((4, 1), (7, 2)):
        assert_same_bits(duet.run(case, "--steps-per-pass", depth, threads=threads, output=str(depth)), plain)


@pytest.mark.parametrize(("nx", "ny"), AWKWARD)
def test_gpu_agrees_on_an_awkward_lattice(gpu, duet, nx, ny):
    _, case = stirred(duet, nx, ny)
    cpu = duet.run(case)
    for name, flags in {"chosen": (), "one": ("--steps-per-pass", 1)}.items():
        assert_same_bits(duet.run(case, *flags, backend="cuda", output=name), cpu)


@pytest.mark.parametrize("precision", ["single", "double"])
def test_gpu_and_cpu_take_over_from_each_other(gpu, duet, start, precision):
    case = pulse_through_grains(duet, 250, 37) | STEADY_INLET | start | {"lattice.precision": precision}
    assert duet.run(case | {"run.steps": 337}, backend="cuda").summary["backend"] == "cuda"
    duet.run(case | {"run.steps": 600})
    assert_same_bits(duet.run(case, backend="cuda"), duet.run(case, output="cpu"))


@needs_mpi
@pytest.mark.parametrize(("nx", "ny"), [(250, 37), (700, 1100)], ids=["tiles", "marches"])
def test_two_ranks_on_gpus_agree_with_one(gpu, duet, start, nx, ny):
    case = pulse_through_grains(duet, nx, ny) | STEADY_INLET | start
    assert_same_bits(run_on(duet, 2, case, backend="cuda"), duet.run(case, backend="cuda", output="one"))


@needs_mpi
@pytest.mark.parametrize(("model", "keys", "scalar"), TWO_FLUIDS)
def test_two_fluids_on_two_gpu_ranks_agree_with_the_cpu(gpu, duet, model, keys, scalar):
    case = {
        "geometry.image": duet.write_image(np.random.default_rng(5).random((1100, 700)) < 0.02),
        "flow.viscosity": 1 / 6,
        "flow.acceleration": [0, 1e-5],
        model: keys | {"initial": "sin(x / 20) > cos(y / 15)"},
        "run.steps": 200,
    } | scalar
    assert_same_bits(run_on(duet, 2, case, backend="cuda"), duet.run(case, output="cpu"))


def test_members_of_a_sweep_on_a_gpu_agree_with_the_cpu(gpu, duet, start):
    """More of them than share a launch."""
    case = pulse_through_grains(duet, 81, 81) | STEADY_INLET | start
    values = [f"{0.05 + 0.001 * index:.3f}" for index in range(60)]
    flags = "--vary", f"flow.viscosity={','.join(values)}", "--backend", "cuda", "--output", "sweep"
    process = duet.command("sweep", duet.write_case(case), *flags)
    for index, value in enumerate(values):
        single = duet.run(case, "--set", f"flow.viscosity={value}", "--overwrite")
        assert_same_bits(Result(duet.directory / "sweep" / str(index), process), single)


def test_auto_says_which_back_end_it_chose(duet, cuda_probe):
    result = duet.run(TINY, backend="auto")
    chosen = "cuda" if cuda_probe.returncode == 0 else "cpu"
    assert result.summary["backend"] == chosen
    assert f"back end      {chosen}" in result.stdout


def test_missing_gpu_is_an_error_with_a_cure(duet, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    process = duet.command(*duet.run_arguments(TINY, backend="cuda"), status=None)
    assert process.returncode in (1, 2)  # a build without CUDA calls it a bad flag
    assert "--backend cpu" in process.stderr
    assert not (duet.directory / "out").exists()


def test_gpu_agrees_on_an_aquifer(gpu, duet):
    assert_same_bits(duet.run(BUSY_AQUIFER, backend="cuda", output="gpu"), duet.run(BUSY_AQUIFER))


@needs_emulator
def test_emulated_gpu_agrees_on_an_aquifer(duet):
    arguments = duet.run_arguments(BUSY_AQUIFER, backend="cuda", output="gpu")
    emulated = Result(duet.directory / "gpu", duet.command(*arguments, binary=EMULATED))
    assert_same_bits(emulated, duet.run(BUSY_AQUIFER))
