#include "models/phase_field/phase_field.h"

#include "base/memory.h"
#include "problem/estimate.h"
#include "problem/reservoir.h"

#include <stdlib.h>

typedef struct {
    double cells, share, pressure;
} layer;

static bool is_borne(const duet_problem *problem, int axis) {
    return problem->spec->flow.acceleration[axis] != 0 && !problem->geometry.periodic[axis] &&
           !duet_lies_between_pressures(&problem->survey, axis);
}

/* Returns the pressure that counts as 0: that on a pressure side at either end, or else the mean. */
static double stack_layers(const duet_problem *problem, int axis, layer *layers) {
    const duet_case *spec = problem->spec;
    const double first = duet_fluid_density(problem, 0), rise = duet_fluid_density(problem, 1) - first;
    double on_edge = 0, sum = 0;
    for (layer *at = layers; at != layers + duet_cells_along(&problem->geometry, axis); at++) {
        const double density = at->cells > 0 ? first + rise * at->share / at->cells : 0;
        const double weight = density * spec->flow.acceleration[axis] * problem->geometry.dx;
        at->pressure = on_edge + weight / 2;
        on_edge += weight;
        sum += at->cells * at->pressure;
    }
    const duet_range *ends = &problem->survey.pressures[axis ? DUET_BOTTOM : DUET_LEFT];
    if (!duet_range_is_empty(ends[0])) return 0;
    return duet_range_is_empty(ends[1]) ? sum / (double)problem->geometry.fluid_cells : on_edge;
}

static duet_status add_weight(const duet_problem *problem, int axis, duet_cells share, double *pressure,
                              duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    layer *layers =
        duet_allocate(duet_cells_along(geometry, axis), sizeof *layers, "the first pressure", err);
    if (!layers) return DUET_E_MEMORY;
    for (size_t y = 0, cell = 0; y < geometry->ny; y++) {
        for (size_t x = 0; x < geometry->nx; x++, cell++) {
            if (geometry->solid[cell]) continue;
            layers[axis ? y : x].cells++;
            layers[axis ? y : x].share += duet_cells_at(share, cell);
        }
    }
    const double zero = stack_layers(problem, axis, layers);
    for (size_t y = 0, cell = 0; y < geometry->ny; y++)
        for (size_t x = 0; x < geometry->nx; x++, cell++)
            pressure[cell] += layers[axis ? y : x].pressure - zero;
    free(layers);
    return DUET_OK;
}

static duet_status level_with_outflows(const duet_problem *problem, double *pressure, duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    duet_reservoir reservoir;
    const duet_status status = duet_reservoir_open(problem, &reservoir, err);
    double shortfall = 0, cells = 0;
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         status == DUET_OK && duet_has_reservoir(&reservoir) && duet_next_outflow_cell(problem, &edge);
         cells++) {
        const double at[2] = {((double)edge.cell[0] + 0.5) * geometry->dx,
                              ((double)edge.cell[1] + 0.5) * geometry->dx};
        shortfall += duet_reservoir_pressure(problem, &reservoir, at) -
                     pressure[edge.cell[1] * geometry->nx + edge.cell[0]];
    }
    for (size_t cell = 0; cells > 0 && cell < geometry->nx * geometry->ny; cell++)
        pressure[cell] += shortfall / cells;
    duet_reservoir_close(&reservoir);
    return status;
}

duet_status duet_hydrostatic_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    *out = (duet_cells){.uniform = problem->scales.pressure_offset};
    if (!is_borne(problem, 0) && !is_borne(problem, 1)) return DUET_OK;
    if (!(out->values = duet_allocate(cells, sizeof(double), "the first pressure", err)))
        return DUET_E_MEMORY;
    for (size_t cell = 0; cell < cells; cell++) out->values[cell] = out->uniform;
    duet_cells share;
    duet_status status = duet_initial_share(problem, duet_carried_field(&problem->physics), &share, err);
    for (int axis = 0; axis < 2 && status == DUET_OK; axis++)
        if (is_borne(problem, axis)) status = add_weight(problem, axis, share, out->values, err);
    free(share.values);
    return status == DUET_OK ? level_with_outflows(problem, out->values, err) : status;
}
