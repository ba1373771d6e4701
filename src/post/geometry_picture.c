#include "post/axes.h"
#include "post/figure.h"
#include "post/pictures.h"
#include "post/raster.h"

#include <math.h>
#include <stdio.h>

enum { BAND = 10, MARKER_RADIUS = 6, LEGEND_GAP = 26, LEGEND_PITCH = 30, SWATCH = 20 };

/* What the legend can list. The flow conditions come first, under their own numbers. */
enum { PERIODIC = DUET_OUTFLOW + 1, HEAD, SOLID, PADDING, ENTRIES };

/* The sides' colours are Okabe and Ito's, which stay distinct with colour blindness. */
static const struct {
    const char *name;
    const duet_colour *colour;
} entries[ENTRIES] = {
    [DUET_WALL] = {"wall", &(const duet_colour){0.25, 0.25, 0.25}},
    [DUET_VELOCITY] = {"velocity", &(const duet_colour){0, 0.447, 0.698}},
    [DUET_PRESSURE] = {"pressure", &(const duet_colour){0.835, 0.369, 0}},
    [DUET_SLIP] = {"slip", &(const duet_colour){0, 0.620, 0.451}},
    [DUET_OUTFLOW] = {"outflow", &(const duet_colour){0.8, 0.475, 0.655}},
    [PERIODIC] = {"periodic", &(const duet_colour){0.941, 0.894, 0.259}},
    [HEAD] = {"head", &(const duet_colour){0.337, 0.706, 0.914}},
    [SOLID] = {"solid", &duet_solid_colour},
    [PADDING] = {"padding", &(const duet_colour){0.84, 0.92, 0.98}},
};

typedef struct {
    cairo_t *canvas;
    duet_axes axes;
    bool used[ENTRIES];
} drawing;

static void mark(drawing *picture, int entry, duet_box box) {
    duet_canvas_fill(picture->canvas, box, *entries[entry].colour);
    picture->used[entry] = true;
}

/* The part of the panel between two corners given in the case's units, clipped to the domain. */
static duet_box box_between(const duet_axes *axes, double x0, double y0, double x1, double y1) {
    const double left = round(duet_axes_x(axes, fmax(x0, 0)));
    const double right = round(duet_axes_x(axes, fmin(x1, axes->x.high)));
    const double bottom = round(duet_axes_y(axes, fmax(y0, 0)));
    const double top = round(duet_axes_y(axes, fmin(y1, axes->y.high)));
    return (duet_box){left, top, fmax(right - left, 1), fmax(bottom - top, 1)};
}

static void draw_padding(drawing *picture, const duet_geometry *geometry) {
    const size_t *from = geometry->sample_from, *to = geometry->sample_to;
    if (to[0] - from[0] == geometry->nx && to[1] - from[1] == geometry->ny) return;
    const double dx = geometry->dx;
    mark(picture, PADDING, picture->axes.box);
    duet_canvas_fill(picture->canvas,
                     box_between(&picture->axes, from[0] * dx, from[1] * dx, to[0] * dx, to[1] * dx),
                     duet_paper);
}

static duet_status draw_solids(drawing *picture, const duet_geometry *geometry, duet_error *err) {
    duet_raster raster;
    DUET_TRY(duet_raster_create(geometry->nx, geometry->solid,
                                (duet_window){0, 0, geometry->nx, geometry->ny}, picture->axes.box, &raster,
                                err));
    duet_raster_add_rows(&raster, 0, geometry->ny, NULL);
    const duet_status status = duet_raster_paint(&raster, NULL, picture->canvas, picture->axes.box, err);
    duet_raster_free(&raster);
    picture->used[SOLID] = geometry->fluid_cells < geometry->nx * geometry->ny;
    return status;
}

/* The band just outside a stretch of a side. */
static duet_box band_along(const duet_axes *axes, int side, double from, double to) {
    if (side == DUET_LEFT || side == DUET_RIGHT) {
        const duet_box rows = box_between(axes, 0, from, INFINITY, to);
        return (duet_box){side == DUET_LEFT ? rows.x - BAND : rows.x + rows.width, rows.y, BAND, rows.height};
    }
    const duet_box columns = box_between(axes, from, 0, to, INFINITY);
    return (duet_box){columns.x, side == DUET_TOP ? columns.y - BAND : columns.y + columns.height,
                      columns.width, BAND};
}

static void draw_side(drawing *picture, int name, const duet_side *side) {
    const duet_axes *axes = &picture->axes;
    const double length = name == DUET_LEFT || name == DUET_RIGHT ? axes->y.high : axes->x.high;
    const duet_box whole = band_along(axes, name, 0, length);
    if (side->periodic) {
        mark(picture, PERIODIC, whole);
        return;
    }
    duet_canvas_fill(picture->canvas, whole, *entries[DUET_WALL].colour);
    double uncovered = length;
    for (size_t i = 0; i < side->segment_count; i++) {
        const duet_segment *segment = &side->segments[i];
        const double from = fmax(segment->from, 0), to = fmin(segment->to, length);
        if (to <= from) continue;
        const bool is_head = segment->condition.pressure.of_head.scale != 0;
        mark(picture, is_head ? HEAD : (int)segment->condition.flow, band_along(axes, name, from, to));
        uncovered -= to - from;
    }
    if (uncovered > 1e-9 * length) picture->used[DUET_WALL] = true;
}

