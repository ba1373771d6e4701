/* Keeps a run within the range in which it is right, by changing its time step, collision or precision. It
 * looks only at steps that follow from the case, so its decisions are the same on any machine. */
#ifndef DUET_SIM_CONTROL_H
#define DUET_SIM_CONTROL_H

#include "sim/simulation.h"

typedef enum { DUET_GOES_ON, DUET_CHANGED, DUET_WENT_BACK } duet_control_outcome;

/* At an examined step. Unless the run just goes on, its present step must then be examined again. */
duet_status duet_control_step(duet_simulation *simulation, bool case_ends, duet_control_outcome *outcome,
                              duet_error *err);

#endif
