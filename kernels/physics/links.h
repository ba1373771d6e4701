/* Boundaries, as rules for single links. Each reads only the 3 x 3 cells around its own, after collision, so
 * it can run at any level of a pass. Below, i is the direction that arrives, -i its opposite, and f* is f
 * after collision. */
#ifndef DUET_PHYSICS_LINKS_H
#define DUET_PHYSICS_LINKS_H

#include "kernels/physics/flow/phase_field_coefficients.h"
#include "kernels/physics/pressure_sides.h"

/* In the phase field, what a link stands for: the heavier fluid's share in its cell and on the link, and the
 * density on the link. */
typedef struct {
    duet_real own, mean, density;
} duet_link_fluid;

DUET_KERNEL_INLINE duet_real duet_share_at(const duet_link_context *at, int dx, int dy) {
    const duet_real c = duet_sum_at(&at->view, DUET_Q, dx, dy) / (1 + duet_sum_at(&at->view, 0, dx, dy));
    return c > 0 ? (c < 1 ? c : 1) : 0;
}

DUET_KERNEL_INLINE duet_real duet_density_with(const duet_link_context *at, duet_real twice_the_share) {
    const duet_real *coefficient = DUET_COEFFICIENTS(at->params);
    return coefficient[DUET_LIGHT_DENSITY] + coefficient[DUET_HALF_DENSITY_DIFFERENCE] * twice_the_share;
}

DUET_KERNEL_INLINE duet_link_fluid duet_fluid_on(const duet_link_context *at, const duet_link *link) {
    const duet_real own = duet_share_at(at, 0, 0),
                    both = own + duet_share_at(at, link->neighbour[0], link->neighbour[1]);
    const duet_link_fluid fluid = {own, both / 2, duet_density_with(at, both)};
    return fluid;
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
                                                ? imposed * duet_fluid_on(at, link).density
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
    return duet_flow_of(at->variant) == DUET_PHASE_FIELD_FLOW ? gain / duet_fluid_on(at, link).density : gain;
}

/* What a link's two populations of g add up to, where the scalar is 1 all round. */
DUET_KERNEL_INLINE duet_real duet_link_weight(const duet_link_context *at, const duet_link *link,
                                              const duet_real *f) {
    const int i = link->direction;
    const duet_real rest = duet_is_axis(i) ? 2 * DUET_COEFFICIENTS(at->params)[DUET_SCALAR_WEIGHT] : 0;
    return duet_steps_f(at->variant) ? rest + (f[i] + duet_f_at(at, duet_opposite(i), 0, 0)) : rest;
}

DUET_KERNEL_INLINE duet_real duet_carried_out(const duet_link_context *at, const duet_link *link) {
    if (duet_flow_of(at->variant) == DUET_PHASE_FIELD_FLOW) {
        const duet_link_fluid fluid = duet_fluid_on(at, link);
        return link->neighbour_share == 0 ? fluid.own : fluid.mean;
    }
    const int g = DUET_Q - duet_first_stepped(at->variant);
    const duet_real own = (duet_real)link->own_share * duet_sum_at(&at->view, g, 0, 0);
    if (link->neighbour_share == 0) return own;
    return own + (duet_real)link->neighbour_share *
                     duet_sum_at(&at->view, g, link->neighbour[0], link->neighbour[1]);
}

DUET_KERNEL_INLINE duet_real duet_scalar_arrival(const duet_link_context *at, const duet_link *link,
                                                 const duet_real *population, bool fluid_enters) {
    const int i = link->direction;
    if (link->scalar_rule == DUET_SCALAR_LINK_OPEN) return population[DUET_Q + i];
    if (link->scalar_rule == DUET_SCALAR_LINK_SPECULAR)
        return duet_g_at(at, link->source_direction, link->neighbour[0], link->neighbour[1]);
    const duet_real leaving = duet_g_at(at, duet_opposite(i), 0, 0);
    /* Anti-bounce-back, g_i = 2 geq+(c_wall) - g*_-i: Ginzburg (2005), Adv. Water Resour. 28, 1196. */
    if (link->scalar_rule == DUET_SCALAR_LINK_FIXED)
        return duet_term_now(at, link->scalar) * duet_link_weight(at, link, population) - leaving;
    const bool imposed = link->scalar_rule == DUET_SCALAR_LINK_INFLOW && fluid_enters;
    const duet_real carried = imposed ? duet_term_now(at, link->scalar) : duet_carried_out(at, link);
    const duet_real advected = duet_link_inflow(at, link, population) * carried;
    if (link->is_in_numbers) return leaving + advected;
    const duet_real arrival = leaving + (advected + duet_term_now(at, link->supply));
    if (link->conductance == 0) return arrival;
    /* A Robin condition. The edge's value is the one that anti-bounce-back would find there. */
    const duet_real conductance = (duet_real)link->conductance,
                    weight = duet_link_weight(at, link, population);
    return (arrival * weight - conductance * leaving) / (weight + conductance);
}

/* What came in, besides the link's own populations. */
typedef struct {
    duet_real volume, scalar;
} duet_link_gain;

