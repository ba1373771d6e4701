#include "validate/curve.h"

#include <math.h>

static double time_of(const duet_csv *series, size_t row) { return duet_csv_number(series, row, "time"); }

typedef struct {
    double time, value, slope, bend; /* value + slope d + bend d^2, at d after the time */
} parabola;

/* Through a row and its two neighbours. */
static parabola parabola_about(const duet_csv *series, const char *column, size_t row) {
    const double time = time_of(series, row), value = duet_csv_number(series, row, column);
    const double back = time - time_of(series, row - 1), on = time_of(series, row + 1) - time;
    const double slope_before = (value - duet_csv_number(series, row - 1, column)) / back,
                 slope_after = (duet_csv_number(series, row + 1, column) - value) / on;
    const double bend = (slope_after - slope_before) / (back + on);
    return (parabola){time, value, slope_before + bend * back, bend};
}

double duet_curve_at(const duet_csv *series, const char *column, double time) {
    if (!(time >= time_of(series, 0) && time <= time_of(series, series->rows - 1))) return NAN;
    size_t row = 1;
    while (row + 2 < series->rows && time_of(series, row) + time_of(series, row + 1) < 2 * time) row++;
    const parabola near = parabola_about(series, column, row);
    return near.value + (time - near.time) * (near.slope + (time - near.time) * near.bend);
}

double duet_curve_peak_time(const duet_csv *series, const char *column, double from, double to) {
    size_t best = series->rows;
    double highest = -INFINITY;
    for (size_t row = 0; time_of(series, row) <= to; row++) {
        const double value = duet_csv_number(series, row, column);
        if (time_of(series, row) < from || !(value > highest)) continue;
        best = row;
        highest = value;
    }
    const parabola near = parabola_about(series, column, best);
    return near.time - near.slope / (2 * near.bend);
}

double duet_curve_mean(const duet_csv *series, const char *column, double from, double to) {
    double time = from, value = duet_curve_at(series, column, from), integral = 0;
    for (size_t row = 0; time_of(series, row) < to; row++) {
        if (time_of(series, row) <= from) continue;
        const double next = duet_csv_number(series, row, column);
        integral += (time_of(series, row) - time) * (value + next) / 2;
        time = time_of(series, row);
        value = next;
    }
    return (integral + (to - time) * (value + duet_curve_at(series, column, to)) / 2) / (to - from);
}

double duet_curve_rise_before(const duet_csv *series, const char *column, double time) {
    for (size_t row = series->rows - 1; row > 0; row--) {
        const double before = duet_csv_number(series, row - 1, column),
                     after = duet_csv_number(series, row, column);
        if (!(before < 0 && after >= 0)) continue;
        const double start = time_of(series, row - 1),
                     rise = start + (time_of(series, row) - start) * before / (before - after);
        if (rise < time) return rise;
    }
    return NAN;
}
