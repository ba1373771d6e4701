"""The commands, their flags, and what they print."""

import contextlib
import json
import os
import pty
import re
import resource
import subprocess

import pytest
from harness import BINARY, ROOT, assert_close, files_under
from PIL import Image
from samples import TINY, pulse_through_grains

ENDLESS = TINY | {"lattice.size": [64, 64], "flow.acceleration": [0, 0], "run.steps": 10**9}
PROGRESS = r"\d+%  step \d+  \d+ MLUPS  [\d.]+ (s|min|h \d+ min) left"


def test_help_lists_commands_that_have_help_of_their_own(duet):
    overview = duet.command("--help").stdout
    commands = re.findall(r"^  ([a-z]+) ", overview, re.MULTILINE)
    assert {"run", "check", "bench", "keys"} <= set(commands)
    assert "Exit status" in overview
    for command in commands:
        assert duet.command(command, "--help").stdout.startswith(f"Usage: duet {command}")
    assert duet.command("help", "run").stdout == duet.command("run", "--help").stdout
    assert duet.command(status=2).stderr == overview


def test_version_is_the_projects(duet):
    version = re.search(r"project\(duet VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert duet.command("--version").stdout.startswith(f"duet {version} ")


def test_key_reference_in_the_docs_is_current(duet):
    markdown = duet.command("keys", "--markdown").stdout
    assert (ROOT / "docs" / "keys.md").read_text() == markdown, "run: duet keys --markdown > docs/keys.md"


def test_keys_gives_units_and_defaults(duet):
    text = duet.command("keys").stdout
    assert re.search(r"flow.viscosity .*m\^2/s.*required", text)
    assert re.search(r"flow.collision .*default auto", text)


def test_check_reports_and_writes_nothing(duet):
    case = {
        "lattice": {"size": [40, 20], "dx": 1e-4, "dt": 1e-3},
        "geometry.shapes": [{"box": [1e-3, 0, 2e-3, 1e-3]}],
        "flow.viscosity": 1e-6,
        "scalar.diffusivity": 2e-7,
        "boundaries": {"left": {"velocity": [1e-3, 0]}, "right": {"pressure": 0}, "top": "wall"},
        "run.time": 2,
    }
    process = duet.check(case)
    facts = ["40 x 20 cells", "0.8750", "dt = 0.001 s", "relaxation times 0.8 ", "2000 steps"]
    for words in [*facts, "percolates along x", "Mach", "Reynolds", "Peclet", "memory", "disk"]:
        assert words in process.stdout
    assert process.stderr == ""
    assert [path.name for path in duet.directory.iterdir()] == ["case.cfg"]


def test_check_draws_the_geometry_even_of_a_refused_case(duet):
    duet.check(TINY | {"boundaries.left": {"velocity": [0.01, 0]}}, "--picture", "blocked.png", status=2)
    with Image.open(duet.directory / "blocked.png") as picture:
        assert min(picture.size) > 200


def test_picture_never_replaces_the_cases_image(duet):
    case = pulse_through_grains(duet, 20, 16)
    duet.write_case(case)
    before = files_under(duet.directory)
    assert "which the case reads" in duet.check(case, "--picture", "./solid.png", status=2).stderr
    assert files_under(duet.directory) == before


def test_set_overrides_keys_and_constants(duet):
    case = TINY | {"constants": {"a": 1e-6}, "flow.acceleration": ["a", 0]}
    result = duet.run(
        case, "--set", "constants.a=3e-6", "--set=run.time=50", "--set", "lattice.precision=double"
    )
    assert_close(result.final["mean_ux"], 50 * 3e-6, rel=1e-10)


def test_result_goes_under_out_by_the_cases_name(duet):
    process = duet.command("run", duet.write_case(TINY), "--backend", "cpu", "--threads", 1, "--quiet")
    assert process.stdout == process.stderr == ""
    assert (duet.directory / "out" / "case" / "summary.json").is_file()


def test_bench_prints_json(duet):
    flags = [
        "--sizes",
        "24,40x9",
        "--seconds",
        0.02,
        "--backend",
        "cpu",
        "--threads",
        1,
        "--steps-per-pass",
        2,
    ]
    rows = json.loads(duet.command("bench", "--json", *flags).stdout)
    assert [(row["nx"], row["ny"], row["backend"]) for row in rows] == [(24, 24, "cpu"), (40, 9, "cpu")]
    for row in rows:
        assert row["steps_per_pass"] == 2
        assert row["mlups"] > 0
        assert_close(row["roofline_mlups"], 1e3 * row["copy_gb_per_s"] / 145, rel=1e-6)


@pytest.mark.parametrize(("model", "values"), [("flow", 18), ("frozen", 22), ("medium", 39)])
def test_bench_prints_a_table_and_plots_it(duet, model, values):
    flags = (
        "--sizes",
        "40,20",
        "--seconds",
        0.02,
        "--backend",
        "cpu",
        "--threads",
        1,
        "--picture",
        "speed.svg",
    )
    table = duet.command("bench", "--model", model, *flags).stdout
    assert f"at {4 * values + 1} B an update" in table
    assert [float(row.split()[4]) > 0 for row in table.splitlines()[-2:]] == [True, True]
    assert "<svg" in (duet.directory / "speed.svg").read_text()


@pytest.mark.parametrize("model", ["second-fluid", "shan-chen"])
def test_bench_of_two_fluids_takes_thin_and_tiny_lattices(duet, model):
    flags = ("--sizes", "500x4,4x500,8", "--seconds", 0.02, "--backend", "cpu", "--threads", 1)
    rows = json.loads(duet.command("bench", "--json", "--model", model, *flags).stdout)
    assert [(row["nx"], row["ny"]) for row in rows] == [(500, 4), (4, 500), (8, 8)]
    assert all(row["mlups"] > 0 for row in rows)


def test_terminal_gets_a_bar_that_redraws_itself(duet):
    screen, terminal = pty.openpty()
    process = duet.start(ENDLESS, "--max-minutes", 0.015, stdout=terminal)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # how Linux says that the other end has closed
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    process.communicate()
    bars = [line for line in shown.decode().split("\n") if "\r[" in line]
    assert len(bars) == 1
    assert len(re.findall(rf"\r\[[# ]+\] +{PROGRESS}", bars[0])) >= 2


def test_log_gets_plain_lines(duet):
    process = duet.start(ENDLESS, "--max-minutes", 1)
    process.stdout.reconfigure(newline="")
    log = ""
    for line in process.stdout:
        log += line
        if re.search(PROGRESS, line):
            process.terminate()
    process.communicate()
    assert re.search(rf"^ *{PROGRESS}$", log, re.MULTILINE)
    assert not re.search("[\r\x1b]", log)


def test_failed_write_exits_with_1_and_the_run_can_be_repeated(duet):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    case = TINY | {"lattice.size": [64, 64]}
    message = duet.command(*duet.run_arguments(case), status=1, preexec_fn=limit_file_size).stderr
    assert "out/" in message
    assert "too large" in message
    assert duet.run(case).summary["status"] == "done"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("rnu case.cfg", "Did you mean `duet run`?"),
        ("case.cfg", "Did you mean `duet run case.cfg`?"),
        ("run", "a case file is missing"),
        ("run absent.cfg", "absent.cfg"),
        ("run case.cfg other.cfg", 'unexpected argument "other.cfg"'),
        ("run case.cfg --treads 2", "Did you mean --threads?"),
        ("render out -o a.png", "Did you mean --output?"),
        ("render out --time 3", "`duet render --help` lists"),
        ("run case.cfg --threads 0", "--threads 0: give a whole number"),
        ("run case.cfg --output", "--output needs a value"),
        ("run case.cfg --backend gpu", "cuda"),
        ("run case.cfg --set flow.viscosity", "KEY=VALUE"),
        ("run case.cfg --set flow.viscocity=1", "flow.viscosity"),
        ("check case.cfg --picture a.jpg", ".png"),
        ("bench --sizes 12y4", "4096x512"),
        ("bench --picture speed.gif", ".png"),
        ("bench --model gas", "frozen"),
        ("bench --workload cylinder,rock --write-cases cases", "rock_tracer"),
        ("bench --suite --precision double", "--scale"),
    ],
)
def test_bad_command_line(duet, arguments, words):
    duet.write_case(TINY)
    assert words in duet.command(*arguments.split(), status=2).stderr
    assert [path.name for path in duet.directory.iterdir()] == ["case.cfg"]


def test_installed_program_runs(duet):
    if not (BINARY.parent / "cmake_install.cmake").exists():
        pytest.skip(f"{BINARY} is not in a build folder")
    prefix = duet.directory / "prefix"
    install = ["cmake", "--install", BINARY.parent, "--prefix", prefix]
    subprocess.run(install, check=True, env=os.environ | {"DESTDIR": ""})
    duet.command(*duet.run_arguments(TINY), binary=prefix / "bin" / "duet")
    assert (duet.directory / "out" / "final.png").is_file()
