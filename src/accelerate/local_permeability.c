#include "accelerate/local_permeability.h"

#include "base/memory.h"
#include "problem/cells.h"
#include "problem/sides.h"
#include "problem/tight_cells.h"

#include <stdlib.h>

/* A row or a column, followed cell by cell. */
typedef struct {
    const uint8_t *solid;
    const double *tightness; /* or NULL */
    size_t count, stride;
    double beyond[2]; /* the open cells that lie past each end before a wall */
    size_t from, to;  /* the run of open cells at hand */
} line;

static bool is_wall_like(const double *tightness, size_t cell) {
    return tightness && tightness[cell] > DUET_WALL_LIKE;
}

static size_t open_cells_from(const line *l, size_t index, int step) {
    size_t cells = 0;
    for (; index < l->count && !l->solid[index * l->stride] && !is_wall_like(l->tightness, index * l->stride);
         index += (size_t)step)
        cells++;
    return cells;
}

/* A side that does not hold the fluid back acts as a mirror. */
static line line_along(const duet_problem *problem, const double *tightness, int axis, size_t index) {
    const duet_geometry *geometry = &problem->geometry;
    const size_t first = axis ? index : index * geometry->nx;
    line l = {.solid = geometry->solid + first,
              .tightness = tightness ? tightness + first : NULL,
              .count = duet_cells_along(geometry, axis),
              .stride = axis ? geometry->nx : 1};
    const size_t ends[2] = {open_cells_from(&l, 0, 1), open_cells_from(&l, l.count - 1, -1)};
    for (int end = 0; end < 2; end++)
        l.beyond[end] = geometry->periodic[axis]                                ? (double)ends[!end]
                        : duet_holds_back(problem->spec, 2 * axis + end, index) ? 0
                                                                                : (double)ends[end];
    /* With no wall at all, the line resists little, but not so little as to spoil the pressure's equations.
     */
    if (ends[0] == l.count && l.beyond[0] > 0 && l.beyond[1] > 0)
        l.beyond[0] = l.beyond[1] = (double)(geometry->nx + geometry->ny);
    return l;
}

/* For a line's fluid cells, in rising order. */
static double resistivity_across(line *l, size_t index) {
    if (index >= l->to) {
        l->from = index;
        l->to = index + open_cells_from(l, index, 1);
    }
    const double before = (double)(index - l->from) + 0.5 + (l->from == 0 ? l->beyond[0] : 0);
    const double after = (double)(l->to - index) - 0.5 + (l->to == l->count ? l->beyond[1] : 0);
    return 2 / (before * after);
}

static void add_up(const duet_problem *problem, const double *tightness, duet_cells subgrid, line *columns,
                   float *resistivity) {
    const duet_geometry *geometry = &problem->geometry;
    const double area = geometry->dx * geometry->dx;
    for (size_t x = 0; x < geometry->nx; x++) columns[x] = line_along(problem, tightness, 1, x);
    for (size_t y = 0, cell = 0; y < geometry->ny; y++) {
        line row = line_along(problem, tightness, 0, y);
        for (size_t x = 0; x < geometry->nx; x++, cell++)
            if (is_wall_like(tightness, cell))
                resistivity[cell] = (float)tightness[cell];
            else if (!geometry->solid[cell])
                resistivity[cell] = (float)(resistivity_across(&row, x) + resistivity_across(&columns[x], y) +
                                            area * duet_cells_at(subgrid, cell));
    }
}

duet_status duet_local_resistivity(const duet_problem *problem, const double *tightness, float *resistivity,
                                   duet_error *err) {
    line *columns = duet_allocate(problem->geometry.nx, sizeof *columns, "the pore network", err);
    if (!columns) return DUET_E_MEMORY;
    duet_cells subgrid;
    const duet_status status = duet_resistivity_cells(problem, &subgrid, err);
    if (status == DUET_OK) add_up(problem, tightness, subgrid, columns, resistivity);
    free(subgrid.values);
    free(columns);
    return status;
}
