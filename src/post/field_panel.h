/* One quantity of one frame of a result, drawn with its axes and colour bar. */
#ifndef DUET_POST_FIELD_PANEL_H
#define DUET_POST_FIELD_PANEL_H

#include "post/canvas.h"
#include "store/result.h"

typedef struct {
    const char *heading, *symbol;
    const char *components[2]; /* a field; or two, to show the length of their vector */
    duet_colour_map map;
    bool singular; /* may spike at corners, so that its extremes are a poor guide to its range */
} duet_quantity;

duet_status duet_draw_field_panel(cairo_t *canvas, duet_box panel, const duet_result *result, size_t frame,
                                  const duet_quantity *quantity, duet_error *err);

#endif
