/* Gives the sharp edges of a field the profile of an interface. */
#ifndef DUET_MODELS_COMMON_SMOOTHING_H
#define DUET_MODELS_COMMON_SMOOTHING_H

#include "geometry/geometry.h"

/* In cells: an error function whose slope has that variance, or without one 1 / (1 + exp(-4 distance /
 * width)). */
typedef struct {
    double width, variance;
} duet_edge_profile;

/* Keeps the sum over each region of fluid. */
duet_status duet_smooth_edges(const duet_geometry *geometry, duet_edge_profile profile, double *values,
                              duet_error *err);

#endif
