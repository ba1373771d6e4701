#include "properties/islands.h"

#include "base/memory.h"

#include <stdlib.h>

enum { UNSEEN = -3 };

typedef struct {
    int32_t x, y;
} place;

typedef struct {
    const duet_geometry *geometry;
    duet_islands *islands;
    place *queue; /* with room for every cell */
} flood;

static duet_stream_value *value_at(const flood *f, place at) {
    return &f->islands->cells[(size_t)at.y * f->geometry->nx + (size_t)at.x];
}

/* An island's next period has the same value, so its copy within the sample differs by a jump. False past a
 * side.
 */
static bool wrap(const duet_geometry *geometry, int axis, int32_t *at, duet_stream_value *value) {
    const int32_t side = (int32_t)duet_cells_along(geometry, axis), periods = (*at >= side) - (*at < 0);
    *at -= periods * side;
    value->jumps[axis] -= periods;
    return !periods || geometry->periodic[axis];
}

static void note_winding(duet_islands *islands, duet_stream_value held, duet_stream_value offered) {
    if (held.unknown != offered.unknown) return;
    if (held.jumps[0] == offered.jumps[0] && held.jumps[1] == offered.jumps[1]) return;
    for (int axis = 0; axis < 2; axis++) islands->winding[axis] = held.jumps[axis] - offered.jumps[axis];
}

static void fill_from(const flood *f, place start, duet_stream_value value) {
    *value_at(f, start) = value;
    f->queue[0] = start;
    for (size_t done = 0, count = 1; done < count; done++) {
        const place from = f->queue[done];
        for (int i = 0; i < 9; i++) {
            place to = {from.x + i % 3 - 1, from.y + i / 3 - 1};
            duet_stream_value offered = *value_at(f, from);
            if (!wrap(f->geometry, 0, &to.x, &offered) || !wrap(f->geometry, 1, &to.y, &offered)) continue;
            duet_stream_value *held = value_at(f, to);
            if (held->unknown != UNSEEN) {
                note_winding(f->islands, *held, offered);
                continue;
            }
            *held = offered;
            f->queue[count++] = to;
        }
    }
}

/* What touches a sealed side has that side's value. */
static void fill_from_sides(const flood *f, int along) {
    const int32_t length = (int32_t)duet_cells_along(f->geometry, along),
                  last = (int32_t)duet_cells_along(f->geometry, !along) - 1;
    for (int far = 0; far < 2; far++) {
        for (int32_t i = 0; i < length; i++) {
            const place at = along ? (place){far * last, i} : (place){i, far * last};
            if (value_at(f, at)->unknown == UNSEEN)
                fill_from(f, at, (duet_stream_value){DUET_FIXED_UNKNOWN, {far * along, far * !along}});
        }
    }
}

static void fill_all(const flood *f, unsigned axes) {
    duet_islands *islands = f->islands;
    bool has_fixed_one = !f->geometry->periodic[0];
    if (has_fixed_one) fill_from_sides(f, axes == 2);
    for (place at = {0}; at.y < (int32_t)f->geometry->ny; at.y++) {
        for (at.x = 0; at.x < (int32_t)f->geometry->nx; at.x++) {
            if (value_at(f, at)->unknown != UNSEEN) continue;
            const int32_t unknown = has_fixed_one ? islands->count++ : DUET_FIXED_UNKNOWN;
            fill_from(f, at, (duet_stream_value){.unknown = unknown});
            has_fixed_one = true;
        }
    }
}

duet_status duet_islands_find(const duet_pores *pores, unsigned axes, duet_islands *out, duet_error *err) {
    const size_t count = pores->geometry->nx * pores->geometry->ny;
    *out = (duet_islands){pores, axes, .cells = duet_allocate(count, sizeof *out->cells, "the islands", err)};
    if (!out->cells) return DUET_E_MEMORY;
    for (size_t cell = 0; cell < count; cell++)
        out->cells[cell].unknown = pores->spans[cell] & axes ? DUET_NO_ISLAND : UNSEEN;
    const flood f = {pores->geometry, out, duet_allocate(count, sizeof(place), "the islands", err)};
    if (!f.queue) return DUET_E_MEMORY;
    fill_all(&f, axes);
    free(f.queue);
    return DUET_OK;
}

duet_stream_value duet_island_beyond(const duet_islands *islands, int64_t x, int64_t y) {
    const duet_geometry *geometry = islands->pores->geometry;
    const int64_t at[2] = {x, y};
    const size_t cell = duet_geometry_index(geometry, x, y);
    duet_stream_value value =
        cell == SIZE_MAX ? (duet_stream_value){DUET_FIXED_UNKNOWN, {0}} : islands->cells[cell];
    for (int axis = 0; axis < 2; axis++) {
        const int64_t side = (int64_t)duet_cells_along(geometry, axis);
        if (at[axis] >= 0 && at[axis] < side) continue;
        if (geometry->periodic[axis])
            value.jumps[axis] += (int32_t)((at[axis] - (at[axis] < 0 ? side - 1 : 0)) / side);
        else if (islands->axes >> axis & 1)
            value.unknown = DUET_NO_ISLAND;
        else
            value.jumps[axis] = at[axis] >= side;
    }
    return value;
}
