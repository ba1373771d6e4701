/* What a meniscus passes over: cells, and other menisci. */
#include "curves/front.h"

enum { LONGEST_BRIDGE = 3 };

/* Behind a meniscus, the cells so deep may still have to be swept. */
static const double WAKE_DEPTH = 2.5;

typedef struct {
    duet_front *front;
    const duet_meniscus *meniscus;
    bool reaches_parents;
} wake;

bool duet_was_passed(const duet_meniscus *meniscus, duet_xy point) {
    for (const duet_arc *parent = meniscus->parents; meniscus->lags && parent != meniscus->parents + 2;
         parent++)
        if (duet_arc_spans(parent, point, 0) && duet_arc_lead(parent, point) < -DUET_MEETING_DEPTH)
            return true;
    return false;
}

static bool is_displaceable(const duet_front *front, size_t cell) {
    return front->invasion->levels[cell] == DUET_NEVER_REACHED && !front->shore->geometry->solid[cell];
}

/* The lead is quick, but it is that of a whole circle, which may be smaller than a cell. */
static bool is_just_behind(const wake *w, duet_xy point) {
    const duet_arc *arc = &w->meniscus->arc, *parents = w->meniscus->parents;
    if (duet_was_passed(w->meniscus, point)) return false;
    if (w->reaches_parents)
        return (duet_arc_spans(&parents[0], point, 0) || duet_arc_spans(&parents[1], point, 0)) &&
               duet_bulge_through(arc, point) <= arc->bulge;
    const double lead = duet_arc_lead(arc, point);
    if (fabs(lead) > WAKE_DEPTH || !duet_arc_spans(arc, point, 1)) return false;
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

/* Floods from the four cells round a point. Returns whether that took any. */
static bool sweep_at(wake *w, duet_xy at) {
    const duet_geometry *geometry = w->front->shore->geometry;
    const duet_flood flood = {geometry->nx, geometry->ny, w->front->queue, take_if_behind, w};
    const int64_t x = (int64_t)floor(at.x - 0.5), y = (int64_t)floor(at.y - 0.5);
    size_t count = 0;
    for (int corner = 0; corner < 4; corner++) {
        const size_t cell = duet_geometry_index(geometry, x + corner % 2, y + corner / 2);
        if (cell != SIZE_MAX && is_in_wake(w, cell) && joins_invader(w->front, cell))
            count += duet_flood_from(&flood, cell);
    }
    return count > 0;
}

void duet_sweep_cells(duet_front *front, duet_meniscus *meniscus) {
    wake behind = {front, meniscus, false};
    const int pieces = duet_arc_pieces(&meniscus->arc);
    bool lags = false;
    for (int i = 0; i <= pieces; i++) {
        const duet_xy at = duet_arc_point(&meniscus->arc, (double)i / pieces);
        if (duet_was_passed(meniscus, at)) {
            lags = true;
            continue;
        }
        note_point(front, meniscus, at);
        meniscus->has_gained |= sweep_at(&behind, at);
    }
    meniscus->lags = lags;
}

void duet_sweep_from_parents(duet_front *front, const duet_meniscus *meniscus) {
    wake between = {front, meniscus, true};
    for (const duet_arc *parent = meniscus->parents; parent != meniscus->parents + 2; parent++)
        for (int i = 0, pieces = duet_arc_pieces(parent); i <= pieces; i++)
            sweep_at(&between, duet_arc_point(parent, (double)i / pieces));
}

static bool runs_into(const duet_meniscus *own, const duet_meniscus *other, duet_xy at) {
    if (other == own || other->state == DUET_GONE || other->state == DUET_TRAPPED) return false;
    if (own->parting && own->parting == other->parting) return false;
    if (duet_was_passed(own, at) || duet_was_passed(other, at)) return false;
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
