"""Curves at a stated capillary number, against closed forms."""

import re
import signal

import numpy as np
import pytest
from harness import assert_close, assert_same_run, wait_for
from test_protocols import PIXEL, TENSION, case_of, curves, picture

VISCOSITY = 1e-3  # dynamic, of the first fluid


def at_rate(geometry, angle, number, kind="drainage", ratio=1):
    return case_of(geometry, angle, kind) | {
        "protocol.capillary_number": number,
        "second_fluid.viscosity": ratio * 1e-6,
    }


def shapes(length, height, *items):
    return {"lattice": {"size": [length, height], "dx": PIXEL}, "geometry.shapes": list(items)}


def slit(length, width, lower=None):
    walls = {"box": [-1, -1, 1, 2 * PIXEL]} | (lower or {}), {"box": [-1, (2 + width) * PIXEL, 1, 1]}
    return shapes(length, width + 4, *walls)


def test_a_slit_takes_its_entry_pressure_and_poiseuilles_drop(duet):
    length, width, number, ratio, angle = 100, 12, 4e-3, 1.5, 60
    result = duet.run(at_rate(slit(length, width), angle, number, "imbibition", ratio))
    entry = 2 * TENSION * np.cos(np.radians(angle)) / (width * PIXEL)
    for branch, sign, entering in (("drainage", 1, ratio), ("imbibition", -1, 1)):
        found = curves(result, branch)
        inside = np.abs(found["saturation"] - 0.5) < 0.25
        saturation, pressure = found["saturation"][inside], found["capillary_pressure"][inside]
        speed = number * TENSION / (entering * VISCOSITY) * (width + 4) / width
        drop = 12 * VISCOSITY * speed * length / (width**2 * PIXEL)  # of the first fluid alone
        reservoir = entering * 4.5 / length * (width / (width + 4)) ** 3  # as far as the gauge
        viscous = sign * drop * (1 + (ratio - 1) * saturation + reservoir)
        assert_close(pressure - entry, viscous, rel=0.08)  # the moving meniscus has a drag of its own
        assert_close(np.polyfit(viscous, pressure, 1)[0], 1, rel=0.02)
        assert np.ptp(found["saturation"]) > 0.95
        assert np.all(sign * np.diff(found["saturation"]) > 0)
    saturations = result.read("phase")[:, result.fluid].astype(float).mean(1)
    assert_close(saturations, result.series["saturation"], absolute=1e-6)
    assert (result.folder / "curves.png").stat().st_size > 10000


def throat(radius, gap, length):
    places = [(length / 2 + 0.3, y) for y in (0, 2 * radius + gap)]
    discs = [{"circle": [x * PIXEL, y * PIXEL, radius * PIXEL]} for x, y in places]
    return shapes(length, 2 * radius + gap, *discs)


def test_a_throat_nears_purcells_pressure_as_the_flow_slows(duet):
    radius, gap, angle = 6, 10, 40
    place = np.linspace(-np.pi / 2, np.pi / 2, 2001)
    purcell = TENSION / PIXEL * np.cos(np.radians(angle) - place) / (gap / 2 + radius * (1 - np.cos(place)))
    excess = []
    for number in (6e-3, 1e-3):
        result = duet.run(at_rate(throat(radius, gap, 24), angle, number), "--overwrite")
        excess.append(curves(result)["capillary_pressure"].max() / purcell.max() - 1)
    assert excess[0] > 0.08 and abs(excess[1]) < 0.03


def test_layers_drag_each_other(duet):
    """Each fluid wets one wall, so a slug spreads into a layer, which the thinner fluid lubricates."""
    ratio = 3
    case = at_rate(slit(16, 16, {"contact_angle": 20}), 20, 1e-2, "relative-permeability", ratio)
    found = curves(duet.run(case))
    rows = np.flatnonzero(np.abs(found["saturation"] - 0.5) < 0.25)
    assert len(rows) >= 4
    y = (np.arange(4000) + 0.5) / 4000
    for row in rows:
        second = y < found["saturation"][row]
        viscosity = np.where(second, ratio, 1)
        speed = np.cumsum((np.average(y, weights=1 / viscosity) - y) / viscosity) / len(y)
        for fluid, own in enumerate((~second, second)):
            exact = 12 * (speed * viscosity * own).mean()
            assert_close(found[f"relative_permeability{fluid}"][row], exact, absolute=0.01)
    assert found["relative_permeability1"].max() > 1.1


