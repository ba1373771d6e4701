/* Evenly spaced lines, after Jobard and Lefer (1997): a line ends at a patch that another has crossed. */
#include "post/tracing.h"

#include "base/memory.h"

enum { MOST_PATCHES = 128, STEP = 3 /* pixels */ };

typedef duet_panel_point point;

typedef struct {
    const duet_tracing *given;
    size_t columns, rows;
    uint16_t line, owners[MOST_PATCHES][MOST_PATCHES]; /* lines count from 1 */
} patches;

/* Bilinear between the bins' centres, with solids at rest. */
static double value_at(const duet_raster *raster, point p) {
    const double x = fmin(fmax(p.x * raster->width - 0.5, 0), raster->width - 1.0),
                 y = fmin(fmax(p.y * raster->height - 0.5, 0), raster->height - 1.0);
    double sum = 0;
    for (size_t j = (size_t)y; j < duet_size_min((size_t)y + 2, raster->height); j++) {
        for (size_t i = (size_t)x; i < duet_size_min((size_t)x + 2, raster->width); i++) {
            const duet_bin *bin = &raster->bins[j * raster->width + i];
            sum += (1 - fabs(x - i)) * (1 - fabs(y - j)) * bin->sum / bin->cells;
        }
    }
    return sum;
}

/* A step of so many pixels along the flow at p. NaN where the fluid is still. */
static point step_at(const duet_tracing *given, point p, double pixels) {
    const point u = {value_at(given->ux, p) / given->ux->window.nx,
                     value_at(given->uy, p) / given->uy->window.ny};
    const double speed = hypot(u.x * given->panel.width, u.y * given->panel.height);
    return (point){pixels * u.x / speed, pixels * u.y / speed};
}

static uint16_t *owner_at(patches *all, point p) {
    return &all->owners[(size_t)(p.y * all->rows)][(size_t)(p.x * all->columns)];
}

static bool is_open(patches *all, point p) {
    const bool inside = p.x >= 0 && p.x < 1 && p.y >= 0 && p.y < 1;
    return inside && (*owner_at(all, p) == 0 || *owner_at(all, p) == all->line);
}

/* By the midpoint rule, downstream (1) or upstream (-1). Returns the length in pixels. */
static double follow(patches *all, point p, int way, bool draw) {
    const duet_tracing *given = all->given;
    const int most_steps = (int)(2 * (given->panel.width + given->panel.height) / STEP);
    point before = {0, 0};
    int steps = 0;
    for (; steps < most_steps; steps++) {
        const point half = step_at(given, p, way * STEP / 2.0);
        const point step = step_at(given, (point){p.x + half.x, p.y + half.y}, way * STEP);
        const point next = {p.x + step.x, p.y + step.y};
        /* The flow turns back on itself at a well or a divide. */
        if (step.x * before.x + step.y * before.y < 0 || !is_open(all, next)) break;
        if (draw) {
            *owner_at(all, p) = all->line;
            given->add_piece(given->context, way > 0 ? p : next, way > 0 ? next : p);
        }
        before = step;
        p = next;
    }
    return (double)steps * STEP;
}

static void add_lines(patches *all, double least_length) {
    for (size_t row = 0; row < all->rows; row++) {
        for (size_t column = 0; column < all->columns; column++) {
            const point seed = {(column + 0.5) / all->columns, (row + 0.5) / all->rows};
            if (all->owners[row][column] != 0) continue;
            if (follow(all, seed, 1, false) + follow(all, seed, -1, false) < least_length) continue;
            follow(all, seed, 1, true);
            follow(all, seed, -1, true);
            all->line++;
        }
    }
}

void duet_trace_streamlines(const duet_tracing *tracing) {
    const duet_box panel = tracing->panel;
    const double shorter = fmin(panel.width, panel.height), longer = fmax(panel.width, panel.height);
    const double spacing = fmax(shorter / tracing->count, longer / MOST_PATCHES);
    patches all = {tracing, (size_t)round(panel.width / spacing), (size_t)round(panel.height / spacing),
                   .line = 1};
    /* Long lines come first, or short ones would cut them up. */
    static const double shares[] = {0.8, 0.4, 0.2, 0.1};
    for (size_t i = 0; i < DUET_COUNT(shares); i++) add_lines(&all, shares[i] * shorter);
}
