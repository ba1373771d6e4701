/* What a user may choose about a picture of a field. */
#ifndef DUET_POST_VIEW_H
#define DUET_POST_VIEW_H

#include "post/colour.h"

#include <stddef.h>

/* A rectangle of cells, from its bottom left. */
typedef struct {
    size_t x, y, nx, ny;
} duet_window;

/* All zero shows the whole lattice without a title, in the field's own colours and range. */
typedef struct {
    const char *title;
    duet_window window;
    double low, high; /* the colour bar's range, if low < high */
    bool has_map, logarithmic;
    duet_colour_map map;
    int streamlines; /* how many */
    double scale;    /* multiplies the number of pixels each way */
} duet_view;

#endif
