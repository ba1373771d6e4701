#include "run/setup.h"

#include "base/path.h"
#include "models/registry.h"
#include "problem/wall_growth.h"
#include "run/cost.h"
#include "run/earlier.h"
#include "run/resume.h"
#include "run/saved_storage.h"
#include "run/saved_walls.h"
#include "run/summary.h"

/* `stage` is that of a checkpoint, or NULL. The claim lacks run.from's fields if that result is gone, which
 * is then refused here. */
static duet_status plan(duet_run *run, const duet_checkpoint *checkpoint, const duet_stage *stage,
                        const duet_scales *resumed, duet_error *err) {
    duet_given_fields *earlier = &run->claim.earlier;
    if (stage && !stage->is_preliminary)
        duet_given_fields_free(earlier);
    else if (run->spec->run.from && earlier->count == 0)
        DUET_TRY(duet_earlier_read(run->spec, earlier, run->notes, err));
    duet_initial_state initial = {*earlier, .resumed = resumed, .stage = stage ? stage->name : NULL};
    *earlier = (duet_given_fields){0};
    if (checkpoint) duet_saved_walls(checkpoint, &initial);
    if (checkpoint) DUET_TRY(duet_saved_storage(checkpoint, run->spec, &initial, err));
    return duet_simulation_plan(run->spec, &run->options->engine, &initial, run->notes, &run->simulation,
                                err);
}

/* After a preliminary stage, a later one still starts from run.from. */
static duet_status resume(duet_run *run, const duet_checkpoint *checkpoint, duet_error *err) {
    duet_physics physics = duet_physics_of(run->spec);
    duet_take_up_stage(&physics, checkpoint->stage);
    size_t index;
    duet_scales scales;
    DUET_TRY(duet_saved_stage(checkpoint, &physics, &index, err));
    DUET_TRY(duet_saved_scales(checkpoint, &scales, err));
    const duet_stage *stage = physics.stages[index];
    DUET_TRY(plan(run, checkpoint, stage, stage->recast ? NULL : &scales, err));
    duet_problem *problem = run->simulation->problem;
    DUET_TRY(duet_restore_walls(problem, checkpoint, err));
    /* The earlier result may be gone, so the range of the scalar is not known. */
    if (run->spec->run.from && !stage->is_preliminary) problem->survey.scalar_is_bounded = false;
    DUET_TRY(duet_claim_allows_resuming(
        &run->claim, duet_first_geometry(problem), checkpoint->step,
        duet_schedule_of(problem, stage, problem->growth ? checkpoint->step : 0).end, err));
    DUET_TRY(duet_check_cost(problem, run->options->folder, stage->is_preliminary ? 0 : checkpoint->step,
                             run->notes, err));
    DUET_TRY(duet_restore_run(run->simulation, checkpoint, stage, err));
    /* Stopped before its first step, the run had yet to keep run.from's state as the one to go back to. */
    duet_retries *retries = &run->simulation->retries;
    if (run->spec->run.from && !stage->is_preliminary && retries->start_is_lost == DUET_NOT_LOST)
        retries->start_is_lost = DUET_JUST_LOST;
    duet_note(run->notes, DUET_NOTE, "resuming from step %llu.", (unsigned long long)checkpoint->step);
    return DUET_OK;
}

/* The folder was not there at the start, but a large case takes long enough for another run to come and go.
 */
static duet_status take_new_folder(duet_run *run, duet_error *err) {
    const char *folder = run->options->folder;
    DUET_TRY(duet_folder_open(folder, &run->folder, err));
    if (run->options->overwrite) return DUET_OK;
    duet_folder_contents contents;
    const duet_status status = duet_folder_look(folder, &contents, err);
    const bool is_empty = !contents.identity;
    duet_folder_contents_free(&contents);
    if (status != DUET_OK || is_empty) return status;
    return duet_fail(err, DUET_E_IO,
                     "another run wrote to %s while this one was starting. Give the command again, or choose "
                     "another folder with --output",
                     folder);
}

static duet_status start_afresh(duet_run *run, duet_error *err) {
    DUET_TRY(duet_claim_allows_restart(&run->claim, err));
    if (run->claim.held.identity)
        duet_note(run->notes, DUET_NOTE,
                  "%s holds this case but no checkpoint, so it starts again from step 0.",
                  run->options->folder);
    DUET_TRY(plan(run, NULL, NULL, NULL, err));
    DUET_TRY(duet_check_cost(run->simulation->problem, run->options->folder, 0, run->notes, err));
    DUET_TRY(duet_simulation_begin(run->simulation, err));
    if (!run->folder) DUET_TRY(take_new_folder(run, err));
    return run->options->overwrite ? duet_folder_clear(run->folder, err) : DUET_OK;
}

duet_status duet_set_up_run(duet_run *run, duet_error *err) {
    duet_checkpoint checkpoint = {0};
    bool restored = false;
    const char *folder = run->options->folder;
    const bool overwrite = run->options->overwrite;
    DUET_TRY(duet_case_check_end(run->spec, err));
    if (!overwrite && duet_path_exists(folder)) DUET_TRY(duet_folder_open(folder, &run->folder, err));
    DUET_TRY(duet_claim_folder(folder, run->spec, overwrite, &run->claim, run->notes, err));
    run->spec = run->claim.spec;
    if (run->claim.held.identity)
        DUET_TRY(duet_checkpoint_open(folder, &checkpoint, &restored, run->notes, err));
    const duet_status status = restored ? resume(run, &checkpoint, err) : start_afresh(run, err);
    if (restored) duet_checkpoint_close(&checkpoint);
    return status == DUET_OK ? duet_summary_withdraw(run, err) : status;
}
