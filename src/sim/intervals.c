#include "sim/intervals.h"

#include "darcy/seepage.h"
#include "problem/peclet.h"
#include "problem/species.h"
#include "sim/replan.h"

duet_status duet_fit_to_seepage(duet_problem *problem, duet_error *err) {
    duet_carrying_step step;
    DUET_TRY(duet_start_seepage(problem, &step, err));
    duet_scale_change change = duet_no_change(problem);
    change.frozen_dt = step.dt;
    duet_change_first_scales(problem, change);
    const bool is_fast = duet_highest_peclet(problem, step.peak_speed) > DUET_EXPECTED_TRT_PECLET;
    problem->scales.scalar.is_upwind =
        is_fast || (problem->scales.scalar.is_upwind && duet_seepage_varies(problem));
    return DUET_OK;
}

duet_status duet_pass_to_next_interval(duet_simulation *simulation, bool *is_waiting, duet_error *err) {
    duet_solver *solver = simulation->solver;
    *is_waiting = false;
    if (solver->step != duet_next_interval(solver)) return DUET_OK;
    duet_carrying_step step;
    DUET_TRY(duet_solve_interval(solver, &step, err));
    *is_waiting = step.dt != solver->problem->scales.frozen_dt;
    return *is_waiting ? DUET_OK : duet_begin_interval(solver, err);
}

duet_status duet_control_interval(duet_simulation *simulation, duet_control_outcome *outcome,
                                  duet_error *err) {
    duet_solver *solver = simulation->solver;
    if (solver->step != duet_next_interval(solver)) return DUET_OK;
    duet_carrying_step step;
    DUET_TRY(duet_solve_interval(solver, &step, err));
    if (step.dt != solver->problem->scales.frozen_dt) {
        duet_scale_change change = duet_no_change(simulation->problem);
        change.frozen_dt = step.dt;
        *outcome = DUET_CHANGED;
        DUET_TRY(duet_go_on_with(simulation, change, err));
    }
    return duet_begin_interval(solver, err);
}
