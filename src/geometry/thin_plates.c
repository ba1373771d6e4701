/* A plate that is thinner than a cell can pass between the centres, and would leak. It takes the nearer cell.
 */
#include "geometry/shapes.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Two faces make a plate if their normals are within about 20 degrees of opposite. */
static const double PLATE_COSINE = -0.94;

typedef struct {
    duet_geometry *geometry;
    bool *is_seen;
    size_t *cells, count, capacity;
} plate_cells;

static duet_status add_cell(plate_cells *found, size_t cell, duet_error *err) {
    size_t *cells = duet_grow(found->cells, found->count, &found->capacity, sizeof *cells, err);
    if (!cells) return DUET_E_MEMORY;
    found->cells = cells;
    cells[found->count++] = cell;
    return DUET_OK;
}

/* Of the link from (x, y) along an axis. A plate half-way along it takes both ends. */
static duet_status look_along_link(plate_cells *found, int64_t x, int64_t y, int axis, duet_error *err) {
    const duet_geometry *geometry = found->geometry;
    const size_t ends[2] = {duet_geometry_index(geometry, x, y),
                            duet_geometry_index(geometry, x + !axis, y + axis)};
    duet_crossing faces[2];
    for (int end = 0; end < 2; end++)
        if (ends[end] == SIZE_MAX || geometry->solid[ends[end]]) return DUET_OK;
    for (int end = 0, way = 1; end < 2; end++, way = -1)
        if (!duet_geometry_crossing(geometry, ends[end] % geometry->nx, ends[end] / geometry->nx, way * !axis,
                                    way * axis, &faces[end]))
            return DUET_OK;
    if (faces[0].normal[0] * faces[1].normal[0] + faces[0].normal[1] * faces[1].normal[1] > PLATE_COSINE ||
        faces[0].curvature > 0)
        return DUET_OK;
    found->is_seen[faces[0].shape] = found->is_seen[faces[1].shape] = true;
    for (int end = 0; end < 2; end++)
        if (faces[end].fraction < faces[!end].fraction + 1e-9) DUET_TRY(add_cell(found, ends[end], err));
    return DUET_OK;
}

/* The links along an axis that an edge cuts. */
static duet_status look_along_edge(plate_cells *found, const duet_piece *edge, int axis, duet_error *err) {
    const double *from = edge->from, *to = edge->to, rise = to[!axis] - from[!axis];
    const duet_index_range lines = duet_centres_between(
        fmin(from[!axis], to[!axis]), fmax(from[!axis], to[!axis]), duet_cells_along(found->geometry, !axis));
    for (size_t line = lines.from; line < lines.to && rise != 0; line++) {
        const double before =
            floor(from[axis] + ((double)line + 0.5 - from[!axis]) / rise * (to[axis] - from[axis]) - 0.5);
        if (before >= -1 && before < (double)duet_cells_along(found->geometry, axis))
            DUET_TRY(look_along_link(found, axis ? (int64_t)line : (int64_t)before,
                                     axis ? (int64_t)before : (int64_t)line, axis, err));
    }
    return DUET_OK;
}

duet_status duet_close_thin_plates(duet_geometry *geometry, bool *is_seen, duet_error *err) {
    const duet_shape_index *index = geometry->shape_index;
    plate_cells found = {.geometry = geometry};
    found.is_seen = is_seen;
    duet_status status = DUET_OK;
    for (size_t i = 0; i < 2 * index->piece_count && status == DUET_OK; i++)
        status = look_along_edge(&found, &index->pieces[i / 2], (int)(i % 2), err);
    for (size_t i = 0; i < found.count; i++) geometry->solid[found.cells[i]] = DUET_CELL_SHAPE_SOLID;
    free(found.cells);
    return status;
}
