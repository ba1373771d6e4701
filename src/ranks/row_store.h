/* Host memory for rows that must outlast a back end. Beside a split one, it is spread over the ranks as well.
 */
#ifndef DUET_RANKS_ROW_STORE_H
#define DUET_RANKS_ROW_STORE_H

#include "kernels/slab.h"

/* Starts as {0}, and is closed whatever the status. */
typedef struct {
    size_t row_bytes;
    bool spread;
    int slot;    /* if it is */
    char *bytes; /* unless it is spread */
} duet_row_store;

duet_status duet_row_store_open(duet_row_store *store, const duet_backend_type *beside, size_t rows,
                                size_t row_bytes, duet_error *err);

/* DUET_FROM_HOST puts `values` in the store. */
duet_status duet_row_store_move(const duet_row_store *store, duet_interval rows, void *values,
                                duet_transfer way, duet_error *err);

void duet_row_store_close(duet_row_store *store);

#endif
