#include "ranks/row_store.h"

#include "base/memory.h"
#include "ranks/orders.h"
#include "ranks/split.h"

#include <stdlib.h>
#include <string.h>

/* This rank's part of a store that is spread over the ranks. All parts have the same number of rows. */
typedef struct {
    char *bytes;
    size_t rows;
} store_part;

static store_part parts[DUET_SLOTS];
static bool is_taken[DUET_SLOTS];

static void move_bytes(char *kept, char *values, size_t bytes, duet_transfer way) {
    memcpy(way == DUET_TO_HOST ? values : kept, way == DUET_TO_HOST ? kept : values, bytes);
}

duet_status duet_rank_resize_row_store(duet_rank_state *state, const duet_order *order, duet_error *err) {
    (void)state;
    store_part *part = &parts[order->slot];
    free(part->bytes);
    part->rows = duet_divide_up(order->rows.count, (size_t)duet_ranks_here()->count);
    part->bytes =
        part->rows ? duet_allocate(part->rows, order->row_bytes, "a copy of the lattice", err) : NULL;
    return part->bytes || !part->rows ? DUET_OK : DUET_E_MEMORY;
}

duet_status duet_rank_move_row_store(duet_rank_state *state, const duet_order *order, duet_error *err) {
    (void)state;
    (void)err;
    const store_part *part = &parts[order->slot];
    const int me = duet_ranks_here()->rank;
    const size_t size = order->row_bytes, end = order->rows.first + order->rows.count;
    for (size_t row = order->rows.first, rows; row < end; row += rows) {
        const int keeper = (int)(row / part->rows);
        const size_t kept_at = row % part->rows * size, given_at = (row - order->rows.first) * size;
        rows = duet_size_min(part->rows - row % part->rows, end - row);
        if (me == 0 && keeper == 0)
            move_bytes(part->bytes + kept_at, (char *)order->values + given_at, rows * size, order->way);
        else if (me == 0)
            duet_pass_bytes((char *)order->values + given_at, rows * size, keeper, order->way);
        else if (me == keeper)
            duet_pass_bytes(part->bytes + kept_at, rows * size, 0, order->way);
    }
    return DUET_OK;
}

duet_status duet_row_store_open(duet_row_store *store, const duet_backend_type *beside, size_t rows,
                                size_t row_bytes, duet_error *err) {
    *store = (duet_row_store){.row_bytes = row_bytes, .spread = duet_is_split(beside)};
    if (store->spread) {
        while (is_taken[store->slot]) store->slot++;
        is_taken[store->slot] = true;
        return duet_give_order(
            (duet_order){DUET_ORDER_RESIZE_ROW_STORE, store->slot, .rows = {0, rows}, .row_bytes = row_bytes},
            err);
    }
    store->bytes = duet_allocate(rows, row_bytes, "a copy of the lattice", err);
    return store->bytes ? DUET_OK : DUET_E_MEMORY;
}

duet_status duet_row_store_move(const duet_row_store *store, duet_interval rows, void *values,
                                duet_transfer way, duet_error *err) {
    if (store->spread)
        return duet_give_order((duet_order){DUET_ORDER_MOVE_ROW_STORE, store->slot, .rows = rows,
                                            .row_bytes = store->row_bytes, .values = values, .way = way},
                               err);
    move_bytes(store->bytes + rows.first * store->row_bytes, values, rows.count * store->row_bytes, way);
    return DUET_OK;
}

void duet_row_store_close(duet_row_store *store) {
    duet_error none;
    if (store->spread) {
        duet_give_order((duet_order){DUET_ORDER_RESIZE_ROW_STORE, .slot = store->slot}, &none);
        is_taken[store->slot] = false;
    }
    free(store->bytes);
    *store = (duet_row_store){0};
}
