#include "curves/arc.h"

static const double LEAST_CHORD = 1e-3;

duet_arc duet_arc_between(duet_xy right, duet_xy left, double bulge) {
    const duet_xy across = duet_xy_minus(left, right);
    const double chord = fmax(duet_xy_length(across), LEAST_CHORD);
    duet_arc arc = {{right, left},
                    .forward = {across.y / chord, -across.x / chord},
                    .bulge = fmin(fmax(bulge, -DUET_MOST_BULGE), DUET_MOST_BULGE),
                    .chord = chord};
    arc.middle =
        duet_xy_moved(duet_xy_moved(right, across, 0.5), arc.forward, chord / 2 * tan(arc.bulge / 2));
    arc.curvature = 2 * sin(arc.bulge) / chord;
    arc.reach = chord / 2 / cos(arc.bulge / 2);
    return arc;
}

double duet_bulge_through(const duet_arc *arc, duet_xy point) {
    const duet_xy to = duet_xy_minus(point, arc->ends[0]), on = duet_xy_minus(arc->ends[1], point);
    return atan2(duet_xy_cross(to, on), duet_xy_dot(to, on));
}

double duet_bulge_of_part(const duet_arc *arc, int end, duet_xy point) {
    const duet_xy offset = duet_xy_minus(point, arc->middle);
    const double turn = atan2(arc->curvature * duet_xy_cross(arc->forward, offset),
                              1 + arc->curvature * duet_xy_dot(arc->forward, offset));
    return (arc->bulge + (end ? -turn : turn)) / 2;
}

double duet_bulge_after(const duet_arc *arc, double distance) {
    return 2 * atan(tan(arc->bulge / 2) + 2 * distance / arc->chord);
}

duet_xy duet_arc_point(const duet_arc *arc, double share) {
    const double side = 2 * share - 1, half_turn = side * arc->bulge / 2;
    const double length =
        arc->reach * (fabs(arc->bulge) < 1e-9 ? side : sin(half_turn) / sin(arc->bulge / 2));
    const duet_xy leftwards = {-arc->forward.y, arc->forward.x};
    return duet_xy_moved(duet_xy_moved(arc->middle, leftwards, length * cos(half_turn)), arc->forward,
                         -length * sin(half_turn));
}

int duet_arc_pieces(const duet_arc *arc) {
    return 1 + (int)(2 * arc->reach * (1 + arc->bulge * arc->bulge / 16));
}

double duet_arc_lead(const duet_arc *arc, duet_xy point) {
    const duet_xy offset = duet_xy_minus(point, arc->middle);
    const double level = duet_xy_dot(offset, arc->forward) + arc->curvature * duet_xy_dot(offset, offset) / 2;
    return 2 * level / (1 + sqrt(fmax(1 + 2 * arc->curvature * level, 0)));
}

duet_xy duet_arc_normal(const duet_arc *arc, duet_xy point) {
    return duet_xy_moved(arc->forward, duet_xy_minus(point, arc->middle), arc->curvature);
}
