#include "post/report.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "store/folder.h"
#include "store/names.h"
#include "store/protect.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *output;
} settings;

static const settings defaults = {0};
static const duet_flag flags[] = {
    {"--output", "FILE.html", DUET_TEXT, offsetof(settings, output), 0, 0,
     "the page to write (" DUET_REPORT_NAME " in the result's folder)"},
};

static duet_status save(const duet_result *result, const char *path, duet_error *err) {
    DUET_TRY(duet_check_output_path(result, path, err));
    if (!duet_has_extension(path, ".html") && !duet_has_extension(path, ".htm"))
        return duet_fail(err, DUET_E_INPUT, "--output %s: the name must end in .html.", path);
    duet_notes notes = {0};
    DUET_TRY(duet_report_save(result, path, &notes, err));
    duet_print_notes(&notes);
    puts(path);
    return DUET_OK;
}

static duet_status report(const duet_result *result, const char *output, duet_error *err) {
    if (output) return save(result, output, err);
    char *path = result->self_contained ? duet_format(err, "%s%s.html", result->folder, result->name)
                                        : duet_format(err, "%s" DUET_REPORT_NAME, result->folder);
    if (!path) return DUET_E_MEMORY;
    const duet_status status =
        duet_path_exists(path) && !duet_is_own_report(path)
            ? duet_fail(err, DUET_E_INPUT,
                        "%s is not a report of Duet's, so it stays. Name a page with --output.", path)
            : save(result, path, err);
    free(path);
    return status;
}

/* A run that ends while its flow settles leaves a summary and no frame. */
static bool has_summary_alone(const char *folder) {
    duet_error ignored;
    char *summary = duet_path_join(folder, DUET_SUMMARY_NAME, &ignored);
    char *index = duet_path_join(folder, DUET_RESULT_NAME, &ignored);
    char *frames = duet_path_join(folder, DUET_FIELDS_FOLDER, &ignored);
    const bool alone = summary && index && frames && duet_path_exists(summary) && !duet_path_exists(index) &&
                       !duet_path_exists(frames);
    free(summary);
    free(index);
    free(frames);
    return alone;
}

static duet_status report_summary(const char *path, const char *output, duet_error *err) {
    char *folder = duet_path_join(path, "", err);
    const duet_result frameless = {.path = path, .folder = folder, .name = path};
    const duet_status status = folder ? report(&frameless, output, err) : DUET_E_MEMORY;
    free(folder);
    return status;
}

static int perform(const duet_options *options) {
    const char *path = options->operands.items[0], *output = ((const settings *)options->own)->output;
    duet_error err;
    if (has_summary_alone(path)) return duet_report(report_summary(path, output, &err), &err);
    duet_result result;
    duet_status status = duet_result_open(path, &result, &err);
    if (status == DUET_OK) status = report(&result, output, &err);
    duet_result_close(&result);
    return duet_report(status, &err);
}

const duet_command duet_report_command = {
    .name = "report",
    .operands = " RESULT",
    .least_operands = 1,
    .most_operands = 1,
    .missing = "a result",
    .perform = perform,
    .summary = "Write one HTML page with a run's numbers, warnings, fields and curves.",
    .flags = DUET_OWN_FLAGS(flags, defaults),
};
