/* The rules for g on special links, in the notation of links.h. Each rule for a scalar leaves the cell's c a
 * mean of values that are in range. */
#ifndef DUET_PHYSICS_SCALAR_LINKS_H
#define DUET_PHYSICS_SCALAR_LINKS_H

#include "kernels/physics/link_flow.h"
#include "kernels/physics/scalar/ports.h"

/* What passes those of a cell's links that decide together whether fluid enters. */
typedef struct {
    duet_real entering, leaving;
    duet_real carried_out; /* the leaving volumes times their values */
} duet_passage;

DUET_KERNEL_INLINE duet_real duet_link_weight(const duet_link_context *at, int i) {
    return DUET_COEFFICIENTS(at->params)[duet_is_axis(i) ? DUET_SCALAR_WEIGHT : DUET_SCALAR_DIAGONAL_WEIGHT];
}

/* Of a link's own cell, or of its neighbour. */
typedef struct {
    duet_real c, resting;
} duet_held_values;

/* What the resting population's base gains from the cut links of the link's own cell. */
DUET_KERNEL_INLINE duet_real duet_base_from_ports(const duet_link_context *at) {
    duet_real gain = 0;
    for (int k = 0; k < DUET_PORTS && duet_has_ports(at->variant); k++)
        if (((const duet_real *)at->params->fields[DUET_PORT + k])[at->cell] < 0)
            gain += duet_link_weight(at, 1) - DUET_COEFFICIENTS(at->params)[DUET_CUT_WEIGHT] +
                    (duet_steps_f(at->variant) ? duet_f_at(at, duet_opposite(k + 1), 0, 0) : 0);
    return gain;
}

DUET_KERNEL_INLINE duet_held_values duet_values_in(const duet_link_context *at, const duet_link *link,
                                                   bool of_neighbour) {
    const int dx = of_neighbour * link->neighbour[0], dy = of_neighbour * link->neighbour[1];
    const duet_real capacity = (duet_real)link->capacity[of_neighbour];
    const bool has_flow = duet_steps_f(at->variant);
    const duet_real mass = has_flow ? capacity + duet_sum_at(&at->view, 0, dx, dy) : capacity,
                    base = capacity - 4 * (duet_link_weight(at, 1) + duet_link_weight(at, DUET_Q - 1)) +
                           (has_flow ? duet_f_at(at, 0, dx, dy) : 0);
    const duet_held_values values = {
        duet_sum_at(&at->view, DUET_Q - duet_first_stepped(at->variant), dx, dy) / mass,
        duet_g_at(at, 0, dx, dy) /
            (duet_has_ports(at->variant) && !of_neighbour ? base + duet_base_from_ports(at) : base)};
    return values;
}

/* The nearest to `wanted` that a cell can give up, from its resting population, and stay in range. */
DUET_KERNEL_INLINE duet_real duet_affordable(const duet_link_context *at, duet_real resting,
                                             duet_real wanted) {
    const duet_real *coefficient = DUET_COEFFICIENTS(at->params);
    const duet_real below = resting - coefficient[DUET_SCALAR_LOW],
                    above = coefficient[DUET_SCALAR_HIGH] - resting, nearer = below < above ? below : above,
                    room = nearer > 0 ? nearer : 0;
    if (nearer < -coefficient[DUET_SCALAR_MARGIN]) return wanted;
    return wanted > resting + room ? resting + room : wanted < resting - room ? resting - room : wanted;
}

/* What fluid carries that comes from the link's own cell, or that it shares with its neighbour. */
DUET_KERNEL_INLINE duet_real duet_carried_along(const duet_link_context *at, const duet_link *link,
                                                duet_real inflow) {
    if (duet_flow_of(at->variant) == DUET_PHASE_FIELD_FLOW)
        return link->is_shared ? duet_share_towards(at, link->neighbour[0], link->neighbour[1])
                               : duet_first_lane(duet_share_at(at, 0, 0));
    if (duet_has_two_fluids(at->variant)) {
        const duet_real own = duet_sum_at(&at->view, DUET_Q, 0, 0);
        return link->is_shared
                   ? (own + duet_sum_at(&at->view, DUET_Q, link->neighbour[0], link->neighbour[1])) / 2
                   : own;
    }
    const duet_held_values own = duet_values_in(at, link, false);
    if (!link->is_shared) return own.c;
    const duet_held_values other = duet_values_in(at, link, true);
    return duet_affordable(at, inflow > 0 ? other.resting : own.resting, (own.c + other.c) / 2);
}

