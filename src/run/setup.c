#include "run/setup.h"

#include "base/path.h"
#include "run/earlier.h"
#include "run/one_fluid.h"
#include "run/resume.h"
#include "run/summary.h"

#include <stdlib.h>
#include <string.h>

static int line_length(const char *text) { return (int)strcspn(text, "\n"); }

/* Names the first line in which two sorted identities differ. */
static duet_status refuse_other_case(const char *folder, const char *held, const char *wanted,
                                     duet_error *err) {
    while (*held && line_length(held) == line_length(wanted) &&
           strncmp(held, wanted, (size_t)line_length(held)) == 0) {
        const int length = line_length(held);
        held += length + (held[length] != '\0');
        wanted += length + (wanted[length] != '\0');
    }
    const size_t key = strcspn(held, "=");
    const bool same_key = *held && strncmp(held, wanted, key + 1) == 0,
               only_held = !*wanted || (*held && strcmp(held, wanted) < 0);
    const char *there = same_key || only_held ? held : "the default",
               *here = same_key || !only_held ? wanted : "the default";
    return duet_fail(
        err, DUET_E_INPUT,
        "%s holds a different case: it has %.*s where this one has %.*s. Give --output another folder, "
        "or --overwrite to replace it.",
        folder, line_length(there) < 300 ? line_length(there) : 300, there,
        line_length(here) < 300 ? line_length(here) : 300, here);
}

duet_status duet_folder_suits(const char *folder, const duet_case *spec, bool *holds_it, duet_error *err) {
    char *identity = NULL;
    DUET_TRY(duet_folder_identity(folder, &identity, err));
    *holds_it = identity && strcmp(identity, spec->identity) == 0;
    const duet_status status =
        identity && !*holds_it ? refuse_other_case(folder, identity, spec->identity, err) : DUET_OK;
    free(identity);
    return status;
}

/* Only for a folder that exists, so taking it writes nothing new. */
static duet_status find_checkpoint(duet_run *run, duet_checkpoint *checkpoint, bool *found, duet_error *err) {
    const char *folder = run->options->folder;
    bool holds_it;
    DUET_TRY(duet_folder_open(folder, &run->folder, err));
    DUET_TRY(duet_folder_suits(folder, run->spec, &holds_it, err));
    if (!holds_it) return DUET_OK;
    DUET_TRY(duet_checkpoint_open(folder, checkpoint, found, run->notes, err));
    if (!*found)
        duet_note(run->notes, DUET_NOTE,
                  "%s holds this case but no checkpoint, so it starts again from step 0.", folder);
    return DUET_OK;
}

static duet_status resume(duet_run *run, const duet_checkpoint *checkpoint, duet_error *err) {
    duet_scales scales;
    DUET_TRY(duet_saved_scales(checkpoint, &scales, err));
    DUET_TRY(
        duet_problem_build(run->spec, &run->options->engine, NULL, &scales, &run->problem, run->notes, err));
    /* The earlier result is not read again, so the range of the scalar is not known. */
    if (run->spec->run.from) run->problem.survey.scalar_is_bounded = false;
    DUET_TRY(duet_restore_run(run, checkpoint, err));
    const uint64_t end = duet_schedule_of(&run->problem, run->solver.stage).end;
    if (end < checkpoint->step)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: the run ends at step %llu, but %s is already at step %llu. Run for longer, give --output "
            "another folder, or --overwrite to start again.",
            duet_case_where(run->spec, "run"), (unsigned long long)end, run->options->folder,
            (unsigned long long)checkpoint->step);
    duet_note(run->notes, DUET_NOTE, "resuming from step %llu.", (unsigned long long)checkpoint->step);
    return DUET_OK;
}

/* The folder was not there at the start, but a large case takes long enough for another run to come and go.
 */
static duet_status take_new_folder(duet_run *run, duet_error *err) {
    const char *folder = run->options->folder;
    DUET_TRY(duet_folder_open(folder, &run->folder, err));
    if (run->options->overwrite) return DUET_OK;
    char *identity = NULL;
    DUET_TRY(duet_folder_identity(folder, &identity, err));
    if (!identity) return DUET_OK;
    free(identity);
    return duet_fail(err, DUET_E_IO,
                     "another run wrote to %s while this one was starting. Give the command again, or choose "
                     "another folder with --output",
                     folder);
}

duet_status duet_begin_solver(duet_run *run, duet_error *err) {
    DUET_TRY(duet_solver_prepare(&run->solver, &run->problem, &run->options->engine,
                                 duet_first_stage(run->spec), err));
    DUET_TRY(duet_solver_attach(&run->solver, err));
    return duet_solver_start(&run->solver, err);
}

static duet_status start_afresh(duet_run *run, duet_error *err) {
    const duet_case *spec = run->spec;
    const duet_engine *engine = &run->options->engine;
    if (spec->run.from) DUET_TRY(duet_earlier_read(spec, &run->earlier, run->notes, err));
    DUET_TRY(duet_problem_build(spec, engine, spec->run.from ? &run->earlier : NULL, NULL, &run->problem,
                                run->notes, err));
    DUET_TRY(duet_measure_one_fluid(run, err));
    if (run->outcome->ending == DUET_INTERRUPTED) return DUET_OK;
    DUET_TRY(duet_begin_solver(run, err));
    if (!run->folder) DUET_TRY(take_new_folder(run, err));
    return run->options->overwrite ? duet_folder_clear(run->folder, err) : DUET_OK;
}

duet_status duet_set_up_run(duet_run *run, bool *restored, duet_error *err) {
    duet_checkpoint checkpoint = {0};
    *restored = false;
    if (!run->options->overwrite && duet_path_exists(run->options->folder))
        DUET_TRY(find_checkpoint(run, &checkpoint, restored, err));
    const duet_status status = *restored ? resume(run, &checkpoint, err) : start_afresh(run, err);
    if (*restored) duet_checkpoint_close(&checkpoint);
    return status == DUET_OK && run->outcome->ending != DUET_INTERRUPTED ? duet_summary_withdraw(run, err)
                                                                         : status;
}
