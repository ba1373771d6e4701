/* The rules for f on special links, in the notation of links.h. */
#ifndef DUET_PHYSICS_LINK_FLOW_H
#define DUET_PHYSICS_LINK_FLOW_H

#include "kernels/physics/flow/interface.h"
#include "kernels/physics/pressure_sides.h"

DUET_KERNEL_INLINE duet_vec duet_share_at(const duet_link_context *at, int dx, int dy) {
    return duet_heavy_share(duet_splat(duet_sum_at(&at->view, DUET_Q, dx, dy)),
                            duet_splat(duet_sum_at(&at->view, 0, dx, dy)));
}

/* In the phase field, the heavier fluid's share on a link from the cell to one at an offset. */
DUET_KERNEL_RARE duet_real duet_share_towards(const duet_link_context *at, int dx, int dy) {
    const duet_vec averaging = duet_splat(DUET_COEFFICIENTS(at->params)[DUET_CELL_AVERAGING]);
    duet_vec own[2], other[2];
    duet_find_roots(averaging, duet_share_at(at, 0, 0), own);
    duet_find_roots(averaging, duet_share_at(at, dx, dy), other);
    const duet_real heavy = duet_first_lane(own[0] * other[0]);
    return heavy / (heavy + duet_first_lane(own[1] * other[1]));
}

DUET_KERNEL_INLINE duet_real duet_density_towards(const duet_link_context *at, int dx, int dy) {
    const duet_real light = DUET_COEFFICIENTS(at->params)[DUET_LIGHT_DENSITY];
    return light == 1 ? 1 : light + (1 - light) * duet_share_towards(at, dx, dy);
}

/* As the collision finds it: a blocked link leads to the mirror image of flow/wetting.h. */
DUET_KERNEL_INLINE duet_real duet_density_on(const duet_link_context *at, const duet_link *link) {
    const unsigned walls = at->params->walls[at->cell];
    const int ex = duet_ex(link->direction), ey = duet_ey(link->direction);
    if (!duet_bounces(walls, link->direction)) return duet_density_towards(at, -ex, -ey);
    const bool beside = duet_bounces(walls, duet_direction(ex, 0)),
               above = duet_bounces(walls, duet_direction(0, ey));
    return duet_density_towards(at, above && !beside ? -ex : 0, beside && !above ? -ey : 0);
}

DUET_KERNEL_INLINE duet_real duet_flow_arrival(const duet_link_context *at, const duet_link *link,
                                               duet_real streamed) {
    const int i = link->direction, back = duet_opposite(i), dx = link->neighbour[0], dy = link->neighbour[1];
    const duet_real imposed = duet_terms_now(at, link->flow);
    switch (link->flow_rule) {
    case DUET_LINK_WALL:
    case DUET_LINK_SLIDING_WALL:
        /* Half-way bounce-back from a moving wall, f_i = f*_-i + 6 w_i e_i.u_wall: Ladd (1994), J. Fluid
         * Mech. 271, 285. */
        return duet_f_at(at, back, 0, 0) + (duet_flow_of(at->variant) == DUET_PHASE_FIELD_FLOW
                                                ? imposed * duet_density_on(at, link)
                                                : imposed);
    case DUET_LINK_SPECULAR: return duet_f_at(at, link->source_direction, dx, dy);
    case DUET_LINK_COPYING: return duet_copied_arrival(at, link, imposed);
    case DUET_LINK_PRESSURE:
        return duet_has_two_fluids(at->variant) ? 0 : duet_pressure_arrival(at, link, imposed);
    case DUET_LINK_ANTI_BOUNCE_BACK:
        /* Anti-bounce-back, without the terms in u: f_i = 2 w_i rho_side - f*_-i. */
        return (duet_real)(2 * duet_weight(i)) * imposed - duet_f_at(at, back, 0, 0);
    default: return streamed;
    }
}

/* The volume that enters through a link, once f has arrived. */
DUET_KERNEL_INLINE duet_real duet_link_inflow(const duet_link_context *at, const duet_link *link,
                                              const duet_real *f) {
    const int i = link->direction;
    if (!duet_steps_f(at->variant)) return 2 * f[i];
    const duet_real gain = f[i] - duet_f_at(at, duet_opposite(i), 0, 0);
    return duet_flow_of(at->variant) == DUET_PHASE_FIELD_FLOW ? gain / duet_density_on(at, link) : gain;
}

#endif
