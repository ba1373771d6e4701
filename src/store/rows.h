/* Lattice arrays pass to and from files a block of rows at a time, so nothing needs a whole copy. */
#ifndef DUET_STORE_ROWS_H
#define DUET_STORE_ROWS_H

#include "base/error.h"

enum { DUET_FORMAT_VERSION = 1 };

typedef struct {
    size_t nx, ny;
    size_t value_size; /* sizeof(float) or sizeof(double) */
} duet_grid;

/* Fills or takes `rows` dense rows of array number `array`, from `first_row` up. */
typedef struct {
    duet_status (*move)(void *context, size_t array, size_t first_row, size_t rows, void *values,
                        duet_error *err);
    void *context;
} duet_row_mover;

#endif
