/* How freely creeping flow passes each cell, from the distances to the walls along x and along y. */
#ifndef DUET_ACCELERATE_LOCAL_PERMEABILITY_H
#define DUET_ACCELERATE_LOCAL_PERMEABILITY_H

#include "problem/problem.h"

/* Fills nx * ny values with 1 / k, in cells. With walls a and b away along x, and c and d along y,
 *     1 / k = 2 / (a b) + 2 / (c d) + that of any sub-grid pores,
 * which gives the exact velocity in a slit at any angle. Solid cells are left alone. `tightness` may be NULL;
 * cells that it makes like walls count as such, and have only the last term. */
duet_status duet_local_resistivity(const duet_problem *problem, const double *tightness, float *resistivity,
                                   duet_error *err);

#endif
