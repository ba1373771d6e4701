/* A simulation goes on from its fields, on a new lattice. */
#ifndef DUET_SIM_REBUILD_H
#define DUET_SIM_REBUILD_H

#include "lattice/nonequilibrium.h"
#include "sim/simulation.h"

/* Before the first step: as if its case had given the field. */
duet_status duet_start_again_with(duet_simulation *simulation, const duet_field *field, const double *values,
                                  duet_error *err);

/* Later: with its own case, and one field changed. The time step and the offsets are chosen again. */
duet_status duet_rebuild_with(duet_simulation *simulation, const duet_field_change *change, duet_error *err);

/* Its fields, carried into the solids too, and its step and time. Free out->given whatever the status. */
duet_status duet_take_present_state(duet_simulation *simulation, duet_initial_state *out, duet_error *err);

#endif
