#include "curves/holes.h"

#include "base/memory.h"
#include "curves/cut_off.h"
#include "curves/flood.h"

#include <stdlib.h>

enum { LARGEST_SPECK = 8 };

typedef struct {
    int32_t latest; /* of the levels round it */
    bool is_on_wall, was_missed;
} hole;

typedef struct {
    const duet_geometry *geometry;
    int32_t *levels;
    bool *is_seen;
    hole present;
} survey;

static bool take_if_left(void *context, size_t cell) {
    survey *s = context;
    const duet_geometry *geometry = s->geometry;
    const int32_t level = s->levels[cell];
    if (s->is_seen[cell]) return false;
    s->present.is_on_wall |= geometry->solid[cell] != 0;
    if (level < DUET_TAKEN_BACK && level > s->present.latest) s->present.latest = level;
    if (level < DUET_TAKEN_BACK || geometry->solid[cell]) return false;
    size_t beside[4];
    s->present.is_on_wall |= duet_cells_beside(geometry->nx, geometry->ny, cell, beside) < 4;
    s->present.was_missed |= level == DUET_NEVER_REACHED;
    return s->is_seen[cell] = true;
}

static void settle_hole(survey *s, const duet_flood *flood, size_t cell) {
    s->present = (hole){0};
    const size_t count = duet_flood_from(flood, cell);
    const bool fills = !s->present.is_on_wall || (!s->present.was_missed && count <= LARGEST_SPECK);
    for (size_t i = 0; i < count; i++)
        s->levels[flood->queue[i]] = fills ? s->present.latest : DUET_NEVER_REACHED;
}

duet_status duet_fill_holes(const duet_geometry *geometry, const duet_invasion *invasion, duet_error *err) {
    const char *purpose = "the trapped fluid";
    const size_t cells = geometry->nx * geometry->ny;
    survey s = {geometry, invasion->levels, .is_seen = duet_allocate(cells, sizeof(bool), purpose, err)};
    const duet_flood flood = {geometry->nx, geometry->ny,
                              duet_allocate(geometry->fluid_cells, sizeof *flood.queue, purpose, err),
                              take_if_left, &s};
    const bool has_all = s.is_seen && flood.queue;
    for (size_t cell = 0; has_all && cell < cells; cell++) settle_hole(&s, &flood, cell);
    free(s.is_seen);
    free(flood.queue);
    return has_all ? DUET_OK : DUET_E_MEMORY;
}
