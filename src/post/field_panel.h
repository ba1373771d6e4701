/* One field of a result, drawn with its axes and colour bar. */
#ifndef DUET_POST_FIELD_PANEL_H
#define DUET_POST_FIELD_PANEL_H

#include "post/field_reader.h"
#include "post/raster.h"

/* A field, with the frame that was read last and the range of those surveyed. */
typedef struct {
    duet_field_reader reader;
    duet_raster raster;
    size_t frame;
    double low, high;
} duet_panel_layer;

typedef struct {
    duet_view view;
    duet_box box;
    duet_panel_layer field, stream; /* the second only for streamlines */
    duet_panel_layer ux, uy;        /* in its place, if they are traced */
    bool traced;
    duet_colour_scale colours; /* spans the frames surveyed so far */
    double least, most;        /* of the field in those frames, its outliers included */
} duet_field_panel;

/* The view's window and scale must be filled in. Close *out whatever the status. */
duet_status duet_field_panel_open(const duet_result *result, const char *field, const duet_view *view,
                                  duet_box box, duet_field_panel *out, duet_error *err);
void duet_field_panel_close(duet_field_panel *panel);

/* Makes the colours and the streamlines' levels cover a frame. Survey all frames before drawing any. */
duet_status duet_field_panel_survey(duet_field_panel *panel, size_t frame, duet_error *err);

duet_status duet_field_panel_draw(duet_field_panel *panel, size_t frame, cairo_t *canvas, duet_error *err);

#endif
