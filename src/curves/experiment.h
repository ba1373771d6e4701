/* Measures a case's curves into its result folder, or goes on with them there. */
#ifndef DUET_CURVES_EXPERIMENT_H
#define DUET_CURVES_EXPERIMENT_H

#include "curves/course.h"
#include "lattice/engine.h"

typedef struct {
    const char *folder;
    bool overwrite;
    double max_minutes; /* 0: no limit */
    int threads;        /* 0: all */
    duet_engine engine; /* at a capillary number */
    /* Called by one thread at a time. */
    void (*progress)(void *context, double share_done, const char *words);
    void *context;
} duet_experiment_options;

typedef struct {
    const char *stopped_by; /* or NULL, if all rows are there */
    duet_error divergence;  /* if the message is not empty */
    size_t row_count;
    duet_curve_row last_rows[DUET_BRANCHES]; /* of the branches up to `last_branch` */
    int last_branch;                         /* -1 if there is no row */
    double permeability, seconds;
} duet_experiment_outcome;

duet_status duet_run_experiment(const duet_specimen *specimen, const duet_experiment_options *options,
                                duet_notes *notes, duet_experiment_outcome *outcome, duet_error *err);

#endif
