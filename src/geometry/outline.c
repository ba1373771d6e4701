/* From a shape of the case to the pieces of its outline, with its periodic copies. */
#include "geometry/shapes.h"

#include "base/memory.h"
#include "geometry/layout.h"

#include <math.h>
#include <stdlib.h>

#define MARGIN 2.0    /* beyond the sides, further than any link reaches */
#define FARTHEST 1e12 /* past this, rounding moves a surface by a visible part of a cell */
#define ROUNDING 1e-7
#define MOST_COPIES 4096.0

typedef struct {
    double (*corners)[2]; /* anticlockwise; a circle has its centre alone */
    size_t corner_count;
    double radius;
    bool repeats[2];
    double first_copy[2], copies[2]; /* in periods */
} figure;

/* A box may be far larger than the lattice. One that fills a period has no ends, and needs no copies. */
static void place_box(const double *numbers, const duet_geometry *geometry, figure *box) {
    for (int axis = 0; axis < 2; axis++) {
        const double side = (double)duet_cells_along(geometry, axis);
        double low = numbers[axis] / geometry->dx, high = numbers[2 + axis] / geometry->dx;
        if (!box->repeats[axis]) {
            low = fmin(fmax(low, -MARGIN), side + MARGIN);
            high = fmin(fmax(high, -MARGIN), side + MARGIN);
        } else if (high - low > side - ROUNDING) {
            low = -MARGIN;
            high = side + MARGIN;
            box->repeats[axis] = false;
        }
        box->corners[0][axis] = box->corners[axis == 0 ? 3 : 1][axis] = low;
        box->corners[2][axis] = box->corners[axis == 0 ? 1 : 3][axis] = high;
    }
}

static bool is_clockwise(const double *xy, size_t count) {
    double area = 0;
    for (size_t i = 1; i + 1 < count; i++)
        area +=
            (xy[2 * i] - xy[0]) * (xy[2 * i + 3] - xy[1]) - (xy[2 * i + 2] - xy[0]) * (xy[2 * i + 1] - xy[1]);
    return area < 0;
}

static void place_corners(const duet_shape *shape, const duet_geometry *geometry, figure *placed) {
    if (shape->kind == DUET_BOX) {
        place_box(shape->numbers, geometry, placed);
        return;
    }
    const size_t count = placed->corner_count;
    const bool reversed = is_clockwise(shape->numbers, count);
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            placed->corners[reversed ? count - 1 - i : i][axis] = shape->numbers[2 * i + axis] / geometry->dx;
    if (shape->kind == DUET_CIRCLE) placed->radius = shape->numbers[2] / geometry->dx;
}

static duet_status count_copies(const duet_shape *shape, const duet_geometry *geometry, figure *placed,
                                duet_outline *outline, duet_error *err) {
    for (int axis = 0; axis < 2; axis++) {
        const double side = (double)duet_cells_along(geometry, axis);
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < placed->corner_count; i++) {
            low = fmin(low, placed->corners[i][axis]);
            high = fmax(high, placed->corners[i][axis]);
        }
        if (!(fmax(fabs(low), fabs(high)) + placed->radius < FARTHEST))
            return duet_fail(
                err, DUET_E_INPUT,
                "%s reaches more than %g cells from the origin. Give it in the units of lattice.dx.",
                shape->where, FARTHEST);
        placed->copies[axis] = 1;
        const double period = placed->repeats[axis] ? side : INFINITY;
        outline->alone_from[axis] = high + placed->radius - period + ROUNDING;
        outline->alone_to[axis] = low - placed->radius + period - ROUNDING;
        if (!placed->repeats[axis]) continue;
        /* Of a row of circles, only the nearest can decide a point. */
        const double reach = fmin(placed->radius, side / 2) + MARGIN;
        placed->first_copy[axis] = ceil((-reach - high) / side);
        placed->copies[axis] = floor((side + reach - low) / side) - placed->first_copy[axis] + 1;
    }
    if (placed->copies[0] * placed->copies[1] <= MOST_COPIES) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "%s would wrap round the periodic sides %.0f times; the limit is %.0f. Give it in the units "
        "of lattice.dx, and end it near the sides.",
        shape->where, placed->copies[0] * placed->copies[1], MOST_COPIES);
}

static duet_status add_copy(const figure *placed, size_t shape, const double shift[2],
                            duet_shape_index *index, duet_error *err) {
    for (size_t i = 0; i < placed->corner_count; i++) {
        const double *from = placed->corners[i], *to = placed->corners[(i + 1) % placed->corner_count];
        const duet_piece piece = {.from = {from[0] + shift[0], from[1] + shift[1]},
                                  .to = {to[0] + shift[0], to[1] + shift[1]},
                                  .radius = placed->radius,
                                  .shift = {shift[0], shift[1]},
                                  .shape = shape};
        if (piece.radius == 0 && piece.from[0] == piece.to[0] && piece.from[1] == piece.to[1]) continue;
        duet_piece *pieces =
            duet_grow(index->pieces, index->piece_count, &index->piece_capacity, sizeof piece, err);
        if (!pieces) return DUET_E_MEMORY;
        index->pieces = pieces;
        pieces[index->piece_count++] = piece;
    }
    return DUET_OK;
}

static duet_status add_copies(const figure *placed, size_t shape, const duet_geometry *geometry,
                              duet_error *err) {
    for (int j = 0; j < (int)placed->copies[1]; j++) {
        for (int i = 0; i < (int)placed->copies[0]; i++) {
            const double shift[2] = {(placed->first_copy[0] + i) * (double)geometry->nx,
                                     (placed->first_copy[1] + j) * (double)geometry->ny};
            DUET_TRY(add_copy(placed, shape, shift, geometry->shape_index, err));
        }
    }
    return DUET_OK;
}

duet_status duet_outline_trace(const duet_case *spec, size_t shape, duet_geometry *geometry,
                               duet_error *err) {
    const duet_shape *given = &spec->geometry.shapes[shape];
    figure placed = {.corner_count = given->kind == DUET_BOX ? 4 : given->number_count / 2,
                     .repeats = {geometry->periodic[0], geometry->periodic[1]}};
    placed.corners = duet_allocate(placed.corner_count, sizeof *placed.corners, "a shape's corners", err);
    if (!placed.corners) return DUET_E_MEMORY;
    place_corners(given, geometry, &placed);

    duet_shape_index *index = geometry->shape_index;
    duet_outline *outline = &index->outlines[shape];
    *outline = (duet_outline){.first_piece = index->piece_count, .outside = given->outside};
    duet_status status = count_copies(given, geometry, &placed, outline, err);
    if (status == DUET_OK) status = add_copies(&placed, shape, geometry, err);
    outline->end_piece = index->piece_count;
    free(placed.corners);
    return status;
}
