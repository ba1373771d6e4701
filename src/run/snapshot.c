#include "run/snapshot.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* A source converts the rows that it has copied, so they should still be in the cache. */
enum { BLOCK_BYTES = 4 << 20 };

static size_t row_bytes(const duet_snapshot *snapshot) {
    return snapshot->grid.nx * snapshot->grid.value_size;
}

static char *row_at(const duet_snapshot *snapshot, size_t array, size_t row) {
    return snapshot->bytes + (array * snapshot->grid.ny + row) * row_bytes(snapshot);
}

/* What the process holds already is taken off, because it counts against a control group's limit. */
static bool fits_comfortably(size_t bytes) {
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0) return false;
    const size_t available = duet_memory_available(), held = (size_t)usage.ru_maxrss * 1024;
    return held < available && bytes <= (available - held) / 2;
}

bool duet_snapshot_reserve(duet_snapshot *snapshot, duet_grid grid, size_t array_count) {
    const size_t bytes =
        duet_size_product(duet_size_product(grid.nx, grid.ny), grid.value_size * array_count);
    if (bytes > snapshot->capacity) {
        duet_snapshot_free(snapshot);
        if (!fits_comfortably(bytes) || !(snapshot->bytes = malloc(bytes))) return false;
        snapshot->capacity = bytes;
    }
    snapshot->grid = grid;
    snapshot->array_count = array_count;
    return true;
}

duet_status duet_snapshot_take(duet_snapshot *snapshot, duet_row_mover source, duet_error *err) {
    const size_t ny = snapshot->grid.ny, height = duet_divide_up(BLOCK_BYTES, row_bytes(snapshot));
    for (size_t array = 0; array < snapshot->array_count; array++)
        for (size_t row = 0; row < ny; row += height)
            DUET_TRY(source.move(source.context, array, row, duet_size_min(height, ny - row),
                                 row_at(snapshot, array, row), err));
    return DUET_OK;
}

static duet_status give_rows(void *snapshot, size_t array, size_t first_row, size_t rows, void *values,
                             duet_error *err) {
    (void)err;
    memcpy(values, row_at(snapshot, array, first_row), rows * row_bytes(snapshot));
    return DUET_OK;
}

duet_row_mover duet_snapshot_rows(duet_snapshot *snapshot) { return (duet_row_mover){give_rows, snapshot}; }

void duet_snapshot_free(duet_snapshot *snapshot) {
    free(snapshot->bytes);
    *snapshot = (duet_snapshot){0};
}