def test_a_plugged_throat_traps_both_fluids(duet):
    result = duet.run(at_rate(throat(5, 6, 32), 40, 1e-3, "relative-permeability"))
    found = curves(result)
    plugged = (found["saturation"] > 0.3) & (found["saturation"] < 0.55)
    assert plugged.sum() >= 2
    assert not found["relative_permeability0"][plugged].any()
    assert not found["relative_permeability1"][plugged].any()
    assert_close(found["relative_permeability0"][0], 1, rel=0.005)
    saturations = result.read("phase")[:, result.fluid].astype(float).mean(1)
    assert_close(saturations, found["saturation"], absolute=1e-6)


def test_fluids_in_separate_slits_flow_as_their_cubes(duet):
    solid = np.ones((24, 12))
    solid[1:9] = solid[11:23] = 0
    found = curves(duet.run(at_rate(picture(duet, solid), 40, 1e-2, "relative-permeability", 2)))
    (row,) = np.flatnonzero(np.abs(found["saturation"] - 0.6) < 1e-3)
    second = 12**3 / (12**3 + 8**3)
    assert_close(found["relative_permeability1"][row], second, absolute=0.005)
    assert_close(found["relative_permeability0"][row], 1 - second, absolute=0.005)


def pores(duet):
    y, x = np.mgrid[:20, :24] + 0.5
    return picture(duet, np.clip(4.5 - np.hypot(x - 12, y - 2), 0, 1))


@pytest.mark.parametrize("kind", ["imbibition", "relative-permeability"])
def test_it_goes_on_after_stops_and_kills(duet, kind):
    geometry = pores(duet) if kind == "imbibition" else slit(24, 8)
    case = at_rate(geometry, 50, 2e-2, kind) | {"checkpoint.every": 700}
    reference = duet.run(case, output="whole")
    stopped = duet.run(case, "--max-minutes", 1e-9, status=5)
    assert stopped.summary["status"] == "interrupted"
    rows = reference.summary["rows"]
    for row, sent in ((rows // 4, signal.SIGTERM), (rows * 2 // 3, signal.SIGKILL)):
        process = duet.start(case)
        wait_for(duet.directory / f"out/fields/step-{row:012}.h5", process)
        process.send_signal(sent)
        process.communicate()
    for _ in ("resumed", "finished"):
        resumed = duet.run(case, threads=2)
        assert int(re.search(r"resuming with (\d+) rows", resumed.stderr)[1]) >= rows * 2 // 3
        assert_same_run(resumed, reference)
        assert (resumed.folder / "curves.csv").read_text() == (reference.folder / "curves.csv").read_text()


def test_check_tells_the_cost_and_advises_in_the_users_terms(duet):
    case = at_rate(slit(40, 12), 40, 1e-3, "imbibition", 2) | {
        "lattice": {"size": [40, 16], "dx": PIXEL, "dt": 2e-8}
    }
    said = duet.check(case).stdout
    for branch, flux in (("drainage", 0.015), ("imbibition", 0.03)):
        steps = re.search(rf"{branch} +a Darcy flux of {flux} m/s.*takes (\S+) steps", said)[1]
        assert_close(float(steps), 0.75 * 40 * PIXEL / flux / 2e-8, rel=0.01)
    assert duet.check(at_rate({"lattice": {"size": [40, 16], "dx": PIXEL}}, 40, 1e-3)).stderr == ""
    assert "leave it out for the limit" in duet.check(case | {"protocol.capillary_number": 1e-8}).stderr
    assert "make lattice.size 2 times larger" in duet.check(at_rate(slit(40, 3), 40, 1e-3)).stderr


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"protocol.capillary_number": 0}, "protocol.capillary_number"),
        ({"protocol.capillary_number": 1e-30}, "no machine can do"),
        ({"lattice": {"size": [40, 16], "dx": PIXEL, "dt": 6e-7}}, "Set lattice.dt"),
        ({"medium.depth": 1e-6}, "the depth is 0.5 cells"),
    ],
)
def test_what_the_lattice_cannot_do_is_refused(duet, keys, reason):
    assert re.search(rf"error: case.cfg:\d+: .*{reason}", duet.refuse(at_rate(slit(40, 12), 40, 1e-3) | keys))
