/* Menisci move, part at a wall that they touch, and join where they meet. */
#include "curves/front.h"

#include <string.h>

static void swell(duet_front *front, duet_meniscus *meniscus) {
    if (meniscus->move.bulge <= meniscus->arc.bulge) return;
    duet_shape_meniscus(front, meniscus, meniscus->move.bulge);
    duet_sweep_cells(front, meniscus);
}

static bool is_on_exit(const duet_front *front, int32_t point) {
    return front->shore->points[point].side == (int)duet_exit_of(front->invasion);
}

/* A point near an end says little of an arc. */
static void keep_behind(const duet_arc *arc, duet_xy point, double *bulge) {
    for (int end = 0; end < 2; end++)
        if (duet_xy_length(duet_xy_minus(point, arc->ends[end])) < 0.2 * arc->chord) return;
    *bulge = fmin(*bulge, duet_bulge_through(arc, point));
}

/* One arc for the right one up to the point where they meet, and the left one from there. It lies behind
 * both, so that it misses no wall as it swells again. */
static duet_meniscus *join(duet_front *front, const duet_meniscus *right, const duet_meniscus *left,
                           duet_xy at) {
    duet_meniscus *joined = duet_front_add(front, right->ends[0], left->ends[1]);
    joined->parents[0] = duet_arc_between(right->arc.ends[0], at, duet_bulge_of_part(&right->arc, 0, at));
    joined->parents[1] = duet_arc_between(at, left->arc.ends[1], duet_bulge_of_part(&left->arc, 1, at));
    joined->lags = true;
    double bulge = DUET_MOST_BULGE;
    keep_behind(&joined->arc, at, &bulge);
    for (int i = 0; i < 2; i++) keep_behind(&joined->arc, joined->parents[i].middle, &bulge);
    duet_shape_meniscus(front, joined, bulge < DUET_MOST_BULGE ? bulge : 0);
    return joined;
}

static int32_t pocket_woken(const duet_meniscus *meniscus) {
    return meniscus->state == DUET_ASLEEP ? meniscus->pocket : 0;
}

static void sweep_after_joining(duet_front *front, duet_meniscus *joined) {
    if (joined->state != DUET_MOVING) return;
    duet_sweep_from_parents(front, joined);
    duet_sweep_cells(front, joined);
    joined->has_gained = false;
}

static int32_t meet_on_wall(duet_front *front, duet_meniscus *meniscus, int end, duet_meniscus *other) {
    const int32_t pocket = pocket_woken(other);
    duet_front_remove(front, meniscus);
    if (other == meniscus) {
        duet_shape_meniscus(front, meniscus, duet_bulge_after(&meniscus->arc, 1));
        duet_sweep_cells(front, meniscus);
        return 0;
    }
    duet_front_remove(front, other);
    const duet_xy at = other->arc.ends[!end];
    sweep_after_joining(front, end ? join(front, meniscus, other, at) : join(front, other, meniscus, at));
    return pocket;
}

static int32_t slide(duet_front *front, duet_meniscus *meniscus) {
    const int end = meniscus->move.target;
    const int32_t from = meniscus->ends[end], to = front->shore->points[from].next[end],
                  other = front->holders[to][!end];
    if (other != DUET_NOBODY) return meet_on_wall(front, meniscus, end, &front->menisci[other]);
    const duet_xy middle = meniscus->arc.middle;
    front->holders[from][end] = DUET_NOBODY;
    duet_hold_point(front, meniscus, end, to);
    duet_shape_meniscus(front, meniscus, 0);
    duet_shape_meniscus(front, meniscus, duet_bulge_through(&meniscus->arc, middle));
    duet_sweep_cells(front, meniscus);
    if (is_on_exit(front, to)) duet_trap_if_cut_off(front, meniscus);
    return 0;
}

/* The two parts keep to the circle through the point. */
static void touch(duet_front *front, duet_meniscus *meniscus) {
    const int32_t point = meniscus->move.target;
    const duet_xy at = front->shore->points[point].at;
    duet_front_remove(front, meniscus);
    duet_meniscus *pair = duet_front_add(front, meniscus->ends[0], point);
    duet_front_add(front, point, meniscus->ends[1]);
    for (int i = 0; i < 2; i++) {
        duet_shape_meniscus(front, &pair[i], duet_bulge_of_part(&meniscus->arc, i, at));
        pair[i].parting = meniscus->parting;
        pair[i].lags = meniscus->lags;
        memcpy(pair[i].parents, meniscus->parents, sizeof meniscus->parents);
        duet_note_passage(front, &pair[i]);
    }
    if (!is_on_exit(front, point)) duet_trap_either(front, pair);
    for (int i = 0; i < 2 && is_on_exit(front, point); i++) duet_trap_if_cut_off(front, &pair[i]);
}

static int32_t coalesce(duet_front *front, duet_meniscus *meniscus) {
    duet_xy at;
    duet_meniscus *other = duet_find_overlap(front, meniscus, &at);
    if (!other) return 0;
    const int32_t pocket = pocket_woken(other);
    duet_front_remove(front, meniscus);
    duet_front_remove(front, other);
    duet_meniscus *pair = join(front, meniscus, other, at);
    join(front, other, meniscus, at);
    pair[0].parting = pair[1].parting = front->count;
    duet_trap_either(front, pair);
    for (int i = 0; i < 2; i++) sweep_after_joining(front, &pair[i]);
    return pocket;
}

int32_t duet_make_move(duet_front *front, duet_meniscus *meniscus) {
    swell(front, meniscus);
    if (meniscus->move.kind == DUET_TOUCH) touch(front, meniscus);
    const int32_t pocket = meniscus->move.kind == DUET_SLIDE ? slide(front, meniscus) : 0;
    return meniscus->state == DUET_MOVING ? coalesce(front, meniscus) : pocket;
}
