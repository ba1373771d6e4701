/* The values of a field along a straight line. */
#ifndef DUET_POST_PROFILE_H
#define DUET_POST_PROFILE_H

#include "post/field_reader.h"

typedef struct {
    double distance, at[2]; /* from the line's start, and x and y; all in the case's units */
} duet_profile_point;

typedef struct {
    duet_profile_point *points; /* for free() */
    size_t count;
} duet_profile;

/* `line` is x0, y0, x1, y1. `count` points are spread from end to end. With a count of 0 there is one
 * wherever the line passes a column of cell centres, or a row if it is steep. */
duet_status duet_profile_lay(const duet_result *result, const double line[4], size_t count, duet_profile *out,
                             duet_error *err);

/* A value a point, bilinear between the fluid cells around it. A point in a solid takes that cell's value. */
duet_status duet_profile_sample(const duet_profile *profile, duet_field_reader *field, size_t frame,
                                double *values, duet_error *err);

#endif
