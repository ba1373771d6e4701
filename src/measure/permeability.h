#ifndef DUET_MEASURE_PERMEABILITY_H
#define DUET_MEASURE_PERMEABILITY_H

#include "lattice/solver.h"

typedef struct {
    double value;         /* or NaN */
    const char *withheld; /* if the case has one but does not measure it: why, and what to do */
    double apparent;      /* by the mean pressures on ends that are uneven; otherwise 0 */
} duet_permeability;

/* Darcy's law, k = nu q / (a - grad p / density) over the sample, at the last recorded step. A case has one
 * if one axis is driven, something resists the flow, and no moving wall or buoyancy adds to it. */
duet_status duet_solver_permeability(duet_solver *solver, duet_permeability *out, duet_error *err);

#endif
