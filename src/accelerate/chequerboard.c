#include "accelerate/chequerboard.h"

#include "base/memory.h"
#include "lattice/coupling.h"
#include "problem/sides.h"
#include "problem/species.h"

#include <stdlib.h>

duet_status duet_average_steps(duet_solver *solver, duet_error *err) {
    return solver->backend->type->run_job(solver->backend, DUET_JOB_AVERAGE_STEPS, NULL, err);
}

static duet_status move_tallies(duet_solver *solver, duet_tally *tallies, duet_transfer way,
                                duet_error *err) {
    return solver->backend->type->move_tallies(solver->backend, tallies, way, err);
}

/* Half a step at a time. What passes the links counts by half likewise. */
static duet_status take_two_halves(duet_solver *solver, bool record, duet_tally *before, duet_tally *first,
                                   duet_error *err) {
    const bool has_tallies = record || duet_steps_g(solver->mesh.lattice.variant);
    if (has_tallies) DUET_TRY(move_tallies(solver, before, DUET_TO_HOST, err));
    DUET_TRY(duet_solver_advance_alone(solver, 1, record, err));
    DUET_TRY(duet_average_steps(solver, err));
    if (record) DUET_TRY(move_tallies(solver, first, DUET_TO_HOST, err));
    solver->step--;
    DUET_TRY(duet_solver_advance_alone(solver, 1, record, err));
    DUET_TRY(solver->backend->type->run_job(
        solver->backend, record ? DUET_JOB_AVERAGE_RECORDED_STEPS : DUET_JOB_AVERAGE_STEPS, NULL, err));
    if (!has_tallies) return DUET_OK;
    DUET_TRY(move_tallies(solver, solver->tallies, DUET_TO_HOST, err));
    for (size_t i = 0; i < solver->mesh.lattice.tally_count; i++) {
        const duet_tally second = solver->tallies[i];
        solver->tallies[i] =
            (duet_tally){(first[i].volume + second.volume) / 2, (first[i].scalar + second.scalar) / 2,
                         (first[i].momentum + second.momentum) / 2,
                         .scalar_passed = (before[i].scalar_passed + second.scalar_passed) / 2};
    }
    return move_tallies(solver, solver->tallies, DUET_FROM_HOST, err);
}

duet_status duet_smooth_uncoupled(duet_solver *solver, bool record, duet_error *err) {
    const size_t count = solver->mesh.lattice.tally_count;
    duet_tally *tallies = duet_allocate(count, 2 * sizeof *tallies, "the tallies", err);
    const duet_status status =
        tallies ? take_two_halves(solver, record, tallies, tallies + count, err) : DUET_E_MEMORY;
    free(tallies);
    return status == DUET_OK && solver->next ? duet_smooth_uncoupled(solver->next, record, err) : status;
}

duet_status duet_take_smoothing_step(duet_solver *solver, bool record, duet_error *err) {
    duet_update_species(solver->problem);
    DUET_TRY(duet_couple_if_due(solver, err));
    DUET_TRY(duet_smooth_uncoupled(solver, record, err));
    return record ? duet_show_reactions(solver, err) : DUET_OK;
}

/* A flow that takes shortcuts has its steps averaged anyway. Buoyancy feeds the chequerboard, through the one
 * that it stirs in the scalar. */
bool duet_may_chequer(const duet_solver *solver) {
    const duet_problem *problem = solver->problem;
    return solver->stage->steps_f && problem->scales.design_reynolds > 0 && solver->work.interval == 0 &&
           (!duet_is_closed(problem->spec) || problem->survey.has_moving_wall ||
            problem->physics.is_buoyant ||
            problem->geometry.fluid_cells < problem->geometry.nx * problem->geometry.ny);
}
