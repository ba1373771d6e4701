/* A copy of lattice arrays in host memory, which can be written while the solver goes on. */
#ifndef DUET_RUN_SNAPSHOT_H
#define DUET_RUN_SNAPSHOT_H

#include "store/rows.h"

/* Starts as {0}. The memory is kept between copies, since fresh pages cost more than filling them. */
typedef struct {
    duet_grid grid;
    size_t array_count;
    char *bytes;
    size_t capacity;
} duet_snapshot;

/* Makes room for the arrays, or returns false if memory is too scarce for that. */
bool duet_snapshot_reserve(duet_snapshot *snapshot, duet_grid grid, size_t array_count);

/* Copies the arrays that were reserved. */
duet_status duet_snapshot_take(duet_snapshot *snapshot, duet_row_mover source, duet_error *err);

/* Gives the rows that the source gave. */
duet_row_mover duet_snapshot_rows(duet_snapshot *snapshot);

void duet_snapshot_free(duet_snapshot *snapshot);

#endif
