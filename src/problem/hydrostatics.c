#include "problem/hydrostatics.h"

#include "kernels/params.h"
#include "problem/cells.h"
#include "problem/sides.h"

#include <math.h>

/* Over the cells of the sides that hold a pressure, at the start. */
typedef struct {
    double pressure[DUET_SIDES], cells[DUET_SIDES];
    double outflow_at[2], outflow_cells;
    bool has_inlet, has_pressure; /* other than an outflow */
} side_sums;

static side_sums sum_sides(const duet_problem *problem) {
    side_sums sums = {0};
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(problem->spec, &problem->geometry, &edge);) {
        sums.has_inlet |= edge.segment && duet_forces_flow(&edge.segment->condition, edge.side);
        if (!edge.segment || !duet_holds_pressure(&edge.segment->condition)) continue;
        const duet_condition *condition = &edge.segment->condition;
        const double pressure =
            duet_value_at(&condition->pressure, edge.at[0], edge.at[1], problem->start.time);
        sums.pressure[edge.side] += isfinite(pressure) ? pressure : 0;
        sums.cells[edge.side]++;
        sums.has_pressure |= condition->flow != DUET_OUTFLOW;
        if (condition->flow != DUET_OUTFLOW) continue;
        for (int axis = 0; axis < 2; axis++) sums.outflow_at[axis] += edge.at[axis];
        sums.outflow_cells++;
    }
    return sums;
}

/* Between two pressures, only as much of the weight is held up as they differ by. The outflows of a stream
 * stand for more of the same fluid. */
static double slope_along(const duet_problem *problem, const side_sums *sums, int axis) {
    const double weight = problem->spec->flow.density * problem->spec->flow.acceleration[axis];
    const int low = axis ? DUET_BOTTOM : DUET_LEFT, high = low + 1;
    if (problem->geometry.periodic[axis]) return 0;
    if (sums->cells[low] == 0 || sums->cells[high] == 0 || (sums->has_inlet && !sums->has_pressure))
        return weight;
    const double slope = (sums->pressure[high] / sums->cells[high] - sums->pressure[low] / sums->cells[low]) /
                         ((double)duet_cells_along(&problem->geometry, axis) * problem->geometry.dx);
    return fmin(fmax(slope, fmin(weight, 0)), fmax(weight, 0));
}

static void find_centre(const duet_geometry *geometry, double centre[2]) {
    for (size_t y = 0; y < geometry->ny; y++) {
        for (size_t x = 0; x < geometry->nx; x++) {
            if (geometry->solid[y * geometry->nx + x]) continue;
            centre[0] += (double)x + 0.5;
            centre[1] += (double)y + 0.5;
        }
    }
    for (int axis = 0; axis < 2; axis++) centre[axis] *= geometry->dx / (double)geometry->fluid_cells;
}

duet_hydrostatics duet_find_hydrostatics(const duet_problem *problem) {
    duet_hydrostatics part = {0};
    if (problem->physics.fluid_count > 1) return part; /* whose weight is not uniform */
    const side_sums sums = sum_sides(problem);
    for (int axis = 0; axis < 2; axis++) part.slope[axis] = slope_along(problem, &sums, axis);
    if (part.slope[0] == 0 && part.slope[1] == 0) return (duet_hydrostatics){0};
    find_centre(&problem->geometry, part.centre);
    if (sums.outflow_cells > 0)
        part.on_outflow = -duet_hydrostatic_pressure(&part, sums.outflow_at[0] / sums.outflow_cells,
                                                     sums.outflow_at[1] / sums.outflow_cells);
    return part;
}

static double in_cell(const duet_problem *problem, const duet_hydrostatics *part, size_t x, size_t y) {
    const double dx = problem->geometry.dx;
    return duet_hydrostatic_pressure(part, ((double)x + 0.5) * dx, ((double)y + 0.5) * dx);
}

double duet_hydrostatic_in(const duet_problem *problem, const duet_field *field, size_t x, size_t y) {
    const double dx = problem->geometry.dx;
    return field->unstored ? field->unstored(problem, ((double)x + 0.5) * dx, ((double)y + 0.5) * dx) : 0;
}

duet_status duet_initial_pressure_cells(const duet_problem *problem, const duet_hydrostatics *part,
                                        duet_cells *out, duet_error *err) {
    DUET_TRY(duet_initial_cells(problem, "pressure", &problem->spec->flow.initial_pressure, out, err));
    for (size_t y = 0; out->values && y < problem->geometry.ny; y++)
        for (size_t x = 0; x < problem->geometry.nx; x++)
            out->values[y * problem->geometry.nx + x] -= in_cell(problem, part, x, y);
    return DUET_OK;
}
