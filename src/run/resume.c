#include "run/resume.h"

#include "base/memory.h"
#include "run/control_state.h"
#include "run/output.h"
#include "run/resume_darcy.h"
#include "run/resume_interface.h"
#include "run/saved_arrays.h"
#include "run/saved_species.h"
#include "run/saved_storage.h"
#include "run/saved_walls.h"
#include "sim/scalar_control.h"
#include "sim/scales.h"
#include "store/migrate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LIST_SCALES,
    LIST_SETTLED,
    LIST_LINKS,
    LIST_LEAKS,
    LIST_PHASE_FLUXES,
    LIST_SHORTCUT,
    LIST_CORRECTIONS,
    LIST_CONTROL,
    LIST_GOOD_LINKS,
    LIST_HISTORIES,
    LIST_COUNT = LIST_HISTORIES + DUET_WATCHED
};
static const char *const LIST_NAMES[LIST_COUNT] = {
    "scales",      "settled", "links",      "leaking_shapes",   "phase_fluxes",  "shortcut",
    "corrections", "control", "good_links", "velocity_history", "scalar_history"};

enum { SCALE_COUNT = 7, SETTLED_COUNT = 2, SHORTCUT_COUNT = 3, TEST_COUNT = 3 };

/* A checkpoint on its way to disk. It points to nothing that the solver changes. */
typedef struct duet_saved_run {
    duet_write_job job;
    duet_run *run;
    duet_checkpoint content;
    duet_number_list lists[LIST_COUNT + DUET_MOST_STAGES + DUET_MOST_SPECIES_LISTS + DUET_MOST_WALL_LISTS +
                           2]; /* own their values; those of stages, species, solids and a client come last */
    duet_saved_arrays arrays;
} saved_run;

/* Replaces a list's values with `count` zeros. NULL on failure. */
static double *renew_list(saved_run *saved, int which, size_t count, duet_error *err) {
    free((void *)saved->lists[which].values);
    double *values = duet_allocate(count, sizeof *values, "a checkpoint", err);
    saved->lists[which] = (duet_number_list){which < LIST_COUNT ? LIST_NAMES[which] : NULL, values, count};
    return values;
}

static duet_status copy_list(saved_run *saved, int which, const void *values, size_t count, duet_error *err) {
    double *copy = renew_list(saved, which, count, err);
    if (!copy) return DUET_E_MEMORY;
    if (count > 0) memcpy(copy, values, count * sizeof *copy);
    return DUET_OK;
}

static duet_status save_lists(duet_simulation *simulation, saved_run *saved, duet_error *err) {
    const duet_scales *s = &simulation->solver->problem->scales;
    const double scales[SCALE_COUNT] = {
        s->dt,      s->frozen_dt,     s->pressure_offset, s->scalar_offset, s->scalar_reference,
        s->inertia, s->first_pressure};
    const double settled[SETTLED_COUNT] = {(double)simulation->settled.steps, simulation->settled.distance};
    DUET_TRY(copy_list(saved, LIST_SCALES, scales, SCALE_COUNT, err));
    DUET_TRY(copy_list(saved, LIST_SETTLED, settled, SETTLED_COUNT, err));
    const double shortcut[SHORTCUT_COUNT] = {s->dt_ratio, s->shortcut_interval, s->corrects};
    const duet_host_work *work = &simulation->solver->work;
    DUET_TRY(copy_list(saved, LIST_SHORTCUT, shortcut, SHORTCUT_COUNT, err));
    DUET_TRY(copy_list(saved, LIST_CORRECTIONS, work->memory, work->memory_bytes / sizeof(double), err));
    _Static_assert(sizeof(duet_steady_test) == TEST_COUNT * sizeof(double),
                   "a history is saved as it lies in memory");
    for (int i = 0; i < DUET_WATCHED; i++)
        DUET_TRY(copy_list(saved, LIST_HISTORIES + i, simulation->steadiness.histories[i].tests,
                           TEST_COUNT * simulation->steadiness.histories[i].count, err));

    duet_solver *solver = simulation->solver;
    double *links = NULL, control[DUET_CONTROL_NUMBERS];
    size_t link_values;
    duet_status status = duet_list_links(solver, &links, &link_values, err);
    if (status == DUET_OK) status = copy_list(saved, LIST_LINKS, links, link_values, err);
    free(links);
    DUET_TRY(status);
    duet_list_control(simulation, control);
    DUET_TRY(copy_list(saved, LIST_CONTROL, control, DUET_CONTROL_NUMBERS, err));
    const duet_backup *good = &simulation->good.lattice;
    DUET_TRY(copy_list(saved, LIST_GOOD_LINKS, good->links, good->link_values, err));

    DUET_TRY(copy_list(saved, LIST_PHASE_FLUXES, &(double){1}, 1, err));
    return copy_list(saved, LIST_LEAKS, &(double){solver->problem->has_leaking_shapes}, 1, err);
}

