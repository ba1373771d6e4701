/* The cells that stand for a point, such as a probe or a well. */
#ifndef DUET_PROBLEM_POINTS_H
#define DUET_PROBLEM_POINTS_H

#include "problem/problem.h"

enum { DUET_CORNERS = 4 };

typedef struct {
    int x[DUET_CORNERS], y[DUET_CORNERS];
    double weight[DUET_CORNERS], total; /* bilinear, and 0 for cells that are solid or outside */
} duet_stencil;

duet_stencil duet_stencil_at(const duet_geometry *geometry, const double at[2]);

typedef struct {
    size_t cell, well;
    int corner;
    double weight; /* above 0 */
} duet_well_cell;

/* In the order of their cells, and then of their wells. *out is for free(), whatever the status. */
duet_status duet_list_well_cells(const duet_problem *problem, duet_well_cell **out, size_t *count,
                                 duet_error *err);

#endif
