#include "post/chart.h"

#include "post/figure.h"

#include <math.h>

enum { LEFT = 146, TOP = 104, WIDTH = 860, HEIGHT = 480, BOTTOM = 92, RIGHT = 50 };
enum { LEGEND_GAP = 26, LEGEND_PITCH = 34, SAMPLE_WIDTH = 44, NAME_WIDTH = 270 };
enum { CURVE_WIDTH = 3, MARKER_RADIUS = 7, MARKER_SHAPES = 4 };

/* Okabe and Ito's colours, which stay distinct with colour blindness. */
static const duet_colour colours[] = {{0, 0.447, 0.698},   {0.835, 0.369, 0}, {0, 0.620, 0.451},
                                      {0.8, 0.475, 0.655}, {0.902, 0.624, 0}, {0.337, 0.706, 0.914},
                                      {0.1, 0.1, 0.1}};

static const struct {
    double lengths[4];
    int count;
} dashes[] = {{{0}, 0}, {{12, 7}, 2}, {{3, 5}, 2}, {{14, 5, 3, 5}, 4}};

static bool can_show(const duet_chart_axis *axis, double value) {
    return fabs(value) < DUET_HUGE && (!axis->logarithmic || value > DUET_TINY);
}

static bool can_show_point(const duet_chart *chart, const duet_curve *curve, size_t i) {
    return can_show(&chart->x, curve->x[i]) && can_show(&chart->y, curve->y[i]);
}

