#include "post/animation.h"

#include "base/memory.h"
#include "post/frame_picture.h"
#include "post/gif.h"
#include "store/atomic.h"

typedef struct {
    const duet_result *result;
    const char *path;
    duet_reel reel;
    duet_figure figure;
    duet_field_panel panel;
    duet_palette palette;
} animation;

static size_t frame_after(duet_reel reel, size_t frame) {
    return frame == reel.last ? frame + 1 : duet_size_min(frame + reel.every, reel.last);
}

static duet_status add_frame(animation *film, size_t frame, duet_gif *gif, duet_error *err) {
    const duet_view *view = &film->panel.view;
    cairo_t *canvas = duet_frame_canvas(film->result, frame, view, &film->figure);
    cairo_surface_t *image = NULL;
    duet_status status = duet_field_panel_draw(&film->panel, frame, canvas, err);
    if (status == DUET_OK) status = duet_canvas_pixels(canvas, view->scale, &image, err);
    if (status == DUET_OK) status = duet_gif_add(gif, image, err);
    cairo_surface_destroy(image);
    cairo_destroy(canvas);
    return status;
}

static duet_status write_frames(FILE *stream, void *context, duet_error *err) {
    animation *film = context;
    const duet_reel reel = film->reel;
    duet_gif gif = {stream, film->path, &film->palette, .frames_a_second = reel.frames_a_second};
    duet_status status = DUET_OK;
    for (size_t frame = reel.first; frame <= reel.last && status == DUET_OK; frame = frame_after(reel, frame))
        status = add_frame(film, frame, &gif, err);
    return duet_gif_finish(&gif, status, err);
}

static duet_status prepare(animation *film, const char *field, const duet_view *view, duet_error *err) {
    duet_field_panel *panel = &film->panel;
    film->figure = duet_view_figure(view, 1);
    DUET_TRY(
        duet_field_panel_open(film->result, field, view, duet_figure_panel(&film->figure, 0), panel, err));
    for (size_t frame = film->reel.first; frame <= film->reel.last; frame = frame_after(film->reel, frame))
        DUET_TRY(duet_field_panel_survey(panel, frame, err));
    const bool blends = view->streamlines || duet_raster_has_blends(&panel->field.raster);
    return duet_palette_create(&panel->colours, blends, &film->palette, err);
}

duet_status duet_animation_save(const duet_result *result, duet_reel reel, const char *field,
                                const duet_view *view, const char *path, duet_error *err) {
    const duet_view whole = duet_view_completed(view, result);
    animation film = {.result = result, .path = path, .reel = reel};
    duet_status status = prepare(&film, field, &whole, err);
    if (status == DUET_OK) status = duet_write_stream_atomically(path, write_frames, &film, err);
    duet_palette_free(&film.palette);
    duet_field_panel_close(&film.panel);
    return status;
}
