/* Under gravity, an outflow of two fluids opens on more of the layers that lay along it at the start. Their
 * weight gives it its pressure, which is 0 in the mean, and what comes back in is their fluid. */
#ifndef DUET_PROBLEM_RESERVOIR_H
#define DUET_PROBLEM_RESERVOIR_H

#include "problem/cells.h"
#include "problem/sides.h"

/* All 0 if the case has none. */
typedef struct {
    duet_cells share;     /* of the second fluid, in every cell */
    double *pressures[2]; /* along each axis, on the faces of its cells */
    double level;
} duet_reservoir;

/* The caller closes it whatever the status. */
duet_status duet_reservoir_open(const duet_problem *problem, duet_reservoir *out, duet_error *err);
void duet_reservoir_close(duet_reservoir *reservoir);

static inline bool duet_has_reservoir(const duet_reservoir *reservoir) { return reservoir->pressures[0]; }

/* At a place in the case's units. */
double duet_reservoir_pressure(const duet_problem *problem, const duet_reservoir *reservoir,
                               const double at[2]);

/* Like duet_next_edge_cell, for the cells of outflows alone. */
bool duet_next_outflow_cell(const duet_problem *problem, duet_edge_cell *edge);

#endif
