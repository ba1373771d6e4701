#include "post/profile.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* In cells. Within this, a coordinate that went through decimal text is on the centre or edge that it names.
 */
static const double ROUNDING = 1e-6;

static duet_status check_line(const duet_result *result, const double line[4], duet_error *err) {
    const double dx = result->layout.dx;
    const double size[] = {(double)result->layout.grid.nx * dx, (double)result->layout.grid.ny * dx};
    for (size_t i = 0; i < 4; i++)
        if (line[i] < -ROUNDING * dx || line[i] > size[i % 2] + ROUNDING * dx)
            return duet_fail(
                err, DUET_E_INPUT,
                "--line: the point (%g, %g) is outside the domain, which runs from (0, 0) to (%g, %g)%s.",
                line[i / 2 * 2], line[i / 2 * 2 + 1], size[0], size[1], result->layout.si ? " m" : "");
    if (line[0] == line[2] && line[1] == line[3])
        return duet_fail(err, DUET_E_INPUT, "--line: both ends are at (%g, %g). Give two different points.",
                         line[0], line[1]);
    return DUET_OK;
}

/* Points as shares of the line's length. */
typedef struct {
    double first, gap;
    size_t count;
} spacing;

static spacing at_cell_centres(const double line[4], double dx) {
    const size_t axis = fabs(line[3] - line[1]) > fabs(line[2] - line[0]);
    const double way = line[2 + axis] > line[axis] ? 1 : -1;
    const double from = way * (line[axis] / dx - 0.5), to = way * (line[2 + axis] / dx - 0.5);
    const double first = ceil(from - ROUNDING), last = floor(to + ROUNDING);
    if (last <= first) return (spacing){0, 1, 2};
    return (spacing){fmax(0, first - from) / (to - from), 1 / (to - from), (size_t)(last - first) + 1};
}

duet_status duet_profile_lay(const duet_result *result, const double line[4], size_t count, duet_profile *out,
                             duet_error *err) {
    *out = (duet_profile){0};
    DUET_TRY(check_line(result, line, err));
    const spacing spread = count ? (spacing){0, 1 / (double)duet_size_max(count - 1, 1), count}
                                 : at_cell_centres(line, result->layout.dx);
    if (!(out->points = duet_allocate(spread.count, sizeof *out->points, "a profile", err)))
        return DUET_E_MEMORY;
    const double across = line[2] - line[0], up = line[3] - line[1];
    for (; out->count < spread.count; out->count++) {
        const double share = spread.first + (double)out->count * spread.gap;
        out->points[out->count] =
            (duet_profile_point){share * hypot(across, up), {line[0] + share * across, line[1] + share * up}};
    }
    return DUET_OK;
}

/* The two cells around a coordinate, and which of them holds it. */
typedef struct {
    size_t cells[2], holder;
    double weights[2];
} bracket;

static bracket bracket_of(double in_cells, size_t count, bool periodic) {
    double at = in_cells - 0.5;
    if (fabs(at - round(at)) < ROUNDING) at = round(at);
    if (!periodic) at = fmin(fmax(at, 0), (double)count - 1);
    const double below = floor(at), share = at - below;
    const size_t low = below < 0 ? count - 1 : (size_t)below, next = low + 1 < count ? low + 1 : 0;
    return (bracket){{low, share > 0 ? next : low}, share >= 0.5, {1 - share, share}};
}

static double interpolate(const duet_field_reader *field, bracket x, bracket y, const double *rows) {
    const size_t nx = field->result->layout.grid.nx;
    const uint8_t *solid = duet_result_empty_cells(field->result, field->label.name);
    if (solid[y.cells[y.holder] * nx + x.cells[x.holder]]) return rows[y.holder * nx + x.cells[x.holder]];
    double sum = 0, weights = 0;
    for (size_t j = 0; j < 2; j++)
        for (size_t i = 0; i < 2; i++) {
            const double weight = x.weights[i] * y.weights[j];
            if (weight == 0 || solid[y.cells[j] * nx + x.cells[i]]) continue;
            sum += weight * rows[j * nx + x.cells[i]];
            weights += weight;
        }
    return sum / weights;
}

duet_status duet_profile_sample(const duet_profile *profile, duet_field_reader *field, size_t frame,
                                double *values, duet_error *err) {
    const duet_result *result = field->result;
    const duet_grid grid = result->layout.grid;
    const bool periodic[] = {duet_result_is_periodic(result, 0), duet_result_is_periodic(result, 1)};
    double *rows = duet_allocate(grid.nx, 2 * sizeof *rows, "rows of a field", err);
    size_t held[] = {SIZE_MAX, SIZE_MAX};
    duet_status status = rows ? DUET_OK : DUET_E_MEMORY;
    for (size_t n = 0; n < profile->count && status == DUET_OK; n++) {
        const double *at = profile->points[n].at;
        const bracket x = bracket_of(at[0] / result->layout.dx, grid.nx, periodic[0]),
                      y = bracket_of(at[1] / result->layout.dx, grid.ny, periodic[1]);
        for (size_t j = 0; j < 2 && status == DUET_OK; j++) {
            if (held[j] != y.cells[j])
                status = duet_field_reader_rows(field, frame, y.cells[j], 1, rows + j * grid.nx, err);
            held[j] = y.cells[j];
        }
        values[n] = interpolate(field, x, y, rows);
    }
    free(rows);
    return status;
}
