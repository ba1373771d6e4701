#include "post/axes.h"

#include "post/figure.h"

#include <math.h>

enum { TICK = 8, LABEL_GAP = 6, BAR_GAP = 22, BAR_WIDTH = 24, BAR_POINT = 16 };
enum { X_TICK_SPACING = 110, Y_TICK_SPACING = 80 };

duet_axes duet_lattice_axes(duet_box panel, duet_window window, double dx, bool si) {
    const char *units = si ? "m" : "cells";
    const double least_step = si ? 0 : 1;
    return (duet_axes){.box = panel,
                       .x = {"x", units, window.x * dx, (window.x + window.nx) * dx, least_step, false},
                       .y = {"y", units, window.y * dx, (window.y + window.ny) * dx, least_step, false}};
}

static double share_along(const duet_axis *axis, double value) {
    if (!(axis->high > axis->low)) return 0.5;
    if (axis->logarithmic) return log(value / axis->low) / log(axis->high / axis->low);
    return (value - axis->low) / (axis->high - axis->low);
}

double duet_axes_x(const duet_axes *axes, double x) {
    return axes->box.x + axes->box.width * share_along(&axes->x, x);
}

double duet_axes_y(const duet_axes *axes, double y) {
    return axes->box.y + axes->box.height * (1 - share_along(&axes->y, y));
}

static int exponent_of(const duet_axis *axis) {
    return duet_display_exponent(fmax(fabs(axis->low), fabs(axis->high)), axis->units);
}

/* A lattice's two axes share a prefix, unless either would then need many digits. */
static int exponent_among(const duet_axes *axes, const duet_axis *axis) {
    if (axes->chart) return exponent_of(axis);
    const duet_axis *other = axis == &axes->x ? &axes->y : &axes->x;
    const duet_axis *longer = axis->high > other->high ? axis : other,
                    *shorter = longer == axis ? other : axis;
    if (shorter->high >= 0.1 * pow(10, exponent_of(longer))) return exponent_of(longer);
    return exponent_of(longer->high < 1000 * pow(10, exponent_of(shorter)) ? shorter : axis);
}

/* A tick on an end of its axis lines up with the frame, which lies outside the box. */
static double tick_position(double position, double start, double length) {
    if (position < start + 0.5) return start - DUET_LINE_WIDTH / 2.0;
    return position > start + length - 0.5 ? start + length + DUET_LINE_WIDTH / 2.0 : position;
}

static void draw_grid_line(cairo_t *canvas, duet_box line) {
    duet_canvas_fill(canvas, line, (duet_colour){0.88, 0.88, 0.88});
}

static void draw_x_ticks(cairo_t *canvas, const duet_axes *axes, double gap) {
    const duet_box box = axes->box;
    const duet_ticks ticks =
        duet_choose_ticks(&axes->x, exponent_among(axes, &axes->x), (size_t)(box.width / X_TICK_SPACING) + 2);
    const double edge = box.y + box.height + gap, labels = edge + TICK + LABEL_GAP + DUET_TEXT_SIZE / 2.0;
    const duet_text_style centred = {.align = 0.5};
    for (size_t i = 0; i < ticks.count; i++) {
        const double x = tick_position(duet_axes_x(axes, ticks.values[i]), box.x, box.width);
        if (axes->chart) draw_grid_line(canvas, (duet_box){round(x), box.y, 1, box.height});
        duet_canvas_line(canvas, x, edge, x, edge + TICK);
        duet_canvas_text(canvas, x, labels, ticks.labels[i].text, centred);
    }
    duet_canvas_text(canvas, box.x + box.width / 2, labels + 1.5 * DUET_TEXT_SIZE, ticks.caption, centred);
}

/* Draws ticks that point left (-1) or right (1) from the line x = edge. */
static void draw_y_ticks(cairo_t *canvas, const duet_axes *axes, const duet_ticks *ticks, double edge,
                         double direction) {
    for (size_t i = 0; i < ticks->count; i++) {
        const double y = tick_position(duet_axes_y(axes, ticks->values[i]), axes->box.y, axes->box.height);
        if (axes->chart) draw_grid_line(canvas, (duet_box){edge, round(y), axes->box.width, 1});
        duet_canvas_line(canvas, edge, y, edge + direction * TICK, y);
        duet_canvas_text(canvas, edge + direction * (TICK + LABEL_GAP), y, ticks->labels[i].text,
                         (duet_text_style){.align = direction < 0 ? 1 : 0});
    }
}

