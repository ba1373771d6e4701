/* A cylinder in the channel of Schaefer and Turek, and in an open stream. */
#include "validate/benchmarks.h"
#include "validate/curve.h"

#include <math.h>
#include <stdio.h>

enum { PERIODS_AVERAGED = 3 };

static const char DRAG[] = "cylinder.force_x", LIFT[] = "cylinder.force_y";

/* The mean speeds at the channel's inlet. */
static const double STEADY_SPEED = 0.2, SHEDDING_SPEED = 1;

static const double ONSET_OF_SHEDDING = 47;

static double diameter(const duet_trial *trial) { return 2 * trial->spec->geometry.shapes[0].numbers[2]; }

static double coefficient(const duet_trial *trial, double force, double speed) {
    return 2 * force / (trial->spec->flow.density * speed * speed * diameter(trial));
}

static double end_time(const duet_trial *trial) {
    return duet_csv_number(&trial->series, trial->series.rows - 1, "time");
}

/* From the front of the surface to its back. The weights extend a parabola through three cells to the wall.
 */
static double pressure_drop(const duet_csv *series, double time) {
    static const double weights[] = {15.0 / 8, -10.0 / 8, 3.0 / 8};
    double drop = 0;
    for (int i = 0; i < 3; i++) {
        char front[32], back[32];
        snprintf(front, sizeof front, "front%d.pressure", i + 1);
        snprintf(back, sizeof back, "back%d.pressure", i + 1);
        drop += weights[i] * (duet_curve_at(series, front, time) - duet_curve_at(series, back, time));
    }
    return drop;
}

static double peak_coefficient(const duet_trial *trial, const char *force, double from, double to) {
    const double time = duet_curve_peak_time(&trial->series, force, from, to);
    return coefficient(trial, duet_curve_at(&trial->series, force, time), SHEDDING_SPEED);
}

/* The times at which the lift turned positive, around its last whole periods. */
static duet_status find_periods(const duet_trial *trial, double starts[PERIODS_AVERAGED + 1],
                                duet_error *err) {
    double time = INFINITY;
    for (int i = PERIODS_AVERAGED; i >= 0; i--)
        starts[i] = time = duet_curve_rise_before(&trial->series, LIFT, time);
    return isnan(time) ? duet_fail(err, DUET_E_INPUT, "the cylinder sheds no vortices.") : DUET_OK;
}

static double strouhal(const duet_trial *trial, const double starts[PERIODS_AVERAGED + 1], double speed) {
    return PERIODS_AVERAGED / (starts[PERIODS_AVERAGED] - starts[0]) * diameter(trial) / speed;
}

duet_status duet_measure_cylinder_steady(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.N=%d", trial->full ? 80 : 20));
    duet_trial_compare(trial, "2D-1: drag coefficient",
                       coefficient(trial, duet_trial_final(trial, DRAG), STEADY_SPEED), 0.01);
    duet_trial_compare(trial, "2D-1: pressure drop", pressure_drop(&trial->series, end_time(trial)), 0.01);
    return DUET_OK;
}

duet_status duet_measure_cylinder_shedding(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "%s", trial->full ? "constants.N=80; run.time=6" : "constants.N=40"));
    double starts[PERIODS_AVERAGED + 1], drags = 0, lifts = 0, drops = 0;
    DUET_TRY(find_periods(trial, starts, err));
    for (int i = 0; i < PERIODS_AVERAGED; i++) {
        const double from = starts[i], to = starts[i + 1];
        drags += peak_coefficient(trial, DRAG, from, to);
        lifts += peak_coefficient(trial, LIFT, from, to);
        drops += pressure_drop(&trial->series,
                               duet_curve_peak_time(&trial->series, LIFT, from, to) + (to - from) / 2);
    }
    duet_trial_compare(trial, "2D-2: peak drag coefficient", drags / PERIODS_AVERAGED, 0.01);
    duet_trial_compare(trial, "2D-2: peak lift coefficient", lifts / PERIODS_AVERAGED, 0.04);
    duet_trial_compare(trial, "2D-2: Strouhal number", strouhal(trial, starts, SHEDDING_SPEED), 0.02);
    duet_trial_compare(trial, "2D-2: pressure drop", drops / PERIODS_AVERAGED, 0.01);
    return DUET_OK;
}

duet_status duet_measure_cylinder_surge(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.N=80"));
    const double end = end_time(trial);
    duet_trial_compare(trial, "2D-3: peak drag coefficient", peak_coefficient(trial, DRAG, 0, end), 0.01);
    duet_trial_compare(trial, "2D-3: peak lift coefficient", peak_coefficient(trial, LIFT, 0, end), 0.05);
    duet_trial_compare(trial, "2D-3: pressure drop at 8 s", pressure_drop(&trial->series, end), 0.03);
    return DUET_OK;
}

typedef struct {
    double drag, strouhal;
} wake;

/* With the sides `distance` diameters from the axis. */
static duet_status measure_wake(duet_trial *trial, double reynolds, int distance, wake *out,
                                duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.Re=%g; constants.N=%d; constants.W=%d", reynolds,
                            trial->full ? 20 : 10, distance));
    const double speed = reynolds * trial->spec->flow.viscosity / diameter(trial);
    *out = (wake){coefficient(trial, duet_trial_final(trial, DRAG), speed), NAN};
    if (reynolds < ONSET_OF_SHEDDING) return DUET_OK;
    double starts[PERIODS_AVERAGED + 1];
    DUET_TRY(find_periods(trial, starts, err));
    const double drag = duet_curve_mean(&trial->series, DRAG, starts[0], starts[PERIODS_AVERAGED]);
    *out = (wake){coefficient(trial, drag, speed), strouhal(trial, starts, speed)};
    return DUET_OK;
}

/* The sides' effect falls as one over their distance, so two boxes, one twice the other, give the limit. */
duet_status duet_measure_cylinder_open(duet_trial *trial, duet_error *err) {
    const int distance = trial->full ? 16 : 12;
    for (size_t row = 0; row < trial->reference.rows; row++) {
        const double reynolds = duet_csv_number(&trial->reference, row, "Re");
        const bool sheds = reynolds > ONSET_OF_SHEDDING;
        if (sheds && !trial->full) continue;
        wake near, far;
        DUET_TRY(measure_wake(trial, reynolds, distance, &near, err));
        DUET_TRY(measure_wake(trial, reynolds, 2 * distance, &far, err));
        duet_trial_check(trial, duet_trial_against(trial, row, "Cd", 2 * far.drag - near.drag, 0.03),
                         "Re %g: drag coefficient", reynolds);
        if (sheds)
            duet_trial_check(trial,
                             duet_trial_against(trial, row, "St", 2 * far.strouhal - near.strouhal, 0.03),
                             "Re %g: Strouhal number", reynolds);
    }
    return DUET_OK;
}
