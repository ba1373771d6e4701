#include "curves/plot.h"

#include "base/memory.h"
#include "base/path.h"
#include "post/chart.h"
#include "store/names.h"

#include <stdlib.h>

/* `columns` holds one column after another. */
static duet_curve curve_of(const duet_course *course, const double *columns, int branch, int column,
                           const char *name) {
    size_t first = 0, count = 0;
    for (size_t i = 0; i < course->count; i++) {
        first += course->rows[i].branch < branch;
        count += course->rows[i].branch == branch;
    }
    return (duet_curve){name, columns + first, columns + (size_t)column * course->count + first, count,
                        DUET_LINE_AND_MARKERS};
}

static duet_status save_stacked(const duet_chart charts[2], const char *path, duet_error *err) {
    cairo_t *parts[2] = {duet_chart_draw(&charts[0]), duet_chart_draw(&charts[1])};
    const duet_box upper = duet_canvas_extent(parts[0]), lower = duet_canvas_extent(parts[1]);
    cairo_t *canvas = duet_canvas_create(fmax(upper.width, lower.width), upper.height + lower.height);
    for (int i = 0; i < 2; i++) {
        cairo_set_source_surface(canvas, cairo_get_target(parts[i]), 0, i * upper.height);
        cairo_paint(canvas);
        cairo_destroy(parts[i]);
    }
    const duet_status status = duet_canvas_save(canvas, 1, path, err);
    cairo_destroy(canvas);
    return status;
}

static duet_status draw(const duet_course *course, const double *columns, const char *path, duet_error *err) {
    static const char *const names[DUET_BRANCHES][2] = {{"first, drainage", "second, drainage"},
                                                        {"first, imbibition", "second, imbibition"}};
    const duet_case *spec = course->geometry->spec;
    const int branches = course->rows[course->count - 1].branch + 1;
    duet_curve pressures[DUET_BRANCHES], permeabilities[2 * DUET_BRANCHES];
    for (int branch = 0; branch < branches; branch++) {
        pressures[branch] = curve_of(course, columns, branch, DUET_CURVE_PRESSURE, duet_branch_names[branch]);
        for (int fluid = 0; fluid < 2; fluid++)
            permeabilities[2 * branch + fluid] =
                curve_of(course, columns, branch, DUET_CURVE_PERMEABILITY + fluid, names[branch][fluid]);
    }
    const duet_chart_axis saturation = {"saturation of the second fluid", NULL, .from_zero = true};
    const duet_chart charts[2] = {{"Capillary pressure",
                                   spec->name,
                                   saturation,
                                   {"pressure", spec->si ? "Pa" : NULL, .from_zero = true},
                                   pressures,
                                   .curve_count = (size_t)branches},
                                  {"Relative permeabilities",
                                   spec->name,
                                   saturation,
                                   {"relative permeability", NULL, .from_zero = true},
                                   permeabilities,
                                   .curve_count = 2 * (size_t)branches}};
    return save_stacked(charts, path, err);
}

duet_status duet_plot_curves(const duet_course *course, const char *folder, duet_error *err) {
    double *columns = duet_allocate(course->count, DUET_CURVE_COLUMNS * sizeof *columns, "the plot", err);
    char *path = duet_path_join(folder, DUET_CURVES_PICTURE_NAME, err);
    for (size_t i = 0; columns && i < course->count * DUET_CURVE_COLUMNS; i++)
        columns[i] = course->rows[i % course->count].values[i / course->count];
    const duet_status status = columns && path ? draw(course, columns, path, err) : DUET_E_MEMORY;
    free(columns);
    free(path);
    return status;
}
