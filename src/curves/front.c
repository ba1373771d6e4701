#include "curves/front.h"

#include "base/memory.h"

#include <stdlib.h>

duet_status duet_front_create(const duet_shore *shore, duet_invasion *invasion, duet_front *out,
                              duet_error *err) {
    const char *purpose = "the menisci";
    const size_t points = (size_t)shore->count;
    *out =
        (duet_front){shore,
                     invasion,
                     .holders = duet_allocate(points, sizeof *out->holders, purpose, err),
                     .is_open = duet_allocate(points, sizeof *out->is_open, purpose, err),
                     .passers = duet_allocate(shore->bin_count, sizeof *out->passers, purpose, err),
                     .queue = duet_allocate(shore->geometry->fluid_cells, sizeof *out->queue, purpose, err)};
    if (!out->holders || !out->is_open || !out->passers || !out->queue) return DUET_E_MEMORY;
    for (size_t i = 0; i < points; i++) out->holders[i][0] = out->holders[i][1] = DUET_NOBODY;
    for (size_t i = 0; i < shore->bin_count; i++) out->passers[i][0] = out->passers[i][1] = DUET_NOBODY;
    return DUET_OK;
}

void duet_front_free(duet_front *front) {
    free(front->menisci);
    free(front->holders);
    free(front->is_open);
    free(front->passers);
    free(front->queue);
}

duet_status duet_front_reserve(duet_front *front, duet_error *err) {
    for (size_t i = 0; i < 2; i++) {
        duet_meniscus *menisci =
            duet_grow(front->menisci, (size_t)front->count + i, &front->capacity, sizeof *menisci, err);
        if (!menisci) return DUET_E_MEMORY;
        front->menisci = menisci;
    }
    return DUET_OK;
}

void duet_hold_point(duet_front *front, duet_meniscus *meniscus, int end, int32_t point) {
    meniscus->ends[end] = point;
    front->holders[point][end] = duet_number_of(front, meniscus);
    front->is_open[point] = false;
}

void duet_shape_meniscus(const duet_front *front, duet_meniscus *meniscus, double bulge) {
    const duet_shore_point *points = front->shore->points;
    meniscus->arc = duet_arc_between(points[meniscus->ends[0]].at, points[meniscus->ends[1]].at, bulge);
}

duet_meniscus *duet_front_add(duet_front *front, int32_t right, int32_t left) {
    duet_meniscus *meniscus = &front->menisci[front->count++];
    *meniscus = (duet_meniscus){.state = DUET_MOVING};
    duet_hold_point(front, meniscus, 0, right);
    duet_hold_point(front, meniscus, 1, left);
    duet_shape_meniscus(front, meniscus, 0);
    return meniscus;
}

void duet_front_remove(duet_front *front, duet_meniscus *meniscus) {
    meniscus->state = DUET_GONE;
    for (int end = 0; end < 2; end++) front->holders[meniscus->ends[end]][end] = DUET_NOBODY;
}