/* Fluid leaves the domain with its link's value. A side that holds a value takes its own share by conduction.
 */
DUET_KERNEL_INLINE duet_real duet_carried_out(const duet_link_context *at, const duet_link *link,
                                              const duet_real *f) {
    const int i = link->direction, back = duet_opposite(i);
    const duet_real weight = duet_link_weight(at, i),
                    base = weight + (duet_steps_f(at->variant) ? duet_f_at(at, back, 0, 0) : -f[i]);
    if (link->diffusivity == 0 && base > weight / 8) return duet_g_at(at, back, 0, 0) / base;
    const duet_held_values own = duet_values_in(at, link, false);
    return duet_affordable(at, own.resting, own.c);
}

DUET_KERNEL_INLINE void duet_count_passage(const duet_link_context *at, const duet_link *link,
                                           const duet_real *f, duet_passage *passage) {
    const duet_real inflow = duet_link_inflow(at, link, f);
    if (inflow > 0) passage->entering += inflow;
    if (inflow >= 0) return;
    passage->leaving -= inflow;
    if (!duet_has_two_fluids(at->variant)) passage->carried_out -= inflow * duet_carried_out(at, link, f);
}

/* Links on sliding walls make a group too. */
DUET_KERNEL_INLINE int duet_group_of(const duet_link *link) {
    return link->passes_fluid ? link->inflow_group : DUET_SLIDING_GROUP;
}

/* What leaves by one of a cell's links comes back by the others, so only the net inflow brings the side's
 * value. */
DUET_KERNEL_INLINE duet_real duet_value_carried(const duet_link_context *at, const duet_link *link,
                                                const duet_real *f, const duet_passage *passage) {
    const duet_real inflow = duet_link_inflow(at, link, f);
    if (inflow == 0) return 0;
    const bool imposes = link->scalar_rule == DUET_SCALAR_LINK_INFLOW && passage->entering > passage->leaving;
    if (duet_has_two_fluids(at->variant))
        return imposes ? duet_term_now(at, link->scalar) : duet_carried_along(at, link, inflow);
    if (inflow <= 0) return duet_carried_out(at, link, f);
    if (passage->leaving >= passage->entering) return passage->carried_out / passage->leaving;
    const duet_real fresh = imposes ? duet_term_now(at, link->scalar) : duet_values_in(at, link, false).c;
    return fresh + (passage->carried_out - passage->leaving * fresh) / passage->entering;
}

DUET_KERNEL_INLINE duet_real duet_scalar_arrival(const duet_link_context *at, const duet_link *link,
                                                 const duet_real *population, const duet_passage *passage) {
    const int i = link->direction;
    if (link->scalar_rule == DUET_SCALAR_LINK_OPEN) return population[DUET_Q + i];
    if (link->scalar_rule == DUET_SCALAR_LINK_SPECULAR)
        return duet_g_at(at, link->source_direction, link->neighbour[0], link->neighbour[1]);
    const duet_real advected =
        duet_link_inflow(at, link, population) * duet_value_carried(at, link, population, passage);
    const bool is_supplied = !link->is_in_numbers && link->diffusivity == 0;
    return duet_g_at(at, duet_opposite(i), 0, 0) +
           (is_supplied ? advected + duet_term_now(at, link->supply) : advected);
}

/* Across a side, with the tensor of closures/medium.h. The velocity is the mean of the momentum that arrives
 * and that which left. */
DUET_KERNEL_INLINE duet_real duet_dispersion_across(const duet_link_context *at, const duet_link *link,
                                                    const duet_real *f) {
    if (!duet_has_closures(at->variant) || !at->params->disperses) return 0;
    duet_real u[2] = {0, 0};
    DUET_UNROLL_LEAN
    for (int i = 1; i < DUET_Q; i++) {
        const duet_real part = duet_steps_f(at->variant) ? (f[i] + duet_f_at(at, i, 0, 0)) / 2 : f[i];
        u[0] += (duet_real)duet_ex(i) * part;
        u[1] += (duet_real)duet_ey(i) * part;
    }
    const duet_real *coefficient = DUET_COEFFICIENTS(at->params), normal = u[duet_ey(link->direction) != 0];
    const duet_real speed = DUET_MATH(sqrt)(u[0] * u[0] + u[1] * u[1]) + DUET_TINY;
    const duet_real transverse = duet_property_at(at->params, DUET_TRANSVERSE, at->cell);
    const duet_real streamwise =
        (duet_property_at(at->params, DUET_LONGITUDINAL, at->cell) - transverse) / speed +
        coefficient[DUET_TAYLOR];
    return coefficient[DUET_SCALAR_WEIGHT] * (transverse * speed + streamwise * normal * normal);
}

