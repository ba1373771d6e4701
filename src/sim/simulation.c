/* The life of a simulation: its making, its stages and its end. */
#include "sim/simulation.h"

#include "accelerate/balance.h"
#include "base/c_locale.h"
#include "base/clock.h"
#include "base/memory.h"
#include "darcy/seepage.h"
#include "models/registry.h"
#include "sim/intervals.h"
#include "sim/plan.h"
#include "sim/watch.h"

#include <math.h>
#include <stdlib.h>

struct duet_recast {
    duet_case spec; /* shares the storage of the simulation's */
    duet_problem problem;
    duet_notes notes; /* of a case that the user never wrote */
};

const char *duet_version(void) { return DUET_VERSION; }

duet_status duet_simulation_plan(const duet_case *spec, const duet_engine *engine,
                                 duet_initial_state *initial, duet_notes *notes, duet_simulation **out,
                                 duet_error *err) {
    duet_simulation *simulation = duet_allocate(1, sizeof *simulation, "the simulation", err);
    duet_problem *problem = duet_allocate(1, sizeof *problem, "the simulation", err);
    duet_solver *solver = duet_allocate(1, sizeof *solver, "the simulation", err);
    *out = NULL;
    if (!simulation || !problem || !solver) {
        duet_given_fields_free(&initial->given);
        free(simulation);
        free(problem);
        free(solver);
        return DUET_E_MEMORY;
    }
    *problem = (duet_problem){spec, duet_physics_of(spec), initial->given, .start = initial->start};
    initial->given = (duet_given_fields){0};
    if (initial->stage) duet_take_up_stage(&problem->physics, initial->stage);
    *simulation = (duet_simulation){*engine, notes, problem, .solver = solver, .settled.seconds = NAN};
    *out = simulation;
    DUET_TRY(duet_problem_build(problem, engine, initial, notes, err));
    simulation->planned_scalars = problem->survey.scalars;
    return DUET_OK;
}

static void close_stage(duet_simulation *simulation) {
    duet_solver_close(simulation->solver);
    if (simulation->recast) duet_problem_free(&simulation->recast->problem);
    free(simulation->recast);
    simulation->recast = NULL;
}

static duet_status recast(duet_simulation *simulation, const duet_stage *stage, const duet_scales *resumed,
                          duet_error *err) {
    const duet_problem *problem = simulation->problem;
    struct duet_recast *own = simulation->recast = duet_allocate(1, sizeof *own, "a stage's case", err);
    if (!own) return DUET_E_MEMORY;
    own->spec = *problem->spec;
    stage->recast(problem, &own->spec);
    own->problem = (duet_problem){&own->spec, .physics = duet_flow_physics_of(&own->spec)};
    own->problem.physics.stages[0] = stage;
    own->problem.physics.has_staircase_walls = problem->physics.has_staircase_walls;
    return duet_problem_build(&own->problem, &simulation->engine, &(duet_initial_state){.resumed = resumed},
                              &own->notes, err);
}

duet_status duet_simulation_prepare(duet_simulation *simulation, size_t stage_index,
                                    const duet_scales *resumed, duet_error *err) {
    const duet_stage *stage = simulation->problem->physics.stages[stage_index];
    close_stage(simulation);
    simulation->stage_index = stage_index;
    if (stage->recast) DUET_TRY(recast(simulation, stage, resumed, err));
    return duet_solver_prepare(simulation->solver,
                               stage->recast ? &simulation->recast->problem : simulation->problem,
                               &simulation->engine, stage, err);
}

static void open_stage(duet_simulation *simulation) {
    const duet_solver *solver = simulation->solver;
    simulation->schedule = duet_schedule_of(solver->problem, solver->stage, solver->step);
    simulation->steadiness.verdict = (duet_steady_verdict){DUET_STEADY_NOT_YET, INFINITY};
    simulation->is_examined = false;
    simulation->timing.stepping_seconds = simulation->timing.steps = 0;
    if (solver->backend->caveat) duet_note(simulation->notes, DUET_WARNING, "%s.", solver->backend->caveat);
    if (solver->backend->remark) duet_note(simulation->notes, DUET_NOTE, "%s.", solver->backend->remark);
    if (!(solver->stage->steps_f || solver->stage->solves_flow) || simulation->quoted.speed > 0) return;
    duet_warn_ahead(simulation->problem, simulation->notes);
    simulation->quoted.speed = simulation->problem->survey.likely_speed;
    simulation->quoted.pressure_spread = simulation->problem->survey.pressure_spread;
}

duet_status duet_simulation_attach(duet_simulation *simulation, duet_error *err) {
    DUET_TRY(duet_solver_attach(simulation->solver, err));
    open_stage(simulation);
    return DUET_OK;
}