/* Each under its stage's name. Gives the number of all lists. */
static duet_status save_findings(const duet_problem *problem, saved_run *saved, size_t *count,
                                 duet_error *err) {
    *count = LIST_COUNT;
    for (size_t i = 0; i < problem->physics.stage_count; i++) {
        const duet_stage *stage = problem->physics.stages[i];
        if (stage->finding_count == 0) continue;
        DUET_TRY(copy_list(saved, (int)*count, problem->findings[i], stage->finding_count, err));
        saved->lists[(*count)++].name = stage->name;
    }
    return DUET_OK;
}

static duet_status write_saved_run(void *context, duet_row_mover rows, duet_error *err) {
    const saved_run *saved = context;
    DUET_TRY(duet_output_secure(saved->run, err));
    return duet_checkpoint_write(saved->run->options->folder, &saved->content, rows, err);
}

/* All of the content but the case. */
static duet_status describe_simulation(duet_simulation *simulation, saved_run *saved, duet_error *err) {
    size_t list_count;
    DUET_TRY(save_lists(simulation, saved, err));
    DUET_TRY(save_findings(simulation->problem, saved, &list_count, err));
    DUET_TRY(duet_save_species(simulation, saved->lists, &list_count, err));
    DUET_TRY(duet_save_walls(simulation->problem, saved->lists, &list_count, err));
    DUET_TRY(duet_save_storage(simulation->problem, saved->lists, &list_count, err));

    const duet_solver *solver = simulation->solver;
    const duet_lattice *lattice = &solver->mesh.lattice;
    duet_list_saved_arrays(simulation, DUET_TO_HOST, &saved->arrays);
    saved->content = (duet_checkpoint){
        .grid = {lattice->nx, lattice->ny, lattice->value_size},
        .step = solver->step,
        .stage = solver->stage->name,
        .lists = saved->lists,
        .list_count = list_count,
        .arrays = saved->arrays.names,
        .array_count = saved->arrays.count,
    };
    return DUET_OK;
}

duet_status duet_save_run(duet_run *run, bool last, duet_error *err) {
    if (!run->saved) {
        if (!(run->saved = duet_allocate(1, sizeof *run->saved, "a checkpoint", err))) return DUET_E_MEMORY;
        *run->saved = (saved_run){.job = {.write = write_saved_run, .context = run->saved}, .run = run};
    }
    saved_run *saved = run->saved;
    DUET_TRY(duet_writer_await(&run->writer, &saved->job, err));
    DUET_TRY(describe_simulation(run->simulation, saved, err));
    saved->content.case_text = run->spec->text;
    saved->content.identity = run->claim.identity;
    const duet_written_arrays source = {saved->content.grid, saved->content.array_count,
                                        duet_saved_array_mover(&saved->arrays)};
    return duet_writer_submit(&run->writer, &saved->job, source, duet_writes_behind(run, last), err);
}

duet_status duet_save_simulation(duet_simulation *simulation, const duet_claim *claim, duet_number_list own,
                                 duet_error *err) {
    saved_run *saved = duet_allocate(1, sizeof *saved, "a checkpoint", err);
    if (!saved) return DUET_E_MEMORY;
    duet_checkpoint *content = &saved->content;
    duet_status status = describe_simulation(simulation, saved, err);
    if (status == DUET_OK) status = copy_list(saved, (int)content->list_count, own.values, own.count, err);
    if (status == DUET_OK) {
        saved->lists[content->list_count++].name = own.name;
        content->case_text = claim->spec->text;
        content->identity = claim->identity;
        status = duet_checkpoint_write(claim->folder, content, duet_saved_array_mover(&saved->arrays), err);
    }
    duet_saved_run_free(saved);
    return status;
}

void duet_saved_run_free(saved_run *saved) {
    if (!saved) return;
    for (size_t i = 0; i < DUET_COUNT(saved->lists); i++) free((void *)saved->lists[i].values);
    duet_host_copy_free(&saved->job.copy);
    free(saved);
}

static duet_status misfit(const char *what, duet_error *err) {
    return duet_fail(err, DUET_E_IO,
                     "the checkpoint does not fit this case: its %s are wrong. Start again with --overwrite.",
                     what);
}

/* A list of whole rows of `columns` values, at least `least_rows` of them. */
static duet_status find_list(const duet_checkpoint *checkpoint, int which, size_t columns, size_t least_rows,
                             const duet_number_list **list, duet_error *err) {
    *list = duet_checkpoint_list(checkpoint, LIST_NAMES[which]);
    if (*list && (*list)->count % columns == 0 && (*list)->count >= least_rows * columns) return DUET_OK;
    return misfit(LIST_NAMES[which], err);
}

