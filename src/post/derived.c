#include "post/derived.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* The farthest cell that a derivative uses. */
enum { REACH = 2 };

duet_status duet_derive_solid(const duet_result *result, size_t frame, size_t first_row, size_t rows,
                              double *values, duet_error *err) {
    const size_t nx = result->layout.grid.nx;
    DUET_TRY(duet_result_follow_walls(result, frame, err));
    for (size_t i = 0; i < rows * nx; i++) values[i] = result->layout.solid[first_row * nx + i] != 0;
    return DUET_OK;
}

duet_status duet_derive_speed(const duet_result *result, size_t frame, size_t first_row, size_t rows,
                              double *values, duet_error *err) {
    const size_t cells = rows * result->layout.grid.nx;
    double *uy = duet_allocate(cells, sizeof *uy, "rows of a field", err);
    duet_status status =
        uy ? duet_result_read(result, frame, "ux", first_row, rows, values, err) : DUET_E_MEMORY;
    if (status == DUET_OK) status = duet_result_read(result, frame, "uy", first_row, rows, uy, err);
    for (size_t i = 0; status == DUET_OK && i < cells; i++)
        values[i] = sqrt(values[i] * values[i] + uy[i] * uy[i]);
    free(uy);
    return status;
}

typedef struct {
    size_t cells;
    bool periodic;
} axis;

/* The cell `offset` along from `index`; SIZE_MAX if that is outside the domain. */
static size_t shifted(axis along, size_t index, ptrdiff_t offset) {
    const ptrdiff_t count = (ptrdiff_t)along.cells, at = (ptrdiff_t)index + offset;
    if (at >= 0 && at < count) return (size_t)at;
    return along.periodic ? (size_t)((at % count + count) % count) : SIZE_MAX;
}

typedef enum { FLUID, SOLID, OUTSIDE } cell_kind;

/* A fluid cell, at REACH, and its neighbours along an axis. */
typedef struct {
    cell_kind kinds[2 * REACH + 1];
    double values[2 * REACH + 1];
} stencil;

/* The slope per cell, of second order. Beside a wall it uses fluid cells alone, since the wall may be curved,
 * moving or slippery. Only a gap too narrow for that is taken to have no slip half a cell away. */
static double slope(const stencil *line) {
    const cell_kind *kind = line->kinds + REACH;
    const double *u = line->values + REACH;
    if (kind[-1] == FLUID && kind[1] == FLUID) return (u[1] - u[-1]) / 2;
    if (kind[-1] != FLUID && kind[1] != FLUID) return 0;
    const ptrdiff_t way = kind[1] == FLUID ? 1 : -1;
    if (kind[2 * way] == FLUID) return (double)way * (4 * u[way] - 3 * u[0] - u[2 * way]) / 2;
    return (double)way * (kind[-way] == SOLID ? u[0] + u[way] / 3 : u[way] - u[0]);
}

typedef struct {
    axis x, y;
    const uint8_t *solid;
} domain;

/* `ux` and `uy` point to row j, and `ux` has REACH rows on either side. */
static double curl(const domain *box, size_t i, size_t j, const double *ux, const double *uy) {
    const size_t nx = box->x.cells;
    stencil across, up;
    for (ptrdiff_t offset = -REACH; offset <= REACH; offset++) {
        const size_t column = shifted(box->x, i, offset), row = shifted(box->y, j, offset);
        across.kinds[REACH + offset] = column == SIZE_MAX            ? OUTSIDE
                                       : box->solid[j * nx + column] ? SOLID
                                                                     : FLUID;
        across.values[REACH + offset] = column == SIZE_MAX ? 0 : uy[column];
        up.kinds[REACH + offset] = row == SIZE_MAX ? OUTSIDE : box->solid[row * nx + i] ? SOLID : FLUID;
        up.values[REACH + offset] = (ux + offset * (ptrdiff_t)nx)[i];
    }
    return slope(&across) - slope(&up);
}

static duet_status read_ux_with_margins(const duet_result *result, size_t frame, axis y, size_t first_row,
                                        size_t rows, double *ux, duet_error *err) {
    for (size_t k = 0, count; k < rows + 2 * (size_t)REACH; k += count) {
        const size_t row = shifted(y, first_row + k, -REACH);
        count = k == REACH ? rows : 1;
        if (row != SIZE_MAX)
            DUET_TRY(duet_result_read(result, frame, "ux", row, count, ux + k * result->layout.grid.nx, err));
    }
    return DUET_OK;
}

duet_status duet_derive_vorticity(const duet_result *result, size_t frame, size_t first_row, size_t rows,
                                  double *values, duet_error *err) {
    if (rows == 0) return DUET_OK;
    const duet_result_layout *layout = &result->layout;
    const size_t nx = layout->grid.nx;
    const domain box = {{nx, duet_result_is_periodic(result, 0)},
                        {layout->grid.ny, duet_result_is_periodic(result, 1)},
                        layout->solid};
    double *uy = duet_allocate(2 * (rows + REACH), nx * sizeof *uy, "rows of a field", err);
    if (!uy) return DUET_E_MEMORY;
    double *ux = uy + rows * nx;
    duet_status status = duet_result_read(result, frame, "uy", first_row, rows, uy, err);
    if (status == DUET_OK) status = read_ux_with_margins(result, frame, box.y, first_row, rows, ux, err);
    for (size_t k = 0; status == DUET_OK && k < rows; k++)
        for (size_t i = 0, j = first_row + k; i < nx; i++)
            values[k * nx + i] =
                box.solid[j * nx + i] ? 0 : curl(&box, i, j, ux + (k + REACH) * nx, uy + k * nx) / layout->dx;
    free(uy);
    return status;
}
