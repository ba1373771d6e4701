"""Each form of signal on a side, sampled in the middle of the step."""

import numpy as np
import pytest
from harness import DOUBLE, assert_close
from turning import Strip

WIDTH = 6
TABLE = [(0, 0), (10, 0.01), (20.25, 0.01), (20.25, 0.002), (50, 0.004)]

# An expression, and its exact mean over n from 0 to WIDTH.
FORMS = {
    "time": ("0.01 * sin(t / 7)^2", lambda t: 0.01 * np.sin(t / 7) ** 2),
    "place": ("0.001 * {n} * (6 - {n})", lambda t: 0.006 + 0 * t),
    "product": ("0.0002 * {n}^2 * (1 - exp(-t / 9))", lambda t: 0.0024 * (1 - np.exp(-t / 9))),
    "general": ("0.0001 * ({n} + t / 20)^2", lambda t: 0.0001 * (12 + 6 * t / 20 + (t / 20) ** 2)),
    "table": (None, lambda t: np.interp(t, *zip(*TABLE, strict=True))),
}
EVERY_STEP = DOUBLE | {"flow.viscosity": 0.1, "run.steps": 60, "output.series_every": 1}


def signal(duet, strip, form, factor=1):
    if form != "table":
        return f"{factor} * " + FORMS[form][0].format(n=strip.n)
    (duet.directory / "signal.csv").write_text(
        "time,value\n" + "".join(f"{t},{factor * v}\n" for t, v in TABLE)
    )
    return {"table": "signal.csv"}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.sampled
def test_inlet_delivers_its_signal(duet, side, form):
    strip = Strip(side, 12, WIDTH)
    inlet = {"velocity": strip.pair(signal(duet, strip, form, strip.sign), 0)}
    series = duet.run(strip.case(inlet, {"pressure": 0}, "wall") | EVERY_STEP).series[1:]
    expected = WIDTH * FORMS[form][1](series["time"] - 0.5)
    assert_close(-series[f"{side}.flow_rate"], expected, absolute=1e-14)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.sampled
def test_pressure_side_follows_its_signal(duet, side, form):
    """A column too short and viscous to lag is at its side's pressure, here on top of a large one."""
    strip, slowing = Strip(side, 3, WIDTH), 200
    if form == "table":
        (duet.directory / "slow.csv").write_text("0, 5\n4000, 5.004\n")
        pressure, expected = {"table": "slow.csv"}, 5.003
    else:
        expression = FORMS[form][0].format(n=strip.n).replace("t /", f"t / {slowing} /")
        pressure, expected = f"0.01 * {expression}", 0.01 * FORMS[form][1](3000 / slowing)
    case = strip.case({"pressure": pressure}, "slip", "slip") | EVERY_STEP
    result = duet.run(case | {"run.steps": 3000, "output.series_every": 1000})
    assert_close(result.last("pressure").mean(), expected, absolute=2e-6)


def test_pressure_wave_arrives_at_the_speed_of_sound(duet, side):
    """With "bgk", the one collision that leaves sound undamped."""
    strip, sound = Strip(side, 200, 2), 3**-0.5
    case = strip.case({"pressure": "1e-5 * exp(-((t - 120) / 40)^2)"}, "wall")
    result = duet.run(case | DOUBLE | {"flow.viscosity": 0.002, "flow.collision": "bgk", "run.steps": 300})
    pressure = strip.field(result, "pressure")
    assert_close(pressure.max(), 1e-5, rel=0.01)
    assert_close(np.average(strip.s_centres, weights=pressure), sound * (300 - 120), absolute=1)


def test_oscillating_wall_makes_a_stokes_layer(duet, side):
    strip, viscosity, frequency = Strip(side, 64, 2), 0.1, 2 * np.pi / 2000
    case = strip.case({"velocity": strip.vector(0, f"0.01 * sin({frequency} * t)")}, "wall")
    result = duet.run(case | DOUBLE | {"flow.viscosity": viscosity, "run.steps": 20_300})
    depth = strip.s_centres * np.sqrt(frequency / (2 * viscosity))
    expected = 0.01 * np.exp(-depth) * np.sin(frequency * 20_300 - depth)
    assert_close(strip.speed_across(result), expected, absolute=5e-5)


def test_signal_outlasts_the_table_that_holds_it(duet):
    """Signals are tabulated some thousands of steps ahead, in a ring."""
    strip = Strip("left", 12, WIDTH)
    case = strip.case({"velocity": [signal(duet, strip, "time"), 0]}, {"pressure": 0}, "wall") | EVERY_STEP
    series = duet.run(case | {"run.steps": 20_000, "output.series_every": 4999}).series[1:]
    assert_close(-series["left.flow_rate"], WIDTH * FORMS["time"][1](series["time"] - 0.5), absolute=1e-14)
