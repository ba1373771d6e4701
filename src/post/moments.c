#include "post/moments.h"

#include <math.h>

/* Shares of the peak: where a step must end, and how much a curve at rest may still have to go. */
static const double step_share = 0.95, rest_share = 0.01;

/* The rises and falls of one pulse add up to twice its peak. */
static const double most_travel = 6;

typedef struct {
    const double *times, *values;
    size_t count;
    bool is_step;
} curve;

/* The integral of (t - centre)^power: over a step's increments at their midpoints, or by the trapezoid rule.
 */
static double integral(const curve *c, double centre, int power) {
    double sum = 0;
    for (size_t i = 1; i < c->count; i++) {
        const double from = c->times[i - 1] - centre, to = c->times[i] - centre;
        const double before = c->values[i - 1] - c->values[0], after = c->values[i] - c->values[0];
        sum += c->is_step ? (after - before) * pow((from + to) / 2, power)
                          : (to - from) * (before * pow(from, power) + after * pow(to, power)) / 2;
    }
    return sum;
}

/* How far the curve strays from its last value in the last tenth of its time. */
static double late_change(const curve *c) {
    const size_t last = c->count - 1;
    const double since = c->times[last] - 0.1 * (c->times[last] - c->times[0]);
    double change = 0;
    for (size_t i = last; i > 0 && c->times[i] > since; i--)
        change = fmax(change, fabs(c->values[i - 1] - c->values[last]));
    return change;
}

duet_moments duet_moments_of(const double *times, const double *values, size_t count) {
    duet_moments moments = {.mean = NAN, .variance = NAN, .skewness = NAN};
    for (size_t i = 0; i < count; i++) moments.peak = fmax(moments.peak, fabs(values[i] - values[0]));
    if (moments.peak == 0) return moments;
    double travel = 0;
    for (size_t i = 1; i < count; i++) travel += fabs(values[i] - values[i - 1]);
    moments.oscillates = travel > most_travel * moments.peak;
    const double left = fabs(values[count - 1] - values[0]);
    const curve c = {times, values, count, left > step_share * moments.peak};
    moments.is_step = c.is_step;
    moments.is_complete = (c.is_step ? late_change(&c) : left) <= rest_share * moments.peak;
    moments.size = integral(&c, 0, 0);
    moments.mean = integral(&c, 0, 1) / moments.size;
    moments.variance = integral(&c, moments.mean, 2) / moments.size;
    moments.skewness = integral(&c, moments.mean, 3) / moments.size / pow(moments.variance, 1.5);
    return moments;
}
