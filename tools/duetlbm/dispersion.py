"""A least-squares fit of the advection-dispersion equation to a breakthrough curve."""

import math
import warnings
from dataclasses import dataclass, field
from numbers import Real

import numpy as np
import pandas as pd

from .curves import samples_of
from .errors import DuetWarning, ResultError
from .tails import Floats

FEWEST = 6  # values: more than the four unknowns, so that the errors mean something
LOWEST, HIGHEST = np.log([1e-6, 1e-3]), np.log([1e4, 1e8])  # travel time over the curve's, and Peclet number
MOST_MISFIT = 0.01  # of the curve's range, beyond its noise
MOST_RESIDUAL = 0.15  # of the curve's range, noise and all
MOST_ERROR = 0.25  # of a value that the curve determines


@dataclass(frozen=True)
class DispersionFit:
    """`errors` has the standard errors of the six values before it, by name. `curve` is the fitted one."""

    velocity: float
    dispersion: float
    dispersivity: float
    peclet: float
    amplitude: float
    background: float
    errors: dict[str, float]
    rms_residual: float
    curve: "pd.Series[float]" = field(repr=False, compare=False)


def step_response(travels: Floats, peclet: float) -> Floats:
    """Ogata & Banks (1961), which is the flux average behind an inlet of given flux (Kreft & Zuber 1978)."""
    from scipy.special import erfc, erfcx

    response, begun = np.zeros_like(travels), travels > 0
    scale = np.sqrt(peclet / 4) / np.sqrt(travels[begun])
    ahead, image = scale * (1 - travels[begun]), scale * (1 + travels[begun])
    # This is exp(peclet) erfc(image), whose first factor overflows from a Peclet number of 710.
    response[begun] = (erfc(ahead) + np.exp(-(ahead**2)) * erfcx(image)) / 2
    return response


@dataclass(frozen=True)
class Problem:
    """With times and values of order 1. `logs` are those of the travel time and the Peclet number."""

    times: Floats
    values: Floats
    duration: float | None
    amplitude: float | None
    background: float | None

    def response(self, logs: Floats) -> Floats:
        travel, peclet = np.exp(logs)
        response = step_response(self.times / travel, peclet)
        if self.duration is not None:
            response -= step_response((self.times - self.duration) / travel, peclet)
        return response

    def linear_terms(self, response: Floats) -> list[Floats]:
        terms = (response, self.amplitude), (np.ones_like(response), self.background)
        return [term for term, given in terms if given is None]

    def levels(self, response: Floats) -> tuple[float, float]:
        """The best amplitude and background. They enter linearly, so the optimiser need not search them."""
        amplitude, background = self.amplitude, self.background
        if amplitude is None:
            term = response - response.mean() if background is None else response
            target = self.values - (self.values.mean() if background is None else background)
            norm = float(term @ term)
            amplitude = float(term @ target) / norm if norm > 1e-60 else 0.0
        if background is None:
            background = float(np.mean(self.values - amplitude * response))
        return amplitude, background

    def residuals(self, logs: Floats) -> Floats:
        response = self.response(logs)
        amplitude, background = self.levels(response)
        return background + amplitude * response - self.values


def best_logs(problem: Problem) -> Floats:
    """A sharp curve has a narrow minimum, so the search starts from several points of a grid."""
    from scipy.optimize import least_squares

    change = np.abs(problem.values - problem.values[0])
    half_way = problem.times[np.argmax(change >= change.max() / 2)]
    top = problem.times[np.argmax(change)] - (problem.duration or 0) / 2
    travels = np.log([time for time in (half_way, top, *np.geomspace(0.01, 4, 12)) if time > 0])
    starts = [
        min(
            (np.clip([travel, math.log(peclet)], LOWEST, HIGHEST) for travel in travels),
            key=lambda logs: float(np.sum(problem.residuals(logs) ** 2)),
        )
        for peclet in (1, 30, 1e3, 3e4)
    ]
    options = {"jac": "3-point", "bounds": (LOWEST, HIGHEST), "ftol": 1e-12, "xtol": 1e-12, "gtol": 1e-14}
    fits = [least_squares(problem.residuals, start, **options) for start in starts]
    return np.array(min(fits, key=lambda fit: fit.cost).x)


