/* Creeping flow of one fluid through its own part of the pores. The other fluid counts as solid. */
#ifndef DUET_CURVES_CORE_FLOW_H
#define DUET_CURVES_CORE_FLOW_H

#include "curves/course.h"

/* In cells squared, with so many columns left out at each end. */
duet_status duet_core_permeability(const duet_specimen *specimen, size_t margin, double *out,
                                   duet_error *err);

/* Sets a row's relative permeabilities, within the specimen's margins. One is 0 if its fluid is cut off from
 * its reservoir, or has yet to break through. */
duet_status duet_solve_row(const duet_course *course, duet_curve_row *row, double core_permeability,
                           duet_error *err);

#endif
