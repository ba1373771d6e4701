/* Boundaries, as rules for single links. Each reads only the 3 x 3 cells around its own, after collision, so
 * it can run at any level of a pass. Below, i is the direction that arrives, -i its opposite, and f* is f
 * after collision. */
#ifndef DUET_PHYSICS_LINKS_H
#define DUET_PHYSICS_LINKS_H

#include "kernels/physics/solute_links.h"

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
    population[0] += gain.volume * duet_density_towards(at, 0, 0);
    if (duet_steps_g(at->variant)) gain.scalar = gain.volume * duet_carried_along(at, link, gain.volume);
    return gain;
}

/* Beside a sliding wall, fluid keeps the links' values, and the resting population makes that up to
 * the value that it carries. */
DUET_KERNEL_INLINE duet_real duet_make_up(const duet_link_context *at, const duet_link *link,
                                          const duet_real *f, const duet_passage *sliding) {
    if (!duet_has_scalar(at->variant) || link->scalar_rule != DUET_SCALAR_LINK_SEALED || link->passes_fluid)
        return 0;
    const duet_real inflow = duet_link_inflow(at, link, f);
    return inflow == 0
               ? 0
               : inflow * (duet_carried_along(at, link, inflow) - duet_value_carried(at, link, f, sliding));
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

/* A well feeds or draws on the resting population, once the other links have their flow. */
DUET_KERNEL_INLINE void duet_apply_well(const duet_link_context *at, const duet_link *well, duet_duty duty,
                                        duet_real *population) {
    const duet_real half = duet_half_frozen_inflow(well, at->boundary_values);
    duet_real base =
        (duet_real)well->capacity[0] - 4 * (duet_link_weight(at, 1) + duet_link_weight(at, DUET_Q - 1));
    DUET_UNROLL_LEAN
    for (int i = 1; i < DUET_Q; i++) base += population[i];
    const duet_real gain =
        2 * half * (half > 0 ? duet_term_now(at, well->scalar) : duet_g_at(at, 0, 0, 0) / base);
    population[0] += half;
    population[DUET_Q] += gain;
    if (duty == DUET_HALO || well->tally == DUET_NO_TALLY) return;
    duet_tally *tally = at->params->tallies + well->tally;
    const double scalar = (double)gain + at->params->scalar_offset * 2 * half;
    tally->scalar_passed += scalar;
    if (duty != DUET_RECORDER) return;
    tally->volume = 2 * half;
    tally->scalar = scalar;
}

/* Replaces what streaming and bounce-back brought along a special cell's links. Returns the supply that its
 * wall numbers lack, because it varies in time. */
DUET_KERNEL_INLINE duet_real duet_apply_links(const duet_link_context *at, int role, duet_duty duty,
                                              duet_real *population) {
    const duet_variant variant = at->variant;
    const duet_special_cell cell = at->params->special_cells[role];
    const duet_link *wells = at->params->links + cell.first_link, *end = wells + cell.link_count,
                    *first = wells;
    while (!duet_steps_f(variant) && duet_has_closures(variant) && first != end && first->direction == 0)
        first++;

    duet_passage passages[DUET_INFLOW_GROUPS] = {{0, 0, 0}};
    for (const duet_link *link = first; link != end; link++) {
        duet_real *f = population + link->direction;
        *f = duet_steps_f(variant) ? duet_flow_arrival(at, link, *f)
                                   : duet_half_frozen_inflow(link, at->boundary_values);
        if (duet_steps_g(variant) && (link->scalar_rule == DUET_SCALAR_LINK_SEALED || link->passes_fluid))
            duet_count_passage(at, link, population, passages + duet_group_of(link));
    }
    for (const duet_link *well = wells; well != first; well++) duet_apply_well(at, well, duty, population);
    duet_real supply = 0;
    for (const duet_link *link = first; link != end; link++) {
        if (duet_steps_g(variant))
            population[DUET_Q + link->direction] =
                duet_scalar_arrival(at, link, population, passages + duet_group_of(link));
        duet_link_gain besides = duet_slide(at, link, population);
        besides.scalar += duet_make_up(at, link, population, passages + DUET_SLIDING_GROUP);
        if (duet_steps_g(variant) && besides.scalar != 0) population[DUET_Q] += besides.scalar;
        if (duty != DUET_HALO && link->tally != DUET_NO_TALLY && link->diffusivity == 0)
            duet_meter_link(at, link, population, besides, duty);
        if (duet_wall_kinds(variant) & DUET_EXCHANGING_WALLS && link->is_in_numbers && link->supply.channel)
            supply += duet_term_now(at, link->supply);
    }
    if (duet_has_solute(variant)) duet_apply_solute_links(at, cell, passages, duty, population);
    if (!duet_has_scalar(variant) || !cell.conducts) return supply;
    duet_conduct(at, first, end, passages, population);
    const duet_link_gain nothing = {0, 0};
    for (const duet_link *link = first; link != end && duty != DUET_HALO; link++)
        if (link->tally != DUET_NO_TALLY && link->diffusivity != 0)
            duet_meter_link(at, link, population, nothing, duty);
    return supply;
}

#endif
