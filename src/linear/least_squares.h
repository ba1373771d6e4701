/* Sparse linear least squares, by the normal equations. */
#ifndef DUET_LINEAR_LEAST_SQUARES_H
#define DUET_LINEAR_LEAST_SQUARES_H

#include "base/error.h"

/* A matrix G whose columns are independent. A row may list a column twice, which adds up. */
typedef struct {
    int count, column_count;
    int *starts; /* of each row, and one past the last */
    int *columns;
    double *values;
} duet_sparse_rows;

/* For each offset b, which has a number a row, finds the x that makes |G x + b| least. The solutions must
 * start as 0. */
duet_status duet_least_squares(const duet_sparse_rows *rows, int count, double *const *offsets,
                               double *const *solutions, duet_error *err);

#endif
