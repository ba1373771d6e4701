#include "post/field_panel.h"

#include "base/memory.h"
#include "post/axes.h"
#include "post/figure.h"
#include "post/quantity.h"
#include "post/streamlines.h"
#include "store/identity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The foot of a logarithmic colour bar, as a share of its head, unless the values stop sooner. */
static const double logarithmic_depth = 1e-4;

static duet_status open_layer(const duet_field_panel *panel, const duet_result *result, const char *field,
                              const uint8_t *solid, duet_panel_layer *layer, duet_error *err) {
    *layer = (duet_panel_layer){.frame = SIZE_MAX, .low = INFINITY, .high = -INFINITY};
    DUET_TRY(duet_field_reader_open(result, field, &layer->reader, err));
    const duet_box pixels = {.width = ceil(panel->box.width * panel->view.scale),
                             .height = ceil(panel->box.height * panel->view.scale)};
    return duet_raster_create(result->layout.grid.nx, solid, panel->view.window, pixels, &layer->raster, err);
}

static duet_status open_streamlines(duet_field_panel *panel, const duet_result *result, duet_error *err) {
    /* An aquifer may gain or lose water anywhere, and then it has no stream function. */
    panel->traced = duet_result_has(result, "head") || duet_identity_value(result->layout.identity, "wells");
    if (!panel->traced) return open_layer(panel, result, "stream_function", NULL, &panel->stream, err);
    DUET_TRY(open_layer(panel, result, "ux", result->layout.solid, &panel->ux, err));
    return open_layer(panel, result, "uy", result->layout.solid, &panel->uy, err);
}

duet_status duet_field_panel_open(const duet_result *result, const char *field, const duet_view *view,
                                  duet_box box, duet_field_panel *out, duet_error *err) {
    *out = (duet_field_panel){.view = *view, .box = box, .least = INFINITY, .most = -INFINITY};
    DUET_TRY(open_layer(out, result, field, duet_result_empty_cells(result, field), &out->field, err));
    if (!view->streamlines) return DUET_OK;
    const duet_status status = open_streamlines(out, result, err);
    if (status == DUET_E_INPUT) duet_error_prefix(err, "cannot draw streamlines: ");
    return status;
}

static void close_layer(duet_panel_layer *layer) {
    duet_field_reader_close(&layer->reader);
    duet_raster_free(&layer->raster);
}

void duet_field_panel_close(duet_field_panel *panel) {
    close_layer(&panel->field);
    close_layer(&panel->stream);
    close_layer(&panel->ux);
    close_layer(&panel->uy);
}

static duet_status load(duet_panel_layer *layer, size_t frame, duet_error *err) {
    if (layer->frame == frame) return DUET_OK;
    duet_raster *raster = &layer->raster;
    const size_t block_rows = duet_block_rows(layer->reader.result),
                 end = raster->window.y + raster->window.ny;
    double *values = duet_allocate(block_rows * raster->row_length, sizeof *values, "rows of a field", err);
    if (!values) return DUET_E_MEMORY;
    duet_raster_clear(raster);
    duet_status status = DUET_OK;
    for (size_t row = raster->window.y; row < end && status == DUET_OK; row += block_rows) {
        const size_t rows = duet_size_min(block_rows, end - row);
        status = duet_field_reader_rows(&layer->reader, frame, row, rows, values, err);
        if (status == DUET_OK) duet_raster_add_rows(raster, row, rows, values);
    }
    free(values);
    layer->frame = status == DUET_OK ? frame : SIZE_MAX;
    return status;
}

static duet_status widen_range(duet_panel_layer *layer, size_t frame, bool trim, duet_error *err) {
    DUET_TRY(load(layer, frame, err));
    double low, high;
    if (!duet_raster_range(&layer->raster, trim, &low, &high)) return DUET_OK;
    layer->low = fmin(layer->low, low);
    layer->high = fmax(layer->high, high);
    return DUET_OK;
}

static bool has_own_range(const duet_view *view) { return view->low < view->high; }

static void choose_range(const duet_field_panel *panel, double *low, double *high) {
    const duet_view *view = &panel->view;
    *low = has_own_range(view) ? view->low : panel->field.low;
    *high = has_own_range(view) ? view->high : panel->field.high;
    if (has_own_range(view)) return;
    if (*low > *high || fmax(fabs(*low), fabs(*high)) < DUET_TINY)
        *low = *high = 0;
    else if (duet_is_uniform(*low, *high))
        *high = *low;
    else if (view->logarithmic && *high > 0)
        *low = fmax(*low, logarithmic_depth * *high);
    else
        duet_round_ends(low, high);
}

