#include "lattice/solver.h"

#include "base/memory.h"
#include "lattice/coupling.h"
#include "lattice/tight_links.h"
#include "lattice/wall_numbers.h"
#include "problem/species.h"
#include "ranks/split.h"

#include <stdlib.h>

static duet_status prepare_alone(duet_solver *solver, duet_problem *problem, const duet_engine *engine,
                                 const duet_stage *stage, duet_error *err) {
    *solver = (duet_solver){.problem = problem, .engine = *engine, .stage = stage};
    DUET_TRY(duet_mesh_build(problem, stage, &solver->mesh, err));
    solver->engine = duet_engine_for(&solver->mesh.lattice, engine);
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->plan_host_work && duet_takes_part(model, stage))
            DUET_TRY(model->plan_host_work(solver, err));
    const duet_lattice *lattice = &solver->mesh.lattice;
    solver->tallies = duet_allocate(lattice->tally_count, sizeof *solver->tallies, "the tallies", err);
    solver->row_sums = duet_allocate(lattice->ny, sizeof *solver->row_sums, "the monitor", err);
    solver->boundary_rows = duet_allocate(lattice->ring_rows * lattice->channel_count, sizeof(double),
                                          "the boundary values", err);
    return solver->tallies && solver->row_sums && solver->boundary_rows ? DUET_OK : DUET_E_MEMORY;
}

duet_status duet_solver_prepare(duet_solver *solver, duet_problem *problem, const duet_engine *engine,
                                const duet_stage *stage, duet_error *err) {
    duet_update_species(problem);
    DUET_TRY(prepare_alone(solver, problem, engine, stage, err));
    if (!solver->mesh.lattice.leads_species) return DUET_OK;
    duet_update_species(problem); /* a Darcy flow may have begun */
    solver->coupling_interval =
        duet_coupling_interval(problem, &problem->scales, duet_units_of(problem, stage).dt);
    for (duet_solver *last = solver; last->problem->next; last = last->next) {
        if (!(last->next = duet_allocate(1, sizeof *last, "a species", err))) return DUET_E_MEMORY;
        DUET_TRY(prepare_alone(last->next, last->problem->next, &solver->engine, stage, err));
    }
    return DUET_OK;
}

static duet_status send_boundary_values(duet_solver *solver, size_t frames, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    const double dt = duet_units_of(solver->problem, solver->stage).dt;
    for (uint64_t frame = solver->step; frame < solver->step + frames;) {
        const size_t row = frame % lattice->ring_rows,
                     rows = duet_size_min(lattice->ring_rows - row, solver->step + frames - frame);
        DUET_TRY(duet_boundary_values_fill(&solver->mesh.boundary_values, frame, rows,
                                           duet_solver_origin(solver), dt, solver->boundary_rows, err));
        DUET_TRY(solver->backend->type->write_boundary_values(solver->backend, row, rows,
                                                              solver->boundary_rows, err));
        frame += rows;
    }
    return DUET_OK;
}

duet_status duet_solver_send_tallies(duet_solver *solver, duet_error *err) {
    for (duet_solver *each = solver; each; each = each->next)
        DUET_TRY(each->backend->type->move_tallies(each->backend, each->tallies, DUET_FROM_HOST, err));
    return DUET_OK;
}

duet_status duet_solver_send_held_values(duet_solver *solver, duet_error *err) {
    const duet_boundary_values *values = &solver->mesh.boundary_values;
    solver->boundary_rows[0] = 1;
    for (size_t i = 0; i < values->held_count; i++)
        solver->boundary_rows[1 + values->count + i] = values->held[i];
    return solver->backend->type->write_boundary_values(solver->backend, 0, 1, solver->boundary_rows, err);
}

static duet_status attach_alone(duet_solver *solver, const duet_backend *first_species, duet_error *err) {
    const duet_engine *engine = &solver->engine;
    duet_backend_options options = engine->options;
    options.first_species = first_species;
    DUET_TRY(engine->type->create(&solver->mesh.lattice, &options, &solver->backend, err));
    if (duet_is_split(engine->type)) { /* each rank now has its own, so rank 0 need not keep them all */
        free(solver->mesh.lattice.roles);
        solver->mesh.lattice.roles = NULL;
    }
    DUET_TRY(engine->type->move_tallies(solver->backend, solver->tallies, DUET_FROM_HOST, err));
    DUET_TRY(duet_solver_send_held_values(solver, err));
    DUET_TRY(duet_write_wall_numbers(solver, err));
    DUET_TRY(duet_write_tight_numbers(solver, err));
    DUET_EACH_MODEL (model, &solver->problem->physics)
        if (model->write_cells && duet_takes_part(model, solver->stage))
            DUET_TRY(model->write_cells(solver, err));
    return DUET_OK;
}

duet_status duet_solver_attach(duet_solver *solver, duet_error *err) {
    for (duet_solver *each = solver; each; each = each->next) {
        each->step = solver->step;
        DUET_TRY(attach_alone(each, solver->backend, err));
    }
    return duet_write_reacting_walls(solver, err);
}

void duet_solver_close(duet_solver *solver) {
    if (solver->next) duet_solver_close(solver->next);
    free(solver->next);
    if (solver->backend) solver->backend->type->destroy(solver->backend);
    duet_mesh_free(&solver->mesh);
    if (solver->work.release) solver->work.release(solver->work.state);
    free(solver->tallies);
    free(solver->row_sums);
    free(solver->boundary_rows);
    *solver = (duet_solver){0};
}

