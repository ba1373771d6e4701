/* Keeps a lattice in step with a flow in Darcy's regime. */
#ifndef DUET_SIM_INTERVALS_H
#define DUET_SIM_INTERVALS_H

#include "sim/control.h"

/* Solves the flow at the start, and fits the scales to it. */
duet_status duet_fit_to_seepage(duet_problem *problem, duet_error *err);

/* At a recorded step: begins the interval that is due there, if any. One that needs another time step is left
 * for the control, and *is_waiting says so. */
duet_status duet_pass_to_next_interval(duet_simulation *simulation, bool *is_waiting, duet_error *err);

/* At an examined step: likewise, and changes the time step if need be. */
duet_status duet_control_interval(duet_simulation *simulation, duet_control_outcome *outcome,
                                  duet_error *err);

#endif
