/* Streamlines of a flow that has no stream function, found by following its velocity. */
#ifndef DUET_POST_TRACING_H
#define DUET_POST_TRACING_H

#include "post/raster.h"

/* In shares of a panel's width and height, from its bottom left. */
typedef struct {
    double x, y;
} duet_panel_point;

typedef struct {
    const duet_raster *ux, *uy;
    duet_box panel;
    int count; /* of lines side by side across the panel's shorter side */
    void (*add_piece)(void *context, duet_panel_point from, duet_panel_point to); /* `to` is downstream */
    void *context;
} duet_tracing;

void duet_trace_streamlines(const duet_tracing *tracing);

#endif
