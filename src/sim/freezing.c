#include "sim/freezing.h"

#include "problem/sides.h"
#include "problem/survey.h"
#include "problem/units.h"
#include "sim/scales.h"
#include "sim/watch.h"

#include <math.h>

/* By how much the step must grow, and how long the run must be, for freezing to be worth it. */
static const double LEAST_GAIN = 3, LEAST_STEPS = 2e4;

/* The share of the time to the first result that the flow's start may take, and still be left out. */
static const double NEGLIGIBLE_START = 1e-3;

/* On the width of the pores. Up to the first, every flow settles. Past the others, one that seems steady may
 * yet be about to shed vortices. */
static const double SETTLING_REYNOLDS = 20, OBSTRUCTED_REYNOLDS = 100, OPEN_REYNOLDS = 2000;

static const double MOST_ROUNDED_DISTANCE = 1e-3;

static double width_of(const duet_problem *problem) {
    return fmin(problem->survey.pore_width, M_PI * sqrt(problem->survey.permeabilities.high));
}

static double reynolds_at(const duet_problem *problem, double speed) {
    return speed * width_of(problem) / problem->spec->flow.viscosity;
}

static bool has_solids(const duet_problem *problem) {
    return problem->geometry.fluid_cells < problem->geometry.nx * problem->geometry.ny;
}

static bool has_wall(const duet_case *spec) {
    for (int side = 0; side < DUET_SIDES; side++)
        if (!spec->sides[side].periodic && duet_holds_back(spec, side, 0)) return true;
    return false;
}

static bool starts_at_once(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    if (problem->start.is_rebuilt || !duet_starts_at_rest(problem)) return false;
    if (problem->survey.peak_speed == 0) return true;
    const bool is_resisted =
        has_solids(problem) || has_wall(spec) || isfinite(problem->survey.permeabilities.high);
    return is_resisted && reynolds_at(problem, problem->survey.likely_speed) < SETTLING_REYNOLDS &&
           pow(width_of(problem) / M_PI, 2) / spec->flow.viscosity <
               NEGLIGIBLE_START * duet_time_to_first_result(problem);
}

bool duet_plan_freezing(duet_problem *problem, bool is_resumed) {
    duet_physics *physics = &problem->physics;
    if (physics->freezing != DUET_MAY_FREEZE) return false;
    const double dt = duet_longest_dt(problem);
    if (duet_known_duration(problem) < LEAST_STEPS * dt ||
        physics->frozen_later->expected_dt(problem) < LEAST_GAIN * dt) {
        physics->freezing = DUET_STAYS_AS_IT_IS;
        return false;
    }
    if (is_resumed || !starts_at_once(problem)) return false;
    duet_take_up_stage(physics, physics->settled_first[0]->name);
    return true;
}

static bool flow_is_steady(const duet_simulation *simulation) {
    const duet_steady_verdict verdict = duet_judge_flow(simulation, DUET_SETTLING_TOLERANCE);
    return verdict.state == DUET_STEADY_REACHED ||
           (verdict.state == DUET_STEADY_ROUNDED && verdict.distance < MOST_ROUNDED_DISTANCE);
}

/* The new steps start at a multiple of their length, which keeps the times of frames. */
static void set_time_to_freeze(duet_simulation *simulation) {
    duet_problem *problem = simulation->problem;
    const duet_row_sums *sums = &simulation->totals.sums;
    const double speed = duet_peak_speed(problem, sums);
    const double dt = problem->physics.frozen_later->dt_for(problem, speed, duet_rms_speed(problem, sums));
    if (dt < LEAST_GAIN * problem->scales.dt ||
        reynolds_at(problem, speed) > (has_solids(problem) ? OBSTRUCTED_REYNOLDS : OPEN_REYNOLDS))
        return;
    const double earliest =
        duet_solver_time(simulation->solver) - problem->start.time + 3 * problem->scales.dt;
    problem->scales.freezing = (duet_freezing){dt * ceil(earliest / dt), dt};
    simulation->schedule = duet_schedule_of(problem, simulation->solver->stage, simulation->solver->step);
}

static duet_status freeze(duet_simulation *simulation, duet_error *err) {
    duet_problem *problem = simulation->problem;
    const duet_worst_values worst = simulation->course.worst;
    duet_take_up_stage(&problem->physics, problem->physics.frozen_later->name);
    DUET_TRY(duet_simulation_next_stage(simulation, err));
    simulation->course.worst = worst;
    duet_note(simulation->notes, DUET_NOTE,
              "the flow is steady by t = %g s, so the scalar goes on by itself, with dt = %g s.",
              duet_solver_time(simulation->solver), problem->scales.frozen_dt);
    return DUET_OK;
}

duet_status duet_control_freezing(duet_simulation *simulation, duet_control_outcome *outcome,
                                  duet_error *err) {
    const duet_schedule *schedule = &simulation->schedule;
    const uint64_t step = simulation->solver->step;
    if (simulation->problem->physics.freezing != DUET_MAY_FREEZE) return DUET_OK;
    if (step == schedule->freezing) {
        *outcome = DUET_CHANGED;
        return freeze(simulation, err);
    }
    if (simulation->problem->scales.freezing.dt == 0 && duet_is_due(schedule->steady_every, step) &&
        flow_is_steady(simulation))
        set_time_to_freeze(simulation);
    return DUET_OK;
}
