/* Where a link meets the surface of a shape. */
#include "geometry/shapes.h"

#include <math.h>

#define SAME_PLACE 1e-9 /* in cells: surfaces that meet a link this close together make one corner */
#define JUST_BEYOND 1e-6

typedef struct {
    double from[2], step[2];
    const size_t *nearby, *nearby_end; /* the pieces that it can meet */
} link_path;

typedef struct {
    const duet_piece *piece;
    double fraction, normal[2];
} contact;

static double dot(const double a[2], const double b[2]) { return a[0] * b[0] + a[1] * b[1]; }
static double cross(const double a[2], const double b[2]) { return a[0] * b[1] - a[1] * b[0]; }

static void point_on(const link_path *link, double fraction, double point[2]) {
    for (int axis = 0; axis < 2; axis++) point[axis] = link->from[axis] + fraction * link->step[axis];
}

/* The fraction of the link's line at which it enters the circle, or leaves a round hole; NaN if it does not.
 */
static double meet_circle(const duet_piece *circle, bool hole, const link_path *link) {
    const double offset[2] = {circle->from[0] - link->from[0], circle->from[1] - link->from[1]};
    const double length = sqrt(dot(link->step, link->step)), miss = fabs(cross(offset, link->step)) / length;
    if (miss > circle->radius) return NAN;
    const double half_chord = sqrt((circle->radius - miss) * (circle->radius + miss));
    return (dot(offset, link->step) / length + (hole ? half_chord : -half_chord)) / length;
}

static double meet_edge(const duet_piece *edge, const link_path *link) {
    const double along[2] = {edge->to[0] - edge->from[0], edge->to[1] - edge->from[1]};
    const double offset[2] = {edge->from[0] - link->from[0], edge->from[1] - link->from[1]};
    /* How far each end lies to the left of the link's line. */
    const double start = cross(link->step, offset), change = cross(link->step, along), end = start + change;
    if (fabs(change) < SAME_PLACE || fmin(start, end) > SAME_PLACE || fmax(start, end) < -SAME_PLACE)
        return NAN;
    return cross(offset, along) / change;
}

static bool encloses(const duet_shape_index *index, const duet_outline *outline, const double point[2]) {
    int winding = 0;
    for (size_t i = outline->first_piece; i < outline->end_piece; i++) {
        duet_cut cuts[2];
        const int count = duet_piece_cuts(&index->pieces[i], point[1], cuts);
        for (int c = 0; c < count; c++) winding += cuts[c].x < point[0] - SAME_PLACE ? cuts[c].winding : 0;
    }
    return winding != 0;
}

/* Leaving one periodic copy of a hole may only lead into the next. */
static bool enters_next_copy(const duet_shape_index *index, const duet_piece *piece, const link_path *link,
                             double fraction) {
    const duet_outline *outline = &index->outlines[piece->shape];
    double point[2], beyond[2];
    point_on(link, fraction, point);
    point_on(link, fraction + JUST_BEYOND, beyond);
    for (int axis = 0; axis < 2; axis++) {
        const double placed = point[axis] - piece->shift[axis];
        if (placed < outline->alone_from[axis] || placed > outline->alone_to[axis])
            return encloses(index, outline, beyond);
    }
    return false;
}

/* The fraction at which the link passes through this piece into solid; NaN if it does not. */
static double meet(const duet_shape_index *index, const duet_piece *piece, const link_path *link) {
    const duet_outline *outline = &index->outlines[piece->shape];
    const double fraction =
        piece->radius > 0 ? meet_circle(piece, outline->outside, link) : meet_edge(piece, link);
    if (!(fraction >= -SAME_PLACE && fraction <= 1 + SAME_PLACE)) return NAN;
    if (outline->outside && enters_next_copy(index, piece, link, fraction)) return NAN;
    return fmin(fmax(fraction, 0), 1);
}

