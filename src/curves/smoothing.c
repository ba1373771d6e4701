#include "curves/smoothing.h"

#include "geometry/contour.h"

/* Circles are fitted to so many pixels each way, or to a half or a quarter of that. */
enum { LONGEST_REACH = 48, SHORTEST_REACH = 12 };

/* How far they may lie from the contour, in pixels. */
static const double GREY_TOLERANCE = 0.1, BLACK_AND_WHITE_TOLERANCE = 0.55;

/* Where none fits, normals are averaged over so many points each way, while they turn less than this. */
enum { AVERAGED_POINTS = 4 };
static const double SMOOTH_COSINE = 0.94;

/* Points a pixel apart, along and across the wall from one of them. */
typedef struct {
    duet_xy all[4 * LONGEST_REACH + 1];
    int reach[2];
} stretch;

/* across = offset + slope along + bend (along^2 + across^2), which is any circle or line. */
typedef struct {
    double offset, slope, bend;
} circle;

static void gather(const duet_shore *shore, int32_t index, stretch *near) {
    const duet_shore_point *own = &shore->points[index];
    const size_t stride = shore->geometry->placement.refine;
    near->all[2 * LONGEST_REACH] = (duet_xy){0};
    for (int way = 0; way < 2; way++) {
        near->reach[way] = 0;
        int32_t at = own->next[way];
        for (size_t steps = 1;
             near->reach[way] < 2 * LONGEST_REACH && shore->points[at].is_drawn && at != index; steps++) {
            const duet_xy offset = duet_xy_minus(shore->points[at].at, own->at);
            if (steps % stride == 0)
                near->all[2 * LONGEST_REACH + ++near->reach[way] * (way ? -1 : 1)] =
                    (duet_xy){duet_xy_dot(offset, own->along[0]), duet_xy_dot(offset, own->normal)};
            at = shore->points[at].next[way];
        }
    }
}

static circle fit_circle(const duet_xy *points, int count) {
    double a = 0, r = 0, c = 0, aa = 0, ar = 0, rr = 0, ac = 0, rc = 0;
    for (const duet_xy *p = points; p != points + count; p++) {
        const double squared = duet_xy_dot(*p, *p);
        a += p->x, r += squared, c += p->y;
        aa += p->x * p->x, ar += p->x * squared, rr += squared * squared;
        ac += p->x * p->y, rc += squared * p->y;
    }
    aa -= a * a / count, ar -= a * r / count, rr -= r * r / count, ac -= a * c / count, rc -= r * c / count;
    const double determinant = aa * rr - ar * ar, slope = (ac * rr - rc * ar) / determinant,
                 bend = (rc * aa - ac * ar) / determinant;
    return (circle){(c - slope * a - bend * r) / count, slope, bend};
}

static bool agrees(circle fit, const duet_xy *points, int count, double tolerance) {
    const double limit = tolerance * sqrt(1 + fit.slope * fit.slope - 4 * fit.offset * fit.bend);
    for (const duet_xy *p = points; p != points + count; p++)
        if (!(fabs(p->y - fit.offset - fit.slope * p->x - fit.bend * duet_xy_dot(*p, *p)) <= limit))
            return false;
    return true;
}

/* Near a corner or a side, the points that are missing one way are taken from the other. */
static bool fit_widest(const duet_shore *shore, int32_t index, circle *out) {
    const duet_geometry *geometry = shore->geometry;
    const double tolerance =
        (double)geometry->placement.refine *
        (geometry->contour->grey_share > 0.5 ? GREY_TOLERANCE : BLACK_AND_WHITE_TOLERANCE);
    stretch near;
    gather(shore, index, &near);
    for (int reach = LONGEST_REACH; reach >= SHORTEST_REACH; reach /= 2) {
        if (near.reach[0] + near.reach[1] < 2 * reach) continue;
        const int back = near.reach[1] < reach   ? near.reach[1]
                         : near.reach[0] < reach ? 2 * reach - near.reach[0]
                                                 : reach;
        const duet_xy *points = &near.all[2 * LONGEST_REACH - back];
        *out = fit_circle(points, 2 * reach + 1);
        if (agrees(*out, points, 2 * reach + 1, tolerance)) return true;
    }
    return false;
}

static duet_xy averaged_normal(const duet_shore *shore, int32_t index) {
    const duet_xy own = shore->points[index].normal;
    duet_xy sum = duet_xy_moved((duet_xy){0}, own, AVERAGED_POINTS + 1);
    const duet_shore_point *at[2] = {&shore->points[index], &shore->points[index]};
    for (int weight = AVERAGED_POINTS; weight > 0; weight--) {
        for (int way = 0; way < 2; way++) {
            at[way] = &shore->points[at[way]->next[way]];
            if (!at[way]->is_drawn || duet_xy_dot(own, at[way]->normal) < SMOOTH_COSINE) return sum;
        }
        for (int way = 0; way < 2; way++) sum = duet_xy_moved(sum, at[way]->normal, weight);
    }
    return sum;
}

duet_wall_place duet_smoothed_place(const duet_shore *shore, int32_t point) {
    const duet_shore_point *own = &shore->points[point];
    circle fit;
    if (!fit_widest(shore, point, &fit)) return (duet_wall_place){own->at, averaged_normal(shore, point)};
    const duet_xy normal = duet_xy_moved(own->normal, own->along[0], -fit.slope);
    return (duet_wall_place){duet_xy_moved(own->at, normal, fit.offset / duet_xy_dot(normal, normal)),
                             normal};
}
