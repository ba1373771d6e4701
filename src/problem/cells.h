/* The case's fields, cell by cell, in its own units. The caller frees `values`, whatever the status. */
#ifndef DUET_PROBLEM_CELLS_H
#define DUET_PROBLEM_CELLS_H

#include "problem/problem.h"

static inline double duet_cells_at(duet_cells cells, size_t cell) {
    return cells.values ? cells.values[cell] : cells.uniform;
}

duet_status duet_cells_of(const duet_problem *problem, const duet_value *field, duet_cells *out,
                          duet_error *err);
duet_status duet_cells_with_infinity(const duet_problem *problem, const duet_value *field, duet_cells *out,
                                     duet_error *err);

/* The given field of that name if there is one, and otherwise `initial`. */
duet_status duet_initial_cells(const duet_problem *problem, const char *name, const duet_value *initial,
                               duet_cells *out, duet_error *err);

/* The range of those over the fluid cells. `mean` may be NULL. */
duet_status duet_initial_range(const duet_problem *problem, const char *name, const duet_value *initial,
                               duet_range *range, double *mean, duet_error *err);

/* Of sub-grid pores. The resistivity is 1 / permeability, so 0 is open fluid. */
duet_cell_property duet_resistivity_cells, duet_porosity_cells;

/* Over the fluid cells. `mean` may be NULL. */
duet_range duet_cells_range(const duet_geometry *geometry, duet_cells cells, double *mean);

/* The porosity times the scalar's retardation, and times its diffusivity. */
duet_cell_property duet_capacity_cells, duet_conduction_cells;

typedef struct {
    double least;
    bool is_allowed;
} duet_lower_bound;
#define DUET_ABOVE_0 ((duet_lower_bound){0, false})
#define DUET_AT_LEAST(least) ((duet_lower_bound){least, true})

/* These two refuse a field that passes its bound. */
duet_status duet_cells_from(const duet_problem *problem, const duet_value *field, duet_lower_bound bound,
                            duet_cells *out, duet_error *err);
duet_status duet_field_range(const duet_problem *problem, const duet_value *field, duet_lower_bound bound,
                             duet_range *range, duet_error *err);

/* Takes over the factors' values. */
void duet_multiply_cells(const duet_geometry *geometry, duet_cells *cells, duet_cells factors);

/* Over its mean; 1 without one. */
duet_status duet_thickness_cells(const duet_problem *problem, duet_cells *out, double *mean, duet_error *err);

#endif
