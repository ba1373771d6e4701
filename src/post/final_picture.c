#include "base/path.h"
#include "post/field_panel.h"
#include "post/figure.h"
#include "post/pictures.h"
#include "post/ticks.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const duet_quantity quantities[] = {
    {"Speed", "|u|", {"ux", "uy"}, DUET_MAP_LAGOON, false},
    {"Pressure", "p", {"pressure"}, DUET_MAP_ICE, true},
    {"Scalar", "c", {"scalar"}, DUET_MAP_DYE, false},
};

static duet_status draw_last_frame(const duet_result *result, const char *title, const char *path,
                                   duet_error *err) {
    const duet_quantity *shown[DUET_COUNT(quantities)];
    size_t panels = 0;
    for (size_t i = 0; i < DUET_COUNT(quantities); i++)
        if (duet_result_has(result, quantities[i].components[0])) shown[panels++] = &quantities[i];
    if (result->frame_count == 0 || panels == 0)
        return duet_fail(err, DUET_E_INPUT,
                         "%s: the result has no frame of speed, pressure or scalar to draw", path);

    const size_t frame = result->frame_count - 1;
    const duet_grid grid = result->layout.grid;
    const bool si = result->layout.si;
    char details[192];
    snprintf(details, sizeof details, "step %" PRIu64 ", t = %s; %zu \u00d7 %zu cells%s",
             result->steps[frame], duet_quantity_text(result->times[frame], si ? "s" : "").text, grid.nx,
             grid.ny, si ? "" : "; lattice units");
    const duet_figure figure = duet_figure_arrange(grid.nx, grid.ny, panels);
    cairo_t *canvas = duet_figure_start(&figure, title, details);
    duet_status status = DUET_OK;
    for (size_t i = 0; i < panels && status == DUET_OK; i++)
        status = duet_draw_field_panel(canvas, duet_figure_panel(&figure, i), result, frame, shown[i], err);
    if (status == DUET_OK) status = duet_canvas_save(canvas, path, err);
    cairo_destroy(canvas);
    return status;
}

duet_status duet_draw_final(const char *folder, const char *title, duet_error *err) {
    duet_result result;
    DUET_TRY(duet_result_open(folder, &result, err));
    char *path = duet_path_join(folder, "final.png", err);
    const duet_status status = path ? draw_last_frame(&result, title, path, err) : DUET_E_MEMORY;
    free(path);
    duet_result_close(&result);
    return status;
}
