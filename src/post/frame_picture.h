/* A frame of a result as a figure: a title, and a panel for each field. */
#ifndef DUET_POST_FRAME_PICTURE_H
#define DUET_POST_FRAME_PICTURE_H

#include "post/field_panel.h"
#include "post/figure.h"

/* The view, with the window and scale that it leaves out filled in. */
duet_view duet_view_completed(const duet_view *view, const duet_result *result);

/* For a completed view. */
duet_figure duet_view_figure(const duet_view *view, size_t panels);

/* A canvas with the view's title, and the frame's step and time. */
cairo_t *duet_frame_canvas(const duet_result *result, size_t frame, const duet_view *view,
                           const duet_figure *figure);

/* Each field has a scale of its own. Give *out to cairo_destroy whatever the status. */
duet_status duet_frame_picture(const duet_result *result, size_t frame, const char *const *fields,
                               size_t field_count, const duet_view *view, cairo_t **out, duet_error *err);

/* Draws one field to a file, as duet_canvas_save does. */
duet_status duet_frame_picture_save(const duet_result *result, size_t frame, const char *field,
                                    const duet_view *view, const char *path, duet_error *err);

#endif
