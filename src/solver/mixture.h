/* What is particular to a Shan-Chen case: its limits, its first densities and its rates. */
#ifndef DUET_SOLVER_MIXTURE_H
#define DUET_SOLVER_MIXTURE_H

#include "solver/fields.h"

duet_status duet_check_mixture(const duet_problem *problem, duet_notes *notes, duet_error *err);

/* One fluid's density at the start, from the smoothed shan_chen.initial. */
duet_status duet_initial_density(const duet_problem *problem, int fluid, duet_cells *out, duet_error *err);

double duet_second_viscosity(const duet_case *spec);
void duet_set_mixture_rates(const duet_case *spec, double *rate);

#endif
