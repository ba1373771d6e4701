/* Benchmarks of the flow alone. */
#include "validate/benchmarks.h"

#include <math.h>
#include <stdio.h>

/* One component of the velocity on the centre line across it, at the point where it is furthest off. */
static void check_centre_line(duet_trial *trial, int reynolds, int axis) {
    const duet_csv *table = &trial->reference;
    const duet_snapshot *velocity = &trial->last[DUET_OUT_UX + axis];
    const double side = (double)velocity->nx * velocity->dx,
                 lid = reynolds * trial->spec->flow.viscosity / side;
    char column[32];
    snprintf(column, sizeof column, "%c_%d", "uv"[axis], reynolds);
    duet_check check = {.tolerance = 0.02, .scale = 1, .source = "Ghia, Ghia & Shin 1982"};
    for (size_t row = 0; row < table->rows; row++) {
        const double x = axis ? duet_csv_number(table, row, "x") : 0.5,
                     y = axis ? 0.5 : duet_csv_number(table, row, "y");
        duet_check_keep_worst(&check, duet_snapshot_at(velocity, x * side, y * side) / lid,
                              duet_csv_number(table, row, column));
    }
    duet_trial_check(trial, check, "Re %d: %c / lid speed, worst point", reynolds, "uv"[axis]);
}

duet_status duet_measure_lid_cavity(duet_trial *trial, duet_error *err) {
    static const struct { int reynolds, cells; } runs[] = {{100, 64}, {1000, 128}};
    for (size_t i = 0; i < DUET_COUNT(runs); i++) {
        DUET_TRY(duet_trial_run(trial, err, "constants.Re=%d; constants.N=%d", runs[i].reynolds,
                                runs[i].cells * (trial->full ? 2 : 1)));
        for (int axis = 0; axis < 2; axis++) check_centre_line(trial, runs[i].reynolds, axis);
    }
    return DUET_OK;
}
