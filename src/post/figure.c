#include "post/figure.h"

#include <math.h>
#include <stdio.h>

enum { TITLE_HEIGHT = 92, TITLE_MARGIN = 24, LEAST_WIDTH = 900 };
enum { MARGIN_LEFT = 146, MARGIN_TOP = 58, MARGIN_BOTTOM = 92 };

/* A lattice more slender than the first ratio is drawn at the second. */
static const double most_wide = 12, stretched_wide = 6, most_tall = 7, stretched_tall = 4;

static double cell_width(const duet_figure *figure) {
    return MARGIN_LEFT + figure->panel_width + DUET_KEY_WIDTH;
}

static double cell_height(const duet_figure *figure) {
    return MARGIN_TOP + figure->panel_height + MARGIN_BOTTOM;
}

duet_figure duet_figure_arrange(size_t nx, size_t ny, size_t panels) {
    double aspect = (double)nx / ny;
    duet_figure figure = {.title_height = TITLE_HEIGHT,
                          .stacked = aspect >= 1.5,
                          .stretched = aspect > most_wide || 1 / aspect > most_tall};
    if (figure.stretched) aspect = figure.stacked ? stretched_wide : 1 / stretched_tall;

    const double widest = figure.stacked || panels == 1 ? 1200 : 540;
    const double tallest = figure.stacked && panels > 1 ? 500 : 840;
    figure.panel_width = round(fmin(widest, tallest * aspect));
    figure.panel_height = round(figure.panel_width / aspect);
    figure.width = fmax(cell_width(&figure) * (figure.stacked ? 1 : panels), LEAST_WIDTH);
    figure.height = TITLE_HEIGHT + cell_height(&figure) * (figure.stacked ? panels : 1);
    return figure;
}

duet_figure duet_figure_untitled(duet_figure figure) {
    figure.height -= figure.title_height;
    figure.title_height = 0;
    return figure;
}

duet_box duet_figure_panel(const duet_figure *figure, size_t index) {
    return (duet_box){MARGIN_LEFT + (figure->stacked ? 0 : index * cell_width(figure)),
                      figure->title_height + MARGIN_TOP + (figure->stacked ? index * cell_height(figure) : 0),
                      figure->panel_width, figure->panel_height};
}

cairo_t *duet_figure_start(const duet_figure *figure, const char *title, const char *details) {
    cairo_t *canvas = duet_canvas_create(figure->width, figure->height);
    const double room = figure->width - MARGIN_LEFT - TITLE_MARGIN;
    duet_canvas_text(canvas, MARGIN_LEFT, 34, title,
                     (duet_text_style){.size = 28, .bold = true, .max_width = room});
    char line[256];
    snprintf(line, sizeof line, "%s%s", details, figure->stretched ? "; not to scale" : "");
    duet_canvas_text(canvas, MARGIN_LEFT, 70, line, (duet_text_style){.max_width = room});
    return canvas;
}
