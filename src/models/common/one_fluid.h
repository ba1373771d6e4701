/* Relative permeabilities compare each of two fluids with a single fluid, in creeping flow through the same
 * pores. */
#ifndef DUET_MODELS_COMMON_ONE_FLUID_H
#define DUET_MODELS_COMMON_ONE_FLUID_H

#include "measure/watch.h"

/* Settles that flow, if the case defines them. */
extern const duet_stage duet_one_fluid_stage;

/* What it found: the sample's permeability, or NaN; and the same with any padding, or 0. */
duet_permeability_hook duet_one_fluid_permeability;
double duet_one_fluid_box_permeability(const duet_problem *problem);

/* The same from the root mean square of the speed in the pores. */
double duet_one_fluid_rms_permeability(const duet_problem *problem);

bool duet_defines_relative_permeabilities(const duet_problem *problem);

#endif
