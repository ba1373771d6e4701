/* The form that the scalar takes beside a second fluid: a solute that partitions between the two. */
#ifndef DUET_MODELS_SCALAR_SOLUTE_SOLUTE_H
#define DUET_MODELS_SCALAR_SOLUTE_SOLUTE_H

#include "kernels/physics/scalar/solute_coefficients.h"
#include "models/scalar/scalar.h"

/* Of a pure fluid. */
static inline double duet_solute_capacity(const duet_case *spec, int fluid) {
    return fluid ? duet_scalar_of(spec)->partition : 1;
}
double duet_solute_diffusivity(const duet_case *spec, int fluid);

/* Of the fluids that hold any. */
double duet_fastest_solute_diffusivity(const duet_case *spec);

/* The capacity is 1 + this times the second fluid's share, and at least 0. */
static inline double duet_capacity_slope(const duet_case *spec) {
    const double partition = duet_scalar_of(spec)->partition;
    return partition > 0 ? partition - 1 : -1 / (1 - DUET_EXCLUDING_SHARE);
}

/* start.c */
duet_status duet_initial_solute(const duet_problem *problem, const duet_field *field, duet_cells *out,
                                duet_error *err);

/* lowering.c */
duet_set_coefficients_hook duet_solute_set_coefficients;

/* limits.c */
duet_check_keys_hook duet_solute_check_keys;
duet_longest_dt_hook duet_solute_longest_dt;
duet_check_hook duet_solute_check;
duet_warn_hook duet_solute_warn;

#endif
