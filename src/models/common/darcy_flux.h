/* How the flow is shared between two fluids. */
#ifndef DUET_MODELS_COMMON_DARCY_FLUX_H
#define DUET_MODELS_COMMON_DARCY_FLUX_H

#include "measure/column.h"

/* Over the whole box, in the case's units. The two add up to the mean velocity. */
double duet_darcy_flux(const duet_gauge *at, int axis, int fluid);

#endif
