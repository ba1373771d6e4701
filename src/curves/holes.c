#include "curves/holes.h"

#include "base/memory.h"
#include "curves/flood.h"

#include <stdlib.h>

typedef struct {
    const duet_geometry *geometry;
    int32_t *levels;
    bool *is_seen;
    int32_t latest; /* of the levels round the present hole; never, if a wall is there */
} survey;

static bool take_if_left(void *context, size_t cell) {
    survey *s = context;
    const duet_geometry *geometry = s->geometry;
    if (s->is_seen[cell]) return false;
    if (geometry->solid[cell] || s->levels[cell] != DUET_NEVER_REACHED) {
        if (s->levels[cell] > s->latest) s->latest = s->levels[cell];
        return false;
    }
    size_t beside[4];
    if (duet_cells_beside(geometry->nx, geometry->ny, cell, beside) < 4) s->latest = DUET_NEVER_REACHED;
    return s->is_seen[cell] = true;
}

duet_status duet_fill_holes(const duet_geometry *geometry, const duet_invasion *invasion, duet_error *err) {
    const char *purpose = "the trapped fluid";
    const size_t cells = geometry->nx * geometry->ny;
    survey s = {geometry, invasion->levels, .is_seen = duet_allocate(cells, sizeof(bool), purpose, err)};
    const duet_flood flood = {geometry->nx, geometry->ny,
                              duet_allocate(geometry->fluid_cells, sizeof *flood.queue, purpose, err),
                              take_if_left, &s};
    const bool has_all = s.is_seen && flood.queue;
    for (size_t cell = 0; has_all && cell < cells; cell++) {
        s.latest = 0;
        for (size_t i = duet_flood_from(&flood, cell); i-- > 0;) s.levels[flood.queue[i]] = s.latest;
    }
    free(s.is_seen);
    free(flood.queue);
    return has_all ? DUET_OK : DUET_E_MEMORY;
}
