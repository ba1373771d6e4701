"""`duet validate`, from the build folder and from an installed tree."""

import os
import re
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from harness import BINARY, ROOT, TESTS_ALL, assert_close, centres

MACHINE = ["--backend", "cpu", "--threads", "1"]
ONLY_WITH_ALL = pytest.mark.skipif(not TESTS_ALL, reason="a shorter test has this law; set DUET_TEST_ALL=1")
TOTAL = re.compile(r"^(\d+) of (\d+) checks passed", re.MULTILINE)


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def installed(tmp_path):
    """An installation that was moved afterwards, with its table of heated cavities cut to the cheapest."""
    subprocess.run(["cmake", "--install", BINARY.parent, "--prefix", tmp_path / "first"], check=True)
    prefix = shutil.move(tmp_path / "first", tmp_path / "moved here")
    edit(prefix / "share/duet/data/reference/heated_cavity.csv", r"^1e[456],.*\n", "")
    return prefix


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), flags=re.MULTILINE)
    assert count
    path.write_text(text)


def validate_cavity(duet, prefix, *arguments, status=0):
    binary = prefix / "bin/duet"
    return duet.command(
        "validate", "heated_cavity", *arguments, *MACHINE, binary=binary, status=status
    ).stdout


@pytest.mark.parametrize(
    ("name", "checks"),
    [
        ("cylinder_array", "7"),
        ("turning_cylinder", "2"),
        ("rayleigh_benard", "2"),
        ("henry", "6"),
        ("elder", "5"),
        ("horton_rogers_lapwood", "5"),
        ("theis", "3"),
        ("thiem", "3"),
        ("recharge_mound", "2"),
        ("doublet", "2"),
        ("layered_flow", "4"),
        ("entry_pressure", "2"),
        pytest.param("laplace", "3", marks=ONLY_WITH_ALL),
        ("shan_chen_laplace", "3"),
        ("falling_drop", "7"),
    ],
)
def test_cheap_benchmark_passes_and_leaves_nothing(duet, temporary, name, checks):
    process = duet.command("validate", name, *MACHINE)
    assert TOTAL.search(process.stdout).groups() == (checks, checks)
    assert process.stderr == ""
    assert list(duet.directory.rglob("*")) == [temporary]


def test_porous_cavity_passes_at_the_cheaper_darcy_number(duet, installed):
    edit(installed / "share/duet/data/reference/porous_cavity.csv", r"^1e-4,.*\n", "")
    process = duet.command("validate", "porous_cavity", *MACHINE, binary=installed / "bin/duet")
    assert TOTAL.search(process.stdout).groups() == ("3", "3")


def test_array_dispersion_passes_at_the_cheaper_porosity(duet, installed):
    edit(installed / "share/duet/data/reference/array_dispersion.csv", r"^0\.5,.*\n", "")
    process = duet.command("validate", "array_dispersion", *MACHINE, binary=installed / "bin/duet")
    assert TOTAL.search(process.stdout).groups() == ("6", "6")


def test_installed_tree_reads_its_own_files_and_keeps_results(duet, installed):
    for flags, cells in (([], 32), (["--full"], 64)):
        report = validate_cavity(duet, installed, "--output", "kept", *flags)
        assert TOTAL.search(report).groups() == ("1", "1")
        line = re.search(r"Nusselt number +(\S+) +1\.118 +\S+% +0\.5% +pass +de Vahl Davis 1983", report)
        assert_close(float(line[1]), 1.118, rel=1e-3)
        result = duet.directory / "kept/heated_cavity/0"
        assert f'"1 {cells} {cells}"' in (result / "result.xdmf").read_text()
        assert (result / "final.png").exists()


@pytest.mark.parametrize(
    ("file", "pattern", "replacement", "complaint"),
    [
        ("data/reference/heated_cavity.csv", "1.118", "1.125", "MISS"),
        ("data/reference/heated_cavity.csv", "1.118", "", "MISS"),
        ("data/reference/heated_cavity.csv", "^1e3.*", "", "has no rows"),
        ("config/heated_cavity.cfg", r'\[0, "b"\]', "[0, 0]", "MISS"),
        ("config/heated_cavity.cfg", "steady = ", "steps = 10; steady = ", "FAILED with constants.Ra=1000"),
        ("config/heated_cavity.cfg", "viscosity =", "viscosty =", "viscosty"),
    ],
    ids=["other reference", "no reference", "empty table", "no buoyancy", "not steady", "bad case"],
)
def test_miss_or_failure_gives_exit_1(duet, installed, temporary, file, pattern, replacement, complaint):
    edit(installed / "share/duet" / file, pattern, replacement)
    report = validate_cavity(duet, installed, status=1)
    assert complaint in report
    assert TOTAL.search(report)[1] == "0"
    assert not os.listdir(temporary)


def test_failed_benchmark_does_not_stop_the_next(duet, installed):
    (installed / "share/duet/config/lid_cavity.cfg").unlink()
    report = validate_cavity(duet, installed, "lid_cavity", status=1)
    assert "1 of 1 checks passed, and 1 benchmark could not be finished" in report


def test_unknown_name_is_refused_with_the_list(duet):
    process = duet.command("validate", "lid_cavity", "cavity", "--output", "kept", *MACHINE, status=2)
    assert 'no benchmark "cavity"' in process.stderr
    names = re.findall(r"^  (\w+) ", process.stderr, re.MULTILINE)
    assert len(names) >= 8
    assert all((ROOT / "config" / f"{name}.cfg").exists() for name in names)
    assert process.stdout == ""
    assert not os.listdir(duet.directory)


def test_benchmark_without_a_cheap_size_asks_for_full(duet):
    process = duet.command("validate", "turbulent_convection", *MACHINE, status=2)
    assert "Add --full" in process.stderr
    assert process.stdout == ""


def test_interrupt_stops_it_and_cleans_up(temporary):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [BINARY, "validate", "cylinder_shedding", "taylor_aris", *MACHINE], **pipes
    ) as process:
        while process.poll() is None and not list(temporary.rglob("series.csv")):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        stdout, stderr = process.communicate(timeout=30)
    assert process.returncode == 5
    assert "SIGINT" in stderr
    assert "FAILED" not in stdout
    assert "taylor_aris" not in stdout
    assert not os.listdir(temporary)


def test_staircase_wall_misses_the_order_of_a_curved_one(duet):
    """The turning cylinder's case, with the resting wall taken from square pixels."""
    grids, errors = [16, 24, 32, 48, 64, 96, 128], []
    for cells in grids:
        place = (centres(cells + 2) - 1) * 4 / cells - 2  # in radii of the inner cylinder
        x, y = np.meshgrid(place, place)
        image = duet.write_image(np.hypot(x, y) >= 2)
        overrides = [
            "--set",
            f"constants.N={cells}",
            "--set",
            f"geometry.image={image}",
            "--set",
            "geometry.walls=pixels",
        ]
        result = duet.run(ROOT / "config/turning_cylinder.cfg", *overrides, "--overwrite")
        exact = (1e-3 * (4 / (x**2 + y**2) - 1) / 3 * (1j * x - y))[result.fluid]
        velocity = (result.last("ux") + 1j * result.last("uy"))[result.fluid]
        errors.append(np.linalg.norm(velocity - exact) / np.linalg.norm(exact))
    order = -np.polyfit(np.log(grids), np.log(errors), 1)[0]
    print(f"errors {np.array(errors)}, order {order:.2f}")
    assert 0.8 < order < 1.5
