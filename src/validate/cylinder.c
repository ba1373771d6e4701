/* The cylinder in a channel of Schaefer and Turek. Their density is 1 and their diameter 0.1. */
#include "validate/benchmarks.h"

#include <math.h>
#include <stdio.h>

enum { PERIODS_AVERAGED = 3 };

static const double DIAMETER = 0.1, STEADY_SPEED = 0.2, SHEDDING_SPEED = 1;

typedef double series_value(const duet_csv *series, size_t row);

static double drag(const duet_csv *series, size_t row) {
    return duet_csv_number(series, row, "cylinder.force_x");
}
static double lift(const duet_csv *series, size_t row) {
    return duet_csv_number(series, row, "cylinder.force_y");
}
static double row_time(const duet_csv *series, size_t row) { return duet_csv_number(series, row, "time"); }

/* From the front of the surface to its back. The weights extend a parabola through three cells to the wall.
 */
static double pressure_drop(const duet_csv *series, size_t row) {
    static const double weights[] = {15.0 / 8, -10.0 / 8, 3.0 / 8};
    double drop = 0;
    for (int i = 0; i < 3; i++) {
        char front[32], back[32];
        snprintf(front, sizeof front, "front%d.pressure", i + 1);
        snprintf(back, sizeof back, "back%d.pressure", i + 1);
        drop += weights[i] * (duet_csv_number(series, row, front) - duet_csv_number(series, row, back));
    }
    return drop;
}

static double coefficient(double force, double speed) { return 2 * force / (speed * speed * DIAMETER); }

duet_status duet_measure_cylinder_steady(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.N=%d", trial->full ? 80 : 20));
    const size_t last = trial->series.rows - 1;
    duet_trial_compare(trial, "2D-1: drag coefficient", coefficient(drag(&trial->series, last), STEADY_SPEED),
                       0.01);
    duet_trial_compare(trial, "2D-1: pressure drop", pressure_drop(&trial->series, last), 0.01);
    return DUET_OK;
}

/* At a fractional row, from the parabola through the nearest three. */
static double between_rows(const duet_csv *series, series_value *value, double place) {
    if (!(place >= 1 && place < (double)series->rows)) return NAN;
    const size_t row = (size_t)lround(place);
    const double before = value(series, row - 1), at = value(series, row), after = value(series, row + 1);
    const double offset = place - (double)row;
    return at + offset * (after - before + offset * (after - 2 * at + before)) / 2;
}

/* The fractional row of the highest value between two others. */
static double peak(const duet_csv *series, series_value *value, double from, double to) {
    size_t best = (size_t)ceil(from);
    for (size_t row = best; (double)row <= to; row++)
        if (value(series, row) > value(series, best)) best = row;
    const double before = value(series, best - 1), after = value(series, best + 1);
    return (double)best + (after - before) / (2 * (2 * value(series, best) - before - after));
}

/* The fractional rows at which the lift last turned positive, from the latest back. False if too few. */
static bool find_periods(const duet_csv *series, double starts[PERIODS_AVERAGED + 1]) {
    size_t found = 0;
    /* The final row is out of step with the others. */
    for (size_t row = series->rows - 1; row > 3 && found <= PERIODS_AVERAGED; row--) {
        const double before = lift(series, row - 3), after = lift(series, row - 2);
        if (before < 0 && after >= 0) starts[found++] = (double)(row - 3) + before / (before - after);
    }
    return found > PERIODS_AVERAGED;
}

duet_status duet_measure_cylinder_shedding(duet_trial *trial, duet_error *err) {
    DUET_TRY(
        duet_trial_run(trial, err, "%s",
                       trial->full ? "constants.N=80; constants.Mach=0.0375; run.time=6" : "constants.N=40"));
    const duet_csv *series = &trial->series;
    double starts[PERIODS_AVERAGED + 1], drags = 0, lifts = 0, drops = 0;
    if (!find_periods(series, starts)) return duet_fail(err, DUET_E_INPUT, "the cylinder sheds no vortices.");
    for (int i = 0; i < PERIODS_AVERAGED; i++) {
        const double from = starts[i + 1], to = starts[i], highest_lift = peak(series, lift, from, to);
        drags += between_rows(series, drag, peak(series, drag, from, to));
        lifts += between_rows(series, lift, highest_lift);
        drops += between_rows(series, pressure_drop, highest_lift + (to - from) / 2);
    }
    const double duration =
        between_rows(series, row_time, starts[0]) - between_rows(series, row_time, starts[PERIODS_AVERAGED]);
    duet_trial_compare(trial, "2D-2: peak drag coefficient",
                       coefficient(drags / PERIODS_AVERAGED, SHEDDING_SPEED), 0.01);
    duet_trial_compare(trial, "2D-2: peak lift coefficient",
                       coefficient(lifts / PERIODS_AVERAGED, SHEDDING_SPEED), 0.04);
    duet_trial_compare(trial, "2D-2: Strouhal number",
                       PERIODS_AVERAGED / duration * DIAMETER / SHEDDING_SPEED, 0.02);
    duet_trial_compare(trial, "2D-2: pressure drop", drops / PERIODS_AVERAGED, 0.01);
    return DUET_OK;
}