duet_status duet_saved_scales(const duet_checkpoint *checkpoint, duet_scales *scales, duet_error *err) {
    const duet_number_list *list;
    DUET_TRY(find_list(checkpoint, LIST_SCALES, SCALE_COUNT, 1, &list, err));
    const double *v = list->values;
    *scales = (duet_scales){.dt = v[0],
                            .frozen_dt = v[1],
                            .pressure_offset = v[2],
                            .scalar_offset = v[3],
                            .scalar_reference = v[4],
                            .inertia = v[5],
                            .first_pressure = v[6]};
    DUET_TRY(find_list(checkpoint, LIST_SHORTCUT, SHORTCUT_COUNT, 1, &list, err));
    scales->dt_ratio = list->values[0];
    scales->shortcut_interval = list->values[1];
    scales->corrects = list->values[2] != 0;
    DUET_TRY(find_list(checkpoint, LIST_CONTROL, DUET_CONTROL_NUMBERS, 1, &list, err));
    duet_restore_control_scales(list->values, scales);
    scales->precision = checkpoint->grid.value_size == sizeof(float) ? DUET_SINGLE : DUET_DOUBLE;
    return DUET_OK;
}

double duet_checkpoint_dt(const duet_checkpoint *checkpoint) {
    duet_scales scales;
    duet_error ignored;
    if (duet_saved_scales(checkpoint, &scales, &ignored) != DUET_OK) return NAN;
    return scales.frozen_dt > 0 ? scales.frozen_dt : scales.dt;
}

duet_status duet_saved_stage(const duet_checkpoint *checkpoint, const duet_physics *physics, size_t *index,
                             duet_error *err) {
    for (*index = 0; *index < physics->stage_count; ++*index)
        if (strcmp(checkpoint->stage, physics->stages[*index]->name) == 0) return DUET_OK;
    return misfit("stages", err);
}

static duet_status restore_findings(duet_problem *problem, const duet_checkpoint *checkpoint,
                                    duet_error *err) {
    for (size_t i = 0; i < problem->physics.stage_count; i++) {
        const duet_stage *stage = problem->physics.stages[i];
        if (stage->finding_count == 0) continue;
        const duet_number_list *list = duet_checkpoint_list(checkpoint, stage->name);
        if (!list || !duet_has_all_findings(list, stage->finding_count)) return misfit(stage->name, err);
        memcpy(problem->findings[i], list->values, list->count * sizeof(double));
    }
    return DUET_OK;
}

static duet_status restore_links(duet_solver *solver, const duet_checkpoint *checkpoint, duet_error *err) {
    const duet_number_list *list;
    DUET_TRY(find_list(checkpoint, LIST_LINKS, DUET_LINK_COLUMNS, 0, &list, err));
    return duet_restore_links(solver, list->values, list->count) ? DUET_OK : misfit("links", err);
}

/* Without a memory that fits, corrections of the pressure start afresh. A Darcy flow cannot. */
static duet_status restore_work(const duet_solver *solver, const duet_checkpoint *checkpoint,
                                duet_error *err) {
    const duet_host_work *work = &solver->work;
    const duet_number_list *list = duet_checkpoint_list(checkpoint, LIST_NAMES[LIST_CORRECTIONS]);
    if (work->memory && list && list->count * sizeof(double) == work->memory_bytes)
        memcpy(work->memory, list->values, work->memory_bytes);
    else if (solver->stage->solves_flow)
        return duet_fail(
            err, DUET_E_INPUT,
            "the checkpoint is of a run that seeks only the steady state, and this one follows the aquifer's "
            "storage in time, or the other way round. Name that result in run.from and give another "
            "--output, or start again with --overwrite.");
    return DUET_OK;
}

static duet_status restore_steadiness(duet_simulation *simulation, const duet_checkpoint *checkpoint,
                                      duet_error *err) {
    const duet_number_list *list;
    DUET_TRY(find_list(checkpoint, LIST_SETTLED, SETTLED_COUNT, 1, &list, err));
    simulation->settled.steps = (uint64_t)list->values[0];
    simulation->settled.distance = list->values[1];

    const int earlier =
        DUET_FIRST_FIELD_ARRAY +
        (duet_steps_g(simulation->solver->mesh.lattice.variant) ? DUET_EARLIER_SCALAR : DUET_EARLIER_UX);
    simulation->steadiness.has_earlier_fields =
        simulation->solver->mesh.lattice.watches_change &&
        duet_checkpoint_has_array(checkpoint, duet_saved_name_of(earlier));
    for (int i = 0; i < DUET_WATCHED && simulation->steadiness.has_earlier_fields; i++) {
        DUET_TRY(find_list(checkpoint, LIST_HISTORIES + i, TEST_COUNT, 0, &list, err));
        for (size_t at = 0; at < list->count; at += TEST_COUNT)
            DUET_TRY(duet_steady_add(
                &simulation->steadiness.histories[i],
                (duet_steady_test){list->values[at], list->values[at + 1], list->values[at + 2]}, err));
    }
    return DUET_OK;
}

