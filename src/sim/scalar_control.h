/* Fits the scalar's collision to what a run turns out to hold. */
#ifndef DUET_SIM_SCALAR_CONTROL_H
#define DUET_SIM_SCALAR_CONTROL_H

#include "sim/control.h"

/* At an examined step that follows from the case alone. */
duet_status duet_control_scalar(duet_simulation *simulation, duet_control_outcome *outcome, duet_error *err);

/* Before values are written, which may lie outside the range so far. */
duet_status duet_make_room_for(duet_simulation *simulation, duet_range values, duet_error *err);

/* For a g that has the right c, but not the links' values: see kernels/jobs/seed_scalar.h. */
duet_status duet_seed_scalar_anew(duet_simulation *simulation, duet_error *err);

/* For a lattice of which only f and the field c can be trusted, and whose range is not known. */
duet_status duet_adopt_scalar(duet_simulation *simulation, duet_error *err);

#endif
