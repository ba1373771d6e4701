#include "geometry/owners.h"

#include "base/memory.h"
#include "geometry/shapes.h"
#include "geometry/surface.h"

#include <stdlib.h>
#include <string.h>

/* `canvas` is all fluid, before and after. */
static duet_status claim_cells(duet_geometry *canvas, uint32_t shape, uint32_t *owners, duet_error *err) {
    const duet_outline *outline = &canvas->shape_index->outlines[shape];
    bool covers_a_cell;
    DUET_TRY(duet_outline_fill(outline, canvas, &covers_a_cell, err));
    duet_index_range rows = {outline->outside ? 0 : canvas->ny, outline->outside ? canvas->ny : 0};
    for (size_t i = outline->first_piece; i < outline->end_piece; i++) {
        const duet_index_range own = duet_piece_rows(&canvas->shape_index->pieces[i], 1, 1, canvas->ny);
        rows = (duet_index_range){duet_size_min(rows.from, own.from), duet_size_max(rows.to, own.to)};
    }
    uint8_t *next = canvas->solid + rows.from * canvas->nx, *end = canvas->solid + rows.to * canvas->nx;
    while (next < end && (next = memchr(next, DUET_CELL_SHAPE_SOLID, (size_t)(end - next)))) {
        owners[next - canvas->solid] = shape;
        *next = DUET_CELL_FLUID;
    }
    return DUET_OK;
}

/* Of a cell that closes a plate too thin to hold its centre. */
static uint32_t plate_beside(const duet_geometry *geometry, size_t cell) {
    const int64_t x = (int64_t)(cell % geometry->nx), y = (int64_t)(cell / geometry->nx);
    for (int way = 0; way < 4; way++) {
        const int ex = (way == 0) - (way == 1), ey = (way == 2) - (way == 3);
        if (duet_is_blocked(geometry, x - ex, y - ey)) continue;
        const size_t shape = duet_wall_crossing(geometry, (duet_wall_link){x - ex, y - ey, ex, ey}).shape;
        if (shape < geometry->spec->geometry.shape_count) return (uint32_t)shape;
    }
    return DUET_IMAGE_OWNER;
}

/* The more particular a shape's condition, the higher. */
enum { USUAL, OWN, INERT, RANKS };

static int rank_of(const duet_condition *condition) {
    if (condition->surface == DUET_INERT_SURFACE ||
        (condition->scalar_kind == DUET_SCALAR_REACTION && duet_value_is_zero(&condition->transfer)))
        return INERT;
    return condition->scalar_kind != DUET_SCALAR_UNSET || condition->material.is_given ? OWN : USUAL;
}

duet_status duet_find_owners(const duet_geometry *geometry, uint32_t *owners, size_t *thin_cells,
                             duet_error *err) {
    const size_t cells = geometry->nx * geometry->ny;
    for (size_t cell = 0; cell < cells; cell++) owners[cell] = DUET_IMAGE_OWNER;
    duet_geometry canvas = *geometry;
    if (!(canvas.solid = duet_allocate(cells, sizeof *canvas.solid, "the shapes", err))) return DUET_E_MEMORY;
    duet_status status = DUET_OK;
    for (int rank = 0; rank < RANKS; rank++)
        for (uint32_t shape = 0; shape < geometry->spec->geometry.shape_count && status == DUET_OK; shape++)
            if (rank_of(&geometry->spec->geometry.shapes[shape].condition) == rank)
                status = claim_cells(&canvas, shape, owners, err);
    free(canvas.solid);
    for (size_t cell = 0; cell < cells; cell++) {
        if (geometry->solid[cell] != DUET_CELL_SHAPE_SOLID || owners[cell] != DUET_IMAGE_OWNER) continue;
        owners[cell] = plate_beside(geometry, cell);
        if (thin_cells) ++*thin_cells;
    }
    return status;
}
