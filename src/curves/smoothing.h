/* A meniscus is held by the worst flaw on its way, so a picture's walls must be smoother for it than for a
 * flow.
 */
#ifndef DUET_CURVES_SMOOTHING_H
#define DUET_CURVES_SMOOTHING_H

#include "curves/shore.h"

typedef struct {
    duet_xy at, normal;
} duet_wall_place;

/* Of a point on a picture's contour. The normal may have any length. */
duet_wall_place duet_smoothed_place(const duet_shore *shore, int32_t point);

#endif
