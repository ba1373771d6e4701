/* Each species after the first has a problem of its own, which shares the first one's geometry and flow. They
 * form a chain, and so do their solvers. Whatever is decided for all is decided on the first. */
#ifndef DUET_PROBLEM_SPECIES_H
#define DUET_PROBLEM_SPECIES_H

#include "problem/units.h"

static inline const duet_problem *duet_first_species(const duet_problem *problem) {
    return problem->first ? problem->first : problem;
}

static inline const duet_problem *duet_species_problem(const duet_problem *first, size_t species) {
    while (first->physics.species < species) first = first->next;
    return first;
}

/* Makes the chain, once the first problem has its geometry. duet_problem_free releases it. */
duet_status duet_add_species(duet_problem *problem, duet_error *err);

/* Gives the others what the first has decided since. */
void duet_update_species(const duet_problem *problem);

/* The largest of any species. */
double duet_highest_peclet(const duet_problem *problem, double speed);
double duet_highest_diffusivity(const duet_problem *problem);

/* The range of all species together, as one buoyant scalar on the first one's scale. */
duet_range duet_lift_range(const duet_problem *problem);

/* Whether nothing but initial and boundary values feeds that scalar. */
bool duet_lift_is_bounded(const duet_problem *problem);

/* What a species' value adds to that scalar. */
double duet_lift_of(const duet_problem *species, double value);

/* The time step that the last stage will carry the scalar with. */
double duet_expected_scalar_dt(const duet_problem *problem, const duet_scales *scales);

/* The steps from one coupling of kernels/coupling.h to the next; 0 if the case needs none. */
int duet_coupling_interval(const duet_problem *problem, const duet_scales *scales, double dt);

/* A species that reacts, and that a wall or a side holds, feeds or takes up. */
static inline bool duet_is_exchanged(const duet_problem *species) {
    return species->physics.scalar_reacts &&
           (species->physics.solids_exchange || species->physics.sides_exchange);
}

/* In the fluid: too fast for even the shortest interval to resolve. */
bool duet_reacts_stiffly(const duet_problem *problem, double dt);

/* Faster than diffusion across a cell. */
bool duet_has_thin_fronts(const duet_problem *problem);

/* Whether the flow's lattices take the buoyancy of several species from an array. */
static inline bool duet_shares_lift(const duet_problem *problem) {
    return problem->physics.is_buoyant && duet_species_count(problem->spec) > 1;
}

#endif
