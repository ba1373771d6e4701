#ifndef DUET_SOLVER_FREEZE_H
#define DUET_SOLVER_FREEZE_H

#include "solver/solver.h"

/* Turns a settled flow into the frozen stage at its step 0: chooses the scalar's time step, and keeps the
 * flow as the volume that passes along each link in one such step. */
duet_status duet_solver_freeze(duet_solver *solver, duet_error *err);

#endif
