/* A wall's direction comes from following its outline both ways from the face. Unlike a gradient of the mask,
 * that is blind to other walls close by, and to how thick this one is. */
#include "geometry/geometry.h"

#include <math.h>
#include <stdlib.h>

enum {
    REACH = 5,      /* faces to either side that shape the direction */
    CORNER_RUN = 3, /* two straight runs this long meet in a true corner, not in a step of a slope */
    TRACED = REACH + CORNER_RUN,
    UNTRACED = 100
};

/* Records the heading of each next face, in quarter turns from the first, at headings[way], headings[2
 * way]... A step is a whole pixel, so that refining an image does not turn its slopes into stairs. */
static void trace(const duet_geometry *geometry, int64_t x, int64_t y, int ex, int ey, ptrdiff_t way,
                  int *headings) {
    const int64_t pixel = (int64_t)geometry->placement.refine;
    int64_t to_wall[2] = {ex * pixel, ey * pixel};
    for (ptrdiff_t i = 1; i <= TRACED; i++) {
        const int64_t ahead[2] = {-way * to_wall[1], way * to_wall[0]};
        const int next = duet_geometry_cell(geometry, x + ahead[0], y + ahead[1]);
        const int next_wall =
            duet_geometry_cell(geometry, x + ahead[0] + to_wall[0], y + ahead[1] + to_wall[1]);
        int64_t turn = 0;
        if (next == DUET_CELL_IMAGE_SOLID)
            turn = 1;
        else if (next == DUET_CELL_FLUID && next_wall == DUET_CELL_FLUID)
            turn = -1;
        else if (next != DUET_CELL_FLUID || next_wall != DUET_CELL_IMAGE_SOLID)
            return; /* the wall ends at a shape or a side */
        if (turn <= 0) {
            x += ahead[0] - turn * to_wall[0];
            y += ahead[1] - turn * to_wall[1];
        }
        for (int axis = 0; axis < 2 && turn != 0; axis++) to_wall[axis] = turn * ahead[axis];
        headings[way * i] = headings[way * (i - 1)] + (int)(way * turn);
    }
}

static ptrdiff_t run_length(const int *headings, ptrdiff_t from, ptrdiff_t way) {
    ptrdiff_t length = 1;
    while (labs(from + way * length) <= TRACED && headings[from + way * length] == headings[from]) length++;
    return length;
}

/* Whether face number i still belongs to the same slope: not past a corner, nor round the end of a wall. */
static bool continues_slope(const int *headings, ptrdiff_t i, ptrdiff_t way) {
    if (abs(headings[i]) > 1) return false;
    if (headings[i] == headings[i - way]) return true;
    const ptrdiff_t run = run_length(headings, i, way);
    if (run >= CORNER_RUN) return run_length(headings, i - way, -way) < CORNER_RUN;
    return abs(headings[i + way * run]) != 2;
}

/* Along the face and across it; nearer faces weigh more. */
typedef struct {
    double along, across, in_bumps;
} tangent;

static tangent tangent_at(const duet_geometry *geometry, size_t x, size_t y, int ex, int ey) {
    int outline[2 * TRACED + 1], *headings = outline + TRACED;
    for (size_t i = 0; i < DUET_COUNT(outline); i++) outline[i] = UNTRACED;
    headings[0] = 0;
    for (ptrdiff_t way = -1; way <= 1; way += 2)
        trace(geometry, (int64_t)x, (int64_t)y, ex, ey, way, headings);

    double along = REACH + 1, across = 0, in_bumps = 0;
    for (ptrdiff_t way = -1; way <= 1; way += 2) {
        double rise = 0, fall = 0;
        for (ptrdiff_t i = 1; i <= REACH && continues_slope(headings, way * i, way); i++) {
            const double weight = (double)(REACH + 1 - i);
            if (headings[way * i] == 0) along += weight;
            if (headings[way * i] > 0) rise += weight;
            if (headings[way * i] < 0) fall += weight;
        }
        across += rise - fall;
        in_bumps += 2 * fmin(rise, fall);
    }
    return (tangent){along, across, in_bumps};
}

double duet_geometry_face_area(const duet_geometry *geometry, size_t x, size_t y, int ex, int ey) {
    const tangent t = tangent_at(geometry, x, y, ex, ey);
    /* 1 / (|nx| + |ny|), less the flanks of bumps such as the lone pixel that caps a digitised disc. */
    return sqrt(t.along * t.along + t.across * t.across) / (t.along + fabs(t.across) + t.in_bumps);
}

void duet_geometry_face_normal(const duet_geometry *geometry, size_t x, size_t y, int ex, int ey,
                               double normal[2]) {
    const tangent t = tangent_at(geometry, x, y, ex, ey);
    const double length = sqrt(t.along * t.along + t.across * t.across);
    normal[0] = (t.along * ex - t.across * ey) / length;
    normal[1] = (t.along * ey + t.across * ex) / length;
}
