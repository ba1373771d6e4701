/* What a benchmark works with: it runs its case as often as it needs, reads each result and reports checks.
 * The trial owns everything that it hands out, so a benchmark has nothing to release. */
#ifndef DUET_VALIDATE_TRIAL_H
#define DUET_VALIDATE_TRIAL_H

#include "validate/csv.h"
#include "validate/snapshot.h"
#include "validate/validate.h"

typedef struct duet_trial {
    bool full;          /* use the finer grids */
    duet_csv reference; /* the benchmark's table */
    duet_array array;   /* a field that overrides may name, if its values are set; the benchmark owns them */

    /* Of the latest run. */
    duet_case *spec;
    duet_outcome outcome;
    duet_csv series;
    struct {
        char name[32];
        duet_snapshot values;
    } last[DUET_MAX_FIELDS]; /* the last frame */

    const duet_validation *validation;
    const duet_benchmark *benchmark;
    const char *shipped, *folder;
    unsigned runs;
    duet_score *score;
} duet_trial;

/* Runs the benchmark's case. The text holds overrides as for --set, split by semicolons:
 * "constants.Re=100; run.time=2". A run that diverges, stays unsteady or is interrupted is an error. */
duet_status duet_trial_run(duet_trial *trial, duet_error *err, const char *overrides, ...) DUET_PRINTF(3);

/* A field of the last frame, which the case must have. */
const duet_snapshot *duet_trial_last(const duet_trial *trial, const char *field);

/* A column of the series at the last step; NaN if there is none of that name. */
double duet_trial_final(const duet_trial *trial, const char *column);

void duet_trial_check(duet_trial *trial, duet_check check, const char *quantity, ...) DUET_PRINTF(3);

/* A check against a cell of the benchmark's table, with the `source` of its row. */
duet_check duet_trial_against(const duet_trial *trial, size_t row, const char *column, double measured,
                              double tolerance);

/* Reports a check against the `value` that the benchmark's table gives for that `quantity`. */
void duet_trial_compare(duet_trial *trial, const char *quantity, double measured, double tolerance);

/* Carries out the benchmark of a trial that has only its last group of members set. */
duet_status duet_trial_perform(duet_trial *trial, duet_error *err);

#endif
