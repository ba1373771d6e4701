/* What the two models of two fluids share. Fluid 0 is the one of the `flow` group. */
#ifndef DUET_SOLVER_MIXTURE_H
#define DUET_SOLVER_MIXTURE_H

#include "solver/fields.h"

double duet_fluid_density(const duet_case *spec, int fluid);
double duet_fluid_viscosity(const duet_case *spec, int fluid); /* kinematic */
double duet_dynamic_viscosity(const duet_case *spec, int fluid);
double duet_least_viscosity(const duet_case *spec); /* of one fluid or two */

/* The weight of a unit volume of the heavier fluid in the lighter. */
double duet_buoyant_weight(const duet_case *spec);

/* The fluid whose share the lattice's phase is, and whose density is 1 there: the heavier, else the second.
 */
int duet_carried_fluid(const duet_case *spec);

const duet_value *duet_initial_phase(const duet_case *spec);

/* Refuses an initial phase outside [0, 1], and warns of gaps narrower than the interface. */
duet_status duet_check_mixture(const duet_problem *problem, duet_notes *notes, duet_error *err);

#endif
