/* A row of the series: named values in the case's units. */
#ifndef DUET_MEASURE_SAMPLE_H
#define DUET_MEASURE_SAMPLE_H

#include "measure/column.h"

/* Starts as {0}. The names are the same for every sample of a stage. NaN stands for "no value". */
typedef struct duet_sample {
    uint64_t step;
    /* The scalar inside plus all that has left through the sides, and the largest of those terms. */
    double scalar_account, scalar_turnover;
    double imbalance; /* between inflow and outflow, as a share of the larger */
    bool skips_drops; /* set before it is taken, to spare their count */
    char **names;
    double *values;
    bool *accumulates;
    size_t count, capacities[3];
} duet_sample;

/* `totals` are the solver's at this step. */
duet_status duet_sample_take(duet_sample *sample, duet_solver *solver, const duet_totals *totals,
                             duet_error *err);
void duet_sample_free(duet_sample *sample);

/* NaN if there is no such column. */
double duet_sample_value(const duet_sample *sample, const char *name);

#endif
