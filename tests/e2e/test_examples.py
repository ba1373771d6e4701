"""The cases in config/."""

import numpy as np
import pytest
from harness import ROOT, assert_close

CONFIG = ROOT / "config"


@pytest.mark.parametrize("case", sorted(CONFIG.glob("*.cfg")), ids=lambda path: path.stem)
def test_example_is_sound_and_starts(duet, case):
    report = duet.check(case)
    assert "warning" not in report.stderr
    if "runs on the settled flow" in report.stdout:
        return  # its first step comes only after the whole flow has settled
    result = duet.run(case, "--set", "run.steps=20", status=None)
    assert result.summary["status"] in ("done", "not-steady")
    assert result.summary["steps"] == 20
    assert np.isfinite(result.last("ux")).all()


@pytest.mark.long
def test_porous_tracer_accounts_for_its_pulse(duet):
    result = duet.run(CONFIG / "porous_tracer.cfg")
    series = result.series
    assert result.summary["warnings"] == []
    assert_close(result.summary["permeability_darcy"], 155.6, rel=0.005)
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
