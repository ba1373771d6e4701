"""duetlbm.run, and the worked script."""

import json
import os
import re
import signal
import subprocess
import sys

import numpy as np
import pytest
from harness import BINARY, ROOT, TIMEOUT, assert_close

import duetlbm

SLIT = {
    "lattice.size": [4, 8],
    "flow.viscosity": 0.1,
    "flow.acceleration": [1e-5, 0],
    "boundaries.top": "wall",
    "run.steps": 2000,
}
ENVIRONMENT = os.environ | {"DUET": str(BINARY), "PYTHONPATH": str(ROOT / "tools")}


@pytest.fixture
def run(duet, monkeypatch):
    monkeypatch.chdir(duet.directory)
    monkeypatch.setenv("DUET", str(BINARY))
    case = duet.write_case(SLIT)
    return lambda overrides=None, **options: duetlbm.run(case, overrides, backend="cpu", threads=1, **options)


def test_run_returns_the_result_in_silence(run, duet, capfd):
    result = run()
    assert result.attrs["source"] == str(duet.directory / "out" / "case" / "result.h5")
    assert_close(duetlbm.summary(result)["permeability"], 8**2 / 12 + 1 / 24, rel=1e-4)
    assert capfd.readouterr() == ("", "")
    run(progress=True)
    assert "permeability" in capfd.readouterr().out


def test_overrides_of_every_kind_arrive(run, duet):
    solid = np.zeros((8, 4), bool)
    solid[2] = True
    image = duet.directory / duet.write_image(solid, 'a "quoted" \\ é.png')
    overrides = {
        "geometry": {"image": image},
        "flow.viscosity": "1/6",
        "flow.acceleration": np.array([1e-6 / 3, 0]),
        "medium.permeability": float("inf"),
        "probes": [{"name": "-p", "at": (1.5, np.float32(5.5))}],
        "run.steps": np.int64(7),
        "checkpoint.enabled": False,
    }
    result = run(overrides, output=duet.directory / "-odd name")
    assert result.solid.values.tolist() == solid.tolist()
    assert result.step.values.tolist() == [0, 7]
    assert repr(1e-6 / 3) in result.attrs["case"]
    assert "-p.ux" in duetlbm.series(result)
    assert not (duet.directory / "-odd name" / "checkpoint.h5").exists()
    with pytest.raises(TypeError, match="None"):
        run({"run.steps": None})


def test_refusal_carries_the_programs_message(run, duet):
    with pytest.raises(duetlbm.CaseError) as caught:
        run({"flow.viscosty": 1})
    assert f"error: {caught.value}\n" == duet.refuse(SLIT, "--set", "flow.viscosty=1")
    assert (caught.value.status, caught.value.folder) == (2, None)


def test_another_case_needs_overwrite(run):
    run()
    with pytest.raises(duetlbm.CaseError, match="--overwrite"):
        run({"flow.viscosity": 0.2})
    assert "0.2" in run({"flow.viscosity": 0.2}, overwrite=True).attrs["case"]


@pytest.mark.filterwarnings("ignore::duetlbm.DuetWarning")
@pytest.mark.parametrize(
    ("overrides", "options", "error", "status"),
    [
        ({"run.steady": 1e-3, "run.steps": 50}, {}, duetlbm.NotSteadyError, "not-steady"),
        ({"run.steps": 1e9}, {"max_minutes": 1e-4}, duetlbm.StoppedError, "interrupted"),
        ({"flow.acceleration": [1e-3, 0], "flow.viscosity": 1e-4}, {}, duetlbm.DivergedError, "diverged"),
    ],
)
def test_unfinished_run_raises_and_names_its_folder(run, overrides, options, error, status):
    with pytest.raises(error) as caught:
        run(overrides, **options)
    summary = duetlbm.summary(caught.value.folder)
    assert (summary["status"], summary["reason"]) == (status, str(caught.value))


def test_warnings_are_pythons(run):
    with pytest.warns(duetlbm.DuetWarning, match="Peclet|sharper than the cells"):
        run({"scalar": {"diffusivity": 1e-6, "initial": "x"}})


def test_missing_program_is_named(run):
    with pytest.raises(duetlbm.RunError, match="cannot find the program no-duet"):
        run(program="no-duet")


def test_interrupt_leaves_a_checkpoint(duet):
    script = "import duetlbm; duetlbm.run('case.cfg', backend='cpu', threads=1, max_minutes=1, progress=True)"
    duet.write_case(SLIT | {"run.steps": 1e12})
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=duet.directory,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as python:
        python.stdout.readline()
        python.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in python.communicate(timeout=TIMEOUT)[1]
    assert "SIGTERM" in json.loads((duet.directory / "out/case/summary.json").read_text())["reason"]
    assert (duet.directory / "out/case/checkpoint.h5").is_file()


def test_worked_script_finds_taylor_aris_dispersion_in_an_image_of_a_slit(duet):
    solid = np.ones((14, 300), bool)
    solid[1:-1] = False
    script = ROOT / "tools" / "image_to_dispersion.py"
    command = [
        sys.executable,
        script,
        duet.write_image(solid),
        "--pixel=5e-6",
        "--flux=2.5e-4",
        "--threads=1",
    ]
    process = subprocess.run(
        command, cwd=duet.directory, env=ENVIRONMENT, capture_output=True, text=True, timeout=TIMEOUT
    )
    assert (process.returncode, process.stderr) == (0, "")
    found = {name: float(value) for name, value in re.findall(r"(\D+?)  +(\S+).*\n", process.stdout)}
    porosity, gap, diffusivity = 12 / 14, 12 * 5e-6, 1e-9
    velocity = 2.5e-4 / porosity
    assert_close(found["permeability"], porosity * gap**2 / 12, rel=0.005)
    assert_close(found["pore velocity"], velocity, rel=1e-3)
    assert_close(found["dispersion"], diffusivity * (1 + (velocity * gap / diffusivity) ** 2 / 210), rel=0.01)
    assert (duet.directory / "out/dispersion/dispersion.png").is_file()
