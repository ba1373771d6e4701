#include "problem/inflow.h"

#include "problem/hydrostatics.h"
#include "problem/sides.h"

#include <math.h>

bool duet_omits_inflow(const duet_condition *condition) {
    return condition->scalar_kind != DUET_SCALAR_FIXED && condition->scalar_kind != DUET_SCALAR_INFLOW;
}

/* It is never below, and at some time above. */
static bool exceeds(duet_range own, duet_range other) {
    const double rounding = 1e-12 * fmax(duet_range_largest(own), duet_range_largest(other));
    return !duet_range_is_empty(other) && own.low >= other.high - rounding && own.high > other.low + rounding;
}

static bool pushes_in(const duet_problem *problem, const duet_condition *condition, int side) {
    const duet_range *pressures = problem->survey.pressures;
    for (int other = 0; other < DUET_SIDES; other++)
        if (other != side && exceeds(pressures[side], pressures[other])) return true;
    const duet_side *own = &problem->spec->sides[side];
    for (const duet_segment *other = own->segments; other != own->segments + own->segment_count; other++)
        if (duet_holds_pressure(&other->condition) && condition->pressure.kind == DUET_VALUE_NUMBER &&
            other->condition.pressure.kind == DUET_VALUE_NUMBER &&
            duet_value_at(&condition->pressure, 0, 0, 0) > duet_value_at(&other->condition.pressure, 0, 0, 0))
            return true;
    return false;
}

static bool is_pulled_in(const duet_problem *problem, int side) {
    const duet_survey *survey = &problem->survey;
    const int axis = duet_side_axis(side);
    const double pull = duet_side_inward(side) * duet_net_acceleration(problem, &survey->hydrostatics, axis);
    return survey->injects
               ? false
               : survey->has_suction || pull > 1e-12 * fabs(problem->spec->flow.acceleration[axis]);
}

bool duet_is_inlet(const duet_problem *problem, const duet_condition *condition, int side) {
    if (duet_forces_flow(condition, side)) return problem->survey.injects >> side & 1;
    return duet_holds_pressure(condition) &&
           (pushes_in(problem, condition, side) || is_pulled_in(problem, side));
}
