/* The case's fields, cell by cell, in its own units. The caller frees `values`, whatever the status. */
#ifndef DUET_SOLVER_FIELDS_H
#define DUET_SOLVER_FIELDS_H

#include "solver/problem.h"

/* One value stands for all cells if `values` is NULL. */
typedef struct {
    double *values;
    double uniform;
} duet_cells;

static inline double duet_cells_at(duet_cells cells, size_t cell) {
    return cells.values ? cells.values[cell] : cells.uniform;
}

duet_status duet_cells_of(const duet_problem *problem, const duet_value *field, duet_cells *out,
                          duet_error *err);

/* From run.from where that has the field, and otherwise from the case. */
duet_status duet_initial_cells(const duet_problem *problem, duet_output field, duet_cells *out,
                               duet_error *err);

/* 1 / permeability, with the drag of the etch depth; 0 is open fluid. */
duet_status duet_resistivity_cells(const duet_problem *problem, duet_cells *out, duet_error *err);

duet_status duet_porosity_cells(const duet_problem *problem, duet_cells *out, duet_error *err);

/* Over the fluid cells. `mean` may be NULL. */
duet_range duet_cells_range(const duet_geometry *geometry, duet_cells cells, double *mean);

duet_range duet_empty_range(void);
static inline bool duet_range_is_empty(duet_range range) { return range.low > range.high; }
void duet_range_add(duet_range *range, double value);
void duet_range_join(duet_range *range, duet_range more);
double duet_range_width(duet_range range);   /* 0 if empty */
double duet_range_largest(duet_range range); /* in magnitude; 0 if empty */

#endif