def error_factor(problem: Problem, logs: Floats) -> Floats:
    """F, such that F F' is the covariance of `logs` and of the levels that were fitted."""
    response, step = problem.response(logs), 1e-6
    amplitude, _ = problem.levels(response)
    slopes = [problem.response(logs + move) - problem.response(logs - move) for move in step * np.eye(2)]
    columns = [amplitude * slope / (2 * step) for slope in slopes] + problem.linear_terms(response)
    _, singular, directions = np.linalg.svd(np.column_stack(columns), full_matrices=False)
    # Without a floor, a jump between two values would seem to be fitted with no error at all.
    scatter = max(np.linalg.norm(problem.residuals(logs)) / math.sqrt(len(response) - len(columns)), 1e-8)
    return np.array(directions.T * scatter / np.maximum(singular, 1e-30))


def fits_badly(residuals: Floats) -> bool:
    """Whether the residuals keep to one side, over any stretch, by more than their noise explains."""
    noise = math.sqrt(np.mean(np.diff(residuals) ** 2) / 2)
    sums = np.cumsum(np.pad(residuals, (1, 0)))
    return math.sqrt(np.mean(residuals**2)) > MOST_RESIDUAL or any(
        np.abs(sums[count:] - sums[:-count]).max() / count > MOST_MISFIT + 5 * noise / math.sqrt(count)
        for count in 2 ** np.arange(int(math.log2(len(residuals))))
    )


def check_number(name: str, value: object, positive: bool = False) -> None:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if not math.isfinite(value) or (positive and value <= 0):
        raise ValueError(f"{name} must be finite{' and above 0' if positive else ''}, not {value}.")


def fit_dispersion(
    curve: "pd.Series[float]",
    distance: float,
    *,
    duration: float | None = None,
    start: float = 0.0,
    amplitude: float | None = None,
    background: float | None = None,
) -> DispersionFit:
    """Fits the flux-averaged curve of a uniform column, `distance` from its inlet. It may be unfinished.

    At the time `start` the inflow changes from `background` by `amplitude`, for good or for `duration`.
    Those two levels are fitted unless they are given.
    """
    times, values = samples_of(curve, "fit_dispersion")
    check_number("distance", distance, positive=True)
    check_number("start", start)
    for name, value in ("duration", duration), ("amplitude", amplitude), ("background", background):
        if value is not None:
            check_number(name, value, positive=name == "duration")
    if amplitude == 0:
        raise ValueError("amplitude must not be 0: it is the inflow's change from the background.")
    if np.count_nonzero(times > start) < FEWEST:
        raise ResultError(f"fit_dispersion needs {FEWEST} or more values after the start, at time {start:g}.")
    first, height, span = float(values[0]), float(np.ptp(values)), float(times[-1] - start)
    if height == 0:
        raise ResultError("the curve cannot be fitted, since nothing has broken through.")

    problem = Problem(
        (times - start) / span,
        (values - first) / height,
        None if duration is None else duration / span,
        None if amplitude is None else amplitude / height,
        None if background is None else (background - first) / height,
    )
    logs = best_logs(problem)
    rise, base = problem.levels(problem.response(logs))
    residuals = problem.residuals(logs)
    of_travel, of_peclet, *of_levels = error_factor(problem, logs)
    velocity, peclet = float(distance) / (span * math.exp(logs[0])), math.exp(logs[1])
    dispersivity = float(distance) / peclet
    dispersion = velocity * dispersivity
    errors = {
        "velocity": velocity * math.hypot(*of_travel),
        "dispersion": dispersion * math.hypot(*(of_travel + of_peclet)),
        "dispersivity": dispersivity * math.hypot(*of_peclet),
        "peclet": peclet * math.hypot(*of_peclet),
        "amplitude": height * math.hypot(*of_levels[0]) if amplitude is None else 0.0,
        "background": height * math.hypot(*of_levels[-1]) if background is None else 0.0,
    }

    at_limit = np.any(np.minimum(logs - LOWEST, HIGHEST - logs) < 0.01)
    if fits_badly(residuals):
        hint = "If it is a pulse, give its duration" if duration is None else "Check the pulse's duration"
        warnings.warn(
            "the advection-dispersion equation fits the curve badly, missing it by up to "
            f"{np.abs(residuals).max():.0%} of its range. {hint}. A long tail does this too.",
            DuetWarning,
            stacklevel=2,
        )
    elif at_limit or max(errors["velocity"] / velocity, errors["dispersion"] / dispersion) > MOST_ERROR:
        warnings.warn(
            "the curve does not determine the velocity and the dispersion. It needs more values on its "
            "front, a longer run, or a given amplitude.",
            DuetWarning,
            stacklevel=2,
        )
    return DispersionFit(
        velocity,
        dispersion,
        dispersivity,
        peclet,
        height * rise,
        first + height * base,
        errors,
        height * math.sqrt(np.mean(residuals**2)),
        pd.Series(values + height * residuals, curve.dropna().index, name=curve.name),
    )
