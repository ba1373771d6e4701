/* Host memory for rows that must outlast a back end. Beside a split one, it is spread over the ranks as well,
 * and there is one at a time. */
#ifndef DUET_RANKS_SHELF_H
#define DUET_RANKS_SHELF_H

#include "kernels/slab.h"

/* Starts as {0}, and is closed whatever the status. */
typedef struct {
    size_t row_bytes;
    bool spread;
    char *bytes; /* unless it is spread */
} duet_shelf;

duet_status duet_shelf_open(duet_shelf *shelf, const duet_backend_type *beside, size_t rows, size_t row_bytes,
                            duet_error *err);

/* DUET_FROM_HOST puts `values` on the shelf. */
duet_status duet_shelf_move(const duet_shelf *shelf, duet_interval rows, void *values, duet_transfer way,
                            duet_error *err);

void duet_shelf_close(duet_shelf *shelf);

#endif