static void include(duet_axis *axis, double value) {
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

static duet_axis empty_axis(const duet_chart_axis *given) {
    duet_axis axis = {given->label,      given->units ? given->units : "", INFINITY, -INFINITY, 0,
                      given->logarithmic};
    if (given->from_zero && !given->logarithmic) include(&axis, 0);
    return axis;
}

/* Leaves this share of the span free at each end, but never crosses zero to do so. */
static void add_margins(duet_axis *axis, double share) {
    if (axis->low > axis->high) include(axis, axis->logarithmic);
    if (axis->logarithmic) {
        const double span = axis->high / axis->low, factor = fmax(pow(span, share), sqrt(6 / span));
        axis->low /= factor;
        axis->high *= factor;
    } else if (duet_is_uniform(axis->low, axis->high)) {
        const double middle = fabs(axis->low) > DUET_TINY ? axis->low : 0,
                     reach = middle ? 0.1 * fabs(middle) : 1;
        axis->low = middle - reach;
        axis->high = middle + reach;
    } else {
        const double margin = share * (axis->high - axis->low);
        axis->low = axis->low >= 0 ? fmax(axis->low - margin, 0) : axis->low - margin;
        axis->high = axis->high <= 0 ? fmin(axis->high + margin, 0) : axis->high + margin;
    }
}

duet_axes duet_chart_axes(const duet_chart *chart) {
    duet_axes axes = {
        {LEFT, TOP, WIDTH, HEIGHT}, empty_axis(&chart->x), empty_axis(&chart->y), .chart = true};
    bool has_markers = false;
    for (const duet_curve *curve = chart->curves; curve != chart->curves + chart->curve_count; curve++) {
        has_markers |= curve->style != DUET_LINE;
        for (size_t i = 0; i < curve->count; i++) {
            if (!can_show_point(chart, curve, i)) continue;
            include(&axes.x, curve->x[i]);
            include(&axes.y, curve->y[i]);
        }
    }
    for (size_t i = 0; i < chart->level_count; i++)
        if (can_show(&chart->y, chart->levels[i].y)) include(&axes.y, chart->levels[i].y);
    add_margins(&axes.x, has_markers ? 0.04 : 0);
    add_margins(&axes.y, 0.05);
    return axes;
}

static void set_pen(cairo_t *canvas, duet_colour colour, double width, size_t dash) {
    duet_canvas_colour(canvas, colour);
    cairo_set_line_width(canvas, width);
    cairo_set_dash(canvas, dashes[dash].lengths, dashes[dash].count, 0);
}

/* Once the colours run out, they return with dashes. */
static void set_curve_pen(cairo_t *canvas, size_t number) {
    set_pen(canvas, colours[number % DUET_COUNT(colours)], CURVE_WIDTH,
            number / DUET_COUNT(colours) % DUET_COUNT(dashes));
}

static void set_level_pen(cairo_t *canvas, size_t number) {
    set_pen(canvas, (duet_colour){0.35, 0.35, 0.35}, DUET_LINE_WIDTH, 1 + number % (DUET_COUNT(dashes) - 1));
}

/* A disc, a square, a triangle or a diamond, so that curves differ in print without colour. */
static void draw_marker(cairo_t *canvas, size_t number, double x, double y) {
    static const struct {
        int corners;
        double size, turn;
    } shapes[MARKER_SHAPES] = {{24, 1, 0}, {4, 1.25, 0.5}, {3, 1.4, 0}, {4, 1.3, 0}};
    const int corners = shapes[number % MARKER_SHAPES].corners;
    const double radius = MARKER_RADIUS * shapes[number % MARKER_SHAPES].size;
    for (int corner = 0; corner < corners; corner++) {
        const double angle = 2 * M_PI * (corner + shapes[number % MARKER_SHAPES].turn) / corners;
        cairo_line_to(canvas, x + radius * sin(angle), y - radius * cos(angle));
    }
    cairo_fill(canvas);
}

static bool has_neighbour(const duet_chart *chart, const duet_curve *curve, size_t i) {
    return (i > 0 && can_show_point(chart, curve, i - 1)) ||
           (i + 1 < curve->count && can_show_point(chart, curve, i + 1));
}

static void draw_line(cairo_t *canvas, const duet_chart *chart, const duet_axes *axes,
                      const duet_curve *curve) {
    double last_x = INFINITY, last_y = INFINITY;
    for (size_t i = 0; i < curve->count; i++) {
        if (!can_show_point(chart, curve, i)) {
            cairo_new_sub_path(canvas);
            last_x = INFINITY;
            continue;
        }
        const double x = duet_axes_x(axes, curve->x[i]), y = duet_axes_y(axes, curve->y[i]);
        /* A long series has many points to a pixel. */
        if (fabs(x - last_x) + fabs(y - last_y) < 1 && i + 1 < curve->count) continue;
        cairo_line_to(canvas, x, y);
        last_x = x;
        last_y = y;
    }
    cairo_stroke(canvas);
}

static void draw_curve(cairo_t *canvas, const duet_chart *chart, const duet_axes *axes, size_t number) {
    const duet_curve *curve = &chart->curves[number];
    set_curve_pen(canvas, number);
    if (curve->style != DUET_MARKERS) draw_line(canvas, chart, axes, curve);
    /* A lone point would not show as a line. */
    for (size_t i = 0; i < curve->count; i++)
        if (can_show_point(chart, curve, i) && (curve->style != DUET_LINE || !has_neighbour(chart, curve, i)))
            draw_marker(canvas, number, duet_axes_x(axes, curve->x[i]), duet_axes_y(axes, curve->y[i]));
}

static void draw_across(cairo_t *canvas, double x, double y, double width) {
    cairo_move_to(canvas, x, round(y));
    cairo_rel_line_to(canvas, width, 0);
    cairo_stroke(canvas);
}

static size_t legend_entries(const duet_chart *chart) {
    size_t count = 0;
    for (size_t i = 0; i < chart->curve_count; i++) count += chart->curves[i].name != NULL;
    for (size_t i = 0; i < chart->level_count; i++) count += chart->levels[i].name != NULL;
    return count;
}

static void draw_legend(cairo_t *canvas, const duet_chart *chart) {
    const double x = LEFT + WIDTH + LEGEND_GAP, name_x = x + SAMPLE_WIDTH + 12;
    const duet_text_style style = {.max_width = NAME_WIDTH};
    double y = TOP + DUET_TEXT_SIZE / 2.0;
    for (size_t i = 0; i < chart->curve_count; i++) {
        const duet_curve *curve = &chart->curves[i];
        if (!curve->name) continue;
        set_curve_pen(canvas, i);
        if (curve->style != DUET_MARKERS) draw_across(canvas, x, y, SAMPLE_WIDTH);
        if (curve->style != DUET_LINE) draw_marker(canvas, i, x + SAMPLE_WIDTH / 2.0, y);
        duet_canvas_text(canvas, name_x, y, curve->name, style);
        y += LEGEND_PITCH;
    }
    for (size_t i = 0; i < chart->level_count; i++) {
        if (!chart->levels[i].name) continue;
        set_level_pen(canvas, i);
        draw_across(canvas, x, y, SAMPLE_WIDTH);
        duet_canvas_text(canvas, name_x, y, chart->levels[i].name, style);
        y += LEGEND_PITCH;
    }
}

cairo_t *duet_chart_draw(const duet_chart *chart) {
    const size_t entries = legend_entries(chart);
    const duet_figure figure = {.width = LEFT + WIDTH + RIGHT + (entries ? SAMPLE_WIDTH + NAME_WIDTH : 0),
                                .height = TOP + fmax(HEIGHT + BOTTOM, (double)entries * LEGEND_PITCH)};
    cairo_t *canvas = duet_figure_start(&figure, chart->title, chart->details ? chart->details : "");
    const duet_axes axes = duet_chart_axes(chart);
    duet_draw_axes(canvas, &axes, 0);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_ROUND);
    for (size_t i = 0; i < chart->level_count; i++) {
        if (!can_show(&chart->y, chart->levels[i].y)) continue;
        set_level_pen(canvas, i);
        draw_across(canvas, LEFT, duet_axes_y(&axes, chart->levels[i].y), WIDTH);
    }
    for (size_t i = 0; i < chart->curve_count; i++) draw_curve(canvas, chart, &axes, i);
    draw_legend(canvas, chart);
    return canvas;
}

duet_status duet_chart_save(const duet_chart *chart, const char *path, duet_error *err) {
    cairo_t *canvas = duet_chart_draw(chart);
    const duet_status status = duet_canvas_save(canvas, 1, path, err);
    cairo_destroy(canvas);
    return status;
}
