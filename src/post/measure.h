/* Numbers that sum up a field of a frame, or how it differs from another. */
#ifndef DUET_POST_MEASURE_H
#define DUET_POST_MEASURE_H

#include "post/field_reader.h"

/* Over the fluid cells. `low` and `high` are of the finite values, and NaN if there are none. */
typedef struct {
    double low, high;
    size_t not_finite;
} duet_extremes;

duet_status duet_measure_extremes(duet_field_reader *field, size_t frame, duet_extremes *out,
                                  duet_error *err);

/* A value that is not finite differs from every other, by infinity. */
typedef struct {
    double largest, values[2]; /* at the first cell with the largest difference */
    size_t cell[2];
    size_t beyond; /* cells that differ by more than the tolerance */
} duet_difference;

/* The fields must be of one size. */
duet_status duet_measure_difference(duet_field_reader fields[2], const size_t frames[2], double tolerance,
                                    duet_difference *out, duet_error *err);

#endif
