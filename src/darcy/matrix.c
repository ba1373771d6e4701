#include "darcy/matrix.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static const char PURPOSE[] = "the aquifer's equations";

enum { MOST_IN_ROW = 5 };

/* Only a conductance that is far above the rest of a sealed region's ties it down well. */
static duet_status tie_sealed_regions(const duet_volumes *v, double *diagonal, duet_error *err) {
    int *best = duet_allocate((size_t)v->sealed_count, sizeof *best, PURPOSE, err);
    if (!best) return DUET_E_MEMORY;
    for (int cell = 0; cell < v->cells; cell++) {
        const int region = v->sealed_region[cell];
        if (region >= 0 &&
            (v->sealed_region[best[region]] != region || diagonal[cell] > diagonal[best[region]]))
            best[region] = cell;
    }
    for (int region = 0; region < v->sealed_count; region++) diagonal[best[region]] *= 2;
    free(best);
    return DUET_OK;
}

static duet_status find_diagonal(const duet_volumes *v, const double *conductance, double storage_rate,
                                 double *diagonal, duet_error *err) {
    for (int cell = 0; v->storage && cell < v->cells; cell++)
        diagonal[cell] = storage_rate * v->storage[cell];
    for (int face = 0; face < v->faces; face++) {
        const int cell = duet_cell_of_face(v, face), beyond = v->beyond[face];
        if (beyond == cell) continue;
        diagonal[cell] += conductance[face];
        if (beyond >= 0) diagonal[beyond] += conductance[face];
    }
    return v->sealed_region ? tie_sealed_regions(v, diagonal, err) : DUET_OK;
}

/* On a periodic line of two cells, both faces join the same pair. */
static void add_entry(duet_matrix *matrix, int row, int column, double value) {
    int at = matrix->starts[row];
    while (at < matrix->starts[row + 1] && matrix->columns[at] != column) at++;
    matrix->columns[at] = column;
    matrix->values[at] += value;
    if (at == matrix->starts[row + 1]) matrix->starts[row + 1]++;
}

static void fill_rows(const duet_volumes *v, const double *conductance, const double *diagonal, double scale,
                      duet_matrix *matrix) {
    for (int y = 0, cell = 0; y < v->ny; y++) {
        for (int x = 0; x < v->nx; x++, cell++) {
            matrix->starts[cell + 1] = matrix->starts[cell];
            add_entry(matrix, cell, cell, diagonal[cell] > 0 ? diagonal[cell] / scale : 1);
            const int behind[2] = {x ? cell - 1 : cell + v->nx - 1,
                                   y ? cell - v->nx : cell + v->cells - v->nx};
            for (int axis = 0; axis < 2; axis++) {
                const int ahead = v->beyond[2 * cell + axis];
                if (ahead == cell) continue;
                if (ahead >= 0) add_entry(matrix, cell, ahead, -conductance[2 * cell + axis] / scale);
                if (v->beyond[2 * behind[axis] + axis] == cell)
                    add_entry(matrix, cell, behind[axis], -conductance[2 * behind[axis] + axis] / scale);
            }
        }
    }
}

duet_status duet_darcy_matrix_build(const duet_volumes *volumes, const double *conductance,
                                    double storage_rate, bool is_solved_often, duet_darcy_matrix *matrix,
                                    duet_error *err) {
    duet_darcy_matrix_free(matrix);
    const size_t cells = (size_t)volumes->cells;
    double *diagonal = duet_allocate(cells, sizeof *diagonal, PURPOSE, err);
    duet_matrix entries = {volumes->cells, duet_allocate(cells + 1, sizeof(int), PURPOSE, err),
                           duet_allocate(cells, MOST_IN_ROW * sizeof(int), PURPOSE, err),
                           duet_allocate(cells, MOST_IN_ROW * sizeof(double), PURPOSE, err)};
    duet_status status = diagonal && entries.starts && entries.columns && entries.values
                             ? find_diagonal(volumes, conductance, storage_rate, diagonal, err)
                             : DUET_E_MEMORY;
    if (status == DUET_OK) {
        for (size_t cell = 0; cell < cells; cell++) matrix->scale = fmax(matrix->scale, diagonal[cell]);
        if (matrix->scale == 0) matrix->scale = 1;
        matrix->storage_rate = storage_rate;
        fill_rows(volumes, conductance, diagonal, matrix->scale, &entries);
        const bool *periodic = volumes->problem->geometry.periodic;
        const duet_grid_layout layout = {volumes->nx, volumes->ny, {periodic[0], periodic[1]}};
        status = duet_equations_open(&entries, layout, is_solved_often, &matrix->equations, err);
    }
    free(diagonal);
    free(entries.starts);
    free(entries.columns);
    free(entries.values);
    return status;
}

void duet_darcy_matrix_free(duet_darcy_matrix *matrix) {
    duet_equations_free(matrix->equations);
    *matrix = (duet_darcy_matrix){0};
}
