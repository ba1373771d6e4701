/* A symmetric five-point matrix, as three numbers a cell. */
#ifndef DUET_LINEAR_FIVE_POINT_H
#define DUET_LINEAR_FIVE_POINT_H

#include "linear/equations.h"

typedef struct {
    double diagonal;
    double before[2]; /* the entries for the previous cell along x and along y */
} duet_five_point_cell;

typedef struct {
    duet_grid_layout layout;
    int size;
    duet_five_point_cell *cells;
} duet_five_point;

/* The caller frees out->cells, whatever the status. */
duet_status duet_five_point_from_matrix(const duet_matrix *matrix, duet_grid_layout layout,
                                        duet_five_point *out, duet_error *err);

/* The cell's entries that are not 0, the diagonal first. Returns their number. */
enum { DUET_LONGEST_ROW = 5 };
int duet_five_point_row(const duet_five_point *stencil, int cell, int *columns, double *values);

/* The largest ratio of the entries on opposite faces of a cell, leaving out closed faces. */
double duet_five_point_sharpest_jump(const duet_five_point *stencil);

#endif