static void choose_colours(duet_field_panel *panel, duet_colour_map usual) {
    const duet_view *view = &panel->view;
    double low, high;
    choose_range(panel, &low, &high);
    if (view->has_map)
        duet_colour_scale_spread(&panel->colours, view->map, low, high);
    else if (view->logarithmic)
        duet_colour_scale_spread(&panel->colours, usual == DUET_MAP_DIVERGING ? DUET_MAP_LAGOON : usual, low,
                                 high);
    else
        duet_colour_scale_init(&panel->colours, usual, low, high);
    panel->colours.logarithmic = view->logarithmic && low > 0;
}

duet_status duet_field_panel_survey(duet_field_panel *panel, size_t frame, duet_error *err) {
    const duet_quantity quantity = duet_quantity_of(&panel->field.reader.label);
    DUET_TRY(widen_range(&panel->field, frame, quantity.singular, err));
    panel->least = fmin(panel->least, panel->field.raster.low);
    panel->most = fmax(panel->most, panel->field.raster.high);
    choose_colours(panel, quantity.map);
    return panel->view.streamlines && !panel->traced ? widen_range(&panel->stream, frame, false, err)
                                                     : DUET_OK;
}

static void draw_labels(const duet_field_panel *panel, bool coloured, cairo_t *canvas) {
    const duet_raster *raster = &panel->field.raster;
    const duet_field_label *label = &panel->field.reader.label;
    const duet_result_layout *layout = &panel->field.reader.result->layout;
    const duet_quantity quantity = duet_quantity_of(label);
    const duet_axes axes = duet_lattice_axes(panel->box, raster->window, layout->dx, layout->si);
    duet_draw_axes(canvas, &axes, 0);
    const duet_axis data = {
        quantity.symbol, duet_shown_units(layout, label->units), panel->least, panel->most, 0, false};
    if (coloured) duet_draw_colour_bar(canvas, panel->box, &panel->colours, &data);
    char heading[96];
    snprintf(heading, sizeof heading, "%s%s", quantity.heading,
             raster->has_invalid ? " (magenta: not finite)" : "");
    duet_canvas_text(canvas, panel->box.x, panel->box.y - DUET_HEADING_RISE, heading,
                     (duet_text_style){.bold = true, .max_width = panel->box.width});
}

/* Most of a picture has values from low on its bar, unless the bar is logarithmic. */
static bool is_mostly_dark(const duet_colour_scale *colours) {
    return !colours->logarithmic && colours->shades[0].g < colours->shades[DUET_SHADES - 1].g - 0.5;
}

static duet_status draw_streamlines(duet_field_panel *panel, size_t frame, bool light, cairo_t *canvas,
                                    duet_error *err) {
    DUET_TRY(load(panel->traced ? &panel->ux : &panel->stream, frame, err));
    if (panel->traced) DUET_TRY(load(&panel->uy, frame, err));
    const duet_streamlines lines = {.stream = panel->traced ? NULL : &panel->stream.raster,
                                    .low = panel->stream.low,
                                    .high = panel->stream.high,
                                    .count = panel->view.streamlines,
                                    .backdrop = &panel->field.raster,
                                    .light = light,
                                    .ux = &panel->ux.raster,
                                    .uy = &panel->uy.raster};
    duet_draw_streamlines(canvas, panel->box, &lines);
    return DUET_OK;
}

duet_status duet_field_panel_draw(duet_field_panel *panel, size_t frame, cairo_t *canvas, duet_error *err) {
    const char *name = panel->field.reader.label.name;
    if (panel->view.logarithmic && !panel->colours.logarithmic)
        return duet_fail(err, DUET_E_INPUT, "%s is nowhere above 0, so it has no logarithm. Leave out --log.",
                         name);
    const duet_colour_scale *colours = strcmp(name, "solid") == 0 ? NULL : &panel->colours;
    DUET_TRY(load(&panel->field, frame, err));
    DUET_TRY(duet_raster_paint(&panel->field.raster, colours, canvas, panel->box, err));
    if (panel->view.streamlines)
        DUET_TRY(draw_streamlines(panel, frame, colours && is_mostly_dark(colours), canvas, err));
    draw_labels(panel, colours != NULL, canvas);
    return DUET_OK;
}
