/* Marching squares. The corners are the bins' centres, and a rim on the panel's edges that repeats them. */
#include "post/streamlines.h"

#include "base/memory.h"
#include "post/ticks.h"
#include "post/tracing.h"

#include <math.h>

enum { ARROW_SPACING = 100, MOST_ARROWS = 16, ARROW_LENGTH = 12, PIECES_A_STROKE = 2048 };

typedef duet_panel_point point;

/* Each patch of the panel has one arrow, on the line that passes nearest to its middle. */
typedef struct {
    point at, direction;
    double nearness; /* 0 for no arrow */
} arrow;

typedef struct {
    cairo_t *canvas;
    duet_box panel;
    const duet_streamlines *lines;
    size_t pieces, arrow_columns, arrow_rows;
    arrow arrows[MOST_ARROWS][MOST_ARROWS];
} tracer;

/* Which of `count` equal parts holds this share of the whole. */
static size_t part_at(double share, size_t count) {
    return duet_size_min((size_t)fmax(share * count, 0), count - 1);
}

/* Here and below, points are shares of the panel's width and height, from its bottom left. */
static bool is_solid(const tracer *t, point p) {
    const duet_raster *raster = t->lines->backdrop;
    const duet_bin *bin =
        &raster->bins[part_at(p.y, raster->height) * raster->width + part_at(p.x, raster->width)];
    return 2 * bin->fluid_cells < bin->cells;
}

static point on_canvas(const tracer *t, point p) {
    return (point){t->panel.x + p.x * t->panel.width, t->panel.y + (1 - p.y) * t->panel.height};
}

static void offer_arrow(tracer *t, point at, point direction) {
    const size_t column = part_at(at.x, t->arrow_columns), row = part_at(at.y, t->arrow_rows);
    const double nearness =
        0.5 - hypot(at.x * t->arrow_columns - column - 0.5, at.y * t->arrow_rows - row - 0.5);
    if (nearness > t->arrows[row][column].nearness) t->arrows[row][column] = (arrow){at, direction, nearness};
}

static void add_piece(void *context, point from, point to) {
    tracer *t = context;
    const point middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
    if (is_solid(t, middle)) return;
    const point start = on_canvas(t, from), end = on_canvas(t, to);
    const double length = hypot(end.x - start.x, end.y - start.y);
    if (length == 0) return;
    cairo_move_to(t->canvas, start.x, start.y);
    cairo_line_to(t->canvas, end.x, end.y);
    if (++t->pieces % PIECES_A_STROKE == 0) cairo_stroke(t->canvas);
    offer_arrow(t, middle, (point){(end.x - start.x) / length, (end.y - start.y) / length});
}

typedef struct {
    point at;
    double height; /* the stream function, scaled so that the levels are whole numbers */
} corner;

static double corner_share(size_t index, size_t bins) { return fmin(fmax((index - 0.5) / bins, 0), 1); }

static corner corner_at(const duet_streamlines *lines, size_t i, size_t j) {
    const duet_raster *raster = lines->stream;
    const size_t column = duet_size_min(i - (i > 0), raster->width - 1);
    const size_t row = duet_size_min(j - (j > 0), raster->height - 1);
    const double value = duet_bin_mean(&raster->bins[row * raster->width + column]);
    return (corner){{corner_share(i, raster->width), corner_share(j, raster->height)},
                    (value - lines->low) / (lines->high - lines->low) * lines->count - 0.5};
}

static bool rises(const corner square[4], int edge, double level) {
    return square[edge % 4].height < level && square[(edge + 1) % 4].height >= level;
}

static point crossing(const corner square[4], int edge, double level) {
    const corner a = square[edge % 4], b = square[(edge + 1) % 4];
    const double share = (level - a.height) / (b.height - a.height);
    return (point){a.at.x + share * (b.at.x - a.at.x), a.at.y + share * (b.at.y - a.at.y)};
}

