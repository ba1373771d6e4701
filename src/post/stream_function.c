/* The stream function sums ux up each column. In a steady flow the lattice conserves that sum between any two
 * solids, so errors stay local and each grain has one value. uy only sets the columns' constants: by least
 * squares over all rows, since the error of any one row would streak the whole picture. */
#include "post/derived.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Turns ux into its integral from the bottom edge, in cells. `sums` starts as zeros. */
static void integrate_columns(double *values, size_t nx, size_t ny, double *sums) {
    for (double *row = values; row < values + nx * ny; row += nx)
        for (size_t i = 0; i < nx; i++) {
            const double ux = row[i];
            row[i] = sums[i] + ux / 2;
            sums[i] += ux;
        }
}

/* Whether the cell `offset` along may help to smooth cell i. A solid takes only its own kind, to keep its
 * value. */
static bool is_usable(const uint8_t *solid, size_t nx, size_t i, ptrdiff_t offset) {
    const size_t other = i + (size_t)offset;
    return other < nx && (!solid[i] || solid[other]);
}

/* What the lattice conserves is the flux through a face, the mean of two columns: the columns themselves can
 * alternate. These weights cancel that, and keep a slope. */
static double smoothed(const double *row, const uint8_t *solid, size_t nx, size_t i) {
    const bool left = is_usable(solid, nx, i, -1), right = is_usable(solid, nx, i, 1);
    const double *at = row + i;
    if (left == right) return left ? (at[-1] + 2 * at[0] + at[1]) / 4 : at[0];
    const ptrdiff_t way = right ? 1 : -1;
    return !solid[i] && is_usable(solid, nx, i, 2 * way) ? (3 * at[0] + 2 * at[way] - at[2 * way]) / 4
                                                         : (at[0] + at[way]) / 2;
}

/* Adds to steps[i] how much the row wants column i to rise against the one on its left. */
static void add_steps(const double *integral, const double *uy, size_t nx, double *steps) {
    for (size_t i = 1; i < nx; i++) steps[i] -= (uy[i - 1] + uy[i]) / 2 + integral[i] - integral[i - 1];
}

duet_status duet_derive_stream_function(const duet_result *result, size_t frame, size_t first_row,
                                        size_t rows, double *values, duet_error *err) {
    const size_t nx = result->layout.grid.nx;
    double *steps = duet_allocate(nx, 2 * sizeof *steps, "rows of a field", err);
    if (!steps) return DUET_E_MEMORY;
    double *row = steps + nx;
    duet_status status = duet_result_read(result, frame, "ux", first_row, rows, values, err);
    if (status == DUET_OK) integrate_columns(values, nx, rows, row);
    for (size_t j = 0; j < rows && status == DUET_OK; j++) {
        memcpy(row, values + j * nx, nx * sizeof *row);
        for (size_t i = 0; i < nx; i++)
            values[j * nx + i] = smoothed(row, result->layout.solid + j * nx, nx, i);
        status = duet_result_read(result, frame, "uy", first_row + j, 1, row, err);
        add_steps(values + j * nx, row, nx, steps);
    }
    for (size_t i = 1; i < nx; i++) steps[i] = steps[i - 1] + steps[i] / (double)rows;
    for (size_t j = 0; j < rows; j++)
        for (size_t i = 0; i < nx; i++)
            values[j * nx + i] = (values[j * nx + i] + steps[i]) * result->layout.dx;
    free(steps);
    return status;
}
