/* Creeping flow of one fluid through its own part of the pores. The other fluid counts as solid. */
#ifndef DUET_CURVES_CORE_FLOW_H
#define DUET_CURVES_CORE_FLOW_H

#include "curves/course.h"

/* In cells squared, with so many columns left out at each end. */
duet_status duet_core_permeability(const duet_specimen *specimen, size_t margin, double *out,
                                   duet_error *err);

/* The same for one fluid of a row, within the specimen's margins. It is 0 if that fluid is cut off from its
 * reservoir, or has yet to break through. */
duet_status duet_fluid_permeability(const duet_course *course, const duet_curve_row *row, int fluid,
                                    double *out, duet_error *err);

#endif
