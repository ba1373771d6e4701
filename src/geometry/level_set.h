/* Walls that move: each cell's distance to them, in cells, which is above 0 in the fluid. Osher & Sethian
 * (1988), J. Comput. Phys. 79, 12. */
#ifndef DUET_GEOMETRY_LEVEL_SET_H
#define DUET_GEOMETRY_LEVEL_SET_H

#include "geometry/geometry.h"

/* Distances are known up to this. */
#define DUET_FARTHEST_LEVEL 3.0

/* Of a geometry as the case draws it. A fluid cell has the owner of its nearest solid: see owners.h. */
duet_status duet_find_levels(const duet_geometry *geometry, double *levels, uint32_t *owners,
                             duet_error *err);

/* What grows on a solid is that solid's, however near to another it comes. */
duet_status duet_renew_owners(const duet_geometry *geometry, uint32_t *owners, duet_error *err);

/* Measures the distances again, but for those of the cells beside the walls, which place them. Returns the
 * walls' length in *length. */
duet_status duet_renew_levels(const duet_geometry *geometry, double *levels, double *length, duet_error *err);

/* `frame` gives all but the solids. The owners must outlive *out, which is released whatever the status. */
duet_status duet_geometry_of_levels(const duet_geometry *frame, const double *levels, const uint32_t *owners,
                                    duet_geometry *out, duet_error *err);

static inline double duet_solid_fraction(double level) {
    return level > 0.5 ? 0 : level < -0.5 ? 1 : 0.5 - level;
}

#endif
