"""Which breakthrough curves count as cut short, in duetlbm and in `duet report`."""

import re
import shutil
import warnings

import numpy as np
import pandas as pd
import pytest
from harness import ROOT, assert_close
from scipy import stats
from test_report import column, report

import duetlbm


def arrivals(peclet):
    """The times of first arrival in a uniform column, with a mean of 1."""
    return stats.invgauss(2 / peclet, scale=peclet / 2)


# Shares of the tracer, and their arrival times.
MEDIA = {
    "diffusive": [(1, arrivals(0.5))],
    "column": [(1, arrivals(20))],
    "sharp": [(1, arrivals(1e4))],
    "lognormal": [(1, stats.lognorm(0.7))],
    "dual porosity": [(0.8, arrivals(100)), (0.2, stats.gamma(2))],
    "dead ends": [(0.98, arrivals(100)), (0.02, stats.gamma(2, scale=1.5))],
}
SHAPES = {"step": "cdf", "pulse": "pdf"}


def curve_of(medium, shape, end, count=1000):
    times = np.linspace(0, end, count)
    values = sum(share * getattr(path, SHAPES[shape])(times) for share, path in MEDIA[medium])
    return pd.Series(values / values.max(), times)


def ends_of(medium, count):
    paths = [path for _, path in MEDIA[medium]]
    return np.geomspace(paths[0].ppf(0.2), max(path.isf(1e-8) for path in paths), count)


def judge(curve):
    """The moments, and the warning if there is one."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = duetlbm.moments(curve)
    return found, " ".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("medium", MEDIA)
def test_a_curve_is_flagged_while_its_moments_are_too_low(medium, shape):
    mean, square = (sum(share * path.moment(n) for share, path in MEDIA[medium]) for n in (1, 2))
    for end in ends_of(medium, 40):
        found, warning = judge(300 - 2 * curve_of(medium, shape, end, 4000))
        error = np.abs([found.mean / mean - 1, found.variance / (square - mean**2) - 1]).max()
        assert error > 0.003 if warning else error < 0.02, end
    assert not warning


def test_the_warning_says_how_much_is_missing():
    """The variance of an exponential distribution that is cut at t is 1 - (t/2 / sinh(t/2))^2."""
    times = np.linspace(0, -np.log(1 - 0.992), 500)
    said = re.search(r"about (\d+)% of the variance", judge(pd.Series(1 - np.exp(-times), times))[1])
    assert_close(int(said[1]) / 100, (times[-1] / 2 / np.sinh(times[-1] / 2)) ** 2, rel=0.15)


def measured(curve, loudest=1e-2):
    """As instruments and single precision would give it."""
    noise = np.random.default_rng(1).normal(size=(10, len(curve)))
    ripple = 1e-4 * np.sin(np.arange(len(curve)) / 8)
    rounded = [curve.round(3), (300 + curve).astype(np.float32).astype(float), curve + ripple]
    return rounded + [curve + size * row for size in (1e-4, loudest) for row in noise]


@pytest.mark.parametrize("shape", SHAPES)
def test_noise_is_no_tail_and_hides_no_clear_one(shape):
    for curve in measured(curve_of("column", shape, 5)):
        found, warning = judge(curve)
        assert (found.shape, warning) == (shape, "")
    for curve in measured(curve_of("dual porosity", shape, 3), loudest=3e-3):
        assert "not come to rest" in judge(curve)[1]


def test_a_plateau_in_single_precision_is_at_rest(duet):
    case = column(1, steps=40000)
    case["lattice"]["precision"] = "single"
    curve = duetlbm.breakthrough(duet.run(case).folder, "middle")
    assert [end for end in range(12000, 40000, 500) if judge(curve.loc[:end])[1]] == []


def test_duet_report_flags_the_same_curves(duet):
    clean = [curve_of(m, shape, end, 300) for m in MEDIA for shape in SHAPES for end in ends_of(m, 10)]
    curves = [curve.to_numpy() for curve in clean + [c for one in clean[3::13] for c in measured(one)[:14]]]
    rows = np.arange(300.0)
    table = {"step": rows, "time": rows, "scalar_min": 0.0, "scalar_max": 1.0 * (rows > 0)}
    table |= {f"s{i}.scalar_mean": curve - curve[0] for i, curve in enumerate(curves)}
    folder = shutil.copytree(ROOT / "tests" / "data" / "format_1" / "coupled", duet.directory / "curves")
    pd.DataFrame(table).to_csv(folder / "series.csv", index=False, float_format="%.17g")
    tables = report(duet, folder).tables
    theirs = [row[0] for row in (tables["moments"] | tables["more-moments"]).values()]
    names = {"step": "front, cut short", "pulse": "pulse, cut short"}
    ours = [judge(pd.Series(curve - curve[0], rows)) for curve in curves]
    assert theirs == [names[found.shape] if warning else found.shape for found, warning in ours]
    assert len(set(theirs)) == 4
