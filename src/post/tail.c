#include "post/tail.h"

#include <math.h>

enum { BINS = 48 }; /* averages, over the time since the curve passed half of its peak */

static const double sigmas = 4;         /* what noise may explain */
static const double resolved = 10;      /* a decay of this many times its doubt needs no wider windows */
static const double slowest_share = 10; /* of the curve's length: the decay time where nothing decays */

/* Of the peak: single precision jitters more on a plateau. */
static const double step_rounding = 4e-6, pulse_rounding = 2e-7;

/* Of the peak: the most that a step at rest moves in the last third of its bins. */
static const double late_share = 0.02;

/* Of the peak: the last move of a curve at rest that has too few values to extrapolate. */
static const double rest_share = 0.01;

typedef struct {
    double bins[BINS]; /* the last one first */
    size_t count;
    double width, slowest;
    double rounding, scatter; /* a bin's doubt: what averaging leaves, and what it lessens */
    bool by_level;            /* the bins themselves decay, and not only their differences */
} curve_end;

/* Noise bends a curve to and fro, which a smooth signal does not. */
double duet_noise_of(const double *values, size_t count) {
    if (count < 4) return 0;
    double sum = 0;
    for (size_t i = 3; i < count; i++) {
        const double move = values[i - 1] - values[i - 2];
        sum += fmax((values[i] - values[i - 1] - move) * (values[i - 2] - values[i - 3] - move) / 4, 0);
    }
    return sqrt(sum / (double)(count - 3));
}

/* How far values that keep turning go against their trend: slow noise, or ripples. */
static double wander_of(const double *values, size_t count) {
    double low = values[0], high = low, rise = 0, fall = 0;
    size_t turns = 0;
    for (size_t i = 1; i < count; i++) {
        if (i > 1 && (values[i] - values[i - 1]) * (values[i - 1] - values[i - 2]) < 0) turns++;
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
        rise = fmax(rise, values[i] - low);
        fall = fmax(fall, high - values[i]);
    }
    return turns < 4 ? 0 : fmin(rise, fall);
}

/* A curve that was rounded to some digit shows it in repeats after its arrival. */
static double rounding_of(const duet_breakthrough *c, size_t arrival) {
    double digit = INFINITY;
    bool repeats = false;
    for (size_t i = 1; i < c->count; i++) {
        const double move = fabs(c->values[i] - c->values[i - 1]);
        if (move > 0) digit = fmin(digit, move);
        repeats |= move == 0 && i > arrival;
    }
    return (c->is_step ? step_rounding : pulse_rounding) * c->peak + (repeats ? digit : 0);
}

static void fill_bins(const duet_breakthrough *c, curve_end *end) {
    const double *times = c->times, *values = c->values;
    size_t i = c->count - 1;
    for (size_t bin = 0; bin < end->count; bin++) {
        const double close = times[c->count - 1] - end->width * (double)bin, open = close - end->width;
        for (;; i--) {
            const double from = fmax(open, times[i - 1]), to = fmin(close, times[i]);
            const double share = ((from + to) / 2 - times[i - 1]) / (times[i] - times[i - 1]);
            const double height = values[i - 1] - values[0] + share * (values[i] - values[i - 1]);
            end->bins[bin] += height * (to - from) / end->width;
            if (i == 1 || times[i - 1] <= open) break;
        }
    }
}

static double mean_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += values[i];
    return sum / (double)count;
}

static double range_of(const double *values, size_t count) {
    double low = values[0], high = low;
    for (size_t i = 1; i < count; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    return high - low;
}

static duet_tail extrapolate(const curve_end *end, bool is_step) {
    static const size_t merges[] = {1, 2, 4, 8, 12, 16};
    duet_tail tail = {.decay_time = end->slowest};
    for (size_t i = 0; i < sizeof merges / sizeof *merges && 3 * merges[i] <= end->count; i++) {
        const size_t merged = merges[i];
        const double last = mean_of(end->bins, merged), middle = mean_of(end->bins + merged, merged),
                     first = mean_of(end->bins + 2 * merged, merged);
        const double later = end->by_level ? last : middle - last,
                     earlier = end->by_level ? middle : first - middle;
        const double sign = copysign(1, later), doubt = end->rounding + end->scatter / sqrt((double)merged);
        const double least = sign * later - doubt, most = sign * earlier + doubt;
        if (least <= 0) continue;
        const double window = (double)merged * end->width;
        const double fall = fmax(log(fmax(most / least, 1)), window / end->slowest);
        const double height = sign * least * fall / expm1(fall) / (end->by_level ? 1 : expm1(fall));
        const double size = is_step ? -height : height * window / fall;
        if (fabs(size) > fabs(tail.size)) tail = (duet_tail){.size = size, .decay_time = window / fall};
        /* The slowest decay shows last, so windows widen only as far as the noise demands. */
        if (fabs(earlier - later) > resolved * doubt) break;
    }
    return tail;
}

duet_tail duet_missing_tail(const duet_breakthrough *curve) {
    const double *times = curve->times, *values = curve->values;
    const size_t last = curve->count - 1;
    size_t arrival = last;
    while (arrival > 0 && (fabs(values[arrival] - values[0]) < curve->peak / 2) != curve->is_step) arrival--;
    const double late = times[last] - times[arrival];
    const double gap = fmax(times[last] - times[last - 1], last > 1 ? times[last - 1] - times[last - 2] : 0);
    curve_end end = {.width = gap * fmax(1, ceil(late / BINS / gap - 1e-6)),
                     .slowest = slowest_share * (times[last] - times[0])};
    end.count = (size_t)fmin(BINS, late / end.width + 1e-6);
    if (end.count < 3) {
        const double move = values[last] - values[curve->is_step ? last - 1 : 0];
        const double size = move * end.slowest / (curve->is_step ? gap : 1);
        return (duet_tail){fabs(move) > rest_share * curve->peak ? size : 0, end.slowest, false};
    }

    fill_bins(curve, &end);
    end.rounding = rounding_of(curve, arrival);
    const double noise = sigmas * duet_noise_of(values + arrival, curve->count - arrival);
    const size_t recent = (size_t)fmin((double)end.count, fmax((double)end.count / 2, 12));
    end.scatter = fmax(noise * sqrt(gap / end.width),
                       fmax(sigmas * duet_noise_of(end.bins, recent), 1.5 * wander_of(end.bins, recent)));
    /* A pulse returns to its first value, but that is known no better than any single value. */
    end.by_level = !curve->is_step && fabs(end.bins[0]) > 2 * fmax(noise, end.scatter) + 8 * end.rounding;
    duet_tail tail = extrapolate(&end, curve->is_step);
    const double late_move = range_of(end.bins, end.count / 3 + 1);
    tail.is_crest = curve->is_step && late_move > late_share * curve->peak + 2 * (end.scatter + end.rounding);
    return tail;
}
