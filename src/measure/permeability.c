#include "measure/permeability.h"

#include "base/memory.h"
#include "geometry/sample_edges.h"
#include "measure/inertia.h"
#include "problem/cells.h"
#include "problem/estimate.h"
#include "problem/hydrostatics.h"
#include "problem/sides.h"

#include <math.h>
#include <stdlib.h>

/* Each of these is worth about 2% of the permeability of a pack of grains. */
static const double MOST_SCATTER = 0.03, MOST_INERTIAL_SHARE = 0.15;
static const double OPEN_STREAM_POROSITY = 0.9;

static const char BYPASS[] =
    "the flow goes round the sample, through the padding beside it. Pad only its two ends.";
static const char SEAM[] = "the sample is not periodic, so pores are blocked where its ends meet. Use "
                           "geometry.mirror, or drive the flow with `pressure` at both ends.";
static const char UNEVEN_END[] =
    "the pressure varies across the sample's end, so the flow depends on how its pores are fed. Add more "
    "geometry.pad at both ends, or give each whole end a `pressure`.";
static const char INERTIA[] = "the flow is too fast for Darcy's law. Drive it more gently.";

/* The sample's cells at one place along an axis. */
static duet_rect slice_of(const duet_geometry *geometry, int axis, size_t index) {
    const int32_t from = (int32_t)geometry->sample_from[!axis],
                  count = (int32_t)geometry->sample_to[!axis] - from;
    return axis ? (duet_rect){from, (int32_t)index, count, 1} : (duet_rect){(int32_t)index, from, 1, count};
}

/* Weighted by the flow, which leaves out pores that carry none, whose pressure is stale. The pressure is over
 * the density, less the weight of the fluid across the axis. The drag is that of sub-grid pores. */
typedef struct {
    double pressure, scatter, drag;
} slice_means;

typedef struct {
    duet_solver *solver;
    int axis;
    duet_cells resistivity;
    double *buffer; /* of two slices */
} sample_reader;

static duet_status measure_slice(const sample_reader *at, size_t index, slice_means *means, duet_error *err) {
    const duet_problem *problem = at->solver->problem;
    const duet_case *spec = problem->spec;
    const duet_units units = duet_units_of(problem, at->solver->stage);
    const duet_rect rect = slice_of(&problem->geometry, at->axis, index);
    const size_t count = (size_t)rect.width * (size_t)rect.height, nx = problem->geometry.nx,
                 first_cell = (size_t)rect.y * nx + (size_t)rect.x, stride = at->axis ? 1 : nx;
    double *u = at->buffer, *pressure = at->buffer + count;
    DUET_TRY(duet_solver_read(at->solver, DUET_FIRST_FIELD_ARRAY + DUET_UX + at->axis, rect, u, err));
    DUET_TRY(duet_solver_read(at->solver, DUET_FIRST_FIELD_ARRAY + DUET_DENSITY, rect, pressure, err));
    double flow = 0, gross = 0, work = 0, dissipation = 0, departure = 0;
    for (size_t i = 0, cell = first_cell; i < count; i++, cell += stride) {
        if (problem->geometry.solid[cell]) continue;
        pressure[i] =
            pressure[i] * units.pressure / spec->flow.density -
            duet_net_acceleration(problem, &problem->scales.hydrostatics, !at->axis) * (double)i * units.dx;
        flow += u[i];
        gross += fabs(u[i]);
        work += u[i] * pressure[i];
        dissipation += u[i] * u[i] * duet_cells_at(at->resistivity, cell);
    }
    means->pressure = work / flow;
    means->drag = spec->flow.viscosity * units.velocity * dissipation / flow;
    for (size_t i = 0; i < count; i++) departure += fabs(u[i] * (pressure[i] - means->pressure));
    means->scatter = departure / gross;
    return DUET_OK;
}

/* On the face of the sample, half a cell out. The gradient there is that between the last two cells, but for
 * the difference of their drags. */
static duet_status measure_face(const sample_reader *at, bool is_far, slice_means *face, duet_error *err) {
    const duet_geometry *geometry = &at->solver->problem->geometry;
    const size_t end = is_far ? geometry->sample_to[at->axis] - 1 : geometry->sample_from[at->axis];
    slice_means inner;
    DUET_TRY(measure_slice(at, end, face, err));
    DUET_TRY(measure_slice(at, is_far ? end - 1 : end + 1, &inner, err));
    face->pressure += (face->pressure - inner.pressure) / 2 +
                      (is_far ? -1 : 1) * geometry->dx * (face->drag - inner.drag) / 4;
    return DUET_OK;
}

typedef enum { BY_PRESSURE, THROUGH_SLOT, OTHERWISE } feeding;

