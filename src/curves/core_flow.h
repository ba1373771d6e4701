/* Creeping flow of one fluid through its own part of the pores. The other fluid counts as solid. */
#ifndef DUET_CURVES_CORE_FLOW_H
#define DUET_CURVES_CORE_FLOW_H

#include "curves/course.h"
#include "properties/pores.h"

/* Columns to leave out at each end, where menisci from the reservoirs cap the openings. */
duet_status duet_end_margin(const duet_pores *pores, size_t *out, duet_error *err);

/* In cells squared, between the margins. */
duet_status duet_core_permeability(const duet_pores *pores, size_t margin, double *out, duet_error *err);

/* The same for one fluid of a row. It is 0 if that is cut off from its reservoir, or has yet to break
 * through.
 */
duet_status duet_fluid_permeability(const duet_pores *pores, size_t margin, const duet_course *course,
                                    const duet_curve_row *row, int fluid, double *out, duet_error *err);

#endif
