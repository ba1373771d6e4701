/* Refuses a case whose result would depend on a value that it leaves out. */
#include "models/scalar/scalar.h"

#include "problem/cells.h"
#include "problem/inflow.h"
#include "problem/sides.h"

#include <math.h>
#include <stdlib.h>

/* Of the largest initial value. A patch's far tail counts as none. */
static const double NEGLIGIBLE = 1e-3;

static bool omits_value(const duet_problem *problem, const duet_condition *condition) {
    if (!problem->physics.has_solute) return duet_omits_inflow(condition);
    const bool is_second_fluid = condition->scalar.kind == DUET_VALUE_NUMBER && condition->scalar.number >= 1;
    return condition->solute.kind == DUET_SCALAR_UNSET &&
           !(is_second_fluid && duet_scalar_of(problem->spec)->partition == 0);
}

static duet_status check_inlets(const duet_problem *problem, duet_cells initial, duet_error *err) {
    const duet_case *spec = problem->spec;
    const char *name = duet_own_species_name(spec);
    const double least = NEGLIGIBLE * duet_range_largest(duet_cells_range(&problem->geometry, initial, NULL));
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(spec, &problem->geometry, &edge);) {
        const duet_condition *condition = edge.segment ? &edge.segment->condition : NULL;
        if (!condition || !omits_value(problem, condition) || !duet_is_inlet(problem, condition, edge.side))
            continue;
        const double value = duet_cells_at(initial, edge.cell[1] * problem->geometry.nx + edge.cell[0]);
        if (fabs(value) > least && spec->species.count > 0)
            return duet_fail(
                err, DUET_E_INPUT,
                "%s: fluid enters by boundaries.%s, which does not say how much %s it carries, and that "
                "starts at %g there. Add %s = %g to that side's scalar_inflow to keep this value, or %s = 0 "
                "for none.",
                duet_case_where(spec, "scalar.initial"), duet_side_names[edge.side], name, value, name, value,
                name);
        if (fabs(value) > least)
            return duet_fail(
                err, DUET_E_INPUT,
                "%s: fluid enters by boundaries.%s, which does not say what it carries, and the scalar "
                "starts "
                "at %g there. Give that side scalar_inflow = %g to keep that value, or 0 for clean fluid%s.",
                duet_case_where(spec, "scalar.initial"), duet_side_names[edge.side], value, value,
                condition->scalar_kind == DUET_SCALAR_UNSET || problem->physics.has_solute
                    ? ""
                    : ", in place of its condition");
    }
    return DUET_OK;
}

/* A pressure is beyond the weight of fluid at the reference, which matters where sides hold it at two
 * heights.
 */
static bool holds_pressure_at_two_heights(const duet_problem *problem) {
    const double *buoyancy = duet_scalar_of(problem->spec)->buoyancy;
    duet_range heights = duet_empty_range();
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(problem->spec, &problem->geometry, &edge);)
        if (edge.segment && duet_holds_pressure(&edge.segment->condition))
            duet_range_add(&heights, buoyancy[0] * edge.at[0] + buoyancy[1] * edge.at[1]);
    return duet_range_width(heights) > 1e-9 * duet_range_largest(heights);
}

static duet_status check_reference(const duet_problem *problem, duet_error *err) {
    if (problem->physics.lift == 0 || problem->start.is_rebuilt ||
        duet_range_largest(problem->survey.initial_scalars) == 0 || !holds_pressure_at_two_heights(problem))
        return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "%s: a side's pressure is what exceeds the weight of the fluid outside, so the flow depends on "
        "that fluid's scalar. Set scalar.reference = %g if it is the mean initial value, or else give its "
        "own.",
        duet_case_where(problem->spec, "scalar.buoyancy"), problem->survey.mean_scalar);
}

/* Buoyant fluid enters at the reference. */
duet_status duet_scalar_check_zeros(const duet_problem *problem, duet_error *err) {
    const duet_case *spec = problem->spec;
    if (duet_is_closed(spec) || (problem->physics.lift != 0 && duet_case_has(spec, "scalar.reference")))
        return DUET_OK;
    DUET_TRY(check_reference(problem, err));
    duet_cells initial;
    duet_status status = duet_cells_of(problem, &duet_scalar_of(spec)->initial, &initial, err);
    if (status == DUET_OK) status = check_inlets(problem, initial, err);
    free(initial.values);
    return status;
}
