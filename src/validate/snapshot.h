/* One field of one frame of a result, in the case's units. */
#ifndef DUET_VALIDATE_SNAPSHOT_H
#define DUET_VALIDATE_SNAPSHOT_H

#include "store/result.h"

typedef struct {
    size_t nx, ny;
    double dx, time;
    double *values; /* x fastest, row 0 at the bottom; NaN in solid cells */
} duet_snapshot;

/* The caller frees out->values whatever the status. */
duet_status duet_snapshot_read(const duet_result *result, size_t frame, const char *name, duet_snapshot *out,
                               duet_error *err);

static inline double duet_snapshot_cell(const duet_snapshot *field, size_t i, size_t j) {
    return field->values[j * field->nx + i];
}

/* The coordinate of the centre of column or row `index`. */
static inline double duet_snapshot_centre(const duet_snapshot *field, size_t index) {
    return ((double)index + 0.5) * field->dx;
}

/* Bilinear, and extrapolated beyond the outer centres. NaN beside a solid. */
double duet_snapshot_at(const duet_snapshot *field, double x, double y);

#endif