/* The corners run anticlockwise. The flow has the higher values on its left, so it enters where they fall. */
static void trace_level(tracer *t, const corner square[4], double level) {
    for (int entry = 0; entry < 4; entry++) {
        if (square[entry].height < level || square[(entry + 1) % 4].height >= level) continue;
        int way_out = entry + 1;
        while (!rises(square, way_out, level)) way_out++;
        add_piece(t, crossing(square, entry, level), crossing(square, way_out, level));
    }
}

static void trace_square(tracer *t, const corner square[4]) {
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < 4; i++) {
        if (isnan(square[i].height)) return;
        if (square[i].height < lowest) lowest = square[i].height;
        if (square[i].height > highest) highest = square[i].height;
    }
    for (int level = (int)(lowest + 1); level <= highest; level++) trace_level(t, square, level);
}

static void trace_contours(tracer *t) {
    const duet_streamlines *lines = t->lines;
    for (size_t j = 0; j <= lines->stream->height; j++) {
        corner square[4] = {[1] = corner_at(lines, 0, j), [2] = corner_at(lines, 0, j + 1)};
        for (size_t i = 1; i <= lines->stream->width + 1; i++) {
            square[0] = square[1];
            square[3] = square[2];
            square[1] = corner_at(lines, i, j);
            square[2] = corner_at(lines, i, j + 1);
            trace_square(t, square);
        }
    }
}

static void stroke_lines(tracer *t, duet_colour colour, double width) {
    const duet_streamlines *lines = t->lines;
    duet_canvas_colour(t->canvas, colour);
    cairo_set_line_width(t->canvas, width);
    if (lines->stream)
        trace_contours(t);
    else
        duet_trace_streamlines(&(duet_tracing){lines->ux, lines->uy, t->panel, lines->count, add_piece, t});
    cairo_stroke(t->canvas);
}

static void draw_arrow(const tracer *t, const arrow *head) {
    const point at = on_canvas(t, head->at);
    const double dx = head->direction.x * ARROW_LENGTH / 2, dy = head->direction.y * ARROW_LENGTH / 2;
    const double spread = 0.75;
    cairo_move_to(t->canvas, at.x + dx, at.y + dy);
    cairo_line_to(t->canvas, at.x - dx - spread * dy, at.y - dy + spread * dx);
    cairo_line_to(t->canvas, at.x - dx + spread * dy, at.y - dy - spread * dx);
    cairo_fill(t->canvas);
}

static size_t arrows_along(double length) {
    return duet_size_min((size_t)ceil(length / ARROW_SPACING), MOST_ARROWS);
}

void duet_draw_streamlines(cairo_t *canvas, duet_box panel, const duet_streamlines *lines) {
    const duet_raster *stream = lines->stream;
    if (stream && (stream->width < 2 || stream->height < 2 || duet_is_uniform(lines->low, lines->high)))
        return;
    tracer t = {canvas, panel, lines, .arrow_columns = arrows_along(panel.width),
                .arrow_rows = arrows_along(panel.height)};
    cairo_save(canvas);
    cairo_rectangle(canvas, panel.x, panel.y, panel.width, panel.height);
    cairo_clip(canvas);
    cairo_set_line_cap(canvas, CAIRO_LINE_CAP_ROUND);
    /* A faint rim of the opposite colour keeps the lines in sight at the other end of the map. */
    cairo_push_group(canvas);
    stroke_lines(&t, lines->light ? duet_ink : duet_paper, 3);
    cairo_pop_group_to_source(canvas);
    cairo_paint_with_alpha(canvas, lines->light ? 0.25 : 0.45);
    stroke_lines(&t, lines->light ? duet_paper : duet_ink, 1.3);
    for (size_t row = 0; row < t.arrow_rows; row++)
        for (size_t column = 0; column < t.arrow_columns; column++)
            if (t.arrows[row][column].nearness > 0) draw_arrow(&t, &t.arrows[row][column]);
    cairo_restore(canvas);
}
