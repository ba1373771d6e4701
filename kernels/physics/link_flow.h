/* The rules for f on special links, in the notation of links.h. */
#ifndef DUET_PHYSICS_LINK_FLOW_H
#define DUET_PHYSICS_LINK_FLOW_H

#include "kernels/physics/pressure_sides.h"

DUET_KERNEL_INLINE duet_real duet_flow_arrival(const duet_link_context *at, const duet_link *link,
                                               duet_real streamed) {
    const int i = link->direction, back = duet_opposite(i), dx = link->neighbour[0], dy = link->neighbour[1];
    const duet_real imposed = duet_terms_now(at, link->flow);
    switch (link->flow_rule) {
    case DUET_LINK_WALL:
    case DUET_LINK_SLIDING_WALL:
        /* Half-way bounce-back from a moving wall, f_i = f*_-i + 6 w_i e_i.u_wall: Ladd (1994), J. Fluid
         * Mech. 271, 285. */
        return duet_f_at(at, back, 0, 0) + imposed * duet_density_on(at, link);
    case DUET_LINK_SPECULAR: return duet_f_at(at, link->source_direction, dx, dy);
    case DUET_LINK_COPYING: return duet_copied_arrival(at, link, imposed);
    case DUET_LINK_PRESSURE: return duet_pressure_arrival(at, link, imposed);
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
    return (f[i] - duet_f_at(at, duet_opposite(i), 0, 0)) / duet_density_on(at, link);
}

#endif
