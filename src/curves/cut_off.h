#ifndef DUET_CURVES_CUT_OFF_H
#define DUET_CURVES_CUT_OFF_H

#include "curves/invasion.h"

/* The level of such a cell, until the holes are filled. */
enum { DUET_TAKEN_BACK = DUET_NEVER_REACHED - 1 };

/* Takes back each cell that had no way through cells to the exit when the invader took it. Menisci see gaps
 * finer than a cell, and this makes the frames agree with the rule of trapping. */
duet_status duet_keep_cut_off_cells(const duet_geometry *geometry, const duet_invasion *invasion,
                                    duet_error *err);

#endif
