#include "run/resume_darcy.h"

#include "darcy/seepage.h"
#include "problem/cells.h"
#include "sim/replan.h"

typedef struct {
    const duet_checkpoint *checkpoint;
    double *values, offset;
} scalar_sink;

static duet_status keep_rows(void *context, size_t array, size_t first_row, size_t rows, void *values,
                             duet_error *err) {
    (void)array, (void)err;
    const scalar_sink *sink = context;
    const size_t nx = sink->checkpoint->grid.nx;
    const bool is_single = sink->checkpoint->grid.value_size == sizeof(float);
    for (size_t i = 0; i < rows * nx; i++)
        sink->values[first_row * nx + i] =
            sink->offset + (is_single ? ((float *)values)[i] : ((double *)values)[i]);
    return DUET_OK;
}

static duet_status give_scalar(duet_problem *problem, const duet_checkpoint *checkpoint, duet_error *err) {
    const duet_field *field = duet_carried_field(&problem->physics);
    if (!field) return DUET_OK;
    problem->given = (duet_given_fields){problem->geometry.nx, problem->geometry.ny, .count = 0};
    scalar_sink sink = {checkpoint, duet_give_field(&problem->given, field->name, err),
                        problem->scales.scalar_offset};
    if (!sink.values) return DUET_E_MEMORY;
    DUET_TRY(duet_checkpoint_read(checkpoint, "scalar", 0, (duet_row_mover){keep_rows, &sink}, err));
    duet_range_join(&problem->survey.scalars,
                    duet_cells_range(&problem->geometry, (duet_cells){.values = sink.values}, NULL));
    problem->survey.mean_scalar = problem->scales.scalar_reference;
    problem->survey.has_sharp_start = false;
    return DUET_OK;
}

static duet_status restore_tallies(duet_solver *solver, const duet_number_list *links, duet_error *err) {
    for (const double *row = links->values; row != links->values + links->count; row += DUET_LINK_COLUMNS) {
        const duet_link *link = duet_mesh_link(&solver->mesh, (uint64_t)row[DUET_LINK_KEY]);
        if (link && link->tally != DUET_NO_TALLY)
            solver->tallies[link->tally] = (duet_tally){row[DUET_LINK_VOLUME], row[DUET_LINK_SCALAR],
                                                        .scalar_passed = row[DUET_LINK_PASSED]};
    }
    return solver->backend->type->move_tallies(solver->backend, solver->tallies, DUET_FROM_HOST, err);
}

duet_status duet_resume_lattice_darcy(duet_simulation *simulation, const duet_checkpoint *checkpoint,
                                      const duet_stage *stage, const duet_number_list *links,
                                      duet_error *err) {
    duet_problem *problem = simulation->problem;
    const duet_scales saved = problem->scales;
    if (!stage->is_preliminary) DUET_TRY(give_scalar(problem, checkpoint, err));
    duet_choose_scales(problem);
    if (stage->is_preliminary) return duet_simulation_begin(simulation, err);

    problem->scales.precision = saved.precision;
    DUET_TRY(duet_simulation_begin(simulation, err));
    duet_scale_change change = duet_no_change(problem);
    change.frozen_dt = stage->steps_f ? saved.dt : saved.frozen_dt;
    DUET_TRY(duet_go_on_with(simulation, change, err));

    duet_solver *solver = simulation->solver;
    solver->step = checkpoint->step;
    problem->scales.skipped_steps = saved.skipped_steps;
    problem->scales.was_promoted = saved.was_promoted || problem->scales.precision != saved.precision;
    simulation->schedule = duet_schedule_of(problem, solver->stage, solver->step);
    duet_end_interval_here(solver);
    DUET_TRY(restore_tallies(solver, links, err));
    return duet_show_seepage(solver, err);
}
