#include "post/frame_picture.h"

#include "base/path.h"
#include "post/pictures.h"
#include "post/quantity.h"
#include "post/ticks.h"
#include "store/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

duet_view duet_view_completed(const duet_view *view, const duet_result *result) {
    duet_view whole = *view;
    if (view->window.nx == 0)
        whole.window = (duet_window){0, 0, result->layout.grid.nx, result->layout.grid.ny};
    if (view->scale == 0) whole.scale = 1;
    return whole;
}

duet_figure duet_view_figure(const duet_view *view, size_t panels) {
    const duet_figure figure = duet_figure_arrange(view->window.nx, view->window.ny, panels);
    return view->title ? figure : duet_figure_untitled(figure);
}

cairo_t *duet_frame_canvas(const duet_result *result, size_t frame, const duet_view *view,
                           const duet_figure *figure) {
    if (!view->title) return duet_canvas_create(figure->width, figure->height);
    const duet_grid grid = result->layout.grid;
    const bool si = result->layout.si, is_part = view->window.nx < grid.nx || view->window.ny < grid.ny;
    char details[192];
    snprintf(details, sizeof details, "step %" PRIu64 ", t = %s; %s%zu \u00d7 %zu cells%s",
             result->steps[frame], duet_quantity_text(result->times[frame], si ? "s" : "").text,
             is_part ? "part of " : "", grid.nx, grid.ny, si ? "" : "; lattice units");
    return duet_figure_start(figure, view->title, details);
}

static duet_status draw_panel(const duet_result *result, size_t frame, const char *field,
                              const duet_view *view, duet_box box, cairo_t *canvas, duet_error *err) {
    duet_field_panel panel;
    duet_status status = duet_field_panel_open(result, field, view, box, &panel, err);
    if (status == DUET_OK) status = duet_field_panel_survey(&panel, frame, err);
    if (status == DUET_OK) status = duet_field_panel_draw(&panel, frame, canvas, err);
    duet_field_panel_close(&panel);
    return status;
}

duet_status duet_frame_picture(const duet_result *result, size_t frame, const char *const *fields,
                               size_t field_count, const duet_view *view, cairo_t **out, duet_error *err) {
    const duet_view whole = duet_view_completed(view, result);
    const duet_figure figure = duet_view_figure(&whole, field_count);
    *out = duet_frame_canvas(result, frame, &whole, &figure);
    for (size_t i = 0; i < field_count; i++)
        DUET_TRY(draw_panel(result, frame, fields[i], &whole, duet_figure_panel(&figure, i), *out, err));
    return DUET_OK;
}

static duet_status save_fields(const duet_result *result, size_t frame, const char *const *fields,
                               size_t field_count, const duet_view *view, const char *path, duet_error *err) {
    cairo_t *canvas;
    duet_status status = duet_frame_picture(result, frame, fields, field_count, view, &canvas, err);
    if (status == DUET_OK)
        status = duet_canvas_save(canvas, duet_view_completed(view, result).scale, path, err);
    cairo_destroy(canvas);
    return status;
}

duet_status duet_frame_picture_save(const duet_result *result, size_t frame, const char *field,
                                    const duet_view *view, const char *path, duet_error *err) {
    return save_fields(result, frame, &field, 1, view, path, err);
}

duet_status duet_draw_frame(const duet_result *result, size_t frame, const char *field, const char *title,
                            const char *path, duet_error *err) {
    return duet_frame_picture_save(result, frame, field, &(duet_view){.title = title}, path, err);
}

duet_status duet_draw_final(const char *folder, const char *title, duet_error *err) {
    duet_result result;
    DUET_TRY(duet_result_open(folder, &result, err));
    const char *fields[DUET_MAX_FIELDS] = {"solid"}; /* if no field is stored */
    const size_t count = duet_main_fields(&result, fields);
    char *path = duet_path_join(folder, DUET_FINAL_PICTURE_NAME, err);
    const duet_status status = path ? save_fields(&result, result.frame_count - 1, fields, count ? count : 1,
                                                  &(duet_view){.title = title}, path, err)
                                    : DUET_E_MEMORY;
    free(path);
    duet_result_close(&result);
    return status;
}
