"""The tail that a breakthrough curve lacks, from the decay of its end. src/post/tail.c is its twin."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

BINS = 48  # averages, over the time since the curve passed half of its peak
SIGMAS = 4  # what noise may explain
STEP_ROUNDING, PULSE_ROUNDING = 4e-6, 2e-7  # of the peak: single precision jitters more on a plateau
RESOLVED = 10  # a decay of this many times its doubt needs no wider windows
SLOWEST = 10  # in lengths of the curve: the decay time of an end that does not decay
LATE_SHARE = 0.02  # of the peak: the most that a step at rest moves in the last third of its bins
REST_SHARE = 0.01  # of the peak: the last move of a curve at rest that has too few values to extrapolate


class Tail(NamedTuple):
    """An exponential that follows the last value. `size` is in the units of the curve's area or rise."""

    size: float
    decay_time: float
    is_crest: bool = False  # a step that levels off as abruptly as the top of a pulse


def noise_of(values: Floats) -> float:
    """The standard deviation of white noise. It bends a curve to and fro, which a smooth signal does not."""
    if len(values) < 4:
        return 0.0
    bends = np.diff(values, 2) / 2
    return math.sqrt(np.maximum(-bends[1:] * bends[:-1], 0).mean())


def wander_of(values: Floats) -> float:
    """How far values that keep turning go against their trend: slow noise, or ripples."""
    moves = np.diff(values)
    if np.count_nonzero(moves[1:] * moves[:-1] < 0) < 4:
        return 0.0
    rise, fall = values - np.minimum.accumulate(values), np.maximum.accumulate(values) - values
    return float(min(rise.max(), fall.max()))


def last_digit_of(values: Floats, arrival: int) -> float:
    """The resolution of a curve that was rounded, which shows in repeats after its arrival."""
    moves = np.abs(np.diff(values))
    return float(moves[moves > 0].min()) if np.any(moves[arrival:] == 0) else 0.0


def averages_of(times: Floats, change: Floats, width: float, count: int) -> Floats:
    """Over `count` bins, the last one first."""
    edges = times[-1] - width * np.arange(count + 1)
    knots = np.union1d(edges, times[times > edges[-1]])
    heights = np.interp(knots, times, change)
    areas = np.diff(knots) * (heights[1:] + heights[:-1]) / 2
    return np.add.reduceat(areas, np.searchsorted(knots, edges[:0:-1]))[::-1] / width


def missing_tail(times: Floats, values: Floats, is_step: bool) -> Tail:
    """The least tail that the curve's noise and rounding cannot explain."""
    change = values - values[0]
    peak = float(np.abs(change).max())
    slowest = SLOWEST * float(times[-1] - times[0])
    arrival = int(np.flatnonzero((np.abs(change) < peak / 2) == is_step)[-1])
    late, gap = float(times[-1] - times[arrival]), float(np.diff(times[-3:]).max())
    width = gap * max(1, math.ceil(late / BINS / gap - 1e-6))
    count = min(BINS, int(late / width + 1e-6))
    if count < 3:
        move = float(change[-1] - change[-2] if is_step else change[-1])
        size = move * slowest / (gap if is_step else 1)
        return Tail(size if abs(move) > REST_SHARE * peak else 0, slowest)

    bins = averages_of(times, change, width, count)
    rounding = (STEP_ROUNDING if is_step else PULSE_ROUNDING) * peak + last_digit_of(values, arrival)
    noise = SIGMAS * noise_of(values[arrival:])
    recent = bins[: max(count // 2, 12)]
    wander = wander_of(recent)
    scatter = max(noise * math.sqrt(gap / width), SIGMAS * noise_of(recent), 1.5 * wander)
    # A pulse returns to its first value, but that is known no better than any single value.
    by_level = not is_step and abs(bins[0]) > 2 * max(noise, scatter) + 8 * rounding

    tail = Tail(0, slowest)
    for merged in (1, 2, 4, 8, 12, 16):
        if 3 * merged > count:
            break
        last, middle, first = bins[: 3 * merged].reshape(3, merged).mean(axis=1).tolist()
        later, earlier = (last, middle) if by_level else (middle - last, first - middle)
        sign, doubt, window = math.copysign(1, later), rounding + scatter / math.sqrt(merged), merged * width
        least, most = sign * later - doubt, sign * earlier + doubt
        if least <= 0:
            continue
        fall = max(math.log(max(most / least, 1)), window / slowest)
        height = sign * least * fall / math.expm1(fall) / (1 if by_level else math.expm1(fall))
        size = -height if is_step else height * window / fall
        if abs(size) > abs(tail.size):
            tail = Tail(size, window / fall)
        # The slowest decay shows last, so windows widen only as far as the noise demands.
        if abs(earlier - later) > RESOLVED * doubt:
            break
    late_move = float(np.ptp(bins[: count // 3 + 1]))
    return tail._replace(is_crest=is_step and late_move > LATE_SHARE * peak + 2 * (scatter + rounding))
