#include "properties/dissipation.h"

#include "base/memory.h"

#include <stdlib.h>

static void add_entry(duet_sparse_rows *rows, int32_t unknown, double value) {
    if (unknown == DUET_FIXED_UNKNOWN) return;
    int *end = &rows->starts[rows->count + 1], at = rows->starts[rows->count];
    while (at < *end && rows->columns[at] != unknown) at++;
    if (at == *end) rows->columns[(*end)++] = unknown;
    rows->values[at] += value;
}

void duet_term_add_slope(duet_terms *terms, int32_t cell, int way, double weight) {
    const duet_stream_grid *grid = terms->grid;
    const duet_stream_link link = duet_stream_link_from(grid, cell, way);
    const double factor = weight / link.length;
    add_entry(&terms->rows, duet_cell_unknown(grid, cell), -factor);
    add_entry(&terms->rows, link.value.unknown, factor);
    for (int i = 0; i < grid->mode_count; i++)
        terms->offsets[i][terms->rows.count] += factor * duet_stream_jump(link.value, &grid->modes[i]);
}

void duet_term_end(duet_terms *terms) {
    int *end = &terms->rows.starts[++terms->rows.count];
    end[1] = end[0];
}

double duet_stream_at(const duet_stream *stream, duet_stream_value value) {
    return (value.unknown == DUET_FIXED_UNKNOWN ? 0 : stream->unknowns[value.unknown]) +
           duet_stream_jump(value, stream->mode);
}

double duet_stream_slope(const duet_stream *stream, int32_t cell, int way) {
    const duet_stream_link link = duet_stream_link_from(stream->grid, cell, way);
    return (duet_stream_at(stream, link.value) - stream->unknowns[duet_cell_unknown(stream->grid, cell)]) /
           link.length;
}

double duet_stream_bend(const duet_stream *stream, int32_t cell, int axis) {
    return (duet_stream_slope(stream, cell, 2 * axis) + duet_stream_slope(stream, cell, 2 * axis + 1)) /
           duet_stream_width(stream->grid, cell, axis);
}

static bool allocate(duet_terms *terms, const duet_transport *transport, double *unknowns[2],
                     duet_error *err) {
    const char *purpose = "the equations of the pores";
    const duet_stream_grid *grid = terms->grid;
    const size_t cells = (size_t)grid->cell_count, walls = (size_t)grid->wall_count,
                 count = cells * (size_t)transport->terms_per_cell + walls,
                 entries = count + cells * (size_t)transport->slopes_per_cell + walls;
    duet_sparse_rows *rows = &terms->rows;
    rows->starts = duet_allocate(count + 2, sizeof *rows->starts, purpose, err);
    rows->columns = duet_allocate(entries, sizeof *rows->columns, purpose, err);
    rows->values = duet_allocate(entries, sizeof *rows->values, purpose, err);
    bool has_all = rows->starts && rows->columns && rows->values;
    for (int i = 0; i < grid->mode_count; i++) {
        terms->offsets[i] = duet_allocate(count, sizeof(double), purpose, err);
        unknowns[i] =
            duet_allocate((size_t)duet_cell_unknown(grid, grid->cell_count), sizeof(double), purpose, err);
        has_all = has_all && terms->offsets[i] && unknowns[i];
    }
    return has_all;
}

duet_status duet_least_dissipation(const duet_stream_grid *grid, const duet_transport *transport,
                                   double *unknowns[2], duet_error *err) {
    duet_terms terms = {grid, .rows.column_count = duet_cell_unknown(grid, grid->cell_count)};
    duet_status status = DUET_E_MEMORY;
    if (allocate(&terms, transport, unknowns, err)) {
        transport->list_terms(&terms);
        status = duet_least_squares(&terms.rows, grid->mode_count, terms.offsets, unknowns, err);
    }
    free(terms.rows.starts);
    free(terms.rows.columns);
    free(terms.rows.values);
    for (int i = 0; i < 2; i++) free(terms.offsets[i]);
    return status;
}
