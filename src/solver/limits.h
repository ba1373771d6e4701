/* The range in which the method holds: what is refused, and what earns a warning. */
#ifndef DUET_SOLVER_LIMITS_H
#define DUET_SOLVER_LIMITS_H

#include "solver/problem.h"

/* The numbers that decide accuracy and stability, for a peak speed and pressure spread in the case's units.
 */
typedef struct {
    double lattice_speed, mach, reynolds, cell_reynolds;
    double cell_peclet;    /* 0 without a scalar */
    double density_spread; /* of the lattice fluid, as a fraction */
} duet_numbers;

duet_numbers duet_numbers_at(const duet_problem *problem, double speed);

/* Before the run, from the survey. */
duet_status duet_check_limits(const duet_problem *problem, duet_notes *notes, duet_error *err);

/* Warns of a peak speed, in the case's units, that is too high for the flow or the scalar. `warned` holds the
 * warnings already given, which are not repeated; it starts at 0. */
void duet_warn_of_speed(const duet_problem *problem, double speed, bool estimated, unsigned *warned,
                        duet_notes *notes);

/* What would most likely have kept a run from diverging. */
void duet_divergence_cure(const duet_problem *problem, bool scalar_alone, char *text, size_t size);

#endif
