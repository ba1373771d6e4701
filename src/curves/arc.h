/* A meniscus at rest is an arc of a circle. Lengths in this folder are in cells, and angles in radians. */
#ifndef DUET_CURVES_ARC_H
#define DUET_CURVES_ARC_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y;
} duet_xy;

static inline duet_xy duet_xy_minus(duet_xy a, duet_xy b) { return (duet_xy){a.x - b.x, a.y - b.y}; }
static inline duet_xy duet_xy_moved(duet_xy from, duet_xy way, double length) {
    return (duet_xy){from.x + length * way.x, from.y + length * way.y};
}
static inline double duet_xy_dot(duet_xy a, duet_xy b) { return a.x * b.x + a.y * b.y; }
static inline double duet_xy_cross(duet_xy a, duet_xy b) { return a.x * b.y - a.y * b.x; }
static inline double duet_xy_length(duet_xy a) { return sqrt(duet_xy_dot(a, a)); }

/* It advances with end 0 on its right. Its bulge is the angle between it and its chord, positive forwards. */
typedef struct {
    duet_xy ends[2], middle, forward;
    double bulge, chord, curvature;
    double reach; /* from its middle to an end */
} duet_arc;

/* Short of a whole circle, which has no chord. */
#define DUET_MOST_BULGE (0.95 * M_PI)

duet_arc duet_arc_between(duet_xy right, duet_xy left, double bulge);

/* Of the arc with the same ends that passes through the point. */
double duet_bulge_through(const duet_arc *arc, duet_xy point);

/* Of its part from one end to a point on it, or near it. */
double duet_bulge_of_part(const duet_arc *arc, int end, duet_xy point);

/* The bulge once its middle has advanced so far. */
double duet_bulge_after(const duet_arc *arc, double distance);

/* `share` runs from 0 at end 0 to 1 at end 1. */
duet_xy duet_arc_point(const duet_arc *arc, double share);

/* A number of equal pieces, none longer than a cell. */
int duet_arc_pieces(const duet_arc *arc);

/* Near the arc's circle: how far ahead of it a point lies, and the way forwards there. */
double duet_arc_lead(const duet_arc *arc, duet_xy point);
duet_xy duet_arc_normal(const duet_arc *arc, duet_xy point);

/* Whether a point of its circle is on the arc, or within `margin` of an end. */
static inline bool duet_arc_spans(const duet_arc *arc, duet_xy point, double margin) {
    return duet_xy_length(duet_xy_minus(point, arc->middle)) <= arc->reach + margin;
}

#endif
