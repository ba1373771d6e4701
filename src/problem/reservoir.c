#include "problem/reservoir.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define PURPOSE "an outflow's pressure"

bool duet_next_outflow_cell(const duet_problem *problem, duet_edge_cell *edge) {
    while (duet_next_edge_cell(problem->spec, &problem->geometry, edge))
        if (edge->segment && edge->segment->condition.flow == DUET_OUTFLOW) return true;
    return false;
}

/* A layer that no outflow lies along is like the nearest below that has one, or else like the first. */
static duet_status stack_layers(const duet_problem *problem, int axis, duet_reservoir *reservoir,
                                duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    const size_t count = duet_cells_along(geometry, axis);
    double *faces = reservoir->pressures[axis] = duet_allocate(count + 1, sizeof *faces, PURPOSE, err);
    if (!faces) return DUET_E_MEMORY;
    if (geometry->periodic[axis]) return DUET_OK;
    const double first = duet_fluid_density(problem, 0), rise = duet_fluid_density(problem, 1) - first;
    double *densities = faces + 1, density = 0;
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL; duet_next_outflow_cell(problem, &edge);) {
        if (duet_side_axis(edge.side) == axis) continue;
        densities[edge.cell[axis]] =
            first + rise * duet_cells_at(reservoir->share, edge.cell[1] * geometry->nx + edge.cell[0]);
        if (density == 0) density = densities[edge.cell[axis]];
    }
    for (size_t i = 0; i < count; i++) {
        if (densities[i] > 0) density = densities[i];
        faces[i + 1] = faces[i] + density * problem->spec->flow.acceleration[axis] * geometry->dx;
    }
    return DUET_OK;
}

duet_status duet_reservoir_open(const duet_problem *problem, duet_reservoir *out, duet_error *err) {
    const double *acceleration = problem->spec->flow.acceleration;
    duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
    *out = (duet_reservoir){0};
    if (!problem->physics.first_share || (acceleration[0] == 0 && acceleration[1] == 0) ||
        !duet_next_outflow_cell(problem, &edge))
        return DUET_OK;
    DUET_TRY(problem->physics.first_share(problem, &out->share, err));
    for (int axis = 0; axis < 2; axis++) DUET_TRY(stack_layers(problem, axis, out, err));
    double sum = 0, cells = 0;
    do {
        sum += duet_reservoir_pressure(problem, out, edge.at);
        cells++;
    } while (duet_next_outflow_cell(problem, &edge));
    out->level = -sum / cells;
    return DUET_OK;
}

void duet_reservoir_close(duet_reservoir *reservoir) {
    free(reservoir->share.values);
    free(reservoir->pressures[0]);
    free(reservoir->pressures[1]);
    *reservoir = (duet_reservoir){0};
}

double duet_reservoir_pressure(const duet_problem *problem, const duet_reservoir *reservoir,
                               const double at[2]) {
    double pressure = reservoir->level;
    for (int axis = 0; axis < 2 && duet_has_reservoir(reservoir); axis++) {
        const double place = at[axis] / problem->geometry.dx,
                     cell =
                         fmin(fmax(floor(place), 0), (double)duet_cells_along(&problem->geometry, axis) - 1),
                     *face = reservoir->pressures[axis] + (size_t)cell;
        pressure += face[0] + (place - cell) * (face[1] - face[0]);
    }
    return pressure;
}