duet_status duet_simulation_start_stage(duet_simulation *simulation, size_t stage_index, duet_error *err) {
    const bool solves_flow = simulation->problem->physics.stages[stage_index]->solves_flow;
    if (solves_flow) DUET_TRY(duet_fit_to_seepage(simulation->problem, err));
    DUET_TRY(duet_simulation_prepare(simulation, stage_index, NULL, err));
    DUET_TRY(duet_simulation_attach(simulation, err));
    if (solves_flow) DUET_TRY(duet_begin_interval(simulation->solver, err));
    simulation->course = (duet_course_memory){0};
    duet_forget_changes(&simulation->steadiness);
    DUET_TRY(duet_solver_start(simulation->solver, err));
    if (solves_flow) return duet_show_seepage(simulation->solver, err);
    DUET_TRY(duet_balance_start(simulation->solver, true, err));
    duet_problem *problem = simulation->solver->problem;
    const bool is_open = duet_count_pressure_sides(problem);
    for (duet_problem *each = problem; each; each = each->next) each->scales.first_compressed = 0;
    return is_open ? DUET_OK : duet_set_compressed_scalar(simulation->solver, (duet_compression){{0}}, err);
}

duet_status duet_simulation_begin(duet_simulation *simulation, duet_error *err) {
    return duet_simulation_start_stage(simulation, 0, err);
}

duet_status duet_simulation_next_stage(duet_simulation *simulation, duet_error *err) {
    const duet_stage *next = simulation->problem->physics.stages[simulation->stage_index + 1];
    duet_forget_changes(&simulation->steadiness);
    duet_backup_close(&simulation->good.lattice);
    simulation->course = (duet_course_memory){0};
    simulation->retries = (duet_retries){0};
    if (!next->take_over) return duet_simulation_start_stage(simulation, simulation->stage_index + 1, err);
    DUET_TRY(next->take_over(simulation->solver, err));
    simulation->stage_index++;
    open_stage(simulation);
    return DUET_OK;
}

duet_status duet_simulation_create(const duet_case *spec, const duet_machine *machine, duet_notes *notes,
                                   duet_simulation **out, duet_error *err) {
    DUET_IN_C_LOCALE;
    const duet_machine chosen = machine ? *machine : (duet_machine){0};
    if (chosen.device < 0 || chosen.threads < 0 || chosen.steps_per_pass < 0)
        return duet_fail(err, DUET_E_INPUT, "device, threads and steps_per_pass must not be negative.");
    DUET_TRY(duet_check_reads_no_result(spec, err));
    const duet_backend_options options = {chosen.device, chosen.threads, .depth = chosen.steps_per_pass};
    duet_engine engine;
    DUET_TRY(duet_engine_choose(chosen.backend ? chosen.backend : "auto", options, &engine, notes, err));
    duet_simulation *simulation;
    duet_status status =
        duet_simulation_plan(spec, &engine, &(duet_initial_state){0}, notes, &simulation, err);
    if (status == DUET_OK) status = duet_simulation_begin(simulation, err);
    if (status == DUET_OK)
        *out = simulation;
    else
        duet_simulation_destroy(simulation);
    return status;
}

duet_status duet_check_reads_no_result(const duet_case *spec, duet_error *err) {
    if (!spec->run.from) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "%s: run.from names a result, and a simulation in memory reads none. Write its fields instead.",
        duet_case_where(spec, "run.from"));
}

void duet_simulation_destroy(duet_simulation *simulation) {
    if (!simulation) return;
    close_stage(simulation);
    duet_backup_close(&simulation->good.lattice);
    duet_problem_free(simulation->problem);
    for (int what = 0; what < DUET_WATCHED; what++) free(simulation->steadiness.histories[what].tests);
    duet_sample_free(&simulation->row);
    duet_sample_free(&simulation->row_before_rebuild);
    free(simulation->problem);
    free(simulation->solver);
    free(simulation);
}

duet_state duet_simulation_state(const duet_simulation *simulation) {
    const duet_problem *problem = simulation->problem;
    const duet_solver *solver = simulation->solver;
    duet_state state = {.nx = problem->geometry.nx,
                        .ny = problem->geometry.ny,
                        .dx = problem->geometry.dx,
                        .is_periodic = {problem->geometry.periodic[0], problem->geometry.periodic[1]},
                        .stage = problem->physics.stages[simulation->stage_index]->name,
                        .stage_index = simulation->stage_index,
                        .stage_count = problem->physics.stage_count,
                        .last_step = DUET_NEVER,
                        .steady_distance = simulation->steadiness.verdict.distance};
    if (!solver->problem) return state; /* the stage failed to start */
    const double seconds = duet_seconds() - simulation->timing.started_at;
    state.step = duet_solver_step(solver);
    if (simulation->schedule.end != DUET_NEVER)
        state.last_step = problem->start.step + simulation->schedule.end;
    state.time = duet_solver_time(solver);
    state.dt = duet_units_of(solver->problem, solver->stage).dt;
    state.steady_tolerance = duet_steady_tolerance(solver);
    state.steps_per_second =
        seconds > 0 ? (double)(solver->step - simulation->timing.first_step) / seconds : 0;
    state.is_row = duet_is_row(&simulation->schedule, solver->step);
    return state;
}
