/* Solids that carry a species, usually heat. */
#ifndef DUET_PROBLEM_CONDUCTORS_H
#define DUET_PROBLEM_CONDUCTORS_H

#include "problem/species.h"

typedef struct duet_conductors {
    duet_geometry carriers; /* the problem's, but only the cells that hold none of the species are solid */
    /* Of each cell; 0 but in a conductor. The first two are ratios to the fluid's. */
    double *conductivity, *capacity, *source;
    duet_range conductivities, capacities;
    bool skips_storage; /* only a steady state is asked for, so the capacities are those that reach it soonest
                         */
} duet_conductors;

/* For each species that has any. */
duet_status duet_find_conductors(duet_problem *problem, duet_error *err);
void duet_release_conductors(duet_conductors *conductors);

static inline bool duet_is_conductor(const duet_problem *problem, size_t cell) {
    return problem->conductors && problem->conductors->conductivity[cell] > 0;
}

static inline const duet_geometry *duet_carriers_of(const duet_problem *species) {
    return species->conductors ? &species->conductors->carriers : &species->geometry;
}

/* Its solids are the cells where the field has no value. */
static inline const duet_geometry *duet_geometry_of_field(const duet_problem *problem,
                                                          const duet_field *field) {
    return field->is_carried ? duet_carriers_of(duet_species_problem(problem, field->species))
                             : &problem->geometry;
}

/* The longest step at which they follow a transient. */
double duet_dt_for_conductors(const duet_problem *species);

#endif
