/* In the limit of slow flow, the menisci are quick, and are followed anew each time. The flows are slow, so
 * the series keeps them. */
#include "curves/experiment.h"

#include "base/clock.h"
#include "base/memory.h"
#include "curves/core_flow.h"
#include "curves/flooding.h"
#include "curves/plot.h"
#include "curves/synopsis.h"
#include "post/pictures.h"
#include "properties/properties.h"

#include <omp.h>
#include <stdio.h>

/* A warning comes if this share of the pores fills at menisci of less than this radius. */
static const double WARNED_SHARE = 0.05, LEAST_RADIUS = 2;

static int thread_count(const duet_experiment *e) {
    const double room = (double)duet_memory_available() / duet_properties_memory(&e->specimen->geometry);
    return (int)fmax(fmin(e->options->threads ? e->options->threads : omp_get_max_threads(), room), 1);
}

static bool repeats_last_state(const duet_course *course, size_t number) {
    const duet_curve_row *row = &course->rows[number];
    return number > 0 && row->branch == row[-1].branch && row->level == row[-1].level;
}

static duet_status measure_row(const duet_experiment *e, size_t number, duet_error *err) {
    if (repeats_last_state(&e->course, number)) return DUET_OK;
    return duet_solve_row(&e->course, &e->course.rows[number], e->core_permeability, err);
}

static duet_status record_row(duet_experiment *e, size_t number, duet_error *err) {
    duet_curve_row *row = &e->course.rows[number];
    for (int i = DUET_CURVE_PERMEABILITY; i < DUET_CURVE_COLUMNS && repeats_last_state(&e->course, number);
         i++)
        row->values[i] = row[-1].values[i];
    DUET_TRY(duet_records_add(&e->records, &e->course, err));
    char words[64];
    snprintf(words, sizeof words, "row %zu of %zu", e->records.count, e->course.count);
    e->options->progress(e->options->context, (double)e->records.count / (double)e->course.count, words);
    if (e->records.count < e->course.count) e->outcome->stopped_by = duet_stop_request(e);
    return e->outcome->stopped_by ? DUET_E_STOPPED : DUET_OK;
}

/* Rows are solved side by side, and written in order. */
static duet_status measure_rows(duet_experiment *e, duet_error *err) {
    const size_t first = e->records.count;
    _Atomic duet_status status = DUET_OK;
#pragma omp parallel for ordered schedule(dynamic) num_threads(thread_count(e))
    for (size_t number = first; number < e->course.count; number++) {
        duet_error own_error;
        const duet_status own = status == DUET_OK ? measure_row(e, number, &own_error) : DUET_OK;
#pragma omp ordered
        if (status == DUET_OK) {
            if (own != DUET_OK) *err = own_error;
            status = own == DUET_OK ? record_row(e, number, err) : own;
        }
    }
    return status == DUET_E_STOPPED ? DUET_OK : status;
}

static void warn_of_narrow_throats(const duet_experiment *e, duet_notes *notes) {
    const duet_course *course = &e->course;
    double share = 0;
    for (const duet_curve_row *row = course->rows + 1; row < course->rows + course->count; row++)
        if (row->branch == DUET_DRAINAGE && fabs(row->curvature) * LEAST_RADIUS > 1)
            share += row->values[DUET_CURVE_SATURATION] - row[-1].values[DUET_CURVE_SATURATION];
    if (share < WARNED_SHARE) return;
    duet_note(
        notes, DUET_WARNING,
        "%s: %.0f%% of the pores fill through throats under about %g cells wide, where a fraction of a "
        "cell changes the pressure by far more than 3%%. Use a picture with finer pixels, or smaller cells "
        "for shapes.",
        duet_case_where(&e->specimen->spec, "geometry"), 100 * share, 2 * LEAST_RADIUS);
}

static duet_status take_folder(duet_experiment *e, duet_notes *notes, duet_error *err) {
    const duet_experiment_options *options = e->options;
    DUET_TRY(duet_folder_open(options->folder, &e->folder, err));
    return duet_claim_folder(options->folder, &e->specimen->spec, options->overwrite, &e->claim, notes, err);
}

static duet_status follow_slow_limit(duet_experiment *e, duet_notes *notes, duet_error *err) {
    DUET_TRY(duet_course_follow(e->specimen, &e->course, err));
    warn_of_narrow_throats(e, notes);
    DUET_TRY(duet_begin_records(e, err));
    if (e->records.count > 0)
        duet_note(notes, DUET_NOTE, "resuming with %zu of %zu rows done.", e->records.count, e->course.count);
    return measure_rows(e, err);
}

static duet_status conclude(duet_experiment *e, const duet_notes *notes, duet_error *err) {
    const char *folder = e->options->folder;
    duet_experiment_outcome *outcome = e->outcome;
    outcome->row_count = e->records.count;
    for (const duet_curve_row *row = e->course.rows; row != e->course.rows + outcome->row_count; row++)
        outcome->last_rows[outcome->last_branch = row->branch] = *row;
    DUET_TRY(duet_series_sync(e->records.series, err));
    DUET_TRY(duet_frames_publish(e->records.frames, err));
    DUET_TRY(duet_write_curves(&e->course, outcome->row_count, folder, err));
    if (!outcome->stopped_by && !*outcome->divergence.message)
        DUET_TRY(duet_plot_curves(&e->course, folder, err));
    if (outcome->row_count > 0) DUET_TRY(duet_draw_final(folder, e->specimen->spec.name, err));
    outcome->seconds = duet_seconds() - e->started_at;
    return duet_write_synopsis(e->specimen, outcome, notes, folder, err);
}

static duet_status perform(duet_experiment *e, duet_notes *notes, duet_error *err) {
    const duet_specimen *specimen = e->specimen;
    DUET_TRY(take_folder(e, notes, err));
    DUET_TRY(duet_core_permeability(specimen, 0, &e->outcome->permeability, err));
    e->outcome->permeability *= specimen->geometry.dx * specimen->geometry.dx;
    DUET_TRY(duet_core_permeability(specimen, specimen->margin, &e->core_permeability, err));
    DUET_TRY(specimen->displacement.capillary_number > 0 ? duet_flood_sample(e, notes, err)
                                                         : follow_slow_limit(e, notes, err));
    return conclude(e, notes, err);
}

duet_status duet_run_experiment(const duet_specimen *specimen, const duet_experiment_options *options,
                                duet_notes *notes, duet_experiment_outcome *outcome, duet_error *err) {
    *outcome = (duet_experiment_outcome){.last_branch = -1};
    duet_experiment e = {specimen, options, outcome, .started_at = duet_seconds()};
    const duet_status status = perform(&e, notes, err);
    duet_records_close(&e.records);
    duet_course_free(&e.course);
    duet_replica_free(&e.replica);
    duet_claim_free(&e.claim);
    duet_folder_close(e.folder);
    return status;
}
