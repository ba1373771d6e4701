/* A run is a simulation with an observer, which writes its frames, series and checkpoints, and tells its
 * progress. */
#include "run/run.h"

#include "base/clock.h"
#include "base/memory.h"
#include "run/interrupt.h"
#include "run/output.h"
#include "run/resume.h"
#include "run/setup.h"
#include "run/summary.h"
#include "sim/describe.h"
#include "sim/frame_times.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double duet_share_done(const duet_state *state) {
    const double of_steps =
        state->last_step == UINT64_MAX ? 0 : (double)state->step / (double)state->last_step;
    const bool measured = state->steady_tolerance > 0 && state->steady_distance < 1;
    return fmin(fmax(of_steps, measured ? log(state->steady_distance) / log(state->steady_tolerance) : 0), 1);
}

static void tell_notes(duet_run *run) {
    const duet_listener *listener = &run->options->listener;
    for (; run->notes_told < run->notes->count; run->notes_told++)
        listener->note(listener->context, run->notes->items[run->notes_told].severity,
                       run->notes->items[run->notes_told].text);
}

static const char *stop_request(void *context) {
    const duet_run *run = context;
    const double limit = run->options->max_minutes;
    return limit > 0 && duet_seconds() - run->started_at >= 60 * limit ? "--max-minutes"
                                                                       : duet_interruption();
}

static uint64_t checkpoint_every(const duet_run *run) {
    return run->spec->checkpoint.enabled ? run->spec->checkpoint.every : 0;
}

static bool checkpoint_is_overdue(const duet_run *run) {
    const duet_case *spec = run->spec;
    return spec->checkpoint.enabled && spec->checkpoint.minutes > 0 &&
           duet_seconds() - run->checkpointed_at >= 60 * spec->checkpoint.minutes;
}

static uint64_t next_step(void *context, uint64_t step) {
    const duet_run *run = context;
    if (checkpoint_is_overdue(run)) return step + 1;
    return duet_size_min(duet_next_frame(run->frame_times, step),
                         duet_next_multiple(checkpoint_every(run), step));
}

static void begin_stage(duet_run *run, const duet_state *state) {
    const duet_listener *listener = &run->options->listener;
    run->frame_times = duet_frame_times_of(run->simulation->problem, run->simulation->solver->stage);
    run->stage_has_moved = false;
    run->is_saved = run->simulation->is_restored;
    run->has_checkpoint |= run->is_saved;
    if (state->stage_index > 0 && !run->is_saved) tell_notes(run); /* those of the stage before */
    listener->stage_begins(listener->context, run->simulation);
    tell_notes(run);
}

static duet_status write_step(duet_run *run, const duet_state *state, bool last, duet_error *err) {
    if (!duet_is_preliminary(run->simulation)) DUET_TRY(duet_output_step(run, last, err));
    const bool is_due = duet_is_due(checkpoint_every(run), state->step) || checkpoint_is_overdue(run);
    if (last || !run->stage_has_moved || !is_due) return DUET_OK;
    run->has_checkpoint = true;
    DUET_TRY(duet_save_run(run, false, err));
    run->checkpointed_at = duet_seconds();
    return DUET_OK;
}

/* A checkpoint from further on would no longer have its frames, so it is replaced before they are dropped. */
static duet_status follow_new_plan(duet_run *run, duet_error *err) {
    tell_notes(run);
    run->frame_times = duet_frame_times_of(run->simulation->problem, run->simulation->solver->stage);
    run->is_saved = false;
    if (run->has_checkpoint) DUET_TRY(duet_save_run(run, true, err));
    DUET_TRY(duet_writer_finish(&run->writer, err));
    duet_output_close(run);
    return DUET_OK;
}

static duet_status observe(void *context, duet_simulation *simulation, duet_event event, duet_error *err) {
    duet_run *run = context;
    const duet_state state = duet_simulation_state(simulation);
    switch (event) {
    case DUET_STAGE_BEGINS: begin_stage(run, &state); return DUET_OK;
    case DUET_PROGRESS:
        run->stage_has_moved = true;
        run->frame_times =
            duet_frame_times_of(simulation->problem, simulation->solver->stage); /* after a leap */
        run->is_saved = false;
        DUET_TRY(duet_writer_check(&run->writer, err));
        tell_notes(run);
        run->options->listener.progress(run->options->listener.context, &state);
        return DUET_OK;
    case DUET_REPLANNED: return follow_new_plan(run, err);
    case DUET_STAGE_ENDS:
        /* The next stage may read fields from HDF5, most builds of which take one thread at a time. */
        return duet_writer_finish(&run->writer, err);
    default: return write_step(run, &state, event == DUET_LAST_STEP, err);
    }
}

