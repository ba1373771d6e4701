/* The straight segments of an image's contour, and what lies on which side of them. */
#include "geometry/contour.h"

#include <math.h>

#define SAME_PLACE 1e-9

/* From where the contour enters a square to where it leaves, with the fluid on its left. */
typedef struct {
    double points[3][2];
    int count;
    bool is_hollow; /* it has three of the square's corners in the fluid */
} stretch;

static const int CORNERS[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

/* Edge k runs anticlockwise from corner k. */
static void cut_edge(const duet_contour *contour, const size_t *pixels, const int64_t square[2], int k,
                     double point[2]) {
    const int axis = k % 2, lower = k < 2 ? k : (k + 1) % 4;
    for (int i = 0; i < 2; i++) point[i] = (double)(square[i] + CORNERS[lower][i]) + 0.5;
    point[axis] += 0.5 + (double)contour->cuts[pixels[lower]][axis] / DUET_CUT_STEPS;
}

/* In the square whose bottom left corner is that pixel's centre, a stretch cuts off each run of fluid
 * corners. So solid pixels that touch at a corner stay joined. Returns how many there are. */
static int stretches_in(const duet_contour *contour, const int64_t square[2], stretch *found) {
    size_t pixels[4];
    bool solid[4];
    for (int k = 0; k < 4; k++) {
        pixels[k] =
            duet_nearest_pixel(&contour->pixels, square[0] + CORNERS[k][0], square[1] + CORNERS[k][1]);
        solid[k] = contour->pixels.solid[pixels[k]];
    }
    int count = 0;
    for (int k = 0; k < 4; k++) {
        if (!solid[k] || solid[(k + 1) % 4]) continue;
        int fluid = 1;
        while (!solid[(k + fluid + 1) % 4]) fluid++;
        stretch *s = &found[count++];
        s->count = fluid % 2 && contour->corners[pixels[0]] ? 3 : 2;
        s->is_hollow = fluid == 3;
        double *start = s->points[0], *end = s->points[s->count - 1];
        cut_edge(contour, pixels, square, (k + fluid) % 4, start);
        cut_edge(contour, pixels, square, k, end);
        if (s->count == 2) continue;
        s->points[1][k % 2] = end[k % 2];
        s->points[1][!(k % 2)] = start[!(k % 2)];
    }
    return count;
}

/* Times the segment's length. */
static double distance_into_fluid(const double *from, const double *to, const double point[2]) {
    return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

int duet_contour_side(const duet_contour *contour, const double point[2]) {
    const int64_t square[2] = {(int64_t)floor(point[0] - 0.5), (int64_t)floor(point[1] - 0.5)};
    stretch found[2];
    const int count = stretches_in(contour, square, found);
    if (count == 0)
        return contour->pixels.solid[duet_nearest_pixel(&contour->pixels, square[0], square[1])] ? 1 : -1;
    double farthest = -INFINITY;
    for (const stretch *s = found; s != found + count; s++) {
        const double first = distance_into_fluid(s->points[0], s->points[1], point),
                     last = distance_into_fluid(s->points[s->count - 2], s->points[s->count - 1], point);
        farthest = fmax(farthest, s->is_hollow ? fmax(first, last) : fmin(first, last));
    }
    return (farthest < -SAME_PLACE) - (farthest > SAME_PLACE);
}

typedef struct {
    const double *from, *step;
    double fraction, normal[2];
} meeting;

/* Where two segments join, their normals add up, each by its length. */
static void meet_segment(const double *start, const double *end, meeting *first) {
    const double *from = first->from, *step = first->step, normal[2] = {start[1] - end[1], end[0] - start[0]};
    const double approach = -(normal[0] * step[0] + normal[1] * step[1]);
    if (approach < SAME_PLACE * SAME_PLACE) return;
    const double fraction = distance_into_fluid(start, end, from) / approach;
    const double along = (step[0] * (from[1] - start[1]) - step[1] * (from[0] - start[0])) / approach;
    if (fraction < -SAME_PLACE || fraction > first->fraction + SAME_PLACE ||
        fabs(along - 0.5) > 0.5 + SAME_PLACE)
        return;
    if (fraction < first->fraction - SAME_PLACE) *first = (meeting){from, step, fraction, {0, 0}};
    for (int axis = 0; axis < 2; axis++) first->normal[axis] += normal[axis];
}

bool duet_contour_meet(const duet_contour *contour, const double from[2], const double step[2],
                       double *fraction, double normal[2]) {
    int64_t low[2], high[2], square[2];
    for (int axis = 0; axis < 2; axis++) {
        const double margin = step[axis] == 0 ? SAME_PLACE : -SAME_PLACE;
        low[axis] = (int64_t)floor(from[axis] + (step[axis] < 0 ? step[axis] : 0) - 0.5 - margin);
        high[axis] = (int64_t)floor(from[axis] + (step[axis] > 0 ? step[axis] : 0) - 0.5 + margin);
    }
    meeting first = {from, step, 1, {0, 0}};
    for (square[1] = low[1]; square[1] <= high[1]; square[1]++) {
        for (square[0] = low[0]; square[0] <= high[0]; square[0]++) {
            stretch found[2];
            for (int i = stretches_in(contour, square, found); i-- > 0;)
                for (int j = 1; j < found[i].count; j++)
                    meet_segment(found[i].points[j - 1], found[i].points[j], &first);
        }
    }
    const double length = sqrt(first.normal[0] * first.normal[0] + first.normal[1] * first.normal[1]);
    if (length == 0) return false;
    for (int axis = 0; axis < 2; axis++) { /* the padding cuts the solids off flat */
        const double at = from[axis] + first.fraction * step[axis];
        if (!contour->pixels.periodic[axis] &&
            (at < 0 || at > (double)duet_cells_along(&contour->pixels, axis)))
            return false;
    }
    *fraction = fabs(first.fraction - 0.5) < SAME_PLACE ? 0.5 : fmax(first.fraction, 0);
    for (int axis = 0; axis < 2; axis++) normal[axis] = first.normal[axis] / length;
    return true;
}