/* In a step, the cell gains supply - conductance x c. */
typedef struct {
    duet_real supply, conductance;
} duet_conduction;

/* Half a cell of fluid, less the first term in the flow of Scharfetter & Gummel (1969), IEEE Trans. Electron
 * Devices 16, 64; in series with any resistance of the side's own. */
DUET_KERNEL_INLINE duet_conduction duet_conduction_through(const duet_link_context *at, const duet_link *link,
                                                           const duet_real *f, const duet_passage *passage) {
    const duet_real flow = DUET_MATH(fabs)(passage->entering - passage->leaving),
                    half_cell =
                        2 * ((duet_real)link->diffusivity + duet_dispersion_across(at, link, f)) - flow / 2,
                    fluid = half_cell > 0 ? half_cell : 0, own = (duet_real)link->conductance;
    const duet_real share = own > 0 ? fluid / (fluid + own) : fluid;
    const duet_conduction conduction = {share * duet_term_now(at, own > 0 ? link->supply : link->scalar),
                                        own > 0 ? share * own : fluid};
    return conduction;
}

DUET_KERNEL_INLINE void duet_count_ports(const duet_link_context *at, const duet_real *population,
                                         duet_real *amount, duet_real *mass) {
    duet_ports ports;
    duet_vec in_lanes[DUET_POPULATIONS];
    duet_load_ports(at->params, at->cell, true, at->frame, &ports);
    DUET_UNROLL
    for (int q = 0; q < DUET_POPULATIONS; q++) in_lanes[q] = duet_splat(population[q]);
    const duet_holding usual = {duet_splat(*amount), duet_splat(*mass)},
                       held = duet_hold_through_ports(at->params, &ports, in_lanes, usual);
    *amount = duet_first_lane(held.amount);
    *mass = duet_first_lane(held.mass);
}

/* Implicit in the c that the collision will find, so that no conductance can overshoot, and a flux has the
 * right sign from the first step. */
DUET_KERNEL_INLINE void duet_conduct(const duet_link_context *at, const duet_link *first,
                                     const duet_link *end, const duet_passage *passages,
                                     duet_real *population) {
    duet_real amount = 0, mass = (duet_real)first->capacity[0];
    DUET_UNROLL_LEAN
    for (int i = 0; i < DUET_Q; i++) {
        amount += population[DUET_Q + i];
        mass += duet_steps_f(at->variant) ? population[i] : 0;
    }
    if (duet_has_closures(at->variant)) {
        void *const *fields = at->params->fields;
        amount += ((const duet_real *)fields[DUET_POROSITY])[at->cell] *
                  ((const duet_real *)fields[DUET_SOURCE])[at->cell] / 2;
        mass *= 1 + duet_property_at(at->params, DUET_HALF_DECAY, at->cell);
        if (!duet_steps_f(at->variant) && fields[DUET_RECHARGE]) { /* see duet_stored_scalar */
            const duet_real half = ((const duet_real *)fields[DUET_RECHARGE])[at->cell] / 2;
            amount += half * ((const duet_real *)fields[DUET_RECHARGED_SCALAR])[at->cell];
            mass += half;
            for (int i = 0; i < DUET_Q; i++) mass += 2 * population[i];
        }
    }
    if (duet_has_ports(at->variant)) duet_count_ports(at, population, &amount, &mass);
    for (int pass = 0; pass < 2; pass++) {
        for (const duet_link *link = first; link != end; link++) {
            if (link->diffusivity == 0) continue;
            const duet_conduction side =
                duet_conduction_through(at, link, population, passages + link->inflow_group);
            if (pass == 0) {
                amount += side.supply;
                mass += side.conductance;
            } else {
                population[DUET_Q + link->direction] += side.supply - side.conductance * (amount / mass);
            }
        }
    }
}

#endif