static void draw_point(cairo_t *canvas, double x, double y) {
    cairo_arc(canvas, x, y, MARKER_RADIUS, 0, 2 * M_PI);
    duet_canvas_colour(canvas, duet_ink);
    cairo_fill_preserve(canvas);
    duet_canvas_colour(canvas, duet_paper);
    cairo_stroke(canvas);
}

static void draw_section(cairo_t *canvas, double x0, double y0, double x1, double y1) {
    static const double dashes[] = {10, 6};
    cairo_save(canvas);
    cairo_set_dash(canvas, dashes, DUET_COUNT(dashes), 0);
    duet_canvas_line(canvas, x0, y0, x1, y1);
    cairo_restore(canvas);
}

/* The name goes where the panel has room for it. */
static void draw_name(const drawing *picture, double x, double y, const char *name) {
    const duet_box box = picture->axes.box;
    const bool leftward = x > box.x + 0.75 * box.width, below = y < box.y + 2 * DUET_TEXT_SIZE;
    duet_canvas_text(picture->canvas, x + (leftward ? -10 : 10), y + (below ? 18 : -18), name,
                     (duet_text_style){.align = leftward ? 1 : 0, .halo = true});
}

/* A point in a ring, as on a map. */
static void draw_well(const drawing *picture, const duet_well *well) {
    const double x = duet_axes_x(&picture->axes, well->at[0]), y = duet_axes_y(&picture->axes, well->at[1]);
    cairo_new_path(picture->canvas);
    cairo_arc(picture->canvas, x, y, 1.5 * MARKER_RADIUS, 0, 2 * M_PI);
    duet_canvas_colour(picture->canvas, duet_ink);
    cairo_stroke(picture->canvas);
    draw_point(picture->canvas, x, y);
    draw_name(picture, x, y, well->name);
}

static void draw_probe(const drawing *picture, const duet_probe *probe) {
    const duet_box box = picture->axes.box;
    const double x = probe->kind == DUET_SECTION_Y ? box.x : duet_axes_x(&picture->axes, probe->at[0]);
    const double y = probe->kind == DUET_SECTION_X ? box.y : duet_axes_y(&picture->axes, probe->at[1]);
    switch (probe->kind) {
    case DUET_POINT: draw_point(picture->canvas, x, y); break;
    case DUET_SECTION_X: draw_section(picture->canvas, x, y, x, y + box.height); break;
    case DUET_SECTION_Y: draw_section(picture->canvas, x, y, x + box.width, y); break;
    }
    draw_name(picture, x, y, probe->name);
}

static void draw_legend(const drawing *picture) {
    const duet_box panel = picture->axes.box;
    duet_box swatch = {panel.x + panel.width + BAND + LEGEND_GAP, panel.y - BAND, SWATCH, SWATCH};
    /* Beside a flat panel, a long legend starts higher up. */
    size_t count = 0;
    for (int entry = 0; entry < ENTRIES; entry++) count += picture->used[entry];
    swatch.y -= round(fmax(count * LEGEND_PITCH - panel.height, 0) / 2);
    for (int entry = 0; entry < ENTRIES; entry++) {
        if (!picture->used[entry]) continue;
        duet_canvas_fill(picture->canvas, swatch, *entries[entry].colour);
        duet_canvas_frame(picture->canvas, swatch);
        duet_canvas_text(picture->canvas, swatch.x + 1.6 * SWATCH, swatch.y + SWATCH / 2.0,
                         entries[entry].name, (duet_text_style){0});
        swatch.y += LEGEND_PITCH;
    }
}

duet_status duet_draw_geometry(const duet_case *spec, const duet_geometry *geometry, const char *path,
                               duet_error *err) {
    const size_t nx = geometry->nx, ny = geometry->ny;
    char porosity[32] = "", details[192];
    /* Without solids it would read 1, even where the cells are porous. */
    if (geometry->fluid_cells < nx * ny)
        snprintf(porosity, sizeof porosity, "; porosity %.4g", geometry->porosity);
    snprintf(details, sizeof details, "%zu \u00d7 %zu cells%s%s%s", nx, ny, spec->si ? " of " : "",
             spec->si ? duet_quantity_text(geometry->dx, "m").text : "", porosity);
    const duet_figure figure = duet_figure_arrange(nx, ny, 1);
    drawing picture = {.canvas = duet_figure_start(&figure, spec->name, details),
                       .axes = duet_lattice_axes(duet_figure_panel(&figure, 0), (duet_window){0, 0, nx, ny},
                                                 geometry->dx, spec->si)};
    draw_padding(&picture, geometry);
    duet_status status = draw_solids(&picture, geometry, err);
    if (status == DUET_OK) {
        for (int side = 0; side < DUET_SIDES; side++) draw_side(&picture, side, &spec->sides[side]);
        for (size_t i = 0; i < spec->probe_count; i++) draw_probe(&picture, &spec->probes[i]);
        for (size_t i = 0; i < spec->well_count; i++) draw_well(&picture, &spec->wells[i]);
        duet_draw_axes(picture.canvas, &picture.axes, BAND);
        draw_legend(&picture);
        status = duet_canvas_save(picture.canvas, 1, path, err);
    }
    cairo_destroy(picture.canvas);
    return status;
}
