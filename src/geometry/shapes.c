#include "geometry/shapes.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* From a bin's middle to the end of a link from its corner cell, with room to spare. */
#define BIN_REACH (M_SQRT2 * (0.5 * DUET_BIN_SIDE + 1))

/* The bins in the row at height y that may be within reach. Narrow for an edge, however long it is. */
static duet_index_range bins_beside(const duet_piece *piece, double y, size_t columns) {
    double ends[2] = {piece->from[0], piece->to[0]};
    const double rise = piece->to[1] - piece->from[1];
    for (int end = 0; end < 2 && rise != 0; end++) {
        const double along = (y + (end == 0 ? -BIN_REACH : BIN_REACH) - piece->from[1]) / rise;
        ends[end] = piece->from[0] + fmin(fmax(along, 0), 1) * (piece->to[0] - piece->from[0]);
    }
    const double reach = piece->radius + BIN_REACH;
    return duet_centres_between((fmin(ends[0], ends[1]) - reach) / DUET_BIN_SIDE,
                                (fmax(ends[0], ends[1]) + reach) / DUET_BIN_SIDE, columns);
}

/* Counts the piece in each bin that it passes; once the lists exist, enters it, filling them backwards. */
static void bin_piece(duet_shape_index *index, size_t number, size_t bin_rows) {
    const duet_piece *piece = &index->pieces[number];
    const duet_index_range rows = duet_piece_rows(piece, BIN_REACH, DUET_BIN_SIDE, bin_rows);
    for (size_t row = rows.from; row < rows.to; row++) {
        const double y = ((double)row + 0.5) * DUET_BIN_SIDE;
        const duet_index_range columns = bins_beside(piece, y, index->bin_columns);
        for (size_t column = columns.from; column < columns.to; column++) {
            const double middle[2] = {((double)column + 0.5) * DUET_BIN_SIDE, y};
            if (duet_piece_distance(piece, middle) > BIN_REACH) continue;
            size_t *start = &index->bin_starts[row * index->bin_columns + column];
            if (index->binned)
                index->binned[--*start] = number;
            else
                ++*start;
        }
    }
}

static duet_status bin_pieces(const duet_geometry *geometry, duet_error *err) {
    duet_shape_index *index = geometry->shape_index;
    index->bin_columns = duet_divide_up(geometry->nx, DUET_BIN_SIDE);
    const size_t rows = duet_divide_up(geometry->ny, DUET_BIN_SIDE), bins = rows * index->bin_columns;
    index->bin_starts = duet_allocate(bins + 1, sizeof *index->bin_starts, "the index of shapes", err);
    if (!index->bin_starts) return DUET_E_MEMORY;
    for (size_t i = 0; i < index->piece_count; i++) bin_piece(index, i, rows);
    for (size_t bin = 1; bin <= bins; bin++) index->bin_starts[bin] += index->bin_starts[bin - 1];
    index->binned = duet_allocate(index->bin_starts[bins], sizeof *index->binned, "the index of shapes", err);
    if (!index->binned) return DUET_E_MEMORY;
    for (size_t i = index->piece_count; i-- > 0;) bin_piece(index, i, rows);
    return DUET_OK;
}

static void warn_of_unseen(const duet_shape *first, size_t count, const duet_geometry *geometry,
                           duet_notes *notes) {
    duet_note(
        notes, DUET_WARNING,
        "%s covers no cell centre, so the fluid does not see it (%zu such shape%s in all). The domain is "
        "%g x %g in cells of %g: check the shape's place and units, or use smaller cells.",
        first->where, count, count == 1 ? "" : "s", (double)geometry->nx * geometry->dx,
        (double)geometry->ny * geometry->dx, geometry->dx);
}

static duet_status draw_shapes(const duet_case *spec, duet_geometry *geometry, bool *is_seen,
                               duet_error *err) {
    for (size_t shape = 0; shape < spec->geometry.shape_count; shape++) {
        DUET_TRY(duet_outline_trace(spec, shape, geometry, err));
        DUET_TRY(duet_outline_fill(&geometry->shape_index->outlines[shape], geometry, &is_seen[shape], err));
    }
    DUET_TRY(bin_pieces(geometry, err));
    return duet_close_thin_plates(geometry, is_seen, err);
}

duet_status duet_shapes_add(const duet_case *spec, duet_geometry *geometry, duet_notes *notes,
                            duet_error *err) {
    duet_shape_index *index = geometry->shape_index = duet_allocate(1, sizeof *index, "the shapes", err);
    if (!index) return DUET_E_MEMORY;
    index->outlines = duet_allocate(spec->geometry.shape_count, sizeof *index->outlines, "the shapes", err);
    if (!index->outlines) return DUET_E_MEMORY;
    bool *is_seen = duet_allocate(spec->geometry.shape_count, sizeof *is_seen, "the shapes", err);
    if (!is_seen) return DUET_E_MEMORY;
    const duet_status status = draw_shapes(spec, geometry, is_seen, err);
    size_t unseen = 0, first_unseen = 0;
    for (size_t shape = 0; shape < spec->geometry.shape_count; shape++)
        if (!is_seen[shape] && unseen++ == 0) first_unseen = shape;
    if (status == DUET_OK && unseen > 0)
        warn_of_unseen(&spec->geometry.shapes[first_unseen], unseen, geometry, notes);
    free(is_seen);
    return status;
}

void duet_shapes_free(duet_shape_index *index) {
    if (!index) return;
    free(index->outlines);
    free(index->pieces);
    free(index->bin_starts);
    free(index->binned);
    free(index);
}
