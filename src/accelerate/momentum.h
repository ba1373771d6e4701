/* What a lattice's recorded flow puts into a projection. */
#ifndef DUET_ACCELERATE_MOMENTUM_H
#define DUET_ACCELERATE_MOMENTUM_H

#include "accelerate/projection.h"

/* Its divergence, and its velocity into walls. */
duet_status duet_add_divergence(duet_solver *solver, duet_projection *projection, duet_error *err);

/* `sign` times all that accelerates it but the pressure, over about the next `time` steps. */
duet_status duet_add_forces(duet_solver *solver, double sign, double time, duet_projection *projection,
                            duet_error *err);

#endif
