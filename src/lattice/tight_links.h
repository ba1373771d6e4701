/* The links of tight cells: their resistances and stiffnesses, and the corners that they seal. */
#ifndef DUET_LATTICE_TIGHT_LINKS_H
#define DUET_LATTICE_TIGHT_LINKS_H

#include "lattice/solver.h"

/* Sets the wall bits of the diagonals that pass between two much tighter cells, or one and a solid. */
void duet_seal_tight_corners(const duet_geometry *geometry, const double *tightness, uint8_t *walls);

/* Whether that is the only reason why a link bounces. It then meets no surface. */
bool duet_is_tight_corner(const duet_geometry *geometry, const uint8_t *walls, duet_link_place place);

/* Of a link with that cell at both ends, or of its resting population. */
double duet_own_stiffness(double tightness, int direction);

/* For what leaves a fluid cell along a direction: the cell that it reaches, and the link's stiffness. */
size_t duet_far_end(const duet_geometry *geometry, const duet_mesh *mesh, size_t cell, int direction);
double duet_link_stiffness(const duet_geometry *geometry, const duet_mesh *mesh, size_t cell, int direction);

/* The numbers of kernels/physics/flow/tight.h. */
duet_status duet_write_tight_numbers(duet_solver *solver, duet_error *err);

#endif
