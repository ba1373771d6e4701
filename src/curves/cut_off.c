/* Backwards in time, the fluid that has a way out only grows, so one flood serves all levels. */
#include "curves/cut_off.h"

#include "base/memory.h"
#include "curves/flood.h"

#include <stdlib.h>

typedef struct {
    const duet_geometry *geometry;
    const duet_invasion *invasion;
    bool *has_way_out;
    int32_t level;
} rewind_state;

static void take_back(int32_t *level) {
    if (*level != DUET_NEVER_REACHED) *level = DUET_TAKEN_BACK;
}

static bool take_if_present(void *context, size_t cell) {
    const rewind_state *r = context;
    int32_t *level = &r->invasion->levels[cell];
    if (r->geometry->solid[cell] || r->has_way_out[cell] || *level < r->level) return false;
    if (*level > r->level) take_back(level);
    r->has_way_out[cell] = true;
    return true;
}

static bool adjoins_way_out(const rewind_state *r, size_t cell) {
    const size_t nx = r->geometry->nx;
    size_t beside[4];
    for (int i = duet_cells_beside(nx, r->geometry->ny, cell, beside); i-- > 0;)
        if (r->has_way_out[beside[i]]) return true;
    return cell % nx == duet_column_at(nx, duet_exit_of(r->invasion));
}

static int latest_first(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left < right) - (left > right);
}

/* `order` gets a level and a cell in each number. */
static void go_back(rewind_state *r, const duet_flood *flood, uint64_t *order) {
    int32_t *levels = r->invasion->levels;
    size_t count = 0;
    for (size_t cell = 0; cell < flood->nx * flood->ny; cell++)
        if (!r->geometry->solid[cell] && levels[cell] >= 0)
            order[count++] = (uint64_t)levels[cell] << 32 | cell;
    qsort(order, count, sizeof *order, latest_first);
    for (size_t i = 0; i < count; i++) {
        r->level = (int32_t)(order[i] >> 32);
        if (adjoins_way_out(r, (uint32_t)order[i])) duet_flood_from(flood, (uint32_t)order[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (!r->has_way_out[(uint32_t)order[i]]) take_back(&levels[(uint32_t)order[i]]);
}

duet_status duet_keep_cut_off_cells(const duet_geometry *geometry, const duet_invasion *invasion,
                                    duet_error *err) {
    const char *purpose = "the trapped fluid";
    rewind_state r = {geometry, invasion,
                      .has_way_out = duet_allocate(geometry->nx * geometry->ny, sizeof(bool), purpose, err)};
    const duet_flood flood = {geometry->nx, geometry->ny,
                              duet_allocate(geometry->fluid_cells, sizeof *flood.queue, purpose, err),
                              take_if_present, &r};
    uint64_t *order = duet_allocate(geometry->fluid_cells, sizeof *order, purpose, err);
    const bool has_all = r.has_way_out && flood.queue && order;
    if (has_all) go_back(&r, &flood, order);
    free(r.has_way_out);
    free(flood.queue);
    free(order);
    return has_all ? DUET_OK : DUET_E_MEMORY;
}
