/* The rules for links through a side that holds a pressure, in the notation of links.h. */
#ifndef DUET_PHYSICS_PRESSURE_SIDES_H
#define DUET_PHYSICS_PRESSURE_SIDES_H

#include "kernels/physics/link_density.h"

/* The non-equilibrium extrapolation of Guo, Zheng & Shi (2002), Chinese Phys. 11, 366, moved to a side that
 * lies half-way along the link:
 *     f_i = f*_i(neighbour) + 2 w_i (rho_side - rho(neighbour)).
 * It also resists a flow that changes across the side, and the more the shorter the time step is. */
DUET_KERNEL_INLINE duet_real duet_copied_arrival(const duet_link_context *at, const duet_link *link,
                                                 duet_real density) {
    const int dx = link->neighbour[0], dy = link->neighbour[1];
    return duet_f_at(at, link->source_direction, dx, dy) +
           (duet_real)(2 * duet_weight(link->direction)) * (density - duet_sum_at(&at->view, 0, dx, dy));
}

typedef struct {
    duet_real inward, squared;
} duet_edge_velocity;

/* Of the cell so many along the side. `inward` is along the mean of the link and its twin. */
DUET_KERNEL_INLINE duet_edge_velocity duet_velocity_along(const duet_link_context *at, const duet_link *link,
                                                          int cells) {
    const int i = link->direction, twin = link->source_direction, dx = cells * link->along[0],
              dy = cells * link->along[1];
    duet_real ux = 0, uy = 0;
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        const int way = duet_forward(k);
        const duet_real momentum = duet_f_at(at, way, dx, dy) - duet_f_at(at, duet_opposite(way), dx, dy);
        if (duet_ex(way)) ux += (duet_real)duet_ex(way) * momentum;
        if (duet_ey(way)) uy += momentum;
    }
    const duet_real density = duet_density_between(at, dx, dy, dx, dy);
    ux /= density;
    uy /= density;
    const duet_edge_velocity u = {
        ((duet_real)(duet_ex(i) + duet_ex(twin)) * ux + (duet_real)(duet_ey(i) + duet_ey(twin)) * uy) / 2,
        ux * ux + uy * uy};
    return u;
}

/* Where there is no cell, a parabola's value. */
DUET_KERNEL_INLINE duet_real duet_speed_beside(unsigned kind, duet_real there, duet_real own,
                                               duet_real opposite) {
    return kind == DUET_BESIDE_FLUID  ? there
           : kind == DUET_BESIDE_WALL ? opposite / 3 - 2 * own
           : kind == DUET_BESIDE_SLIP ? own
                                      : 2 * own - opposite;
}

/* The terms in u of f_i + f*_-i, over 2 w_i. They include the curvature of u^2 along the side, which a fast
 * channel flow would otherwise magnify. Fluid that is drawn in from rest has paid for its speed. */
DUET_KERNEL_INLINE duet_real duet_inertial_terms(const duet_link_context *at, const duet_link *link) {
    const duet_edge_velocity own = duet_velocity_along(at, link, 0),
                             ahead = duet_velocity_along(at, link, link->beside[0] == DUET_BESIDE_FLUID),
                             behind = duet_velocity_along(at, link, -(link->beside[1] == DUET_BESIDE_FLUID));
    const duet_real next = duet_speed_beside(link->beside[0], ahead.inward, own.inward, behind.inward),
                    last = duet_speed_beside(link->beside[1], behind.inward, own.inward, ahead.inward);
    const bool has_twin = link->source_direction != link->direction;
    const duet_real u = has_twin ? (own.inward + next) / 2 : own.inward,
                    slope = has_twin ? next - own.inward : (next - last) / 2;
    const duet_real equilibrium = has_twin ? (duet_real)1.5 * (own.squared + ahead.squared)
                                           : (duet_real)4.5 * u * u - (duet_real)1.5 * own.squared;
    const duet_real curvature = 2 * (slope * slope + u * (next - 2 * own.inward + last));
    return equilibrium + (duet_real)link->curving * curvature -
           (link->draws_from_rest && u > 0 ? (duet_real)1.5 * u * u : 0);
}

/* One pressure cannot hold in both fluids where a meniscus meets the side, and would pump them round for
 * ever. A resistance lets the meniscus keep its jump. Between unlike densities it would feed ripples. */
DUET_KERNEL_INLINE duet_real duet_meniscus_resistance(const duet_link_context *at, const duet_link *link) {
    if (duet_flow_of(at->variant) != DUET_PHASE_FIELD_FLOW) return 0;
    const duet_real c = duet_share_towards(at, link->neighbour[0], link->neighbour[1]),
                    nearness = 12 * DUET_MATH(sqrt)(c * (1 - c)) - (duet_real)0.05,
                    light = DUET_COEFFICIENTS(at->params)[DUET_LIGHT_DENSITY];
    return light * light * (nearness < 0 ? 0 : nearness < 1 ? nearness : 1);
}

/* Anti-bounce-back, f_i + f*_-i = 2 feq+(rho_side, u): Ginzburg, Verhaeghe & d'Humieres (2008), Commun.
 * Comput. Phys. 3, 427. By itself that makes the side free of shear, so the rest is Duet's own. A diagonal
 * has a twin, which crosses the side at the same point. Only their sum obeys the rule, and their fluxes
 * differ as those of the two links one cell further in do. Where the flow is fast or enters, the side also
 * resists any change of flux across it. A developed flow passes undisturbed, and no steady flow depends on
 * the time step. */
DUET_KERNEL_INLINE duet_real duet_pressure_arrival(const duet_link_context *at, const duet_link *link,
                                                   duet_real density) {
    const int i = link->direction, twin = link->source_direction, dx = link->neighbour[0],
              dy = link->neighbour[1];
    const duet_real own_flux = link->inner_walls & 1 ? 0 : duet_volume_from(at, dx, dy, i),
                    twin_flux = link->inner_walls & 2 ? 0 : duet_volume_from(at, 0, 0, twin),
                    inner = (own_flux + twin_flux) / 2, mass = duet_density_on(at, link);
    const duet_real own_out = duet_f_at(at, duet_opposite(i), 0, 0),
                    twin_out = duet_f_at(at, duet_opposite(twin), dx, dy);
    const duet_real inertia = mass * (duet_real)link->inertia * duet_inertial_terms(at, link);
    const duet_real unresisted = (duet_real)(2 * duet_weight(i)) * (density + inertia) - (own_out + twin_out);
    const duet_real resistance =
        (duet_real)link->resistance + duet_meniscus_resistance(at, link) +
        inner * (duet_real)(inner > 0 ? link->entry_resistance : -link->exit_resistance);
    return own_out +
           ((unresisted + resistance * mass * inner) / (1 + resistance) + mass * (own_flux - twin_flux) / 2);
}

#endif
