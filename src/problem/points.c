#include "problem/points.h"

#include "base/memory.h"
#include "kernels/d2q9.h"

#include <stdlib.h>

/* Below this, a weight is only the rounding of a place at a cell's centre. */
static const double LEAST_WEIGHT = 1e-9;

duet_stencil duet_stencil_at(const duet_geometry *geometry, const double at[2]) {
    duet_stencil s = {.total = 0};
    for (int corner = 0; corner < DUET_CORNERS; corner++) {
        int cell[2];
        double weight = 1;
        for (int axis = 0; axis < 2; axis++) {
            const int count = (int)duet_cells_along(geometry, axis);
            const double place = at[axis] / geometry->dx - 0.5;
            cell[axis] = (int)floor(place) + (corner >> axis & 1);
            weight *= 1 - fabs(place - cell[axis]);
            if (!geometry->periodic[axis] && (cell[axis] < 0 || cell[axis] >= count)) weight = 0;
            cell[axis] = duet_wrap(cell[axis], count);
        }
        s.x[corner] = cell[0];
        s.y[corner] = cell[1];
        s.weight[corner] = geometry->solid[(size_t)cell[1] * geometry->nx + (size_t)cell[0]] ? 0 : weight;
        s.total += s.weight[corner];
    }
    return s;
}

static int by_cell(const void *a, const void *b) {
    const duet_well_cell *left = a, *right = b;
    if (left->cell != right->cell) return left->cell < right->cell ? -1 : 1;
    if (left->well != right->well) return left->well < right->well ? -1 : 1;
    return left->corner - right->corner;
}

duet_status duet_list_well_cells(const duet_problem *problem, duet_well_cell **out, size_t *count,
                                 duet_error *err) {
    const duet_case *spec = problem->spec;
    *count = 0;
    if (!(*out = duet_allocate(spec->well_count, DUET_CORNERS * sizeof **out, "the wells", err)))
        return DUET_E_MEMORY;
    for (size_t well = 0; well < spec->well_count; well++) {
        const duet_stencil s = duet_stencil_at(&problem->geometry, spec->wells[well].at);
        for (int i = 0; i < DUET_CORNERS; i++)
            if (s.weight[i] > LEAST_WEIGHT * s.total)
                (*out)[(*count)++] = (duet_well_cell){(size_t)s.y[i] * problem->geometry.nx + (size_t)s.x[i],
                                                      well, i, s.weight[i]};
    }
    qsort(*out, *count, sizeof **out, by_cell);
    return DUET_OK;
}
