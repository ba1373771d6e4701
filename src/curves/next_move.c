/* A meniscus swells until it meets a wall at the contact angle, and slides there, or until it touches one. */
#include "curves/front.h"

/* The most that a meniscus swells in one move, which is also how well overlaps are placed. */
static const double SWELLING = 0.25;

/* Menisci meet the exit at a right angle, as they would a mirror. */
static double contact_angle_ahead(const duet_front *front, int32_t point, int way) {
    const duet_shore *shore = front->shore;
    const int32_t face = point < shore->face_count ? point : shore->points[point].next[way];
    return shore->points[face].side == (int)duet_exit_of(front->invasion) ? M_PI_2
                                                                          : front->invasion->contact_angle;
}

/* The bulge at which an end slides, and how far one step of that end turns the chord. */
static double sliding_bulge(const duet_front *front, const duet_meniscus *meniscus, int end, double *turn) {
    const duet_arc *arc = &meniscus->arc;
    const duet_shore_point *point = &front->shore->points[meniscus->ends[end]];
    const duet_xy chord = duet_xy_minus(arc->ends[!end], arc->ends[end]), wall = point->along[end];
    const double sine = duet_xy_cross(wall, chord) * (end ? -1 : 1),
                 step = duet_xy_length(duet_xy_minus(front->shore->points[point->next[end]].at, point->at));
    *turn = step * fabs(sine) / (arc->chord * arc->chord);
    const double wanted = contact_angle_ahead(front, meniscus->ends[end], end),
                 likely = (wanted + M_PI_2) / 2;
    const double actual =
        likely + remainder(atan2(sine, duet_xy_dot(wall, chord)) - arc->bulge - likely, 2 * M_PI);
    return arc->bulge + actual - wanted;
}

/* As one end slides, the chord turns to hold it back and to free the other. So between two points of the wall
 * the two may come to balance. */
static duet_move first_slide(const duet_front *front, const duet_meniscus *meniscus) {
    double turns[2];
    const double bulges[2] = {sliding_bulge(front, meniscus, 0, &turns[0]),
                              sliding_bulge(front, meniscus, 1, &turns[1])};
    const int end = bulges[1] < bulges[0];
    const double bulge = fmin((bulges[0] + bulges[1]) / 2, bulges[end] + turns[end]);
    return (duet_move){DUET_SLIDE, end, .bulge = fmin(bulge, DUET_MOST_BULGE)};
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
    duet_move move = first_slide(front, meniscus);
    const double swollen = duet_bulge_after(&meniscus->arc, SWELLING);
    if (swollen < move.bulge) move = (duet_move){DUET_SWELL, .bulge = swollen};
    touch_if_sooner(front, meniscus, &move);
    /* No arc on a chord is more curved than a semicircle: past that it bursts. */
    move.curvature = 2 * sin(fmin(fmax(move.bulge, -M_PI_2), M_PI_2)) / meniscus->arc.chord;
    /* Nor can one hold an end that slides at any bulge that it could have. */
    if (move.kind == DUET_SLIDE && move.bulge < -M_PI_2 - 1e-6) move.curvature = -INFINITY;
    return move;
}
