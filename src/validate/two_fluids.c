/* Benchmarks of two fluids in which wetting plays no part. */
#include "validate/benchmarks.h"

#include <math.h>

static duet_status run_drop(duet_trial *trial, int radius, duet_error *err) {
    return duet_trial_run(trial, err, "constants.R=%d; constants.N=%d; run.steps=%d", radius, 3 * radius + 16,
                          12 * radius * radius);
}

/* That of the disc which holds as much of the second fluid, at the two probes' phases. */
static double drop_radius(const duet_trial *trial) {
    const double inside = duet_trial_final(trial, "inside.phase"),
                 outside = duet_trial_final(trial, "outside.phase");
    const double cells = (double)trial->spec->lattice.size[0] * (double)trial->spec->lattice.size[1];
    return sqrt(cells * (duet_trial_final(trial, "saturation") - outside) / (inside - outside) / M_PI);
}

/* The model gives no tension in advance, so the largest drop's is the reference. */
duet_status duet_measure_shan_chen_laplace(duet_trial *trial, duet_error *err) {
    static const int radii[] = {40, 32, 25};
    double tension = NAN;
    for (size_t i = 0; i < DUET_COUNT(radii); i++) {
        const int radius = radii[i] * (trial->full ? 2 : 1);
        DUET_TRY(run_drop(trial, radius, err));
        const double jump =
            duet_trial_final(trial, "inside.pressure") - duet_trial_final(trial, "outside.pressure");
        const duet_check check = {.measured = jump * drop_radius(trial),
                                  .reference = tension,
                                  .tolerance = 0.04,
                                  .source = "Laplace's law"};
        if (i == 0)
            tension = check.measured;
        else
            duet_trial_check(trial, check, "pressure jump x radius, at radius %d", radius);
    }
    return DUET_OK;
}

/* To where the phase passes 1/2, on the row through the middle. */
static double half_width(const duet_snapshot *phase) {
    double width = 0;
    for (size_t i = 0; i + 1 < phase->nx; i++) {
        const double y = duet_snapshot_centre(phase, phase->ny / 2) - phase->dx / 2,
                     here = duet_snapshot_at(phase, duet_snapshot_centre(phase, i), y),
                     next = duet_snapshot_at(phase, duet_snapshot_centre(phase, i + 1), y);
        if (fmax(here, next) > 0.5) width += fmin((fmax(here, next) - 0.5) / fabs(next - here), 1);
    }
    return width * phase->dx / 2;
}

duet_status duet_measure_laplace(duet_trial *trial, duet_error *err) {
    static const int radii[] = {25, 32, 40};
    for (size_t i = 0; i < DUET_COUNT(radii); i++) {
        const int radius = radii[i] * (trial->full ? 2 : 1);
        DUET_TRY(run_drop(trial, radius, err));
        const duet_check check = {.measured = duet_trial_final(trial, "capillary_pressure") *
                                              half_width(&trial->last[DUET_OUT_PHASE]),
                                  .reference = trial->spec->second_fluid.surface_tension,
                                  .tolerance = 0.04,
                                  .source = "Laplace's law"};
        duet_trial_check(trial, check, "pressure jump x radius, at radius %d", radius);
    }
    return DUET_OK;
}

duet_status duet_measure_layered_flow(duet_trial *trial, duet_error *err) {
    static const char *const columns[] = {"relative_permeability0", "relative_permeability1"};
    for (int ratio = 1; ratio <= 10; ratio *= 10) {
        DUET_TRY(duet_trial_run(trial, err, "constants.M=%d; constants.H=%d", ratio, trial->full ? 128 : 64));
        const double core = duet_trial_final(trial, "saturation"), film = 1 - core;
        const double exact[] = {film * film * (3 - film) / 2,
                                core * (1.5 * ratio + core * core * (1 - 1.5 * ratio))};
        for (int fluid = 0; fluid < 2; fluid++) {
            const duet_check check = {.measured = duet_trial_final(trial, columns[fluid]),
                                      .reference = exact[fluid],
                                      .tolerance = 0.03,
                                      .source = "exact: layered Poiseuille flow"};
            duet_trial_check(trial, check, "viscosity ratio %d: kr %s", ratio,
                             fluid ? "in the middle" : "at the walls");
        }
    }
    return DUET_OK;
}

/* Of the cells in which the phase is above 1/2. */
static double centre_height(const duet_snapshot *phase) {
    double moment = 0, cells = 0;
    for (size_t j = 0; j < phase->ny; j++) {
        for (size_t i = 0; i < phase->nx; i++) {
            const bool inside = duet_snapshot_cell(phase, i, j) > 0.5;
            moment += inside * duet_snapshot_centre(phase, j);
            cells += inside;
        }
    }
    return moment / cells;
}

/* Sound ripples the speed by 2 or 3%, with periods of up to 0.1 s, and a crest must not count as its peak. */
static double smooth_rise_speed(const duet_trial *trial, double time) {
    double sum = 0, weights = 0;
    for (size_t row = 0; row < trial->series.rows; row++) {
        const double weight = fmax(0.12 - fabs(duet_csv_number(&trial->series, row, "time") - time), 0);
        sum += weight * duet_csv_number(&trial->series, row, "mean_uy1") /
               duet_csv_number(&trial->series, row, "saturation");
        weights += weight;
    }
    return sum / weights;
}

duet_status duet_measure_rising_bubble(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.N=%d; output.series_every=50", trial->full ? 256 : 128));
    double speed = 0;
    for (size_t row = 0; row < trial->series.rows; row++)
        speed = fmax(speed, smooth_rise_speed(trial, duet_csv_number(&trial->series, row, "time")));
    duet_trial_compare(trial, "greatest rise speed", speed, 0.03);
    duet_trial_compare(trial, "centre of mass at t = 3", centre_height(&trial->last[DUET_OUT_PHASE]), 0.03);
    return DUET_OK;
}

duet_status duet_measure_falling_drop(duet_trial *trial, duet_error *err) {
    static const struct {
        const char *precision;
        double drift;
    } runs[] = {{"single", 1e-4}, {"double", 1e-10}};
    for (size_t i = 0; i < DUET_COUNT(runs); i++) {
        DUET_TRY(duet_trial_run(trial, err, "lattice.precision=%s; run.steps=100000; output.every=20000",
                                runs[i].precision));
        for (int fluid = 0; fluid < 2; fluid++) {
            const char *column = fluid ? "mass1" : "mass0";
            const duet_check check = {
                .measured =
                    fabs(duet_trial_final(trial, column) / duet_csv_number(&trial->series, 0, column) - 1),
                .reference = runs[i].drift,
                .at_most = true,
                .source = "conservation"};
            duet_trial_check(trial, check, "%s: drift of %s in 1e5 steps", runs[i].precision, column);
        }
    }
    return DUET_OK;
}