static size_t most_y_ticks(duet_box box) { return (size_t)(box.height / Y_TICK_SPACING) + 2; }

void duet_draw_axes(cairo_t *canvas, const duet_axes *axes, double gap) {
    const duet_box box = axes->box;
    draw_x_ticks(canvas, axes, gap);
    const duet_ticks ticks = duet_choose_ticks(&axes->y, exponent_among(axes, &axes->y), most_y_ticks(box));
    draw_y_ticks(canvas, axes, &ticks, box.x - gap, -1);
    duet_canvas_frame(canvas, duet_box_grown(box, gap));
    double labels_width = 0;
    for (size_t i = 0; i < ticks.count; i++)
        labels_width = fmax(labels_width, duet_canvas_text_width(canvas, ticks.labels[i].text));
    duet_canvas_text(canvas, box.x - gap - TICK - LABEL_GAP - labels_width - DUET_TEXT_SIZE,
                     box.y + box.height / 2, ticks.caption, (duet_text_style){.align = 0.5, .upward = true});
}

duet_box duet_colour_bar_box(duet_box panel) {
    return (duet_box){panel.x + panel.width + BAR_GAP, panel.y, BAR_WIDTH, panel.height};
}

/* One image, since a vector viewer shows seams between strips. */
static void fill_bar(cairo_t *canvas, duet_box bar, const duet_colour_scale *scale) {
    uint32_t pixels[2 * DUET_SHADES];
    const size_t rows = DUET_COUNT(pixels);
    for (size_t row = 0; row < rows; row++)
        pixels[row] =
            0xff000000 |
            duet_colour_packed(duet_colour_of(scale, duet_colour_bar_value(scale, 1 - row / (rows - 1.0))));
    duet_canvas_fill_with_pixels(canvas, bar, pixels, 1, rows);
}

static void fill_point(cairo_t *canvas, duet_box bar, double base, double tip, duet_colour colour) {
    duet_canvas_colour(canvas, colour);
    cairo_move_to(canvas, bar.x, base);
    cairo_line_to(canvas, bar.x + bar.width / 2, tip);
    cairo_line_to(canvas, bar.x + bar.width, base);
    cairo_fill(canvas);
}

/* The bar's box, with a point at each end where the whole reaches beyond it. */
static void trace_bar(cairo_t *canvas, duet_box bar, duet_box whole) {
    const double left = bar.x, middle = left + bar.width / 2, right = left + bar.width;
    cairo_move_to(canvas, left, bar.y);
    cairo_line_to(canvas, middle, whole.y);
    cairo_line_to(canvas, right, bar.y);
    cairo_line_to(canvas, right, bar.y + bar.height);
    cairo_line_to(canvas, middle, whole.y + whole.height);
    cairo_line_to(canvas, left, bar.y + bar.height);
    cairo_close_path(canvas);
}

void duet_draw_colour_bar(cairo_t *canvas, duet_box panel, const duet_colour_scale *scale,
                          const duet_axis *data) {
    const duet_box whole = duet_colour_bar_box(panel);
    const bool varies = scale->high > scale->low;
    const double top = varies && data->high > scale->high ? BAR_POINT : 0;
    const double bottom = varies && data->low < scale->low ? BAR_POINT : 0;
    const duet_axes bar = {.box = {whole.x, whole.y + top, whole.width, whole.height - top - bottom},
                           .y = {data->symbol, data->units, scale->low, scale->high, 0, scale->logarithmic}};
    fill_bar(canvas, bar.box, scale);
    if (top > 0) fill_point(canvas, bar.box, bar.box.y, whole.y, duet_colour_of(scale, scale->high));
    if (bottom > 0)
        fill_point(canvas, bar.box, bar.box.y + bar.box.height, whole.y + whole.height,
                   duet_colour_of(scale, scale->low));
    duet_canvas_colour(canvas, duet_ink);
    trace_bar(canvas, duet_box_grown(bar.box, DUET_LINE_WIDTH / 2.0),
              duet_box_grown(whole, DUET_LINE_WIDTH / 2.0));
    cairo_stroke(canvas);

    const duet_ticks ticks = duet_choose_ticks(&bar.y, exponent_of(&bar.y), most_y_ticks(bar.box) + 1);
    draw_y_ticks(canvas, &bar, &ticks, whole.x + whole.width, 1);
    duet_canvas_text(canvas, whole.x, whole.y - DUET_HEADING_RISE, ticks.caption,
                     (duet_text_style){.max_width = DUET_KEY_WIDTH - BAR_GAP - LABEL_GAP});
}
