/* Cells whose permeability is less than their area, where it varies. A drag on their momentum would
 * let fluid through, so they resist on their links: see kernels/physics/flow/tight.h. A cell's tightness is
 * its area over its permeability. */
#ifndef DUET_PROBLEM_TIGHT_CELLS_H
#define DUET_PROBLEM_TIGHT_CELLS_H

#include "problem/problem.h"

/* Above these, a cell is tight; it stops the flow beside it much as a wall does; single precision loses the
 * flow through it; and so would double precision, so it counts as no tighter. */
#define DUET_TIGHT 1.0
#define DUET_WALL_LIKE 10.0
#define DUET_MOST_SINGLE_TIGHTNESS 1e3
#define DUET_MOST_TIGHTNESS 1e12

/* In cells squared. A tighter cell holds so much less of the lattice fluid's compression that pressure
 * crosses it as it would at this permeability. */
#define DUET_QUICK_PERMEABILITY 0.2

/* Over the tight cells, the mean product of a cell's tightness and the square of its relative step to a
 * neighbour. It goes with the share of the flow that a drag would let pass wrongly. */
double duet_roughness_of(const duet_geometry *geometry, duet_cells resistivity);

/* Not where a drag will do: if the permeability is uniform, or is smooth and nowhere like a wall. */
bool duet_has_tight_cells(const duet_problem *problem);
bool duet_is_too_tight_for_single(const duet_problem *problem);

/* The greatest tightness, or 0 if there are no tight cells. */
double duet_matrix_contrast(const duet_problem *problem);

/* The survey's drag length, as far as it slows the spreading of pressure. */
double duet_spreading_length(const duet_problem *problem);

/* Of each tight cell, and 0 in the others; NULL if there are none. The caller frees *out whatever the status.
 */
duet_status duet_tightness_of_cells(const duet_problem *problem, double **out, duet_error *err);

#endif
