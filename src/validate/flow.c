/* Benchmarks of the flow alone. */
#include "validate/benchmarks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static double side_of(const duet_trial *trial) {
    return (double)trial->spec->lattice.size[0] * trial->spec->lattice.dx;
}

static const char GHIA[] = "Ghia et al. 1982", ERTURK[] = "Erturk et al. 2005";

typedef struct {
    int reynolds;
    int cells, full_cells; /* along a side; with 0 it is not run */
    double steady_in_full;
    double tolerance; /* as a share of the lid's speed */
    const char *sources[2];
} cavity;

/* One component of the velocity on the centre line across it, at the point where it is furthest off. */
static void check_centre_line(duet_trial *trial, const cavity *run, const char *source, int axis) {
    const duet_csv *table = &trial->reference;
    const duet_snapshot *velocity = duet_trial_last(trial, axis ? "uy" : "ux");
    const double side = side_of(trial), lid = run->reynolds * trial->spec->flow.viscosity / side;
    char column[32];
    snprintf(column, sizeof column, "%c_%d", "uv"[axis], run -> reynolds);
    duet_check check = {.tolerance = run->tolerance, .scale = 1, .source = source};
    if (duet_csv_find(table, "source", source) == table->rows) check.reference = NAN;
    for (size_t row = 0; row < table->rows; row++) {
        if (strcmp(duet_csv_text(table, row, "source"), source) != 0) continue;
        const double x = axis ? duet_csv_number(table, row, "x") : 0.5,
                     y = axis ? 0.5 : duet_csv_number(table, row, "y");
        duet_check_keep_worst(&check, duet_snapshot_at(velocity, x * side, y * side) / lid,
                              duet_csv_number(table, row, column));
    }
    duet_trial_check(trial, check, "Re %d, %zu cells: %c, worst point", run->reynolds, velocity->nx,
                     "uv"[axis]);
}

/* The last has a cell Reynolds number of 78, and boundary layers about a cell thick. Its tolerance is that of
 * the one before, scaled by the size of a cell. */
duet_status duet_measure_lid_cavity(duet_trial *trial, duet_error *err) {
    static const cavity runs[] = {{100, 64, 128, 1e-4, 0.02, {GHIA}},
                                  {1000, 128, 256, 1e-4, 0.02, {GHIA, ERTURK}},
                                  {2500, 0, 256, 2e-3, 0.02, {ERTURK}},
                                  {5000, 0, 256, 2e-3, 0.02, {ERTURK}},
                                  {5000, 64, 64, 2e-3, 0.08, {ERTURK}}};
    for (const cavity *run = runs; run < runs + DUET_COUNT(runs); run++) {
        const int cells = trial->full ? run->full_cells : run->cells;
        if (cells == 0) continue;
        DUET_TRY(duet_trial_run(trial, err, "constants.Re=%d; constants.N=%d; run.steady=%g", run->reynolds,
                                cells, trial->full ? run->steady_in_full : 2e-3));
        for (size_t i = 0; i < DUET_COUNT(run->sources) && run->sources[i]; i++)
            for (int axis = 0; axis < 2; axis++) check_centre_line(trial, run, run->sources[i], axis);
    }
    return DUET_OK;
}

duet_status duet_measure_cylinder_array(duet_trial *trial, duet_error *err) {
    for (size_t row = 0; row < trial->reference.rows; row++) {
        const char *fraction = duet_csv_text(&trial->reference, row, "solid_fraction");
        DUET_TRY(
            duet_trial_run(trial, err, "constants.c=%s; constants.refine=%d", fraction, trial->full ? 2 : 1));
        const double drag = pow(side_of(trial), 2) / trial->outcome.permeability;
        duet_trial_check(trial, duet_trial_against(trial, row, "drag", drag, 0.01),
                         "solid fraction %s: drag / (mu U)", fraction);
    }
    return DUET_OK;
}

static double surface_speed(const duet_shape *circle) {
    return duet_value_at(&circle->condition.velocity[1], circle->numbers[0] + circle->numbers[2],
                         circle->numbers[1], 0);
}

/* The velocity's relative error, in the root mean square over the fluid. */
static double couette_error(const duet_trial *trial) {
    const duet_shape *inner = &trial->spec->geometry.shapes[0], *outer = inner + 1;
    const double *centre = inner->numbers, r1 = inner->numbers[2], r2 = outer->numbers[2];
    const double speed = surface_speed(inner);
    const duet_snapshot *ux = duet_trial_last(trial, "ux"), *uy = duet_trial_last(trial, "uy");
    double error = 0, size = 0;
    for (size_t j = 0; j < ux->ny; j++) {
        for (size_t i = 0; i < ux->nx; i++) {
            if (isnan(duet_snapshot_cell(ux, i, j))) continue;
            const double x = duet_snapshot_centre(ux, i) - centre[0],
                         y = duet_snapshot_centre(ux, j) - centre[1];
            const double rate = speed * r1 * (r2 * r2 / (x * x + y * y) - 1) / (r2 * r2 - r1 * r1);
            error += pow(duet_snapshot_cell(ux, i, j) + rate * y, 2) +
                     pow(duet_snapshot_cell(uy, i, j) - rate * x, 2);
            size += rate * rate * (x * x + y * y);
        }
    }
    return sqrt(error / size);
}

static double torque_over_exact(const duet_trial *trial) {
    const duet_shape *inner = &trial->spec->geometry.shapes[0], *outer = inner + 1;
    const double r1 = inner->numbers[2], r2 = outer->numbers[2],
                 viscosity = trial->spec->flow.density * trial->spec->flow.viscosity;
    const double exact = -4 * M_PI * viscosity * surface_speed(inner) * r1 * r2 * r2 / (r2 * r2 - r1 * r1);
    return duet_csv_number(&trial->series, trial->series.rows - 1, "inner.torque") / exact;
}

/* How a circle cuts the cells scatters the error from one grid to the next, so the order is fitted to many.
 * No fluid flows behind the staircase of the resting wall. That leaves an error of first order in the cells
 * beside it, and so one of order 3/2 over all. */
duet_status duet_measure_turning_cylinder(duet_trial *trial, duet_error *err) {
    static const int cells[] = {16, 24, 32, 48, 64, 96, 128, 192, 256, 384};
    const int grids = trial->full ? (int)DUET_COUNT(cells) : 7;
    double x = 0, y = 0, xx = 0, xy = 0;
    duet_check torque = {1, 1, 0.005, .source = "exact: circular Couette flow"};
    for (int i = 0; i < grids; i++) {
        DUET_TRY(duet_trial_run(trial, err, "constants.N=%d", cells[i]));
        const double log_dx = -log(cells[i]), log_error = log(couette_error(trial));
        duet_check_keep_worst(&torque, torque_over_exact(trial), 1);
        x += log_dx;
        y += log_error;
        xx += log_dx * log_dx;
        xy += log_dx * log_error;
    }
    const duet_check check = {.measured = (grids * xy - x * y) / (grids * xx - x * x),
                              .reference = 1.5,
                              .at_least = true,
                              .source = torque.source};
    duet_trial_check(trial, check, "order, %d to %d cells across", cells[0], cells[grids - 1]);
    duet_trial_check(trial, torque, "torque over exact, on the worst grid");
    return DUET_OK;
}
