#include "geometry/contour_fit.h"

#include <math.h>

enum {
    LONGEST_REACH = 32, /* in faces to either side */
    SHORTEST_REACH = 2,
    FEWEST_FITTED = 5,
    STRAIGHT_RATIO = 6 /* the flat cap of a digitised disc is under 5 times the run after it */
};

/* How far a fit may put a pixel's centre on the wrong side. */
static const double TOLERANCE = 0.2;

static bool is_in_line(const duet_pixel_face *a, const duet_pixel_face *b) {
    return a->ex == b->ex && a->ey == b->ey;
}

/* Returns how many there are. */
static ptrdiff_t measure_runs(const duet_face_chain *chain) {
    ptrdiff_t runs = 0;
    for (ptrdiff_t first = 0, end = 0; first < chain->count; first = end, runs++) {
        while (end < chain->count && is_in_line(&chain->faces[first], &chain->faces[end])) end++;
        for (ptrdiff_t i = first; i < end; i++) chain->faces[i].run = (uint32_t)(end - first);
    }
    return runs;
}

/* Face i is the whole end of a wall or a slit that is one pixel wide. */
static bool is_thin_end(const duet_face_chain *chain, ptrdiff_t i) {
    const duet_pixel_face *before = duet_face_at(chain, i - 1), *after = duet_face_at(chain, i + 1);
    return before && after && duet_face_at(chain, i)->run == 1 && !is_in_line(before, after) &&
           before->run >= 3 && after->run >= 3;
}

/* On a slope, one of any two runs that meet is a single face, but for pairs near a disc's diagonal. */
static bool turns_corner(const duet_face_chain *chain, ptrdiff_t i) {
    const uint32_t own = chain->faces[i].run, next = duet_face_at(chain, i + 1)->run;
    return (own >= 2 && next >= 2 && own + next >= 6) || is_thin_end(chain, i) || is_thin_end(chain, i + 1);
}

static bool passes_corner(const duet_face_chain *chain, ptrdiff_t from, int way) {
    const duet_pixel_face *face = duet_face_at(chain, way > 0 ? from : from - 1);
    return !face || !duet_face_at(chain, from + way) || face->has_corner;
}

/* The run after the next step, going on from the end of one; 0 if the slope stops first. */
static uint32_t run_after_step(const duet_face_chain *chain, ptrdiff_t end, int way) {
    if (passes_corner(chain, end, way)) return 0;
    end += way * (ptrdiff_t)duet_face_at(chain, end + way)->run;
    return passes_corner(chain, end, way) ? 0 : duet_face_at(chain, end + way)->run;
}

void duet_find_corners(const duet_face_chain *chain) {
    const bool is_rectangle = measure_runs(chain) == 4 && chain->is_closed;
    for (ptrdiff_t i = 0; i < chain->count; i++) {
        const bool has_next = chain->is_closed || i + 1 < chain->count;
        chain->faces[i].has_corner = has_next && !is_in_line(&chain->faces[i], duet_face_at(chain, i + 1)) &&
                                     (is_rectangle || turns_corner(chain, i));
    }
    for (ptrdiff_t first = 0, end; first < chain->count; first = end) {
        const uint32_t run = chain->faces[first].run;
        end = first + (ptrdiff_t)run;
        const uint32_t before = run_after_step(chain, first, -1), after = run_after_step(chain, end - 1, 1);
        const bool is_straight =
            run > LONGEST_REACH || run / STRAIGHT_RATIO > (before > after ? before : after);
        for (ptrdiff_t i = first; i < end; i++) chain->faces[i].is_straight = is_straight;
    }
}

/* A face's middle and its direction, along the wall and across it into the solid. */
typedef struct {
    double along, across, e_along, e_across;
} sample;

/* The faces that may share a circle with one at the origin. */
typedef struct {
    sample all[2 * LONGEST_REACH + 1];
    int reach[2]; /* backwards, forwards */
} window;

static sample *sample_at(window *near, int offset) { return &near->all[LONGEST_REACH + offset]; }

static int gather(const duet_face_chain *chain, ptrdiff_t i, int way, window *near) {
    const duet_pixel_face *last = &chain->faces[i];
    double x = 0, y = 0;
    int reach = 0;
    while (reach < LONGEST_REACH && (!chain->is_closed || 2 * (reach + 1) < chain->count) &&
           !passes_corner(chain, i + (ptrdiff_t)way * reach, way)) {
        const duet_pixel_face *next = duet_face_at(chain, i + (ptrdiff_t)way * (reach + 1));
        if (next->is_straight) break;
        x -= 0.5 * way * (last->ey + next->ey);
        y += 0.5 * way * (last->ex + next->ex);
        *sample_at(near, way * ++reach) = (sample){x, y, next->ex, next->ey};
        last = next;
    }
    return reach;
}

