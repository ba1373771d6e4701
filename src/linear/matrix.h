/* A sparse matrix that is symmetric and positive definite. */
#ifndef DUET_LINEAR_MATRIX_H
#define DUET_LINEAR_MATRIX_H

/* Both triangles, row after row, which is also column after column. No entry is listed twice. */
typedef struct {
    int size;
    int *starts; /* of each row, and one past the last */
    int *columns;
    double *values;
} duet_matrix;

#endif
