#include "post/moments.h"

#include "post/tail.h"

#include <math.h>

/* A curve that ends this near its extreme is a step. */
static const double step_share = 0.95;

/* Of the mean or the variance; under 2%, since most tails outlast an exponential. */
static const double most_missing = 0.01;

/* Swings that count as noise: in standard deviations, and as a share of the peak. */
static const double noise_band = 8, widest_band = 0.1;

/* The rises and falls of one pulse add up to twice its peak. */
static const double most_travel = 6;

/* The integral of (t - centre)^power: over a step's increments at their midpoints, or by the trapezoid rule.
 */
static double integral(const duet_breakthrough *c, double centre, int power) {
    double sum = 0;
    for (size_t i = 1; i < c->count; i++) {
        const double from = c->times[i - 1] - centre, to = c->times[i] - centre;
        const double before = c->values[i - 1] - c->values[0], after = c->values[i] - c->values[0];
        sum += c->is_step ? (after - before) * pow((from + to) / 2, power)
                          : (to - from) * (before * pow(from, power) + after * pow(to, power)) / 2;
    }
    return sum;
}

/* The sum of the rises and falls, without swings narrower than `band`. */
static double travel_of(const duet_breakthrough *c, double band) {
    double travel = 0, follower = c->values[0];
    for (size_t i = 1; i < c->count; i++) {
        const double moved = fmin(fmax(follower, c->values[i] - band / 2), c->values[i] + band / 2);
        travel += fabs(moved - follower);
        follower = moved;
    }
    return travel;
}

/* The larger of the shares of the mean and of the variance that lie in the missing tail. */
static double missing_share(const duet_breakthrough *c, const duet_moments *found, duet_tail tail) {
    if (tail.size == 0) return 0;
    const double weight = fabs(tail.size) / (fabs(tail.size) + fabs(found->size));
    const double lag = c->times[c->count - 1] + tail.decay_time - found->mean;
    const double in_mean = weight * fabs(lag),
                 in_variance = weight * (tail.decay_time * tail.decay_time + (1 - weight) * lag * lag);
    return fmax(in_mean / (in_mean + fabs(found->mean - c->times[0])),
                in_variance / (in_variance + (1 - weight) * fabs(found->variance)));
}

duet_moments duet_moments_of(const double *times, const double *values, size_t count) {
    duet_moments moments = {.mean = NAN, .variance = NAN, .skewness = NAN};
    for (size_t i = 0; i < count; i++) moments.peak = fmax(moments.peak, fabs(values[i] - values[0]));
    if (moments.peak == 0) return moments;
    const double band = fmin(noise_band * duet_noise_of(values, count), widest_band * moments.peak);
    moments.is_step =
        fabs(values[count - 1] - values[0]) > fmin(step_share * moments.peak, moments.peak - band);
    const duet_breakthrough c = {times, values, count, moments.peak, moments.is_step};
    moments.oscillates = travel_of(&c, band) > most_travel * moments.peak;
    moments.size = integral(&c, 0, 0);
    moments.mean = integral(&c, 0, 1) / moments.size;
    moments.variance = integral(&c, moments.mean, 2) / moments.size;
    moments.skewness = integral(&c, moments.mean, 3) / moments.size / pow(moments.variance, 1.5);
    const duet_tail tail = duet_missing_tail(&c);
    moments.is_complete = !tail.is_crest && missing_share(&c, &moments, tail) <= most_missing;
    return moments;
}
