"""duetlbm.fit_dispersion, against SciPy's inverse Gaussian distribution and a run."""

import numpy as np
import pandas as pd
import pytest
from harness import ROOT, assert_close
from test_unfinished_curves import arrivals, curve_of

import duetlbm

pytestmark = pytest.mark.filterwarnings("error::duetlbm.DuetWarning", "error::RuntimeWarning")

STEP = curve_of("column", "step", 2, 200)


@pytest.mark.parametrize("peclet", [0.5, 20, 1e4])
@pytest.mark.parametrize("is_pulse", [False, True])
@pytest.mark.parametrize(
    ("distance", "velocity", "background", "amplitude", "passed"),
    [(2e-4, 0.1, 0, 1e-9, 0.999), (500, 1e-7, 300, -5, 0.6)],
    ids=["chip", "aquifer, unfinished"],
)
def test_exact_curves_give_their_parameters(
    peclet, is_pulse, distance, velocity, background, amplitude, passed
):
    path, travel = arrivals(peclet), distance / velocity
    length = min(path.std(), 0.1)
    times = np.linspace(0, path.ppf(passed) + length, 500)
    unit = path.cdf(times) - is_pulse * path.cdf(times - length)
    curve = pd.Series(background + amplitude * unit, times * travel)
    fit = duetlbm.fit_dispersion(curve, distance, duration=length * travel if is_pulse else None)
    assert_close(
        [fit.velocity, fit.dispersion, fit.dispersivity, fit.peclet, fit.amplitude],
        [velocity, velocity * distance / peclet, distance / peclet, peclet, amplitude],
        rel=1e-6,
    )
    assert_close([fit.background, fit.rms_residual], [background, 0], absolute=1e-7 * abs(amplitude))
    assert_close(fit.curve, curve, absolute=1e-7 * abs(amplitude))


def test_standard_errors_are_the_scatter_of_repeated_measurements():
    noise = np.random.default_rng(1).normal(scale=0.06, size=(40, len(STEP)))
    fits = [duetlbm.fit_dispersion(300 + 3 * STEP + row, 7) for row in noise]
    assert len(fits[0].errors) == 6
    for name in fits[0].errors:
        scatter = np.std([getattr(fit, name) for fit in fits], ddof=1)
        assert_close(np.mean([fit.errors[name] for fit in fits]), scatter, rel=0.3)
    assert_close(np.mean([fit.rms_residual for fit in fits]), 0.06, rel=0.03)


def test_given_levels_and_a_late_start_fit_the_foot_of_a_front():
    times = np.linspace(-0.2, 0.7, 200)
    noise = np.random.default_rng(1).normal(scale=0.01, size=len(times))
    curve = pd.Series(10 + 2 * arrivals(20).cdf(times) + noise, times + 50)
    curve.iloc[7] = np.nan
    fit = duetlbm.fit_dispersion(curve, 1, start=50, amplitude=2, background=10)
    assert_close([fit.velocity, fit.peclet], [1, 20], rel=0.05)
    assert_close([fit.amplitude, fit.background], [2, 10], rel=1e-12)
    assert fit.errors["amplitude"] == fit.errors["background"] == 0
    assert fit.curve.index.equals(curve.dropna().index)
    with pytest.warns(duetlbm.DuetWarning, match="does not determine"):
        duetlbm.fit_dispersion(curve.loc[:50.55], 1, start=50)


def test_a_column_with_sorption_and_decay(duet):
    keys = {"probes": [{"name": "port", "x": 0.15}], "constants.cells": 400, "run.time": 16000}
    result = duetlbm.run(ROOT / "config/sorbing_column.cfg", keys, output=duet.directory / "out", threads=1)
    fit = duetlbm.fit_dispersion(duetlbm.breakthrough(result, "port"), 0.15)
    velocity, dispersion = 1e-5 / 0.35 / 2.5, (5e-3 * 1e-5 / 0.35 + 1e-9) / 2.5
    # Decay steepens the front, as if it were faster.
    apparent = np.sqrt(velocity**2 + 4 * 2e-5 * dispersion)
    surviving = np.exp((velocity - apparent) * 0.15 / (2 * dispersion))
    assert_close([fit.velocity, fit.amplitude], [apparent, surviving], rel=2e-3)
    assert_close(fit.dispersion, dispersion, rel=0.01)


@pytest.mark.parametrize(
    ("curve", "message"),
    [
        (curve_of("dual porosity", "step", 8), "fits the curve badly"),
        (curve_of("column", "pulse", 4), "badly.*give its duration"),
        (pd.Series(np.random.default_rng(1).normal(size=100)), "badly|does not determine"),
        (pd.Series([0.0] * 10 + [1] * 10), "does not determine"),
    ],
    ids=["long tail", "pulse as a step", "noise", "jump"],
)
def test_a_doubtful_fit_warns(curve, message):
    with pytest.warns(duetlbm.DuetWarning, match=message):
        duetlbm.fit_dispersion(curve, 1)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"curve": STEP.to_numpy()}, TypeError, "pandas Series"),
        ({"curve": STEP.iloc[::-1]}, duetlbm.ResultError, "rising time"),
        ({"curve": STEP.iloc[::50]}, duetlbm.ResultError, "6 or more values"),
        ({"curve": STEP * 0}, duetlbm.ResultError, "nothing has broken through"),
        ({"curve": STEP.replace(1, np.inf)}, duetlbm.ResultError, "finite"),
        ({"curve": STEP.set_axis(pd.to_timedelta(STEP.index, "h"))}, duetlbm.ResultError, "seconds since"),
        ({"curve": pd.Series(["low", "high"])}, duetlbm.ResultError, "that are numbers"),
        ({"distance": 0}, ValueError, "distance must be finite and above 0"),
        ({"distance": "1"}, TypeError, "distance must be a number"),
        ({"duration": -1}, ValueError, "duration must be finite and above 0"),
        ({"background": np.nan}, ValueError, "background must be finite"),
        ({"amplitude": 0}, ValueError, "amplitude must not be 0"),
        ({"start": 3}, duetlbm.ResultError, "after the start"),
    ],
)
def test_bad_input_is_refused(changes, error, message):
    with pytest.raises(error, match=message):
        duetlbm.fit_dispersion(**{"curve": STEP, "distance": 1} | changes)
