/* Each simulation is a leg. A checkpoint holds the present one, what has been seen of it, and all rows so
 * far. */
#include "curves/flooding.h"

#include "base/clock.h"
#include "base/memory.h"
#include "curves/core_flow.h"
#include "curves/starts.h"
#include "curves/steady_flow.h"
#include "run/resume.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIST_NAME "curves"

/* Saved as it lies in memory, so this is part of the file format. The phase follows, and then each row: its
 * branch, doubt and values. */
typedef struct {
    double leg;
    duet_look look;
    duet_pump_memory pump;
    duet_window_memory window;
} place;

enum { PLACE_NUMBERS = sizeof(place) / sizeof(double), ROW_NUMBERS = 2 + DUET_CURVE_COLUMNS };

typedef struct {
    duet_experiment *e;
    bool is_steady;
    duet_starts starts; /* if so */
    duet_rig rig;
    place at;
    double *phase; /* of the replica */
    double saved_at;
    uint64_t saved_step;
} flooding;

static size_t leg_count(const flooding *f) {
    return f->is_steady ? f->starts.count : 1 + (size_t)f->e->specimen->displacement.returns;
}

static size_t cell_count(const flooding *f) { return f->e->replica.geometry.nx * f->e->replica.geometry.ny; }

static duet_status save(flooding *f, duet_error *err) {
    duet_experiment *e = f->e;
    if (!e->specimen->spec.checkpoint.enabled) return DUET_OK;
    DUET_TRY(duet_series_sync(e->records.series, err));
    const size_t head = PLACE_NUMBERS + cell_count(f), count = head + ROW_NUMBERS * e->course.count;
    double *numbers = duet_allocate(count, sizeof *numbers, "a checkpoint", err);
    if (!numbers) return DUET_E_MEMORY;
    memcpy(numbers, &f->at, sizeof f->at);
    memcpy(numbers + PLACE_NUMBERS, f->phase, cell_count(f) * sizeof *numbers);
    for (size_t i = 0; i < e->course.count; i++) {
        double *saved = numbers + head + ROW_NUMBERS * i;
        saved[0] = e->course.rows[i].branch;
        saved[1] = e->course.rows[i].doubt;
        memcpy(saved + 2, e->course.rows[i].values, sizeof e->course.rows[i].values);
    }
    const duet_status status = duet_save_simulation(f->rig.simulation, &e->claim,
                                                    (duet_number_list){LIST_NAME, numbers, count}, err);
    free(numbers);
    f->saved_at = duet_seconds();
    f->saved_step = f->rig.simulation->solver->step;
    return status;
}

/* A pump's leg starts from the phase that is there: none, or that which the last one left. */
static duet_status plan_leg(flooding *f, const duet_scales *resumed, duet_error *err) {
    if (f->is_steady) duet_start_phase(&f->starts, (size_t)f->at.leg, f->phase);
    return duet_rig_plan(&f->rig, !f->is_steady && f->at.leg == 0, f->phase, resumed, err);
}

static duet_status restore_place(flooding *f, const duet_number_list *list, duet_error *err) {
    const size_t head = PLACE_NUMBERS + cell_count(f);
    const bool is_whole = list && list->count >= head && (list->count - head) % ROW_NUMBERS == 0;
    if (is_whole) memcpy(&f->at, list->values, sizeof f->at);
    if (!is_whole || !(f->at.leg >= 0 && f->at.leg < (double)leg_count(f)))
        return duet_fail(
            err, DUET_E_IO,
            "the checkpoint does not fit this case: its rows are wrong. Start again with --overwrite.");
    for (size_t i = head; i < list->count; i += ROW_NUMBERS) {
        duet_curve_row row = {.branch = list->values[i] != DUET_DRAINAGE, .doubt = list->values[i + 1]};
        memcpy(row.values, list->values + i + 2, sizeof row.values);
        DUET_TRY(duet_course_add(&f->e->course, row, err));
    }
    return DUET_OK;
}

static duet_status restore(flooding *f, const duet_checkpoint *checkpoint, duet_error *err) {
    duet_scales scales;
    size_t index;
    const duet_number_list *list = duet_checkpoint_list(checkpoint, LIST_NAME);
    DUET_TRY(restore_place(f, list, err));
    DUET_TRY(duet_saved_scales(checkpoint, &scales, err));
    DUET_TRY(plan_leg(f, strcmp(checkpoint->stage, duet_coupled_stage.name) == 0 ? &scales : NULL, err));
    memcpy(f->phase, list->values + PLACE_NUMBERS, cell_count(f) * sizeof *f->phase);
    const duet_physics *physics = &f->rig.simulation->problem->physics;
    DUET_TRY(duet_saved_stage(checkpoint, physics, &index, err));
    DUET_TRY(duet_restore_run(f->rig.simulation, checkpoint, physics->stages[index], err));
    f->saved_step = checkpoint->step;
    duet_note(f->rig.notes, DUET_NOTE, "resuming with %zu rows done, from step %llu.", f->e->course.count,
              (unsigned long long)checkpoint->step);
    return DUET_OK;
}

static duet_status start_afresh(flooding *f, duet_error *err) {
    DUET_TRY(duet_claim_allows_restart(&f->e->claim, err));
    DUET_TRY(plan_leg(f, NULL, err));
    return duet_simulation_begin(f->rig.simulation, err);
}

static duet_status take_up(flooding *f, duet_error *err) {
    duet_checkpoint checkpoint = {0};
    bool found = false;
    if (f->e->claim.held.identity)
        DUET_TRY(duet_checkpoint_open(f->e->options->folder, &checkpoint, &found, f->rig.notes, err));
    const duet_status status = found ? restore(f, &checkpoint, err) : start_afresh(f, err);
    if (found) duet_checkpoint_close(&checkpoint);
    return status;
}

