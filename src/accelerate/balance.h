/* An incompressible fluid answers its boundaries at once, and the lattice's only by way of sound. So wherever
 * they change at once, the lattice is given the answer: the potential flow, and the pressure that keeps the
 * flow free of divergence. */
#ifndef DUET_ACCELERATE_BALANCE_H
#define DUET_ACCELERATE_BALANCE_H

#include "lattice/solver.h"

/* To be called twice at step 0: before that `is_shown`, and when it is left. A velocity that the user gave is
 * shown as it was given. */
duet_status duet_balance_start(duet_solver *solver, bool is_shown, duet_error *err);

/* For a recorded step at which a signal jumps or kinks. */
duet_status duet_balance_break(duet_solver *solver, duet_error *err);

#endif
