#include "linear/five_point.h"

#include "base/memory.h"

enum { NONE = -1 };

typedef struct {
    int before, after;
} neighbours;

/* A periodic line of two cells has one entry for both of its faces, so only longer ones wrap. */
static neighbours neighbours_along(duet_grid_layout layout, int cell, int axis) {
    const int stride = axis ? layout.nx : 1, length = axis ? layout.ny : layout.nx;
    const int place = axis ? cell / layout.nx : cell % layout.nx, span = (length - 1) * stride;
    const bool wraps = layout.periodic[axis] && length > 2;
    neighbours found = {cell - stride, cell + stride};
    if (place == 0) found.before = wraps ? cell + span : NONE;
    if (place == length - 1) found.after = wraps ? cell - span : NONE;
    return found;
}

static duet_status read_row(const duet_matrix *matrix, int cell, duet_five_point *stencil, duet_error *err) {
    const neighbours x = neighbours_along(stencil->layout, cell, 0),
                     y = neighbours_along(stencil->layout, cell, 1);
    for (int at = matrix->starts[cell]; at < matrix->starts[cell + 1]; at++) {
        const int column = matrix->columns[at];
        if (column == cell)
            stencil->cells[cell].diagonal = matrix->values[at];
        else if (column == x.before || column == y.before)
            stencil->cells[cell].before[column == y.before] = matrix->values[at];
        else if (column != x.after && column != y.after)
            return duet_fail(err, DUET_E_INPUT,
                             "the equations join cells %d and %d, which are not neighbours.", cell, column);
    }
    return DUET_OK;
}

duet_status duet_five_point_from_matrix(const duet_matrix *matrix, duet_grid_layout layout,
                                        duet_five_point *out, duet_error *err) {
    *out = (duet_five_point){layout, matrix->size,
                             duet_allocate((size_t)matrix->size, sizeof *out->cells, "the equations", err)};
    if (!out->cells) return DUET_E_MEMORY;
    for (int cell = 0; cell < out->size; cell++) DUET_TRY(read_row(matrix, cell, out, err));
    return DUET_OK;
}

int duet_five_point_row(const duet_five_point *stencil, int cell, int *columns, double *values) {
    int count = 1;
    columns[0] = cell;
    values[0] = stencil->cells[cell].diagonal;
    for (int axis = 0; axis < 2; axis++) {
        const neighbours beside = neighbours_along(stencil->layout, cell, axis);
        columns[count] = beside.before;
        values[count] = stencil->cells[cell].before[axis];
        count += values[count] != 0;
        columns[count] = beside.after;
        values[count] = beside.after == NONE ? 0 : stencil->cells[beside.after].before[axis];
        count += values[count] != 0;
    }
    return count;
}

double duet_five_point_sharpest_jump(const duet_five_point *stencil) {
    double sharpest = 1;
    for (int cell = 0; cell < stencil->size; cell++)
        for (int axis = 0; axis < 2; axis++) {
            const int after = neighbours_along(stencil->layout, cell, axis).after;
            if (after == NONE) continue;
            const double near = -stencil->cells[cell].before[axis], far = -stencil->cells[after].before[axis];
            if (near == 0 || far == 0) continue;
            if (near > sharpest * far) sharpest = near / far;
            if (far > sharpest * near) sharpest = far / near;
        }
    return sharpest;
}