/* Passes on a status that is a failure rather than an ending. */
static duet_status note_ending(duet_run *run, duet_status status, const duet_error *reason) {
    duet_outcome *outcome = run->outcome;
    const char *next = "";
    switch (status) {
    case DUET_OK: outcome->ending = run->spec->run.steady > 0 ? DUET_STEADY : DUET_DONE; return DUET_OK;
    case DUET_E_DIVERGED: outcome->ending = DUET_DIVERGED; break;
    case DUET_E_NOT_STEADY:
        outcome->ending = DUET_NOT_STEADY;
        if (run->simulation->steadiness.verdict.state == DUET_STEADY_NOT_YET && run->spec->checkpoint.enabled)
            next = " The same command then resumes.";
        break;
    case DUET_E_STOPPED:
        outcome->ending = DUET_INTERRUPTED;
        next = run->spec->checkpoint.enabled ? " Give the same command to go on."
                                             : " There is no checkpoint, as checkpoint.enabled is false.";
        break;
    default: return status;
    }
    snprintf(outcome->reason, sizeof outcome->reason, "%s%s", reason->message, next);
    return DUET_OK;
}

static void add_remarks(duet_outcome *outcome, const duet_problem *problem) {
    duet_text remarks = {0};
    if (outcome->final.count > 0) duet_describe_outcome(problem, &outcome->final, &remarks);
    if (remarks.data) snprintf(outcome->remarks, sizeof outcome->remarks, "%s", remarks.data);
    free(remarks.data);
}

static duet_status conclude(duet_run *run, duet_error *err) {
    duet_outcome *outcome = run->outcome;
    duet_simulation *simulation = run->simulation;
    const bool saves = !run->is_saved && outcome->ending != DUET_DIVERGED && run->spec->checkpoint.enabled;
    DUET_TRY(saves ? duet_save_run(run, true, err) : duet_output_secure(run, err));
    duet_permeability permeability;
    DUET_TRY(duet_simulation_permeability(simulation, &permeability, err));
    outcome->permeability = permeability.value;
    outcome->why_no_permeability = permeability.withheld;

    const duet_state state = duet_simulation_state(simulation);
    outcome->permeability_is_settled =
        outcome->ending == DUET_STEADY || state.stage_index > 0 || outcome->permeability == 0;
    outcome->steps = state.step;
    outcome->time = state.time;
    outcome->porosity = simulation->problem->growth && simulation->has_row
                            ? duet_sample_value(&simulation->row, "porosity")
                            : simulation->problem->survey.porosity;
    outcome->steady_distance = state.steady_tolerance > 0 ? state.steady_distance : NAN;
    outcome->nx = state.nx;
    outcome->ny = state.ny;
    outcome->steps_per_pass = simulation->solver->backend->depth;
    snprintf(outcome->hardware, sizeof outcome->hardware, "%s", simulation->solver->backend->hardware);
    outcome->mlups = duet_mlups(&state);
    outcome->seconds = duet_seconds() - run->started_at;
    outcome->final = simulation->row;
    simulation->row = (duet_sample){0};
    add_remarks(outcome, simulation->problem);
    return duet_summary_write(run, err);
}

static duet_status run_to_the_end(duet_run *run, duet_error *err) {
    DUET_TRY(duet_set_up_run(run, err));
    duet_catch_interrupts();
    const duet_observer observer = {run, observe, next_step, stop_request};
    DUET_TRY(note_ending(run, duet_simulation_run(run->simulation, &observer, err), err));
    return conclude(run, err);
}

duet_status duet_run_case(const duet_case *spec, const duet_run_options *options, duet_notes *notes,
                          duet_outcome *outcome, duet_error *err) {
    duet_run run = {
        .spec = spec, .options = options, .notes = notes, .outcome = outcome, .writer = DUET_IDLE_WRITER};
    run.started_at = run.checkpointed_at = duet_seconds();
    *outcome = (duet_outcome){.permeability = NAN};
    const duet_status ran = run_to_the_end(&run, err);
    /* If both failed, the writer's failure belongs to the earlier step. */
    const duet_status wrote = duet_writer_finish(&run.writer, err);
    tell_notes(&run);
    duet_saved_run_free(run.saved);
    duet_host_copy_free(&run.frame.job.copy);
    duet_output_close(&run);
    duet_simulation_destroy(run.simulation);
    duet_claim_free(&run.claim);
    duet_status status = wrote != DUET_OK ? wrote : ran;
    if (status == DUET_OK && outcome->has_frames && options->draw_final)
        status = options->draw_final(options->folder, spec->name, err);
    duet_folder_close(run.folder);
    return status;
}
