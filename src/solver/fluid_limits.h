/* The range in which the phase field holds: what is refused, and what earns a warning. */
#ifndef DUET_SOLVER_FLUID_LIMITS_H
#define DUET_SOLVER_FLUID_LIMITS_H

#include "solver/problem.h"

/* The longest time step that suits both fluids and their interface. */
double duet_two_fluid_dt(const duet_problem *problem);

duet_status duet_check_fluid_limits(const duet_problem *problem, duet_notes *notes, duet_error *err);

/* By what share a spread of pressure, in the case's units, compresses the lighter fluid on the lattice. */
double duet_compression(const duet_problem *problem, double pressure_spread);

/* That share, up to which the lighter fluid passes for incompressible. */
double duet_good_compression(const duet_case *spec);

#endif
