/* Relative permeabilities compare each of two fluids with a single fluid, in creeping flow through the same
 * pores. */
#ifndef DUET_RUN_ONE_FLUID_H
#define DUET_RUN_ONE_FLUID_H

#include "run/state.h"

/* Settles that flow, if the case defines them, and notes the result in the run's scales. */
duet_status duet_measure_one_fluid(duet_run *run, duet_error *err);

#endif