/* All legs have the same walls, so what a preliminary stage has found of them is handed on. */
static duet_status begin_next_leg(flooding *f, duet_error *err) {
    double findings[DUET_MOST_STAGES][DUET_MOST_FINDINGS];
    memcpy(findings, f->rig.simulation->problem->findings, sizeof findings);
    f->at = (place){.leg = f->at.leg + 1};
    f->saved_step = 0;
    DUET_TRY(plan_leg(f, NULL, err));
    duet_problem *problem = f->rig.simulation->problem;
    memcpy(problem->findings, findings, sizeof findings);
    return duet_simulation_start_stage(f->rig.simulation, problem->physics.stage_count - 1, err);
}

static void show_progress(const flooding *f) {
    const duet_state state = duet_simulation_state(f->rig.simulation);
    char words[96];
    snprintf(words, sizeof words, "%zu rows; step %llu of run %.0f of %zu", f->e->course.count,
             (unsigned long long)state.step, f->at.leg + 1, leg_count(f));
    f->e->options->progress(f->e->options->context,
                            (f->at.leg + f->at.look.share_done) / (double)leg_count(f), words);
}

static uint64_t next_checkpoint(void *context, uint64_t step) {
    const flooding *f = context;
    const duet_case *spec = &f->e->specimen->spec;
    if (!spec->checkpoint.enabled) return DUET_NEVER;
    return duet_seconds() - f->saved_at >= 60 * spec->checkpoint.minutes
               ? step + 1
               : duet_next_multiple(spec->checkpoint.every, step);
}

static duet_status observe(void *context, duet_simulation *simulation, duet_event event, duet_error *err) {
    flooding *f = context;
    const uint64_t step = simulation->solver->step;
    if (event == DUET_PROGRESS) show_progress(f);
    const bool is_due =
        event == DUET_STEP && step > 0 && step != f->saved_step && next_checkpoint(f, step - 1) == step;
    return is_due ? save(f, err) : DUET_OK;
}

static const char *stop_request(void *context) {
    const flooding *f = context;
    return duet_stop_request(f->e);
}

/* Fills in what the look has left out of the last row. */
static duet_status complete_row(const flooding *f, duet_error *err) {
    const duet_course *course = &f->e->course;
    duet_curve_row *row = &course->rows[course->count - 1];
    if (isnan(row->values[DUET_CURVE_PRESSURE]) && f->is_steady)
        row->values[DUET_CURVE_PRESSURE] = duet_start_pressure(&f->starts, (size_t)f->at.leg);
    return f->is_steady ? DUET_OK : duet_solve_row(course, row, f->e->core_permeability, err);
}

static duet_status take_next_look(flooding *f, duet_error *err) {
    duet_experiment *e = f->e;
    place *at = &f->at;
    const double time = at->look.next_time;
    const duet_observer observer = {f, observe, next_checkpoint, stop_request};
    DUET_TRY(duet_simulation_advance_to(f->rig.simulation, time, &observer, err));
    DUET_TRY(f->is_steady
                 ? duet_look_at_steady_flow(&f->rig, &at->window, time, f->phase, &e->course, &at->look, err)
                 : duet_look_at_pump(&f->rig, &at->pump, time, f->phase, &e->course, &at->look, err));
    if (e->course.count == e->records.count) return isinf(at->look.next_time) ? save(f, err) : DUET_OK;
    DUET_TRY(complete_row(f, err));
    DUET_TRY(duet_records_add(&e->records, &e->course, err));
    return save(f, err);
}

static duet_status follow_legs(flooding *f, duet_error *err) {
    for (;;) {
        duet_simulation *simulation = f->rig.simulation;
        simulation->holds_warnings = true;
        while (isfinite(f->at.look.next_time)) DUET_TRY(take_next_look(f, err));
        simulation->holds_warnings = false;
        DUET_TRY(duet_simulation_advance(simulation, 0, NULL, err));
        if (f->at.leg + 1 == (double)leg_count(f)) return DUET_OK;
        DUET_TRY(begin_next_leg(f, err));
    }
}

static duet_status perform(flooding *f, duet_error *err) {
    duet_experiment *e = f->e;
    DUET_TRY(duet_replica_make(e->specimen, &e->replica, err));
    if (!(f->phase = duet_allocate(cell_count(f), sizeof *f->phase, "the phase", err))) return DUET_E_MEMORY;
    e->course = (duet_course){e->specimen, &e->replica.geometry, .phase = f->phase};
    if (f->is_steady) DUET_TRY(duet_starts_find(&e->replica, &f->starts, err));
    DUET_TRY(take_up(f, err));
    DUET_TRY(duet_begin_records(e, err));
    const duet_status status = follow_legs(f, err);
    duet_warn_of_wandering(&e->course, f->rig.notes);
    if (status == DUET_E_DIVERGED) {
        e->outcome->divergence = *err;
        return DUET_OK;
    }
    if (status != DUET_E_STOPPED) return status;
    e->outcome->stopped_by = duet_stop_request(e);
    return save(f, err);
}

duet_status duet_flood_sample(duet_experiment *e, duet_notes *notes, duet_error *err) {
    flooding f = {e, duet_has_steady_rows(e->specimen),
                  .rig = {&e->replica, &e->options->engine, notes, .core_permeability = e->core_permeability},
                  .saved_at = duet_seconds()};
    const duet_status status = perform(&f, err);
    duet_rig_close(&f.rig);
    duet_course_free(&f.starts.drainage);
    free(f.phase);
    e->course.phase = NULL;
    return status;
}