static contact touch(const duet_shape_index *index, const duet_piece *piece, const link_path *link,
                     double fraction) {
    double point[2], outward[2] = {piece->to[1] - piece->from[1], piece->from[0] - piece->to[0]};
    point_on(link, fraction, point);
    for (int axis = 0; axis < 2 && piece->radius > 0; axis++) outward[axis] = point[axis] - piece->from[axis];
    const double length = fmax(sqrt(dot(outward, outward)), SAME_PLACE);
    const double scale = (index->outlines[piece->shape].outside ? -1 : 1) / length;
    return (contact){piece, fraction, {scale * outward[0], scale * outward[1]}};
}

/* At a corner the normals add up, so the buried faces of abutting shapes or copies cancel. The piece to
 * report is one of the first shape, in the copy nearest to where the case places it. */
static void join(contact *corner, const contact *other) {
    for (int axis = 0; axis < 2; axis++) corner->normal[axis] += other->normal[axis];
    const duet_piece *held = corner->piece, *offered = other->piece;
    if (offered->shape == held->shape && dot(offered->shift, offered->shift) < dot(held->shift, held->shift))
        corner->piece = offered;
}

static contact first_contact(const duet_shape_index *index, const link_path *link) {
    contact first = {.fraction = INFINITY};
    for (const size_t *number = link->nearby; number < link->nearby_end; number++) {
        const duet_piece *piece = &index->pieces[*number];
        const double fraction = meet(index, piece, link);
        if (isnan(fraction) || fraction > first.fraction + SAME_PLACE) continue;
        const contact found = touch(index, piece, link, fraction);
        if (!first.piece || fraction < first.fraction - SAME_PLACE)
            first = found;
        else
            join(&first, &found);
    }
    return first;
}

/* A centre that rounding leaves a hair short of the surface counts as solid, and the link ends there. */
static contact contact_at_end(const duet_shape_index *index, const link_path *link) {
    contact nearest = {0};
    double end[2], least = INFINITY;
    point_on(link, 1, end);
    for (const size_t *number = link->nearby; number < link->nearby_end; number++) {
        const double distance = duet_piece_distance(&index->pieces[*number], end);
        if (distance >= least) continue;
        least = distance;
        nearest = touch(index, &index->pieces[*number], link, 1);
    }
    return nearest;
}

/* A polygon that crosses itself has edges inside out, and at a spike the normals cancel. */
static void face_the_fluid(const contact *met, const link_path *link, double normal[2]) {
    const bool cancelled = dot(met->normal, met->normal) < SAME_PLACE;
    const double *direction = cancelled ? link->step : met->normal;
    const double scale =
        (dot(direction, link->step) > JUST_BEYOND ? -1 : 1) / sqrt(dot(direction, direction));
    for (int axis = 0; axis < 2; axis++) normal[axis] = scale * direction[axis];
}

bool duet_geometry_crossing(const duet_geometry *geometry, size_t x, size_t y, int ex, int ey,
                            duet_crossing *out) {
    const duet_shape_index *index = geometry->shape_index;
    if (!index) return false;
    const size_t *bin = &index->bin_starts[y / DUET_BIN_SIDE * index->bin_columns + x / DUET_BIN_SIDE];
    const link_path link = {
        {(double)x + 0.5, (double)y + 0.5}, {ex, ey}, index->binned + bin[0], index->binned + bin[1]};
    contact met = first_contact(index, &link);
    if (!met.piece && duet_geometry_cell(geometry, (int64_t)x + ex, (int64_t)y + ey) == DUET_CELL_SHAPE_SOLID)
        met = contact_at_end(index, &link);
    if (!met.piece) return false;

    *out = (duet_crossing){met.piece->shape, .fraction = met.fraction};
    out->curvature =
        met.piece->radius > 0 ? (index->outlines[out->shape].outside ? -1 : 1) / met.piece->radius : 0;
    point_on(&link, met.fraction, out->at);
    for (int axis = 0; axis < 2; axis++)
        out->at[axis] = (out->at[axis] - met.piece->shift[axis]) * geometry->dx;
    face_the_fluid(&met, &link, out->normal);
    return true;
}