/* The fluid in the gap is sheared too, as the square of four cells beside the link shows. The fluxes along
 * its edges do not depend on the viscosity, and are blind to the momentum that flips each step. */
DUET_KERNEL_INLINE duet_real duet_sheared_gap_flow(const duet_link_context *at, const duet_link *link) {
    if (link->gap_flow[0] == 0 && link->gap_flow[1] == 0) return 0;
    const int i = link->direction, away = link->source_direction, dx = link->neighbour[0],
              dy = link->neighbour[1];
    const duet_real along =
        duet_flux_from(at, dx, dy, i) + duet_flux_from(at, dx + duet_ex(away), dy + duet_ey(away), i);
    const duet_real across = duet_flux_from(at, dx, dy, away) + duet_flux_from(at, 0, 0, away);
    return (duet_real)link->gap_flow[0] * along + (duet_real)link->gap_flow[1] * across;
}

/* A surface that slides along itself drags fluid through the gap between it and the staircase. Ladd's terms
 * make that a source in one cell and a sink in the next, which would not conserve what the fluid carries. So
 * the resting populations take them back, and neighbours pass the gap's flow to each other instead. */
DUET_KERNEL_INLINE duet_link_gain duet_slide(const duet_link_context *at, const duet_link *link,
                                             duet_real *population) {
    duet_link_gain gain = {0, 0};
    if (!duet_steps_f(at->variant) ||
        (link->flow_rule != DUET_LINK_SLIDING_WALL && link->flow_rule != DUET_LINK_BESIDE_SLIDING))
        return gain;
    gain.volume = duet_terms_now(at, link->volume);
    gain.volume += link->flow_rule == DUET_LINK_SLIDING_WALL
                       ? -duet_link_inflow(at, link, population)
                       : duet_terms_now(at, link->flow) + duet_sheared_gap_flow(at, link);
    population[0] += duet_flow_of(at->variant) == DUET_PHASE_FIELD_FLOW
                         ? gain.volume * duet_density_with(at, 2 * duet_share_at(at, 0, 0))
                         : gain.volume;
    if (!duet_steps_g(at->variant)) return gain;
    gain.scalar = gain.volume * duet_carried_out(at, link);
    population[DUET_Q] += gain.scalar;
    return gain;
}

DUET_KERNEL_INLINE void duet_meter_link(const duet_link_context *at, const duet_link *link,
                                        const duet_real *population, duet_link_gain besides, duet_duty duty) {
    const int i = link->direction, back = duet_opposite(i);
    duet_tally *tally = at->params->tallies + link->tally;
    const double volume = duet_link_inflow(at, link, population) + besides.volume;
    double scalar = 0;
    if (duet_steps_g(at->variant)) {
        scalar = (double)(population[DUET_Q + i] - duet_g_at(at, back, 0, 0) + besides.scalar) +
                 at->params->scalar_offset * volume;
        tally->scalar_passed += scalar;
    }
    if (duty != DUET_RECORDER) return;
    tally->volume = volume;
    tally->scalar = scalar;
    /* Momentum exchange, F = -sum(e_i (f_i + f*_-i)): Mei et al. (2002), Phys. Rev. E 65, 041203. */
    if (duet_steps_f(at->variant)) tally->momentum = population[i] + duet_f_at(at, back, 0, 0);
}

DUET_KERNEL_INLINE const double *duet_boundary_values_at(const duet_params *p, uint64_t frame) {
    return p->boundary_values + (frame & p->ring_mask) * p->channel_count;
}

/* Replaces what streaming and bounce-back brought along a special cell's links. Returns the supply that its
 * wall numbers lack, because it varies in time. */
DUET_KERNEL_INLINE duet_real duet_apply_links(const duet_params *p, duet_variant variant,
                                              const duet_neighbourhood *view, int role, uint64_t frame,
                                              duet_duty duty, duet_real *population) {
    const duet_link_context at = {p, variant, *view, duet_boundary_values_at(p, frame)};
    const duet_special_cell cell = p->special_cells[role];
    const duet_link *first = p->links + cell.first_link, *end = first + cell.link_count;

    duet_real inflow[DUET_INFLOW_GROUPS] = {0}, supply = 0;
    for (const duet_link *link = first; link != end; link++) {
        duet_real *f = population + link->direction;
        *f = duet_steps_f(variant) ? duet_flow_arrival(&at, link, *f) : (duet_real)(link->frozen_inflow / 2);
        if (link->scalar_rule == DUET_SCALAR_LINK_INFLOW)
            inflow[link->inflow_group] += duet_link_inflow(&at, link, population);
    }
    for (const duet_link *link = first; link != end; link++) {
        if (duet_steps_g(variant))
            population[DUET_Q + link->direction] =
                duet_scalar_arrival(&at, link, population, inflow[link->inflow_group] > 0);
        const duet_link_gain besides = duet_slide(&at, link, population);
        if (duty != DUET_HALO && link->tally != DUET_NO_TALLY)
            duet_meter_link(&at, link, population, besides, duty);
        if (duet_wall_kinds(variant) & DUET_EXCHANGING_WALLS && link->is_in_numbers && link->supply.channel)
            supply += duet_term_now(&at, link->supply);
    }
    return supply;
}

#endif
