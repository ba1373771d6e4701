/* Gives a passive scalar a step of its own, on a flow that has become steady. */
#ifndef DUET_SIM_FREEZING_H
#define DUET_SIM_FREEZING_H

#include "sim/control.h"

/* For a problem that has its survey. True if the flow is now to settle first, which needs a new survey. */
bool duet_plan_freezing(duet_problem *problem, bool is_resumed);

/* At an examined step of a flow that carries its scalar along. */
duet_status duet_control_freezing(duet_simulation *simulation, duet_control_outcome *outcome,
                                  duet_error *err);

#endif
