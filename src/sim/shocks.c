#include "sim/shocks.h"

#include "accelerate/balance.h"
#include "accelerate/breaks.h"
#include "accelerate/chequerboard.h"
#include "accelerate/shortcut.h"
#include "base/memory.h"
#include "problem/species.h"
#include "sim/replan.h"

duet_status duet_prepare_to_step(duet_simulation *simulation, duet_error *err) {
    duet_solver *solver = simulation->solver;
    duet_problem *problem = simulation->problem;
    if (solver->step == 0 && simulation->good.lattice.array_count == 0)
        DUET_TRY(duet_balance_start(solver, false, err));
    if (!solver->stage->is_preliminary &&
        (problem->given.count > 0 || simulation->retries.start_is_lost == DUET_JUST_LOST)) {
        simulation->retries.start_is_lost = DUET_LOST;
        if (duet_controls_dt(simulation)) DUET_TRY(duet_keep_good_state(simulation, err));
    }
    if (!solver->stage->is_preliminary) duet_given_fields_free(&problem->given);
    duet_update_species(problem);
    const duet_break found = duet_break_now(solver);
    if (found.kind == DUET_NO_BREAK) return DUET_OK;
    simulation->course.sound.looks = 0;
    simulation->course.last_shock = (double)solver->step;
    const double time = duet_solver_time(solver) - problem->start.time;
    /* A table's many kinks must not keep the control from listening. */
    if (found.kind == DUET_JUMP || time > simulation->course.last_jump + 2 * problem->scales.pace.grace)
        simulation->course.last_jump = time;
    return found.pushes_fluid ? duet_balance_break(solver, err) : DUET_OK;
}

/* Across a jump in the scalar, a link's two values swap at each step, until diffusion has evened them out. */
static bool would_ring(const duet_solver *solver) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    return (duet_has_scalar(lattice->variant) && solver->problem->survey.has_sharp_start &&
            lattice->coefficients[DUET_MOLECULAR] < 0.2) ||
           (solver->next && would_ring(solver->next));
}

/* Soon after a shock and then ever more seldom. */
uint64_t duet_next_smoothing(const duet_simulation *simulation) {
    enum { FIRST = 2, GROWTH = 4, SPACINGS = 5 };
    const duet_solver *solver = simulation->solver;
    if (solver->step == 0 && would_ring(solver)) return 0;
    if (!duet_may_chequer(solver)) return DUET_NEVER;
    const uint64_t shock = (uint64_t)simulation->course.last_shock, since = solver->step - shock;
    const uint64_t every = SPACINGS * duet_sample_spacing(&solver->problem->geometry);
    uint64_t after = FIRST;
    while (after < since && after < every) after *= GROWTH;
    return after < every ? shock + after : duet_round_up(solver->step, every);
}

void duet_forget_the_way(duet_simulation *simulation) {
    simulation->course.last_shock = (double)simulation->solver->step;
    simulation->retries.start_is_lost = DUET_JUST_LOST;
    simulation->course.has_account = 0;
    simulation->problem->scales.freezing = (duet_freezing){0};
    simulation->schedule.freezing = DUET_NEVER;
    simulation->course.sound.looks = 0;
    simulation->course.last_jump = duet_solver_time(simulation->solver) - simulation->problem->start.time;
}
