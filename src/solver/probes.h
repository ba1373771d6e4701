/* Point probes: values between the cell centres, from fluid cells alone. */
#ifndef DUET_SOLVER_PROBES_H
#define DUET_SOLVER_PROBES_H

#include "solver/solver.h"

/* Refuses probes and cross-sections outside the domain, and probes inside a solid. */
duet_status duet_check_probes(const duet_problem *problem, duet_error *err);

/* In the case's units. */
duet_status duet_probe_value(duet_solver *solver, const duet_probe *probe, duet_output field, double *value,
                             duet_error *err);

#endif
