#include "post/field_panel.h"

#include "base/memory.h"
#include "post/axes.h"
#include "post/figure.h"
#include "post/raster.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_CELLS = 1 << 21 };

/* `values` has room for two blocks of these rows. */
static duet_status read_block(const duet_result *result, size_t frame, const duet_quantity *quantity,
                              size_t first_row, size_t rows, double *values, duet_error *err) {
    DUET_TRY(duet_result_read(result, frame, quantity->components[0], first_row, rows, values, err));
    if (!quantity->components[1]) return DUET_OK;
    const size_t cells = rows * result->layout.grid.nx;
    double *second = values + cells;
    DUET_TRY(duet_result_read(result, frame, quantity->components[1], first_row, rows, second, err));
    for (size_t i = 0; i < cells; i++) values[i] = sqrt(values[i] * values[i] + second[i] * second[i]);
    return DUET_OK;
}

static duet_status fill_raster(duet_raster *raster, const duet_result *result, size_t frame,
                               const duet_quantity *quantity, duet_error *err) {
    const size_t block_rows = duet_size_min(duet_divide_up(BLOCK_CELLS, raster->nx), raster->ny);
    double *values = duet_allocate(block_rows * raster->nx, 2 * sizeof *values, "rows of a field", err);
    if (!values) return DUET_E_MEMORY;
    duet_status status = DUET_OK;
    for (size_t row = 0; row < raster->ny && status == DUET_OK; row += block_rows) {
        const size_t rows = duet_size_min(block_rows, raster->ny - row);
        status = read_block(result, frame, quantity, row, rows, values, err);
        if (status == DUET_OK) duet_raster_add_rows(raster, row, rows, values);
    }
    free(values);
    return status;
}

/* Lattice units go unnamed: the title says once that they are in use. */
static const char *units_of(const duet_result_layout *layout, const char *field) {
    for (size_t i = 0; layout->si && i < layout->field_count; i++)
        if (strcmp(layout->fields[i].name, field) == 0) return layout->fields[i].units;
    return "";
}

static duet_status draw_raster(cairo_t *canvas, duet_box panel, const duet_raster *raster,
                               const duet_result_layout *layout, const duet_quantity *quantity,
                               duet_error *err) {
    double low, high;
    duet_raster_range(raster, quantity->singular, &low, &high);
    duet_round_ends(&low, &high);
    duet_colour_scale scale;
    duet_colour_scale_init(&scale, quantity->map, low, high);
    DUET_TRY(duet_raster_paint(raster, &scale, canvas, panel, err));

    const duet_axes axes = duet_lattice_axes(panel, raster->nx, raster->ny, layout->dx, layout->si);
    duet_draw_axes(canvas, &axes, 0);
    const duet_axis data = {
        quantity->symbol, units_of(layout, quantity->components[0]), raster->low, raster->high, 0, false};
    duet_draw_colour_bar(canvas, panel, &scale, &data);
    char heading[96];
    snprintf(heading, sizeof heading, "%s%s", quantity->heading,
             raster->has_invalid ? " (magenta: not finite)" : "");
    duet_canvas_text(canvas, panel.x, panel.y - DUET_HEADING_RISE, heading,
                     (duet_text_style){.bold = true, .max_width = panel.width});
    return DUET_OK;
}

duet_status duet_draw_field_panel(cairo_t *canvas, duet_box panel, const duet_result *result, size_t frame,
                                  const duet_quantity *quantity, duet_error *err) {
    const duet_result_layout *layout = &result->layout;
    duet_raster raster;
    DUET_TRY(duet_raster_create(layout->grid.nx, layout->grid.ny, layout->solid, panel, &raster, err));
    duet_status status = fill_raster(&raster, result, frame, quantity, err);
    if (status == DUET_OK) status = draw_raster(canvas, panel, &raster, layout, quantity, err);
    duet_raster_free(&raster);
    return status;
}
