/* Two fluids between a micromodel's floor and roof, which drag on both and curve each meniscus. */
#include "models/phase_field/phase_field.h"

#include "case/reader.h"
#include "kernels/physics/flow/phase_field_coefficients.h"
#include "lattice/solver.h"
#include "problem/advice.h"
#include "problem/meniscus.h"

#include <math.h>
#include <stdlib.h>

/* In cells. At a magic parameter of 1/4, the drag takes the share (cell / depth)^2 off the viscosity:
 * Ginzburg (2008), Phys. Rev. E 77, 066704. */
static const double LEAST_DEPTH = 1, ROUNDING = 1 + 1e-9;

/* In cells. At about this depth, the drag halves the speed of ripples that are a few interfaces long. */
static const double HALVING_DEPTH = 8;

static double depth_of(const duet_problem *problem) { return problem->physics.displacement.depth; }

static bool has_floor_angle(const duet_case *spec) { return duet_case_has(spec, "second_fluid.floor_angle"); }

static double floor_angle(const duet_case *spec) {
    const duet_phase_field_settings *second = duet_phase_field_of(spec);
    return has_floor_angle(spec) ? second->floor_angle : second->contact_angle.number;
}

duet_status duet_check_depth_keys(const duet_reader *reader) {
    const duet_node *medium = duet_node_given(reader->root, "medium"),
                    *depth = duet_node_given(reader->root, "medium.depth");
    for (const duet_node *node = medium ? medium->first : NULL; node; node = node->next)
        if (node != depth && duet_node_given(medium, node->name) && !node->is_default)
            return duet_refuse(reader, node, "two fluids need the pores resolved; keep only medium.depth");
    const duet_barred_key barred[] = {
        {reader->spec->well_count > 0, "wells", "two fluids need the pores resolved; remove wells"},
        {depth && !has_floor_angle(reader->spec) &&
             duet_phase_field_of(reader->spec)->contact_angle.kind != DUET_VALUE_NUMBER,
         "second_fluid.contact_angle",
         "varies, so that of the floor and the roof is not known; give second_fluid.floor_angle"}};
    duet_warn_if_idle(reader, "second_fluid.floor_angle", !depth,
                      "only medium.depth gives a floor and a roof");
    return duet_refuse_barred(reader, barred, DUET_COUNT(barred));
}

/* The collision has a drag of its own. The medium's resistivity stays, for the estimates. */
void duet_declare_depth(const duet_case *spec, duet_physics *physics) {
    physics->flow_closures = physics->scalar_closures = physics->has_subgrid_pores = false;
    physics->displacement.floor_cosine = sin((90 - floor_angle(spec)) * M_PI / 180);
}

duet_status duet_check_depth(const duet_problem *problem, duet_error *err) {
    const double cells = depth_of(problem) / problem->geometry.dx;
    if (cells == 0 || cells * ROUNDING >= LEAST_DEPTH) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s: the depth is %.3g cells, and two fluids need at least %g for the drag of floor and "
                     "roof to be right beside a wall. %s.",
                     duet_case_where(problem->spec, "medium.depth"), cells, LEAST_DEPTH,
                     duet_finer(problem, LEAST_DEPTH / cells).text);
}

double duet_depth_slowing(const duet_problem *problem) {
    return depth_of(problem) > 0 ? 1 / (1 + pow(HALVING_DEPTH * problem->geometry.dx / depth_of(problem), 2))
                                 : 1;
}

/* In a step, where the heavier fluid's density is 1. */
static double half_drag(const duet_problem *problem, int fluid) {
    return 6 * duet_dynamic_viscosity(problem, fluid) * problem->scales.dt /
           (duet_fluid_density(problem, duet_carried_fluid(problem)) * pow(depth_of(problem), 2));
}

void duet_set_depth_coefficients(const duet_problem *problem, double *coefficient) {
    if (depth_of(problem) == 0) return;
    const int heavy = duet_carried_fluid(problem);
    const double of_heavier = (heavy ? 1 : -1) * duet_depth_pressure(&problem->physics.displacement);
    coefficient[DUET_DEPTH_DRAG] = half_drag(problem, !heavy);
    coefficient[DUET_DEPTH_DRAG_DIFFERENCE] = half_drag(problem, heavy) - half_drag(problem, !heavy);
    coefficient[DUET_DEPTH_PRESSURE] = of_heavier / (3 * duet_flow_units(problem).pressure) / 12;
}

/* The side whose pressure is nearest to that at which the fluids start, or -1 if no side has one. */
static int side_at_level(const duet_problem *problem) {
    int nearest = -1;
    double least = INFINITY;
    for (int side = 0; side < DUET_SIDES; side++) {
        const duet_range range = problem->survey.pressures[side];
        const double level = problem->scales.pressure_offset,
                     distance = fmax(fabs(range.low - level), fabs(range.high - level));
        if (duet_range_is_empty(range) || distance >= least) continue;
        least = distance;
        nearest = side;
    }
    return nearest;
}

/* Along that side, or else over all the fluid. */
static double share_at_level(const duet_problem *problem, const double *share) {
    const duet_geometry *geometry = &problem->geometry;
    const int side = side_at_level(problem);
    double sum = 0, count = 0;
    for (size_t y = 0, cell = 0; y < geometry->ny; y++) {
        for (size_t x = 0; x < geometry->nx; x++, cell++) {
            const size_t from_side[DUET_SIDES] = {x, geometry->nx - 1 - x, y, geometry->ny - 1 - y};
            if (geometry->solid[cell] || (side >= 0 && from_side[side] > 0)) continue;
            sum += share[cell];
            count++;
        }
    }
    return sum / fmax(count, 1);
}

duet_status duet_add_depth_pressure(const duet_problem *problem, duet_cells *pressure, duet_error *err) {
    const double jump = duet_depth_pressure(&problem->physics.displacement);
    if (jump == 0) return DUET_OK;
    duet_cells share;
    const duet_status status =
        duet_initial_share(problem, duet_carried_field(&problem->physics), &share, err);
    if (status != DUET_OK || !share.values) {
        free(share.values);
        return status;
    }
    const double level = share_at_level(problem, share.values);
    for (size_t cell = 0; cell < problem->geometry.nx * problem->geometry.ny; cell++)
        share.values[cell] = duet_cells_at(*pressure, cell) + jump * (share.values[cell] - level);
    free(pressure->values);
    pressure->values = share.values;
    return DUET_OK;
}

void duet_describe_depth(const duet_problem *problem, duet_text *text) {
    if (depth_of(problem) == 0) return;
    duet_text_add(text, DUET_LABEL "%.3g cells; floor and roof have a contact angle of %g", "depth",
                  depth_of(problem) / problem->geometry.dx, floor_angle(problem->spec));
    if (duet_depth_pressure(&problem->physics.displacement) != 0)
        duet_text_add(text,
                      ", and add %.4g%s to the capillary pressure; curvature in the plane counts %.3g times",
                      duet_depth_pressure(&problem->physics.displacement), problem->spec->si ? " Pa" : "",
                      problem->survey.tension_share);
    duet_text_add(text, "\n");
}
