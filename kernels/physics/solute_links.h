/* What special links add to the solute of scalar/solute.h, once f and g have arrived along them. */
#ifndef DUET_PHYSICS_SOLUTE_LINKS_H
#define DUET_PHYSICS_SOLUTE_LINKS_H

#include "kernels/physics/scalar/solute.h"
#include "kernels/physics/scalar_links.h"

/* Of a cell's capacity. */
#define DUET_SIDE_SHARE ((duet_real)(2 * DUET_MOST_SOLUTE_DIFFUSIVITY))

/* A special cell, with the same values in every lane. */
typedef struct {
    const duet_link_context *at;
    const duet_vec *coefficient;
    duet_solute_cell own;
} duet_solute_context;

DUET_KERNEL_INLINE void duet_solute_towards(const duet_solute_context *solute, int i,
                                            duet_solute_cell *cell) {
    duet_vec held[DUET_Q];
    DUET_UNROLL
    for (int k = 0; k < DUET_Q; k++)
        held[k] =
            duet_splat(*duet_neighbour(&solute->at->view, DUET_POPULATIONS + k, duet_ex(i), duet_ey(i)));
    duet_read_solute(solute->coefficient, held, cell);
}

/* The diagonals of a slip side and of a sliding one pass fluid to the next cell along it. */
DUET_KERNEL_INLINE void duet_pass_along_side(const duet_link_context *at, const duet_link *link,
                                             duet_real *population) {
    const bool slips = link->flow_rule == DUET_LINK_SPECULAR;
    const int dx = link->neighbour[0], dy = link->neighbour[1], way = duet_direction(dx, dy);
    if (!duet_is_axis(way) || !(slips || (link->flow_rule == DUET_LINK_WALL && link->is_shared))) return;
    const duet_real *coefficient = DUET_COEFFICIENTS(at->params),
                    inflow = slips ? duet_link_inflow(at, link, population) : duet_terms_now(at, link->flow);
    population[DUET_POPULATIONS + way] -=
        inflow * (coefficient[DUET_LIGHT_CAPACITY] +
                  coefficient[DUET_CAPACITY_DIFFERENCE] * duet_share_towards(at, dx, dy));
}

/* Only a cell's net inflow brings the side's fluid, and each entering link has its part of that. Fluid for
 * which the side has no value comes at the cell's own level. Returns the amount. */
DUET_KERNEL_INLINE duet_real duet_pass_solute(const duet_solute_context *solute, const duet_link *link,
                                              const duet_passage *passage, duet_real *population) {
    const duet_link_context *at = solute->at;
    duet_real inflow = duet_link_inflow(at, link, population),
              capacity = duet_first_lane(solute->own.capacity);
    const bool enters = passage->entering > passage->leaving;
    if (enters) inflow = inflow > 0 ? inflow * (1 - passage->leaving / passage->entering) : 0;
    if (enters && link->scalar_rule == DUET_SCALAR_LINK_INFLOW)
        capacity = duet_first_lane(
            duet_capacity_of_share(solute->coefficient, duet_splat(duet_term_now(at, link->scalar))));
    population[DUET_POPULATIONS + DUET_GAINED_CAPACITY] += inflow * capacity;
    if (!enters || !link->feeds_solute) return inflow * capacity * duet_first_lane(solute->own.level);
    return inflow * duet_term_now(at, link->solute) *
           (DUET_COEFFICIENTS(at->params)[DUET_SOLUTE_IS_EXCLUDED] > 0 ? capacity : 1);
}

/* From a side that holds a value in whichever fluid touches it: see duet_conduction_through. */
DUET_KERNEL_INLINE duet_real duet_conduct_solute(const duet_solute_context *solute, const duet_link *link,
                                                 const duet_passage *passage) {
    const duet_solute_cell *own = &solute->own;
    const duet_real *coefficient = DUET_COEFFICIENTS(solute->at->params),
                    capacity = duet_first_lane(own->capacity);
    const bool is_heavy = duet_first_lane(own->roots[0]) > duet_first_lane(own->roots[1]);
    const duet_real level =
        duet_term_now(solute->at, link->solute) * coefficient[DUET_PER_CAPACITY + is_heavy];
    const duet_real half_cell =
        2 * link->solute_area * coefficient[DUET_CONDUCTIVITY_UNIT] / duet_first_lane(own->resistivity);
    const duet_real conductance =
        (half_cell < DUET_SIDE_SHARE * capacity ? half_cell : DUET_SIDE_SHARE * capacity) -
        DUET_MATH(fabs)(passage->entering - passage->leaving) * capacity / 2;
    return conductance > 0 ? conductance * (level - duet_first_lane(own->level)) : 0;
}

/* What duet_move_solute will find to have come in along an open link. */
DUET_KERNEL_INLINE duet_real duet_solute_arriving(const duet_solute_context *solute, int direction,
                                                  const duet_real *population) {
    const duet_link_context *at = solute->at;
    const int i = duet_opposite(direction);
    const unsigned walls = at->params->walls[at->cell];
    duet_real weight = duet_whole_weight(i);
    for (int sign = -1; sign <= 1 && duet_is_axis(i); sign += 2) {
        const int x = sign * duet_ey(direction), y = sign * duet_ex(direction);
        weight +=
            (duet_real)(duet_bounces(walls, duet_direction(x, y)) &&
                        duet_bounces(walls, duet_direction(x + duet_ex(direction), y + duet_ey(direction))));
    }
    duet_solute_cell other;
    duet_solute_towards(solute, i, &other);
    const duet_solute_link link = {i,
                                   &solute->own,
                                   &other,
                                   duet_splat(weight),
                                   duet_splat(duet_f_at(at, i, 0, 0) - population[direction]),
                                   duet_splat(duet_g_at(at, i, 0, 0) - population[DUET_Q + direction]),
                                   duet_splat(duet_is_axis(i) ? population[DUET_POPULATIONS + i] : 0)};
    return -duet_first_lane(duet_solute_flux_on(solute->coefficient, &link).amount);
}

DUET_KERNEL_RARE void duet_apply_solute_links(const duet_link_context *at, duet_special_cell cell,
                                              const duet_passage *passages, duet_duty duty,
                                              duet_real *population) {
    const duet_link *first = at->params->links + cell.first_link, *end = first + cell.link_count;
    duet_vec coefficient[DUET_COEFFICIENT_COUNT];
    DUET_UNROLL
    for (int k = 0; k < DUET_COEFFICIENT_COUNT; k++)
        coefficient[k] = duet_splat(DUET_COEFFICIENTS(at->params)[k]);
    duet_solute_context solute;
    solute.at = at;
    solute.coefficient = coefficient;
    duet_solute_towards(&solute, 0, &solute.own);
    for (const duet_link *link = first; link != end; link++)
        if (!link->passes_fluid) duet_pass_along_side(at, link, population);
    for (const duet_link *link = first; link != end; link++) {
        duet_real gain = 0;
        if (link->passes_fluid)
            gain = duet_pass_solute(&solute, link, passages + link->inflow_group, population);
        if (link->solute_area > 0) gain += duet_conduct_solute(&solute, link, passages + link->inflow_group);
        population[DUET_POPULATIONS + DUET_GAINED_AMOUNT] += gain;
        if (duty == DUET_HALO || link->tally == DUET_NO_TALLY) continue;
        if (link->scalar_rule == DUET_SCALAR_LINK_OPEN)
            gain = duet_solute_arriving(&solute, link->direction, population);
        duet_tally *tally = at->params->tallies + link->tally;
        tally->solute_passed += gain;
        if (duty == DUET_RECORDER) tally->solute = gain;
    }
}

#endif
