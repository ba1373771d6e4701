/* A quantity of a series as a function of time. The rows need not be evenly spaced. */
#ifndef DUET_VALIDATE_CURVE_H
#define DUET_VALIDATE_CURVE_H

#include "validate/csv.h"

/* From the parabola through the nearest three rows. NaN outside the series. */
double duet_curve_at(const duet_csv *series, const char *column, double time);

/* The time of the highest value between two times, from the same parabola. NaN if that is at an end of the
 * series. */
double duet_curve_peak_time(const duet_csv *series, const char *column, double from, double to);

/* The mean over time, by trapezoids. */
double duet_curve_mean(const duet_csv *series, const char *column, double from, double to);

/* The last time before `time` at which the value turned positive; NaN if there is none. */
double duet_curve_rise_before(const duet_csv *series, const char *column, double time);

#endif
