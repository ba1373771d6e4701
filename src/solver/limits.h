/* The range in which the method holds: what is refused, and what earns a warning. */
#ifndef DUET_SOLVER_LIMITS_H
#define DUET_SOLVER_LIMITS_H

#include "solver/problem.h"

/* The numbers that decide accuracy and stability, for a peak speed in the case's units. */
typedef struct {
    double lattice_speed, mach, cell_reynolds;
    double reynolds, length; /* the length is that of the Reynolds number */
    double cell_peclet;      /* 0 without a scalar */
} duet_numbers;

duet_numbers duet_numbers_at(const duet_problem *problem, double speed);

/* Before the run, from the survey. */
duet_status duet_check_limits(const duet_problem *problem, duet_notes *notes, duet_error *err);

/* These warn of a flow that is too fast or too compressed: from the survey's estimates, and from measured
 * values in the case's units. `warned` starts at 0 and keeps a warning from being repeated. */
void duet_warn_ahead(const duet_problem *problem, unsigned *warned, duet_notes *notes);
void duet_warn_of_flow(const duet_problem *problem, double speed, double pressure_spread, unsigned *warned,
                       duet_notes *notes);

/* What would most likely have kept a run from diverging. */
void duet_divergence_cure(const duet_problem *problem, bool scalar_alone, char *text, size_t size);

#endif
