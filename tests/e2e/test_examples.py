"""The cases in config/, and `duet examples`."""

import re

import numpy as np
import pytest
from harness import ROOT, assert_close, files_under

CONFIG = ROOT / "config"
NAMES = sorted(path.stem for path in CONFIG.glob("*.cfg"))


def test_list_describes_every_example_and_writes_nothing(duet):
    rows = [line.split(maxsplit=1) for line in duet.command("examples").stdout.splitlines()]
    assert [name for name, _ in rows] == NAMES
    assert all(title[0].isupper() and title.endswith(".") for _, title in rows)
    assert not files_under(duet.directory)


def test_copy_brings_its_data_and_may_be_repeated(duet):
    duet.command("examples", "porous_tracer")
    case = (CONFIG / "porous_tracer.cfg").read_bytes().replace(b"../data/", b"")
    expected = {"porous_tracer.cfg": case, "grains.png": (ROOT / "data" / "grains.png").read_bytes()}
    assert files_under(duet.directory) == expected
    (duet.directory / "grains.png").unlink()
    assert "porous_tracer.cfg is already here" in duet.command("examples", "porous_tracer.cfg").stdout
    assert files_under(duet.directory) == expected


@pytest.mark.parametrize("name", ["porous_tracer.cfg", "grains.png"])
@pytest.mark.parametrize("change", [bytes.swapcase, lambda old: old + b"#"], ids=["same size", "longer"])
def test_copy_never_replaces_a_changed_file(duet, name, change):
    duet.command("examples", "porous_tracer")
    mine = change((duet.directory / name).read_bytes())
    for path in duet.directory.iterdir():
        path.unlink()
    (duet.directory / name).write_bytes(mine)
    assert f"{name} is already here" in duet.command("examples", "porous_tracer", status=2).stderr
    assert files_under(duet.directory) == {name: mine}


def test_copy_leaves_a_dangling_link(duet):
    (duet.directory / "channel.cfg").symlink_to("elsewhere.cfg")
    duet.command("examples", "channel", status=2)
    assert (duet.directory / "channel.cfg").is_symlink()


@pytest.mark.parametrize("name", ["chanel", "channels", "../config/channel", ""])
def test_unknown_example_is_named_beside_those_that_exist(duet, name):
    message = duet.command("examples", name, status=2).stderr
    assert f'"{name}"' in message
    assert ", ".join(NAMES) in message
    assert not files_under(duet.directory)


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"capillary_curves"}))  # which takes no steps
def test_example_is_sound_and_starts(duet, name):
    duet.command("examples", name)
    case = duet.directory / f"{name}.cfg"
    assert "warning" not in duet.check(case).stderr
    if "mineral" in case.read_text():  # which counts in time alone
        result = duet.run(case, "--set", "run.time=1e-3")
        assert result.summary["status"] == "done" and np.isfinite(result.last("scalar")).all()
        return
    result = duet.run(case, "--set", "run.steps=20", status=None)
    # A steady Darcy flow is one solve.
    endings = [("steady", 0)] if name in ("darcy_layers", "thiem") else [("done", 20), ("not-steady", 20)]
    assert (result.summary["status"], result.summary["steps"]) in endings
    assert np.isfinite(result.last("ux")).all()


def test_one_fluid_examples_leave_the_numerics_to_duet():
    for name in NAMES:
        text = re.sub("#.*", "", (CONFIG / f"{name}.cfg").read_text())
        if not re.search("second_fluid|shan_chen", text):
            assert not re.search(r"\b(dt|precision|collision|magic|initial_pressure) *=", text), name


@pytest.mark.long
def test_porous_tracer_accounts_for_its_pulse(duet):
    result = duet.run(CONFIG / "porous_tracer.cfg")
    series = result.series
    assert result.summary["warnings"] == []
    assert_close(result.summary["permeability_darcy"], 161.71, rel=0.005)
    injected = 5e-5 * 180e-5 * np.minimum(series["time"], 5)
    assert_close(-series["left.scalar_passed"], injected, rel=1e-3)
    assert_close(series["scalar_total"] + series["right.scalar_passed"], injected, rel=1e-3)
    assert series["scalar_min"].min() > -0.01
    assert series["scalar_max"].max() < 1.01
    assert 30 < series["time"][series["right.scalar_mean"].argmax()] < 40


def test_obstacle_sheds_the_heat_that_the_flow_carries_off(duet):
    result = duet.run(CONFIG / "obstacle_81.cfg")
    final = result.final
    assert result.summary["warnings"] == []
    assert result.last("scalar").shape == (81, 81)
    assert_close(final["right.scalar_flux"], -final["post.scalar_flux"], rel=1e-3)
    assert abs(final["post.force_y"]) < 1e-5 * final["post.force_x"]
    assert final["wake.ux"] < 0


def test_channel_gives_the_answer_in_its_comment(duet):
    summary = duet.run(CONFIG / "channel.cfg").summary
    assert_close(summary["final"]["max_speed"], 1.25e-3, rel=3e-3)
    assert_close(summary["permeability"], 1e-6 / 12, rel=3e-3)
