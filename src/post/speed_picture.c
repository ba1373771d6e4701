#include "post/speed_picture.h"

#include "base/memory.h"
#include "post/chart.h"

#include <math.h>
#include <stdlib.h>

static double side_of(const duet_bench_result *result) {
    return sqrt((double)result->nx * (double)result->ny);
}

static int smallest_first(const void *a, const void *b) {
    return (side_of(a) > side_of(b)) - (side_of(a) < side_of(b));
}

duet_status duet_draw_speed(duet_bench_result *results, size_t count, double roofline, const char *details,
                            const char *path, duet_error *err) {
    double *sides = duet_allocate(3 * count, sizeof *sides, "the plot", err);
    if (!sides) return DUET_E_MEMORY;
    double *all = sides + count, *fluid = all + count;
    qsort(results, count, sizeof *results, smallest_first);
    for (size_t i = 0; i < count; i++) {
        sides[i] = side_of(&results[i]);
        all[i] = results[i].mlups;
        fluid[i] = results[i].fluid_mlups;
    }
    const duet_curve curves[] = {{"all cells", sides, all, count, DUET_LINE_AND_MARKERS},
                                 {"fluid cells", sides, fluid, count, DUET_LINE_AND_MARKERS}};
    const duet_chart chart = {.title = "Speed against size",
                              .details = details,
                              .x = {"side of a square of as many cells", NULL, .logarithmic = true},
                              .y = {"million updates a second", NULL, .from_zero = true},
                              .curves = curves,
                              .curve_count = DUET_COUNT(curves),
                              .levels = &(duet_level){"one-step roofline", roofline},
                              .level_count = 1};
    const duet_status status = duet_chart_save(&chart, path, err);
    free(sides);
    return status;
}
