"""Installing: the Debian package, a fresh clone, the Python package, the man page and bash completion."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from harness import BINARY, ROOT, TIMEOUT, assert_close, stand_in

BUILD = BINARY.parent
INSTALLED = [
    "bin/duet",
    "share/duet/config/porous_tracer.cfg",
    "share/duet/data/reference/henry.csv",
    "share/man/man1/duet.1.gz",
    "share/bash-completion/completions/duet",
    "share/doc/duet/copyright",
    "share/doc/duet/docs/keys.md",
    "share/doc/duet/tools/image_to_dispersion.py",
]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]


def call(*command, cwd=None, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    process = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True, timeout=TIMEOUT
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the source as it stands, committed or not."""
    repository = tmp_path_factory.mktemp("origin") / "duet.git"
    call("git", "init", "--bare", repository)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "--git-dir", repository
    call(*git, "--work-tree", ROOT, "add", "--all", cwd=ROOT)
    call(*git, "--work-tree", ROOT, "commit", "--no-gpg-sign", "--no-verify", "--message", "Source")
    return repository.as_uri()


@pytest.fixture
def flags_by_command(duet):
    commands = re.findall(r"^  ([a-z]+) ", duet.command("--help").stdout, re.MULTILINE)
    assert {"run", "examples"} < set(commands)
    helps = {name: duet.command(name, "--help").stdout for name in commands}
    return {name: re.findall(r"^  (--\S+)", text, re.MULTILINE) for name, text in helps.items()}


def run_first_example(prefix, folder, flags=""):
    """The README's commands, with the installed program. Returns the summary."""
    assert [name for name in INSTALLED if not (prefix / name).is_file()] == []
    with (prefix / INSTALLED[1]).open("a") as case:
        case.write("# installed\n")
    folder.mkdir()
    commands = f"duet examples porous_tracer && duet run porous_tracer.cfg {flags}"
    call("sh", "-c", commands, cwd=folder, PATH=f"{prefix}/bin:{os.defpath}")
    assert (folder / "porous_tracer.cfg").read_text().endswith("# installed\n")
    assert (folder / "out/porous_tracer/final.png").is_file()
    return json.loads((folder / "out/porous_tracer/summary.json").read_text())


@pytest.mark.long
def test_debian_package(tmp_path):
    as_it_is = "-D", "CPACK_DUET_ONE_ARCHITECTURE="  # other tests are running this build
    call("cpack", "--config", BUILD / "CPackConfig.cmake", *as_it_is, "-B", tmp_path, cwd=tmp_path)
    (package,) = tmp_path.glob("duet_*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends")
    for name in "libhdf5", "libconfig", "libmuparser", "libcairo", "libgomp", "fonts-dejavu-core":
        assert name in depends
    assert not re.search("cuda|nvidia|-dev", depends)
    assert all(" root/root " in line for line in call("dpkg-deb", "--contents", package).splitlines())

    call("dpkg-deb", "--extract", package, tmp_path / "root")
    assert not re.search("cuda|nvidia|RPATH|RUNPATH", call("objdump", "-p", tmp_path / "root/usr/bin/duet"))
    for name in "duet.h", "libduet.so", "duet.pc", "duetConfig.cmake":
        assert [path.is_file() for path in (tmp_path / "root/usr").rglob(name)] == [True]
    as_far_as_the_picture = "--threads 1 --set run.time=18"
    summary = run_first_example(tmp_path / "root/usr", tmp_path / "work", as_far_as_the_picture)
    assert_close(summary["permeability_darcy"], 161.71, rel=0.005)
    rest = re.search(r"^duet examples porous_tracer .*\n([^`]+)```", (ROOT / "README.md").read_text(), re.M)[
        1
    ]
    call("sh", "-ec", rest, cwd=tmp_path / "work", PATH=f"{tmp_path}/root/usr/bin:{os.defpath}")


@pytest.mark.long
def test_fresh_clone_installs_and_is_then_not_needed(tmp_path, git_url):
    clone = tmp_path / "clone"
    call("git", "clone", git_url, clone)
    options = "-GNinja", "-DDUET_CUDA=OFF", "-DDUET_MPI=OFF", "-DCMAKE_C_COMPILER_LAUNCHER=ccache"
    call("cmake", "-S", ".", "-B", "build", *options, cwd=clone)
    call("cmake", "--build", "build", "--parallel", 2, cwd=clone, CCACHE_BASEDIR=clone)
    call("cmake", "--install", "build", "--prefix", tmp_path / "a prefix", cwd=clone)
    shutil.rmtree(clone)
    corner = "--backend cpu --threads 1 --set 'geometry.crop=[0, 0, 60, 60]' --set run.time=1"
    assert run_first_example(tmp_path / "a prefix", tmp_path / "work", corner)["status"] == "done"

    launched = os.environ | {"OMPI_COMM_WORLD_SIZE": "2", "OMPI_COMM_WORLD_RANK": "0"}
    refused = subprocess.run([tmp_path / "a prefix/bin/duet", "run"], env=launched, capture_output=True)
    assert refused.returncode == 2
    assert b"started 2 ranks, but this build has no MPI" in refused.stderr


