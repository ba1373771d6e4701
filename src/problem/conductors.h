/* Solids that carry a species, usually heat. */
#ifndef DUET_PROBLEM_CONDUCTORS_H
#define DUET_PROBLEM_CONDUCTORS_H

#include "problem/species.h"

/* Of the least capacity of any: what each link in a solid holds. */
#define DUET_LINK_SHARE 0.125

typedef struct duet_conductors {
    duet_geometry carriers; /* the problem's, but only the cells that hold none of the species are solid */
    /* Of each cell; 0 but in a conductor. The first two are ratios to the fluid's. */
    double *conductivity, *capacity, *source;
    duet_range conductivities, capacities;
    double slowness;    /* at least 1: by so much they may draw out the fluid's way to a steady state */
    size_t thin_cells;  /* that stand for a shape which holds no centre there */
    bool skips_storage; /* only a steady state is asked for, so the capacities are those that reach it soonest
                         */
} duet_conductors;

/* For each species that has any. */
duet_status duet_find_conductors(duet_problem *problem, bool keeps_storage, duet_error *err);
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

/* The steps after the start for which the conductors of any species lag behind the truth. */
double duet_steps_of_lag(const duet_problem *problem, double dt);

#endif
