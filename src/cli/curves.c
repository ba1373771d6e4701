#include "cli/curves.h"

#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "curves/experiment.h"
#include "curves/forecast.h"
#include "post/pictures.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    duet_display display;
    const duet_notes *notes;
    size_t notes_told;
} audience;

static void tell_notes(audience *a) {
    for (; a->notes_told < a->notes->count; a->notes_told++)
        duet_display_note(&a->display, a->notes->items[a->notes_told].severity,
                          a->notes->items[a->notes_told].text);
}

static void show_progress(void *context, double share_done, const char *words) {
    audience *a = context;
    tell_notes(a);
    duet_display_share(&a->display, share_done, words);
}

/* Only a capillary number needs an engine. */
static duet_status introduce(const duet_specimen *specimen, const duet_options *options, duet_engine *engine,
                             duet_notes *notes, duet_error *err) {
    const bool uses_lattice = specimen->displacement.capillary_number > 0;
    if (uses_lattice)
        DUET_TRY(duet_engine_choose_split(options->backend, options->backend_options, engine, notes, err));
    duet_text text = {0};
    duet_text_add(&text, "%s\n", specimen->spec.path);
    duet_describe_specimen(specimen, &text);
    duet_status status = uses_lattice ? duet_forecast_flooding(specimen, engine, &text, notes, err) : DUET_OK;
    if (status == DUET_OK && !options->quiet) return duet_print_and_free(duet_text_finish(&text, err));
    free(text.data);
    return status;
}

static void print_outcome(const duet_case *spec, const char *folder, const duet_experiment_outcome *outcome) {
    printf(DUET_LABEL "%zu rows; took %s\n", "curves", outcome->row_count,
           duet_duration(outcome->seconds).text);
    duet_print_permeability(outcome->permeability, spec->si, "");
    for (int branch = 0; branch <= outcome->last_branch; branch++) {
        const double *values = outcome->last_rows[branch].values;
        printf(DUET_LABEL "to a saturation of %.4g, at a capillary pressure of %.4g%s\n",
               duet_branch_names[branch], values[DUET_CURVE_SATURATION], values[DUET_CURVE_PRESSURE],
               spec->si ? " Pa" : "");
    }
    printf(DUET_LABEL "%s\n", "results", folder);
}

int duet_run_curves(const duet_case *spec, const duet_options *options, duet_notes *notes) {
    audience a = {.notes = notes};
    duet_display_start(&a.display, options->quiet, spec->si);
    duet_experiment_options settings = {options->output ? options->output : spec->output.directory,
                                        options->overwrite,
                                        options->max_minutes,
                                        options->backend_options.threads,
                                        .progress = show_progress,
                                        .context = &a};
    duet_error err;
    duet_specimen specimen;
    duet_experiment_outcome outcome;
    duet_status status = duet_specimen_prepare(spec, &specimen, notes, &err);
    if (status == DUET_OK) status = introduce(&specimen, options, &settings.engine, notes, &err);
    tell_notes(&a);
    if (status == DUET_OK) status = duet_run_experiment(&specimen, &settings, notes, &outcome, &err);
    tell_notes(&a);
    duet_display_clear(&a.display);
    duet_specimen_free(&specimen);
    if (status != DUET_OK) return duet_report(status, &err);
    if (!options->quiet) print_outcome(spec, settings.folder, &outcome);
    if (*outcome.divergence.message) {
        duet_report(DUET_E_DIVERGED, &outcome.divergence);
        return DUET_EXIT_DIVERGED;
    }
    if (!outcome.stopped_by) return DUET_EXIT_DONE;
    fflush(stdout);
    fprintf(stderr, "interrupted: stopped by %s after %zu rows. Give the same command to go on.\n",
            outcome.stopped_by, outcome.row_count);
    return DUET_EXIT_STOPPED;
}

duet_status duet_check_curves(const duet_case *spec, const duet_options *options, duet_notes *notes,
                              duet_error *err) {
    duet_specimen specimen;
    duet_status status = duet_specimen_prepare(spec, &specimen, notes, err);
    duet_engine engine;
    if (status == DUET_OK) status = introduce(&specimen, options, &engine, notes, err);
    if (options->picture && specimen.geometry.solid) {
        duet_error drawing;
        const duet_status drawn =
            duet_draw_geometry(&specimen.spec, &specimen.geometry, options->picture, &drawing);
        if (status == DUET_OK && drawn != DUET_OK) status = duet_fail(err, drawn, "%s", drawing.message);
    }
    duet_specimen_free(&specimen);
    return status;
}
