/* Streamlines, as contours of the stream function: the same flow passes between any two neighbours.
 * A flow that has none is traced instead. */
#ifndef DUET_POST_STREAMLINES_H
#define DUET_POST_STREAMLINES_H

#include "post/raster.h"

typedef struct {
    const duet_raster *stream;
    double low, high; /* the levels lie in the middles of `count` equal parts of this range */
    int count;
    const duet_raster *backdrop; /* no line is drawn over its solids */
    bool light;
    const duet_raster *ux, *uy; /* only if `stream` is NULL */
} duet_streamlines;

void duet_draw_streamlines(cairo_t *canvas, duet_box panel, const duet_streamlines *lines);

#endif
