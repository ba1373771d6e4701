#ifndef DUET_CURVES_HOLES_H
#define DUET_CURVES_HOLES_H

#include "curves/invasion.h"

/* Trapped fluid always lies on a wall. Cells that are left in mid-pore fell between two arcs, and go to the
 * invader when it surrounds them. So do specks that were taken back only because of the staircase. */
duet_status duet_fill_holes(const duet_geometry *geometry, const duet_invasion *invasion, duet_error *err);

#endif
