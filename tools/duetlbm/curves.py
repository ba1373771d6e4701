"""Breakthrough curves and their temporal moments, as in `duet report`."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from .dataset import Result
from .errors import DuetWarning, ResultError
from .files import listing
from .tables import series
from .tails import Floats, Tail, missing_tail, noise_of

STEP_SHARE = 0.95  # a curve that ends this near its extreme is a step
MOST_MISSING = 0.01  # of the mean or the variance; under 2%, since most tails outlast an exponential
NOISE_BAND, WIDEST_BAND = 8, 0.1  # swings that count as noise: in standard deviations, and of the peak
MOST_TRAVEL = 6  # peaks that a curve's rises and falls may add up to; a pulse makes 2


@dataclass(frozen=True)
class Moments:
    """Of the arrival time. `size` is a pulse's area or a step's rise, from the curve's first value."""

    shape: Literal["pulse", "step"]
    size: float
    mean: float
    variance: float
    skewness: float


def breakthrough(
    result: Result | pd.DataFrame, name: str = "right", species: str = "scalar"
) -> "pd.Series[float]":
    """The flux-weighted mean of the scalar, or of a species, at a side or a cross-section, indexed by time.

    For many curves, give `series(result)` in place of the result, so that it is read only once.
    """
    table = result if isinstance(result, pd.DataFrame) else series(result)
    suffix = f".{species}_mean"
    if f"{species}_total" not in table:
        known = [column.removesuffix("_total") for column in table.columns if column.endswith("_total")]
        if known:
            raise ResultError(f'there is no species "{species}". Give one as species=: {listing(known)}.')
    if name + suffix not in table or table[name + suffix].isna().all():
        measured = table.columns[table.notna().any()]
        flowing = [column.removesuffix(suffix) for column in measured if column.endswith(suffix)]
        raise ResultError(f'"{name}" has no breakthrough curve. Those with one: {listing(flowing)}.')
    # Nothing has crossed at step 0, so the only value known there is that of a uniform start.
    start = table[f"{species}_min"].where(table[f"{species}_min"] == table[f"{species}_max"])
    curve = table[name + suffix].where(table["step"] > 0, start).set_axis(pd.Index(table["time"])).dropna()
    curve.attrs = table.attrs
    return curve.rename(name)


def samples_of(curve: "pd.Series[float]", caller: str) -> tuple[Floats, Floats]:
    """The times and values of a curve, without its gaps."""
    if not isinstance(curve, pd.Series):
        raise TypeError(f"{caller} takes a pandas Series, such as duetlbm.breakthrough(result) gives.")
    curve = curve.dropna()
    if curve.index.dtype.kind in "mM":
        raise ResultError(f"{caller} needs times that are numbers, such as the seconds since the injection.")
    try:
        times, values = curve.index.to_numpy(float), np.asarray(curve.to_numpy(float), np.float64)
    except (TypeError, ValueError) as error:
        raise ResultError(f"{caller} needs times and values that are numbers: {error}") from None
    if not (np.isfinite(times).all() and np.isfinite(values).all()):
        raise ResultError(f"{caller} needs times and values that are finite.")
    if len(times) < 2 or not np.all(np.diff(times) > 0):
        raise ResultError(f"{caller} needs a curve of two or more values, indexed by rising time.")
    return times, values


def travel_of(values: Floats, band: float) -> float:
    """The sum of the rises and falls, without swings narrower than `band`."""
    travel, follower = 0.0, float(values[0])
    for value in values.tolist():
        moved = min(max(follower, value - band / 2), value + band / 2)
        travel, follower = travel + abs(moved - follower), moved
    return travel


def missing_share(found: Moments, tail: Tail, begin: float, end: float) -> float:
    """The larger of the shares of the mean and of the variance that lie in the tail."""
    if tail.size == 0:
        return 0.0
    weight = abs(tail.size) / (abs(tail.size) + abs(found.size))
    lag = end + tail.decay_time - found.mean
    in_mean, in_variance = weight * abs(lag), weight * (tail.decay_time**2 + (1 - weight) * lag**2)
    return max(
        in_mean / (in_mean + abs(found.mean - begin)),
        in_variance / (in_variance + (1 - weight) * abs(found.variance)),
    )


def moments(curve: "pd.Series[float]") -> Moments:
    """The moments of a pulse, or of a step's slope. `curve` is indexed by time, and may be measured data."""
    times, values = samples_of(curve, "moments")
    change = values - values[0]
    peak = float(np.abs(change).max())
    band = min(NOISE_BAND * noise_of(values), WIDEST_BAND * peak)
    is_step = bool(abs(change[-1]) > min(STEP_SHARE * peak, peak - band))
    if is_step:
        weights, arrivals = np.diff(change), (times[1:] + times[:-1]) / 2
    else:
        edges = np.pad(times, 1, "edge")
        weights, arrivals = change * (edges[2:] - edges[:-2]) / 2, times
    size = float(weights.sum())
    if size == 0:
        raise ResultError("the curve has no moments, since nothing has broken through.")
    mean = float(weights @ arrivals / size)
    variance, third = (float(weights @ (arrivals - mean) ** power / size) for power in (2, 3))
    skewness = third / variance**1.5 if variance > 0 else float("nan")
    found = Moments("step" if is_step else "pulse", size, mean, variance, skewness)

    tail = missing_tail(times, values, is_step)
    missing = missing_share(found, tail, times[0], times[-1])
    if travel_of(values, band) > MOST_TRAVEL * peak:
        warnings.warn("the curve oscillates, so its moments may mean little.", DuetWarning, stacklevel=2)
    elif missing > MOST_MISSING or tail.is_crest:
        amount = f"about {missing:.0%}" if MOST_MISSING < missing < 0.5 else "perhaps most"
        warnings.warn(
            f"the curve has not come to rest: its moments lack a tail that holds {amount} of the variance. "
            "Run for longer, or use fit_dispersion.",
            DuetWarning,
            stacklevel=2,
        )
    return found
