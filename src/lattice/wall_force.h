/* The force that moves a wall from the staircase to the true surface. */
#ifndef DUET_LATTICE_WALL_FORCE_H
#define DUET_LATTICE_WALL_FORCE_H

#include "geometry/surface.h"
#include "kernels/backend.h"

/* What each link would have to bring in besides bounce-back, for each unit of the cell's duet_wall_stress: of
 * its stretch along the axes, and of its shear on the diagonals. By the direction that arrives. */
typedef struct {
    double of_link[DUET_Q];
} duet_wall_force;

duet_wall_force duet_wall_force_at(const duet_geometry *geometry, const uint8_t *all_walls, size_t x,
                                   size_t y);

/* False if every wall lies on its staircase. */
bool duet_needs_wall_force(const duet_geometry *geometry, const uint8_t *walls);

#endif
