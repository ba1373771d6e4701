/* What a meniscus passes over: cells, and other menisci. */
#include "curves/front.h"

enum { LONGEST_BRIDGE = 3 };

typedef struct {
    const duet_front *front;
    const duet_arc *arc;
    double depth;
} wake;

static bool is_displaceable(const duet_front *front, size_t cell) {
    return front->invasion->levels[cell] == DUET_NEVER_REACHED && !front->shore->geometry->solid[cell];
}

/* The lead is quick, but it is that of a whole circle, which may be smaller than a cell. */
static bool is_just_behind(const wake *w, duet_xy point) {
    const duet_arc *arc = w->arc;
    const double lead = duet_arc_lead(arc, point);
    if (fabs(lead) > w->depth || !duet_arc_spans(arc, point, 1)) return false;
    const bool is_clear = duet_arc_spans(arc, point, -1);
    return is_clear ? lead <= 0 : duet_bulge_through(arc, point) <= arc->bulge;
}

static bool is_in_wake(const wake *w, size_t cell) {
    const size_t nx = w->front->shore->geometry->nx, row = cell / nx;
    return is_displaceable(w->front, cell) &&
           is_just_behind(w, (duet_xy){(double)(cell % nx) + 0.5, (double)row + 0.5});
}

static void take(const duet_front *front, size_t cell) {
    front->invasion->levels[cell] = front->invasion->level_count - 1;
}

static bool take_if_behind(void *context, size_t cell) {
    const wake *w = context;
    if (!is_in_wake(w, cell)) return false;
    take(w->front, cell);
    return true;
}

/* Takes the cells between this one and the invader, if there are only so many. */
static bool bridge(const duet_front *front, size_t cell, int gap) {
    size_t beside[4];
    for (int i = duet_cells_beside(front->shore->geometry->nx, front->shore->geometry->ny, cell, beside);
         i-- > 0;) {
        if (front->invasion->levels[beside[i]] != DUET_NEVER_REACHED) return true;
        if (gap == 0 || !is_displaceable(front, beside[i]) || !bridge(front, beside[i], gap - 1)) continue;
        take(front, beside[i]);
        return true;
    }
    return false;
}

/* The invader's cells hold together, even where a meniscus slips between their centres in a narrow throat.
 * Nor does it appear beyond a thin wall. */
static bool joins_invader(const duet_front *front, size_t cell) {
    for (int gap = 0; gap <= LONGEST_BRIDGE; gap++)
        if (bridge(front, cell, gap)) return true;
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
    wake behind = {front, &meniscus->arc, depth};
    const duet_flood flood = {geometry->nx, geometry->ny, front->queue, take_if_behind, &behind};
    const int pieces = duet_arc_pieces(&meniscus->arc);
    for (int i = 0; i <= pieces; i++) {
        const duet_xy at = duet_arc_point(&meniscus->arc, (double)i / pieces);
        note_point(front, meniscus, at);
        const int64_t x = (int64_t)floor(at.x - 0.5), y = (int64_t)floor(at.y - 0.5);
        for (int corner = 0; corner < 4; corner++) {
            const size_t cell = duet_geometry_index(geometry, x + corner % 2, y + corner / 2);
            if (cell != SIZE_MAX && is_in_wake(&behind, cell) && joins_invader(front, cell))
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
