#include "cli/commands.h"
#include "cli/curves.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "duet.h"
#include "post/pictures.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

static void print_outcome(const duet_case *spec, const char *folder, const duet_outcome *outcome) {
    printf(DUET_LABEL "%llu steps", outcome->ending == DUET_STEADY ? "steady after" : "ran to",
           (unsigned long long)outcome->steps);
    if (spec->si) printf(", t = %g s", outcome->time);
    printf("; took %s", duet_duration(outcome->seconds).text);
    printf(outcome->steps > 0 ? " at %.0f MLUPS\n" : "\n", outcome->mlups);
    if (!isnan(outcome->permeability))
        duet_print_permeability(outcome->permeability, spec->si,
                                outcome->permeability_is_settled ? "" : ", if the flow is steady");
    duet_print_why_no_permeability(outcome->why_no_permeability);
    fputs(outcome->remarks, stdout);
    printf(DUET_LABEL "%s\n", "results", folder);
}

static int exit_status_of(const duet_outcome *outcome) {
    if (outcome->ending == DUET_DONE || outcome->ending == DUET_STEADY) return DUET_EXIT_DONE;
    fflush(stdout);
    fprintf(stderr, "%s: %s\n",
            outcome->ending == DUET_DIVERGED     ? "error"
            : outcome->ending == DUET_NOT_STEADY ? "not steady"
                                                 : "interrupted",
            outcome->reason);
    return outcome->ending == DUET_DIVERGED     ? DUET_EXIT_DIVERGED
           : outcome->ending == DUET_NOT_STEADY ? DUET_EXIT_NOT_STEADY
                                                : DUET_EXIT_STOPPED;
}

static int run(const duet_case *spec, const duet_options *options, duet_notes *notes) {
    if (duet_asks_for_curves(spec)) return duet_run_curves(spec, options, notes);
    duet_error err;
    duet_display display;
    duet_run_options run_options = {.folder = options->output ? options->output : spec->output.directory,
                                    .overwrite = options->overwrite,
                                    .max_minutes = options->max_minutes,
                                    .listener = duet_display_start(&display, options->quiet, spec->si),
                                    .draw = duet_draw_frame,
                                    .draw_final = duet_draw_final};
    duet_outcome outcome = {0};
    duet_status status = duet_engine_choose_split(options->backend, options->backend_options,
                                                  &run_options.engine, notes, &err);
    if (status == DUET_OK) status = duet_run_case(spec, &run_options, notes, &outcome, &err);
    duet_display_clear(&display);
    if (status == DUET_OK && !options->quiet) print_outcome(spec, run_options.folder, &outcome);
    duet_sample_free(&outcome.final);
    return status == DUET_OK ? exit_status_of(&outcome) : duet_report(status, &err);
}

static int perform(const duet_options *options) {
    signal(SIGPIPE, SIG_IGN); /* a closed pager must not cost the run */
    duet_error err;
    duet_notes notes = {0};
    duet_case *spec = NULL;
    const duet_status status =
        duet_case_load(&(duet_case_source){options->operands.items[0], .overrides = options->overrides.items,
                                           .override_count = options->overrides.count},
                       &notes, &spec, &err);
    const int exit_status = status == DUET_OK ? run(spec, options, &notes) : duet_report(status, &err);
    duet_case_free(spec);
    return exit_status;
}

const duet_command duet_run_command = {
    .name = "run",
    .operands = " CASE",
    .least_operands = 1,
    .missing = "a case file",
    .most_operands = 1,
    .perform = perform,
    .summary = "Run a case. The same command resumes it.",
    .id = DUET_CMD_RUN,
};
