#ifndef DUET_ACCELERATE_FREEZE_H
#define DUET_ACCELERATE_FREEZE_H

#include "lattice/solver.h"

/* Sets the time step and the collision for a frozen flow with these speeds, in the case's units. */
typedef void duet_frozen_rule(duet_problem *problem, double max_speed, double rms_speed);

/* Turns a settled flow into a stage that steps g alone: its step 0, or the next of a scalar that was coupled.
 * Chooses its time step, and keeps the flow as the volume that passes along each link in one such step. */
duet_status duet_solver_freeze(duet_solver *solver, const duet_stage *stage, duet_frozen_rule *choose,
                               duet_error *err);

#endif