@pytest.mark.long
def test_pip_alone_installs_the_package_the_library_and_the_program(tmp_path, git_url, monkeypatch):
    environment, work = tmp_path / "an environment", tmp_path / "work"
    venv.create(environment)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    (site / "dependencies.pth").write_text("\n".join(path for path in sys.path if path.endswith("-packages")))
    python = environment / "bin/python"
    # With these, the objects are those that ccache already has.
    options = "-DDUET_CUDA=OFF -DDUET_MPI=OFF -DCMAKE_C_COMPILER_LAUNCHER=ccache"
    cached = {"CMAKE_ARGS": options, "SKBUILD_BUILD_DIR": "build", "CCACHE_BASEDIR": tmp_path}
    call(python, "-m", "pip", "install", *OFFLINE, f"git+{git_url}", TMPDIR=tmp_path, **cached)

    work.mkdir()
    monkeypatch.delenv("DUET")
    commands = "duet examples channel && duet validate darcy_layers --backend cpu --threads 1"
    call("/bin/sh", "-c", commands, cwd=work, PATH=environment / "bin")
    stand_in(work, "duet", "exit 1")
    script = """if True:
        import duetlbm
        case = "channel.cfg", {"run": {"steps": 20}, "lattice.precision": "double"}
        simulation = duetlbm.Simulation(*case, threads=1)
        simulation.advance(20)
        print(duetlbm.__file__, (duetlbm.run(*case, threads=1).ux[-1] == simulation["ux"]).all().item())"""
    assert call(python, "-c", script, cwd=work, PATH=work) == f"{site}/duetlbm/__init__.py True\n"


def test_package_reads_results_where_the_solver_cannot_be_built(duet, monkeypatch):
    pip, site = (sys.executable, "-m", "pip"), duet.directory / "site"
    call(*pip, "wheel", *OFFLINE, "--wheel-dir", duet.directory, ROOT, CC="false")
    call(*pip, "install", *OFFLINE, "--target", site, *duet.directory.glob("*.whl"))

    version = duet.command("--version").stdout.split()[1]
    assert sorted(path.name for path in site.iterdir()) == ["duetlbm", f"duetlbm-{version}.dist-info"]
    assert (site / "duetlbm" / "py.typed").is_file()
    script = """if True:
        import duetlbm, pytest, sys
        with pytest.raises(duetlbm.RunError, match="pip install -v"):
            duetlbm.Simulation({})
        print(duetlbm.__file__, duetlbm.open(sys.argv[1]).ux.values.shape)"""
    result = ROOT / "tests/data/format_1/frozen"
    monkeypatch.delenv("DUET")
    printed = call(sys.executable, "-c", script, result, cwd=duet.directory, PYTHONPATH=site, PATH=site)
    assert printed == f"{site}/duetlbm/__init__.py (3, 8, 12)\n"


def test_man_page_has_every_command_and_flag(flags_by_command):
    page = gzip.decompress((BUILD / "duet.1.gz").read_bytes())
    shown = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=page, capture_output=True)
    assert (shown.returncode, shown.stderr) == (0, b"")
    text = shown.stdout.decode()
    sections = dict(re.findall(r"^   duet (\w+)(.*?)(?=^ {0,3}\w)", text, re.MULTILINE | re.DOTALL))
    flags = {name: re.findall(r"\n\n +(--\S+)", section) for name, section in sections.items()}
    assert {name: [*found, "--help"] for name, found in flags.items()} == flags_by_command
    assert re.search(r"EXIT STATUS\n +0 done", text)


def complete(*words):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _duet "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
    return call("bash", "-c", script, ROOT / "tools" / "completion.bash", BINARY, *words).split()


def test_completion_offers_every_command_and_flag(flags_by_command):
    assert complete("") == ["--help", "--version", *flags_by_command]
    assert {name: complete(name, "--") for name in flags_by_command} == flags_by_command


@pytest.mark.parametrize(
    ("words", "offer"),
    [
        (["examples", "porous_t"], ["porous_tracer"]),
        (["run", "--backend", "c"], ["cuda", "cpu"]),
        (["check", "a.cfg", "--set", "flow.visc"], ["flow.viscosity="]),
        (["run", "--output", ""], []),
        (["run", "--quiet", ""], []),
        (["nonsense", ""], []),
    ],
)
def test_completion_offers_values_or_leaves_file_names_to_bash(words, offer):
    assert complete(*words) == offer
