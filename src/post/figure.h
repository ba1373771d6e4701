/* Where the title and the panels of a lattice's picture go. */
#ifndef DUET_POST_FIGURE_H
#define DUET_POST_FIGURE_H

#include "post/canvas.h"

enum {
    DUET_KEY_WIDTH = 190,  /* the room right of each panel, for a colour bar or a legend */
    DUET_HEADING_RISE = 30 /* from a panel's top to the middle of the text above it */
};

typedef struct {
    double width, height; /* bounded, whatever the lattice */
    double title_height, panel_width, panel_height;
    bool stacked;   /* panels stand in a column, not a row */
    bool stretched; /* the lattice is too slender to draw to scale */
} duet_figure;

duet_figure duet_figure_arrange(size_t nx, size_t ny, size_t panels);

/* The same without room for a title. */
duet_figure duet_figure_untitled(duet_figure figure);

/* On whole pixels. */
duet_box duet_figure_panel(const duet_figure *figure, size_t index);

/* A canvas with the title, and under it the details, to which a stretched figure adds that it is. */
cairo_t *duet_figure_start(const duet_figure *figure, const char *title, const char *details);

#endif
