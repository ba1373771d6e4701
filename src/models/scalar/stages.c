/* The stages of a scalar on a frozen flow. */
#include "models/scalar/scalar.h"

#include "accelerate/freeze.h"
#include "problem/species.h"

#include <math.h>

static duet_status conclude_settling(const duet_stage_end *end, bool *goes_on, duet_error *err) {
    (void)err;
    *goes_on = !end->totals->diverged && end->verdict.state <= DUET_STEADY_ROUNDED;
    if (!*goes_on) return DUET_OK;
    if (end->verdict.state == DUET_STEADY_ROUNDED && end->verdict.distance > 100 * DUET_SETTLING_TOLERANCE)
        duet_note(end->notes, DUET_WARNING, "the flow is frozen as it is: %s", end->reason);
    duet_note(end->notes, DUET_NOTE, "the flow settled to within %.1g in %llu steps and %.3g s.",
              end->verdict.distance, (unsigned long long)end->solver->step, end->seconds);
    return DUET_OK;
}

const duet_stage duet_settling_stage = {
    "settling",
    .steps_f = true,
    .is_preliminary = true,
    .conclude = conclude_settling,
    .unsteady_cure = "Set scalar.start = \"together\", or slow the flow",
};

static void choose_for_frozen_flow(duet_problem *problem, double max_speed, double rms_speed) {
    const double promised = problem->scales.freezing.dt,
                 allowed = duet_frozen_dt(problem, max_speed, rms_speed);
    problem->scales.frozen_dt =
        promised > 0 ? promised / exp2(fmax(ceil(log2(promised / allowed)), 0)) : allowed;
    problem->scales.scalar.is_upwind = duet_highest_peclet(problem, max_speed) > DUET_EXPECTED_TRT_PECLET;
}

static duet_status freeze(duet_solver *solver, duet_error *err) {
    return duet_solver_freeze(solver, &duet_frozen_stage, choose_for_frozen_flow, err);
}

static double expected_dt(const duet_problem *problem) {
    return duet_frozen_dt(problem, problem->survey.likely_speed, 0);
}

const duet_stage duet_frozen_stage = {"frozen", .steps_g = true, .take_over = freeze,
                                      .expected_dt = expected_dt};

static duet_status freeze_later(duet_solver *solver, duet_error *err) {
    return duet_solver_freeze(solver, &duet_frozen_later_stage, choose_for_frozen_flow, err);
}

/* It goes on from the coupled stage, with its time and its steps. */
const duet_stage duet_frozen_later_stage = {"frozen_later", .steps_g = true, .take_over = freeze_later,
                                            .expected_dt = expected_dt, .dt_for = duet_frozen_dt};
