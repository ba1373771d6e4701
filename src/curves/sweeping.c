/* What a meniscus passes over: cells, and other menisci. */
#include "curves/front.h"

typedef struct {
    const duet_front *front;
    const duet_arc *arc;
    double depth;
} wake;

static bool is_displaceable(const duet_front *front, size_t cell) {
    return front->invasion->levels[cell] == DUET_NEVER_REACHED && !front->shore->geometry->solid[cell];
}

static bool take_if_behind(void *context, size_t cell) {
    const wake *w = context;
    if (!is_displaceable(w->front, cell)) return false;
    const size_t nx = w->front->shore->geometry->nx, row = cell / nx;
    const duet_xy centre = {(double)(cell % nx) + 0.5, (double)row + 0.5};
    const double lead = duet_arc_lead(w->arc, centre);
    if (lead > 0 || lead < -w->depth || !duet_arc_spans(w->arc, centre, 1)) return false;
    w->front->invasion->levels[cell] = w->front->invasion->level_count - 1;
    return true;
}

/* So the invader never appears beyond a thin wall. */
static bool adjoins_invader(const duet_front *front, size_t cell) {
    size_t beside[4];
    for (int i = duet_cells_beside(front->shore->geometry->nx, front->shore->geometry->ny, cell, beside);
         i-- > 0;)
        if (front->invasion->levels[beside[i]] != DUET_NEVER_REACHED) return true;
    return false;
}

static void note_point(duet_front *front, const duet_meniscus *meniscus, duet_xy at) {
    int32_t *passers = front->passers[duet_shore_bin(front->shore, at)];
    if (passers[0] == duet_number_of(front, meniscus)) return;
    if (passers[0] != DUET_NOBODY && front->menisci[passers[0]].state != DUET_GONE) passers[1] = passers[0];
    passers[0] = duet_number_of(front, meniscus);
}

void duet_note_passage(duet_front *front, const duet_meniscus *meniscus) {
    const int pieces = duet_arc_pieces(&meniscus->arc);
    for (int i = 0; i <= pieces; i++)
        note_point(front, meniscus, duet_arc_point(&meniscus->arc, (double)i / pieces));
}

void duet_sweep_cells(duet_front *front, duet_meniscus *meniscus, double depth) {
    const duet_geometry *geometry = front->shore->geometry;
    const duet_flood flood = {geometry->nx, geometry->ny, front->queue, take_if_behind,
                              &(wake){front, &meniscus->arc, depth}};
    const int pieces = duet_arc_pieces(&meniscus->arc);
    for (int i = 0; i <= pieces; i++) {
        const duet_xy at = duet_arc_point(&meniscus->arc, (double)i / pieces);
        note_point(front, meniscus, at);
        const int64_t x = (int64_t)floor(at.x - 0.5), y = (int64_t)floor(at.y - 0.5);
        for (int corner = 0; corner < 4; corner++) {
            const size_t cell = duet_geometry_index(geometry, x + corner % 2, y + corner / 2);
            if (cell != SIZE_MAX && is_displaceable(front, cell) && adjoins_invader(front, cell))
                meniscus->has_gained |= duet_flood_from(&flood, cell) > 0;
        }
    }
}

static bool runs_into(const duet_meniscus *own, const duet_meniscus *other, duet_xy at) {
    if (other == own || other->state == DUET_GONE || other->state == DUET_TRAPPED) return false;
    if (own->parting && own->parting == other->parting) return false;
    const double lead = duet_arc_lead(&other->arc, at);
    return lead < 0 && lead > -DUET_MEETING_DEPTH && duet_arc_spans(&other->arc, at, -1) &&
           duet_xy_dot(duet_arc_normal(&own->arc, at), duet_arc_normal(&other->arc, at)) < 0;
}

duet_meniscus *duet_find_overlap(const duet_front *front, const duet_meniscus *meniscus, duet_xy *at) {
    const int pieces = meniscus->has_gained ? duet_arc_pieces(&meniscus->arc) : 0;
    for (int i = 1; i < pieces; i++) {
        *at = duet_arc_point(&meniscus->arc, (double)i / pieces);
        const int32_t *passers = front->passers[duet_shore_bin(front->shore, *at)];
        for (int j = 0; j < 2; j++)
            if (passers[j] != DUET_NOBODY && runs_into(meniscus, &front->menisci[passers[j]], *at))
                return &front->menisci[passers[j]];
    }
    return NULL;
}
