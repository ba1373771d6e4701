#include "validate/validate.h"
#include "base/clock.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "run/interrupt.h"

#include <signal.h>
#include <stdio.h>

#define COLUMNS "  %-38s %11s %11s %8s %7s  %-7s  %s\n"

static void print_title(void *context, const duet_benchmark *benchmark) {
    duet_display *display = context;
    if (!display->introduced)
        printf(COLUMNS, "", "measured", "reference", "error", "allowed", "verdict", "source");
    display->introduced = true;
    printf("%s: %s\n", benchmark->name, benchmark->title);
    fflush(stdout);
}

static duet_short_text number(double value) {
    duet_short_text out;
    snprintf(out.text, sizeof out.text, "%.6g", value);
    return out;
}

static void print_check(void *context, const char *quantity, const duet_check *check) {
    char error[32] = "", allowed[32] = "or more";
    if (check->at_most) {
        snprintf(allowed, sizeof allowed, "or less");
    } else if (!check->at_least) {
        snprintf(error, sizeof error, "%+.2f%%", 100 * duet_check_error(check));
        snprintf(allowed, sizeof allowed, "%g%%", 100 * check->tolerance);
    }
    duet_display_clear(context);
    printf(COLUMNS, quantity, number(check->measured).text, number(check->reference).text, error, allowed,
           duet_check_passes(check) ? "pass" : "MISS", check->source);
    fflush(stdout);
}

static void print_failure(void *context, const char *reason) {
    duet_display_clear(context);
    printf("  FAILED %s\n", reason);
    fflush(stdout);
}

static int print_score(const duet_score *score, const duet_validation *validation, double seconds) {
    printf("\n%zu of %zu checks passed", score->passed, score->passed + score->missed);
    if (score->failed)
        printf(", and %zu benchmark%s could not be finished", score->failed, score->failed == 1 ? "" : "s");
    printf("; took %s on the %s back end.\n", duet_duration(seconds).text, validation->engine.type->name);
    if (validation->folder) printf("The results are in %s.\n", validation->folder);
    if (!score->interrupted) return score->missed || score->failed ? DUET_EXIT_FAILURE : DUET_EXIT_DONE;
    fflush(stdout);
    fprintf(stderr, "interrupted: stopped by %s; the other checks were not made.\n", duet_interruption());
    return DUET_EXIT_STOPPED;
}

static int perform(const duet_options *options) {
    signal(SIGPIPE, SIG_IGN); /* a closed pager must not leave the temporary folder behind */
    duet_display display;
    duet_validation validation = {.names = options->operands.items,
                                  .name_count = options->operands.count,
                                  .full = options->full,
                                  .folder = options->output,
                                  .run_listener = duet_display_start_bar(&display),
                                  .listener = {print_title, print_check, print_failure, &display}};
    duet_error err;
    duet_notes notes = {0};
    duet_score score;
    const double start = duet_seconds();
    duet_status status =
        duet_engine_choose(options->backend, options->backend_options, &validation.engine, &notes, &err);
    duet_print_notes(&notes);
    if (status == DUET_OK) status = duet_validate(&validation, &score, &err);
    duet_display_clear(&display);
    return status == DUET_OK ? print_score(&score, &validation, duet_seconds() - start)
                             : duet_report(status, &err);
}

const duet_command duet_validate_command = {
    .name = "validate",
    .operands = " [NAME...]",
    .most_operands = SIZE_MAX,
    .perform = perform,
    .summary = "Compare this build with exact and published solutions: all, or those named.",
    .id = DUET_CMD_VALIDATE,
};
