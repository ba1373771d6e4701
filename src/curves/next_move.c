/* A meniscus swells until it meets a wall at the contact angle, and slides there, or until it touches one. */
#include "curves/front.h"

#include "problem/cells.h"
#include "properties/pores.h"

/* The most that a meniscus swells in one move, which is also how well overlaps are placed. */
static const double SWELLING = 0.25;

/* Through the displaced fluid. Menisci meet the exit at a right angle, as they would a mirror. */
static double contact_angle_ahead(const duet_front *front, int32_t point, int way) {
    const duet_shore *shore = front->shore;
    const int32_t face = point < shore->face_count ? point : shore->points[point].next[way];
    if (shore->points[face].side == (int)duet_exit_of(front->invasion)) return M_PI_2;
    const double cosine = duet_cells_at(front->invasion->cosines, shore->face_keys[face] / DUET_WAYS);
    return acos(front->invasion->entrance == DUET_LEFT ? -cosine : cosine);
}

/* No arc on a chord is more curved than a semicircle: past that it bursts. */
static double curvature_to_reach(double bulge, double chord) {
    return 2 * sin(fmin(fmax(bulge, -M_PI_2), M_PI_2)) / chord;
}

typedef struct {
    double bulge;         /* at which the end slides */
    double turn, shrinks; /* one step of it across the chord and along it, over the chord */
} foothold;

static foothold foothold_of(const duet_front *front, const duet_meniscus *meniscus, int end) {
    const duet_arc *arc = &meniscus->arc;
    const duet_shore_point *point = &front->shore->points[meniscus->ends[end]];
    const duet_xy chord = duet_xy_minus(arc->ends[!end], arc->ends[end]), wall = point->along[end];
    const double sine = duet_xy_cross(wall, chord) * (end ? -1 : 1) / arc->chord,
                 cosine = duet_xy_dot(wall, chord) / arc->chord,
                 step =
                     fmin(duet_xy_length(duet_xy_minus(front->shore->points[point->next[end]].at, point->at)),
                          arc->chord / 2);
    const double wanted = contact_angle_ahead(front, meniscus->ends[end], end),
                 likely = (wanted + M_PI_2) / 2;
    const double actual = likely + remainder(atan2(sine, cosine) - arc->bulge - likely, 2 * M_PI);
    return (foothold){arc->bulge + actual - wanted, step * fabs(sine) / arc->chord,
                      step * cosine / arc->chord};
}

/* As one end slides, the chord turns to hold it back and to free the other. So between two points of the wall
 * the two may come to balance. */
static duet_move first_slide(const duet_front *front, const duet_meniscus *meniscus) {
    const foothold both[2] = {foothold_of(front, meniscus, 0), foothold_of(front, meniscus, 1)};
    const int end = both[1].bulge < both[0].bulge;
    const foothold own = both[end];
    const double gap = (both[!end].bulge - own.bulge) / 2, share = gap < own.turn ? gap / own.turn : 1,
                 bulge = fmin(own.bulge + share * own.turn, DUET_MOST_BULGE);
    /* An end that slides at any bulge short of a burst is held by nothing. */
    if (bulge < -M_PI_2 - 1e-6) return (duet_move){DUET_SLIDE, end, bulge, -INFINITY};
    const double chord = meniscus->arc.chord * hypot(1 - share * own.shrinks, share * own.turn);
    return (duet_move){DUET_SLIDE, end, bulge, curvature_to_reach(bulge, chord)};
}

/* The wall beside an end is for sliding. */
static bool is_beside_end(const duet_front *front, const duet_meniscus *meniscus, int32_t index) {
    const duet_shore_point *point = &front->shore->points[index];
    for (int end = 0; end < 2; end++)
        if (point->next[0] == meniscus->ends[end] || point->next[1] == meniscus->ends[end] ||
            duet_xy_length(duet_xy_minus(point->at, meniscus->arc.ends[end])) < 0.5)
            return true;
    return false;
}

static bool is_in_the_way(const duet_front *front, const duet_meniscus *meniscus, int32_t index) {
    const duet_shore_point *point = &front->shore->points[index];
    const duet_arc *arc = &meniscus->arc;
    return front->is_open[index] && fabs(duet_arc_lead(arc, point->at)) < DUET_MEETING_DEPTH &&
           duet_arc_spans(arc, point->at, SWELLING) &&
           duet_xy_dot(point->normal, duet_arc_normal(arc, point->at)) < 0 &&
           !is_beside_end(front, meniscus, index) && !duet_was_passed(meniscus, point->at);
}

static void touch_if_sooner(const duet_front *front, const duet_meniscus *meniscus, duet_move *move) {
    const duet_shore *shore = front->shore;
    const int pieces = duet_arc_pieces(&meniscus->arc) / 2 + 1;
    double limit = fmax(move->bulge, meniscus->arc.bulge);
    size_t last_bin = SIZE_MAX;
    for (int i = 0; i <= pieces; i++) {
        const size_t bin = duet_shore_bin(shore, duet_arc_point(&meniscus->arc, (double)i / pieces));
        for (size_t at = shore->bin_starts[bin]; bin != last_bin && at < shore->bin_starts[bin + 1]; at++) {
            const int32_t point = shore->binned[at];
            if (!is_in_the_way(front, meniscus, point)) continue;
            const double bulge = duet_bulge_through(&meniscus->arc, shore->points[point].at);
            if (bulge >= limit || bulge < meniscus->arc.bulge - M_PI_2) continue; /* or past an end */
            limit = bulge;
            *move = (duet_move){DUET_TOUCH, point, .bulge = fmin(bulge, move->bulge)};
        }
        last_bin = bin;
    }
}

duet_move duet_next_move(const duet_front *front, const duet_meniscus *meniscus) {
    const duet_move slide = first_slide(front, meniscus);
    duet_move move = slide;
    const double swollen = duet_bulge_after(&meniscus->arc, SWELLING);
    if (swollen < move.bulge) move = (duet_move){DUET_SWELL, .bulge = swollen};
    touch_if_sooner(front, meniscus, &move);
    if (move.kind == DUET_SLIDE) return move;
    move.curvature = curvature_to_reach(move.bulge, meniscus->arc.chord);
    if (isfinite(slide.curvature)) move.curvature = fmin(move.curvature, slide.curvature);
    return move;
}
