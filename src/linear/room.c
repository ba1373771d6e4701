#include "linear/room.h"

#include "base/memory.h"

#include <stdlib.h>

duet_status duet_check_room_to_solve(int cells, size_t bytes_per_cell, duet_error *err) {
    const size_t bytes = duet_size_product((size_t)cells, bytes_per_cell);
    void *volatile trial = bytes <= duet_memory_available() ? malloc(bytes) : NULL; /* for `ulimit -v` */
    const bool fits = trial;
    free(trial);
    if (fits) return DUET_OK;
    return duet_fail(err, DUET_E_MEMORY,
                     "solving for %d cells needs %.3g GB more memory, which is not free. Use larger cells.",
                     cells, (double)bytes / 1e9);
}