static int at_most(int value, int limit) { return value < limit ? value : limit; }

/* From x and y to the direction of the nearest faces' chord. */
static bool turn_along_wall(window *near) {
    const sample from = *sample_at(near, -at_most(near->reach[0], 3)),
                 to = *sample_at(near, at_most(near->reach[1], 3));
    const double x = to.along - from.along, y = to.across - from.across, length = sqrt(x * x + y * y);
    if (length == 0) return false;
    const double tx = x / length, ty = y / length;
    for (sample *s = sample_at(near, -near->reach[0]); s <= sample_at(near, near->reach[1]); s++)
        *s = (sample){s->along * tx + s->across * ty, s->along * ty - s->across * tx,
                      s->e_along * tx + s->e_across * ty, s->e_along * ty - s->e_across * tx};
    return true;
}

/* across = offset + slope along + bend (along^2 + across^2), which is any circle or line. */
typedef struct {
    double offset, slope, bend;
} circle;

/* Positive in the solid, at a distance from a face's middle. */
static double depth_in(circle c, const sample *s, double distance) {
    const double along = s->along + distance * s->e_along, across = s->across + distance * s->e_across;
    return across - c.offset - c.slope * along - c.bend * (along * along + across * across);
}

/* The wall passes between a face's two pixels. That says most where their link runs nearly along the wall,
 * and where an earlier fit comes close to breaking it. */
static double telling_weight(circle earlier, const sample *s) {
    const double inner = depth_in(earlier, s, 0.5), outer = depth_in(earlier, s, -0.5);
    const double span_squared = (inner - outer) * (inner - outer) + 0.03;
    return (1 + 5 * (inner + outer) * (inner + outer) / span_squared) / span_squared;
}

/* By least squares, in which nearer faces weigh more. False if it puts a pixel on the wrong side. */
static bool fit_circle(window *near, int reach, bool refines, circle *out) {
    const int first = -at_most(near->reach[0], reach), last = at_most(near->reach[1], reach);
    if (last - first + 1 < FEWEST_FITTED) return false;
    double w = 0, a = 0, r = 0, c = 0, aa = 0, ar = 0, rr = 0, ac = 0, rc = 0;
    for (int i = first; i <= last; i++) {
        const sample *s = sample_at(near, i);
        const double weight = ((reach + 1) * (reach + 1) - i * i) * (refines ? telling_weight(*out, s) : 1),
                     squared = s->along * s->along + s->across * s->across;
        w += weight;
        a += weight * s->along;
        r += weight * squared;
        c += weight * s->across;
        aa += weight * s->along * s->along;
        ar += weight * s->along * squared;
        rr += weight * squared * squared;
        ac += weight * s->along * s->across;
        rc += weight * squared * s->across;
    }
    aa -= a * a / w, ar -= a * r / w, rr -= r * r / w, ac -= a * c / w, rc -= r * c / w;
    const double determinant = aa * rr - ar * ar;
    if (!(determinant > 1e-9 * aa * rr)) return false;
    circle fit = {0, (ac * rr - rc * ar) / determinant, (rc * aa - ac * ar) / determinant};
    fit.offset = (c - fit.slope * a - fit.bend * r) / w;
    const double slack = TOLERANCE * sqrt(fmax(1 + fit.slope * fit.slope - 4 * fit.offset * fit.bend, 0));
    for (int i = first; i <= last; i++)
        if (depth_in(fit, sample_at(near, i), 0.5) < -slack ||
            depth_in(fit, sample_at(near, i), -0.5) > slack)
            return false;
    *out = fit;
    return true;
}

/* The widest circle that still agrees with its pixels averages the steps away best. */
double duet_fit_wall(const duet_face_chain *chain, ptrdiff_t i) {
    const duet_pixel_face *face = &chain->faces[i];
    if (face->is_straight) return 0;
    window near;
    sample *own = sample_at(&near, 0);
    *own = (sample){0, 0, face->ex, face->ey};
    for (int side = 0; side < 2; side++) near.reach[side] = gather(chain, i, 2 * side - 1, &near);
    if (!turn_along_wall(&near)) return 0;
    circle fit = {0};
    int widest = 0;
    for (int reach = SHORTEST_REACH; reach < 2 * near.reach[0] || reach < 2 * near.reach[1]; reach *= 2) {
        const bool agrees = fit_circle(&near, reach, false, &fit);
        if (!agrees && reach > 2 * SHORTEST_REACH) break;
        if (agrees) widest = reach;
    }
    if (!widest) return 0;
    fit_circle(&near, widest, true, &fit);
    const double depth = -fit.offset, rise = own->e_across - fit.slope * own->e_along;
    const double divisor = rise + sqrt(fmax(rise * rise + 4 * fit.bend * depth, 0));
    return divisor > 1e-9 ? -2 * depth / divisor : 0;
}