/* A pressure on each whole end is what defines a sample's permeability, however short the sample is. */
static feeding feeding_of_ends(const duet_problem *problem, int axis) {
    const duet_geometry *geometry = &problem->geometry;
    size_t walled[DUET_SIDES] = {0};
    feeding found = geometry->periodic[axis] ? OTHERWISE : BY_PRESSURE;
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(problem->spec, geometry, &edge);) {
        const bool is_on_end = duet_side_axis(edge.side) == axis;
        if (!is_on_end || (edge.segment && duet_holds_pressure(&edge.segment->condition))) continue;
        found = OTHERWISE;
        if (edge.segment && duet_forces_flow(&edge.segment->condition, edge.side)) continue;
        /* No flow passes behind a wall, so the scatter cannot show it. */
        if (++walled[edge.side] > 2 * problem->spec->geometry.pad[edge.side]) return THROUGH_SLOT;
    }
    return found;
}

static duet_status measure(const sample_reader *at, duet_permeability *out, duet_error *err) {
    duet_solver *solver = at->solver;
    const int axis = at->axis;
    const duet_problem *problem = solver->problem;
    const duet_geometry *geometry = &problem->geometry;
    const duet_units units = duet_units_of(problem, solver->stage);
    const size_t width = geometry->sample_to[0] - geometry->sample_from[0],
                 height = geometry->sample_to[1] - geometry->sample_from[1];
    double sum = 0;
    for (size_t y = geometry->sample_from[1]; y < geometry->sample_to[1]; y++) {
        DUET_TRY(duet_solver_read(solver, DUET_FIRST_FIELD_ARRAY + DUET_UX + axis, slice_of(geometry, 1, y),
                                  at->buffer, err));
        for (size_t x = 0; x < width; x++) sum += at->buffer[x];
    }

    double drive = duet_net_acceleration(problem, &problem->scales.hydrostatics, axis);
    if (!duet_sample_is_period(geometry, axis)) {
        const size_t cells = axis ? height : width;
        if (cells < 2) return DUET_OK;
        const double length = (double)cells * units.dx;
        slice_means near, far;
        DUET_TRY(measure_face(at, false, &near, err));
        DUET_TRY(measure_face(at, true, &far, err));
        drive += (near.pressure - far.pressure) / length;
        const feeding fed = feeding_of_ends(problem, axis);
        if (fed == THROUGH_SLOT ||
            (fed == OTHERWISE && fmax(near.scatter, far.scatter) > MOST_SCATTER * fabs(drive) * length))
            out->withheld = UNEVEN_END;
    }
    const double value =
        problem->spec->flow.viscosity * units.velocity * sum / ((double)width * (double)height) / drive;
    if (isfinite(value) && value >= 0) *(out->withheld ? &out->apparent : &out->value) = value;
    return DUET_OK;
}

/* Fluid can leave through neither of the sides that run along the axis. */
static bool flows_straight_through(const duet_problem *problem, int axis) {
    const duet_range *flank = &problem->survey.pressures[axis ? DUET_LEFT : DUET_BOTTOM];
    return duet_range_is_empty(flank[0]) && duet_range_is_empty(flank[1]);
}

/* The estimate of the drag overlooks a porous body that no wall stands beside. */
static bool is_resisted(const duet_problem *problem) {
    return isfinite(problem->survey.drag_length) || isfinite(problem->survey.permeabilities.low);
}

static duet_status measure_if_creeping(duet_solver *solver, int axis, duet_permeability *out,
                                       duet_error *err) {
    const duet_problem *problem = solver->problem;
    double inertial_share;
    DUET_TRY(duet_solver_inertial_share(solver, &inertial_share, err));
    if (inertial_share > MOST_INERTIAL_SHARE) {
        const bool is_body_in_stream = problem->survey.porosity > OPEN_STREAM_POROSITY;
        out->withheld = is_body_in_stream ? NULL : INERTIA;
        return DUET_OK;
    }
    sample_reader at = {.solver = solver, .axis = axis};
    if (!duet_sample_is_period(&problem->geometry, axis)) /* only its faces need the drag */
        DUET_TRY(duet_resistivity_cells(problem, &at.resistivity, err));
    at.buffer = duet_allocate(2 * duet_size_max(problem->geometry.nx, problem->geometry.ny), sizeof(double),
                              "the permeability", err);
    const duet_status status = at.buffer ? measure(&at, out, err) : DUET_E_MEMORY;
    free(at.buffer);
    free(at.resistivity.values);
    return status;
}

duet_status duet_solver_permeability(duet_solver *solver, duet_permeability *out, duet_error *err) {
    const duet_problem *problem = solver->problem;
    const int axis = duet_is_driven(problem, 1);
    *out = (duet_permeability){.value = NAN};
    if (duet_is_driven(problem, 0) == duet_is_driven(problem, 1) || problem->survey.has_moving_wall ||
        problem->physics.is_buoyant || problem->physics.fluid_count > 1)
        return DUET_OK;
    if (duet_sample_has_seam(&problem->geometry, axis))
        out->withheld = SEAM;
    else if (!problem->regions.percolates[axis])
        out->value = problem->survey.inflow[axis] == 0 ? 0 : NAN;
    else if (!is_resisted(problem) || !flows_straight_through(problem, axis))
        return DUET_OK;
    else if (duet_sample_has_bypass(&problem->geometry, axis))
        out->withheld = BYPASS;
    else
        return measure_if_creeping(solver, axis, out, err);
    return DUET_OK;
}
