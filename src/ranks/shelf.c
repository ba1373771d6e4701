#include "ranks/shelf.h"

#include "base/memory.h"
#include "ranks/crew.h"
#include "ranks/split.h"

#include <stdlib.h>
#include <string.h>

/* This rank's part of a spread shelf. All have as many rows. */
static struct {
    char *bytes;
    size_t rows;
} part;

static void move_bytes(char *kept, char *values, size_t bytes, duet_transfer way) {
    memcpy(way == DUET_TO_HOST ? values : kept, way == DUET_TO_HOST ? kept : values, bytes);
}

duet_status duet_crew_resize_shelf(duet_crew *crew, const duet_order *order, duet_error *err) {
    (void)crew;
    free(part.bytes);
    part.rows = duet_divide_up(order->rows.count, (size_t)duet_ranks_here()->count);
    part.bytes = part.rows ? duet_allocate(part.rows, order->row_bytes, "the frozen flow", err) : NULL;
    return part.bytes || !part.rows ? DUET_OK : DUET_E_MEMORY;
}

duet_status duet_crew_move_shelf(duet_crew *crew, const duet_order *order, duet_error *err) {
    (void)crew;
    (void)err;
    const int me = duet_ranks_here()->rank;
    const size_t size = order->row_bytes, end = order->rows.first + order->rows.count;
    for (size_t row = order->rows.first, rows; row < end; row += rows) {
        const int keeper = (int)(row / part.rows);
        const size_t kept_at = row % part.rows * size, given_at = (row - order->rows.first) * size;
        rows = duet_size_min(part.rows - row % part.rows, end - row);
        if (me == 0 && keeper == 0)
            move_bytes(part.bytes + kept_at, (char *)order->values + given_at, rows * size, order->way);
        else if (me == 0)
            duet_pass_bytes((char *)order->values + given_at, rows * size, keeper, order->way);
        else if (me == keeper)
            duet_pass_bytes(part.bytes + kept_at, rows * size, 0, order->way);
    }
    return DUET_OK;
}

duet_status duet_shelf_open(duet_shelf *shelf, const duet_backend_type *beside, size_t rows, size_t row_bytes,
                            duet_error *err) {
    *shelf = (duet_shelf){.row_bytes = row_bytes, .spread = duet_is_split(beside)};
    if (shelf->spread)
        return duet_give_order(
            (duet_order){DUET_ORDER_RESIZE_SHELF, .rows = {0, rows}, .row_bytes = row_bytes}, err);
    shelf->bytes = duet_allocate(rows, row_bytes, "the frozen flow", err);
    return shelf->bytes ? DUET_OK : DUET_E_MEMORY;
}

duet_status duet_shelf_move(const duet_shelf *shelf, duet_interval rows, void *values, duet_transfer way,
                            duet_error *err) {
    if (shelf->spread)
        return duet_give_order((duet_order){DUET_ORDER_MOVE_SHELF, .rows = rows,
                                            .row_bytes = shelf->row_bytes, .values = values, .way = way},
                               err);
    move_bytes(shelf->bytes + rows.first * shelf->row_bytes, values, rows.count * shelf->row_bytes, way);
    return DUET_OK;
}

void duet_shelf_close(duet_shelf *shelf) {
    duet_error none;
    if (shelf->spread) duet_give_order((duet_order){.kind = DUET_ORDER_RESIZE_SHELF}, &none);
    free(shelf->bytes);
    *shelf = (duet_shelf){0};
}