uint64_t duet_solver_step(const duet_solver *solver) {
    return (solver->stage->is_preliminary ? 0 : solver->problem->start.step) + solver->step;
}

static double time_at(const duet_solver *solver, uint64_t step) {
    const duet_problem *problem = solver->problem;
    const double dt = duet_units_of(problem, solver->stage).dt;
    if (solver->stage->is_preliminary) return (double)step * dt;
    return problem->start.time + ((double)step + problem->scales.skipped_steps) * dt;
}

double duet_solver_time(const duet_solver *solver) { return time_at(solver, solver->step); }
double duet_solver_origin(const duet_solver *solver) { return time_at(solver, 0); }

duet_conversion duet_initial_conversion(const duet_problem *problem, const duet_field *field) {
    duet_conversion conversion = field->conversion(problem, field);
    if (field->initial_array) conversion.array = DUET_FIRST_FIELD_ARRAY + field->initial_array;
    return conversion;
}

bool duet_solver_steps(const duet_solver *solver, const duet_field *field) {
    return field->is_carried ? solver->stage->steps_g : solver->stage->steps_f;
}

duet_status duet_solver_run_job(duet_solver *solver, duet_job job, duet_error *err) {
    for (duet_solver *each = solver; each; each = each->next)
        DUET_TRY(each->backend->type->run_job(each->backend, job, NULL, err));
    return DUET_OK;
}

duet_status duet_solver_take_up_fields(duet_solver *solver, duet_error *err) {
    DUET_TRY(duet_start_coupling(solver, err));
    return duet_solver_run_job(solver, DUET_JOB_START, err);
}

static duet_status write_initial_fields(duet_solver *solver, duet_error *err) {
    const duet_problem *problem = solver->problem;
    for (size_t i = 0; i < problem->physics.field_count; i++) {
        const duet_field *field = &problem->physics.fields[i];
        if (!field->initial || !duet_solver_steps(solver, field) ||
            (field->is_carried && field->species != problem->physics.species))
            continue;
        duet_cells cells;
        DUET_TRY(duet_solver_write_and_free(solver, field->initial(problem, field, &cells, err),
                                            duet_initial_conversion(problem, field), &cells, err));
    }
    return DUET_OK;
}

duet_status duet_solver_start(duet_solver *solver, duet_error *err) {
    duet_update_species(solver->problem);
    for (duet_solver *each = solver; each; each = each->next) {
        DUET_TRY(write_initial_fields(each, err));
        each->step = 0;
    }
    return solver->mesh.lattice.variant == DUET_FIELDS_ALONE ? DUET_OK
                                                             : duet_solver_take_up_fields(solver, err);
}

static duet_status take_steps(duet_solver *solver, uint32_t steps, bool record, duet_error *err) {
    duet_backend *backend = solver->backend;
    const bool varies = solver->mesh.boundary_values.count > 0;
    const size_t depth = (size_t)backend->depth,
                 most = varies ? solver->mesh.lattice.ring_rows / depth * depth : steps;
    while (steps > 0) {
        const uint32_t now = (uint32_t)duet_size_min(steps, most);
        if (varies) DUET_TRY(send_boundary_values(solver, now, err));
        steps -= now;
        DUET_TRY(backend->type->advance(backend, solver->step, now, record && steps == 0, err));
        solver->step += now;
    }
    return DUET_OK;
}

static duet_status take_steps_with_work(duet_solver *solver, uint32_t steps, bool record, duet_error *err) {
    const duet_host_work *work = &solver->work;
    while (steps > 0) {
        const uint64_t left = work->interval - solver->step % work->interval;
        const uint32_t now = (uint32_t)duet_size_min(steps, duet_size_max(left - 1, 1));
        if (left == work->interval && work->before) DUET_TRY(work->before(solver, err));
        steps -= now;
        DUET_TRY(take_steps(solver, now, record && steps == 0, err));
        if (left == 1) DUET_TRY(work->after(solver, err));
    }
    return DUET_OK;
}

static duet_status take_coupled_steps(duet_solver *solver, uint32_t steps, bool record, duet_error *err) {
    const uint64_t interval = (uint64_t)solver->coupling_interval;
    duet_update_species(solver->problem);
    while (steps > 0) {
        const uint32_t now =
            interval ? (uint32_t)duet_size_min(steps, interval - solver->step % interval) : steps;
        DUET_TRY(duet_couple_if_due(solver, err));
        steps -= now;
        for (duet_solver *each = solver; each; each = each->next)
            DUET_TRY(take_steps(each, now, record && steps == 0, err));
    }
    return record ? duet_show_reactions(solver, err) : DUET_OK;
}

duet_status duet_solver_advance_alone(duet_solver *solver, uint32_t steps, bool record, duet_error *err) {
    if (solver->mesh.lattice.variant == DUET_FIELDS_ALONE) {
        solver->step += steps;
        return DUET_OK;
    }
    DUET_TRY((solver->work.interval ? take_steps_with_work : take_steps)(solver, steps, record, err));
    return solver->backend->type->wait(solver->backend, err);
}

duet_status duet_solver_advance(duet_solver *solver, uint32_t steps, bool record, duet_error *err) {
    if (!solver->mesh.lattice.leads_species) return duet_solver_advance_alone(solver, steps, record, err);
    DUET_TRY(take_coupled_steps(solver, steps, record, err));
    return solver->backend->type->wait(solver->backend, err);
}
