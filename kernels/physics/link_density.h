/* The density of a link, which turns its flux of momentum into one of volume. It is 1 but in the phase field.
 */
#ifndef DUET_PHYSICS_LINK_DENSITY_H
#define DUET_PHYSICS_LINK_DENSITY_H

#include "kernels/physics/flow/interface.h"
#include "kernels/physics/link_context.h"

DUET_KERNEL_INLINE duet_vec duet_share_at(const duet_link_context *at, int dx, int dy) {
    return duet_heavy_share(duet_splat(duet_sum_at(&at->view, DUET_Q, dx, dy)),
                            duet_splat(duet_sum_at(&at->view, 0, dx, dy)));
}

/* The heavier fluid's share on a link between the cells at two offsets. */
DUET_KERNEL_RARE duet_real duet_share_between(const duet_link_context *at, int x, int y, int dx, int dy) {
    const duet_vec averaging = duet_splat(DUET_COEFFICIENTS(at->params)[DUET_CELL_AVERAGING]);
    duet_vec own[2], other[2];
    duet_find_roots(averaging, duet_share_at(at, x, y), own);
    duet_find_roots(averaging, duet_share_at(at, dx, dy), other);
    const duet_real heavy = duet_first_lane(own[0] * other[0]);
    return heavy / (heavy + duet_first_lane(own[1] * other[1]));
}

DUET_KERNEL_INLINE duet_real duet_share_towards(const duet_link_context *at, int dx, int dy) {
    return duet_share_between(at, 0, 0, dx, dy);
}

DUET_KERNEL_INLINE bool duet_densities_differ(const duet_link_context *at) {
    return duet_flow_of(at->variant) == DUET_PHASE_FIELD_FLOW &&
           DUET_COEFFICIENTS(at->params)[DUET_LIGHT_DENSITY] != 1;
}

DUET_KERNEL_INLINE duet_real duet_density_between(const duet_link_context *at, int x, int y, int dx, int dy) {
    if (!duet_densities_differ(at)) return 1;
    const duet_real light = DUET_COEFFICIENTS(at->params)[DUET_LIGHT_DENSITY];
    return light + (1 - light) * duet_share_between(at, x, y, dx, dy);
}

DUET_KERNEL_INLINE duet_real duet_density_towards(const duet_link_context *at, int dx, int dy) {
    return duet_density_between(at, 0, 0, dx, dy);
}

/* As the collision finds it: a blocked link leads to the mirror image of flow/wetting.h. */
DUET_KERNEL_INLINE duet_real duet_density_on(const duet_link_context *at, const duet_link *link) {
    if (!duet_densities_differ(at)) return 1;
    const unsigned walls = at->params->walls[at->cell];
    const int ex = duet_ex(link->direction), ey = duet_ey(link->direction);
    if (!duet_bounces(walls, link->direction)) return duet_density_towards(at, -ex, -ey);
    const bool beside = duet_bounces(walls, duet_direction(ex, 0)),
               above = duet_bounces(walls, duet_direction(0, ey));
    return duet_density_towards(at, above && !beside ? -ex : 0, beside && !above ? -ey : 0);
}

/* The volume that goes along direction i from the cell at an offset. */
DUET_KERNEL_INLINE duet_real duet_volume_from(const duet_link_context *at, int dx, int dy, int i) {
    return duet_flux_from(at, dx, dy, i) / duet_density_between(at, dx, dy, dx + duet_ex(i), dy + duet_ey(i));
}

#endif