static duet_status restore_control(duet_simulation *simulation, const duet_checkpoint *checkpoint,
                                   duet_error *err) {
    const duet_number_list *numbers, *links;
    DUET_TRY(find_list(checkpoint, LIST_CONTROL, DUET_CONTROL_NUMBERS, 1, &numbers, err));
    DUET_TRY(find_list(checkpoint, LIST_GOOD_LINKS, DUET_LINK_COLUMNS, 0, &links, err));
    return duet_restore_control(simulation, numbers->values, links, err);
}

static duet_status restore_stage(duet_simulation *simulation, const duet_checkpoint *checkpoint,
                                 duet_error *err) {
    duet_solver *solver = simulation->solver;
    size_t stage_index;
    duet_scales scales;
    DUET_TRY(duet_saved_stage(checkpoint, &simulation->problem->physics, &stage_index, err));
    DUET_TRY(duet_saved_scales(checkpoint, &scales, err));
    DUET_TRY(restore_findings(simulation->problem, checkpoint, err));
    const duet_number_list *leaks, *fluxes;
    DUET_TRY(find_list(checkpoint, LIST_PHASE_FLUXES, 1, 1, &fluxes, err));
    DUET_TRY(find_list(checkpoint, LIST_LEAKS, 1, 1, &leaks, err));
    simulation->problem->has_leaking_shapes =
        leaks->values[0] != 0 && !simulation->problem->physics.stages[stage_index]->steps_f;
    if (!duet_restore_species_scales(simulation->problem, checkpoint)) return misfit("species", err);
    DUET_TRY(duet_simulation_prepare(simulation, stage_index, &scales, err));
    const duet_lattice *lattice = &solver->mesh.lattice;
    if (checkpoint->grid.nx != lattice->nx || checkpoint->grid.ny != lattice->ny ||
        checkpoint->grid.value_size != lattice->value_size)
        return misfit("size and precision", err);
    solver->step = checkpoint->step;
    DUET_TRY(restore_links(solver, checkpoint, err));
    if (!duet_restore_species_links(solver, checkpoint)) return misfit("species", err);
    DUET_TRY(restore_work(solver, checkpoint, err));
    DUET_TRY(restore_steadiness(simulation, checkpoint, err));
    DUET_TRY(duet_simulation_attach(simulation, err));
    DUET_TRY(restore_control(simulation, checkpoint, err));
    DUET_TRY(duet_restore_good_species(simulation, checkpoint, err));
    simulation->is_restored = true;

    duet_saved_arrays arrays;
    duet_list_saved_arrays(simulation, DUET_FROM_HOST, &arrays);
    const char *const *names = arrays.names;
    for (size_t i = 0; i < arrays.count; i++)
        if (!duet_is_later_array(names[i]) || duet_checkpoint_has_array(checkpoint, names[i]))
            DUET_TRY(duet_checkpoint_read(checkpoint, names[i], i, duet_saved_array_mover(&arrays), err));
    if (fluxes->values[0] == 0 && duet_flow_of(lattice->variant) == DUET_PHASE_FIELD_FLOW)
        return duet_adopt_interface(solver, err);
    if (scales.scalar.margin > 0 || !duet_has_scalar(lattice->variant)) return DUET_OK;
    return duet_adopt_scalar(simulation, err); /* in release 0.1.0, g had another base */
}

duet_status duet_restore_run(duet_simulation *simulation, const duet_checkpoint *checkpoint,
                             const duet_stage *stage, duet_error *err) {
    const duet_problem *problem = simulation->problem;
    if (stage->solves_flow && checkpoint->step == 0 && !problem->physics.carrying_dt &&
        !duet_stores_fluid(problem)) {
        duet_choose_scales(simulation->problem); /* it has no state, and the run may now have times to keep */
        simulation->problem->scales.precision =
            checkpoint->grid.value_size == sizeof(float) ? DUET_SINGLE : DUET_DOUBLE;
        return duet_simulation_begin(simulation, err);
    }
    if (stage->solves_flow || !duet_flow_stage(&problem->physics)->solves_flow)
        return restore_stage(simulation, checkpoint, err);
    if (checkpoint->grid.nx != problem->geometry.nx || checkpoint->grid.ny != problem->geometry.ny)
        return misfit("size and precision", err);
    const duet_number_list *links;
    DUET_TRY(find_list(checkpoint, LIST_LINKS, DUET_LINK_COLUMNS, 0, &links, err));
    return duet_resume_lattice_darcy(simulation, checkpoint, stage, links, err);
}
