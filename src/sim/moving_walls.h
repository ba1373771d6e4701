/* Moves walls by what they take up, and makes a lattice for each new place of them.
 *
 * While the solute changes, the walls follow it step by step. Once it is steady, the run leaps: the walls
 * move for far longer than the lattice would care to step, and flow and solute settle again in no time at
 * all. */
#ifndef DUET_SIM_MOVING_WALLS_H
#define DUET_SIM_MOVING_WALLS_H

#include "sim/control.h"

/* After a step has been examined. It may put another lattice in place, at the same step. */
duet_status duet_control_walls(duet_simulation *simulation, bool case_ends, duet_control_outcome *outcome,
                               duet_error *err);

/* In place of the next steps, if the solute is steady, and to no later step of the present lattice than
 * `limit`. */
duet_status duet_leap_if_steady(duet_simulation *simulation, uint64_t limit, bool *has_leapt,
                                duet_error *err);

/* The next step at which the walls must be where the lattice has them. */
uint64_t duet_next_showing(const duet_simulation *simulation);

#endif
