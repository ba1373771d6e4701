#include "post/export.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *output, *step, *line;
    duet_words fields;
    int points, compression;
} settings;

#define AT(member) offsetof(settings, member)

static const settings defaults = {0};
static const duet_flag flags[] = {
    {"--output", "FILE", DUET_TEXT, AT(output), 0, 0,
     "X.csv, X.vti, X.pvd (a .vti a frame) or X.h5 (a result in one file)"},
    {"--step", "N", DUET_TEXT, AT(step), 0, 0, "a step, first, last or all (last; all for .pvd and .h5)"},
    {"--fields", "F,G,...", DUET_REPEATED, AT(fields), 0, 0,
     "stored fields, speed, vorticity, stream_function, or all (those stored)"},
    {"--field", "F", DUET_REPEATED, AT(fields), 0, 0, "the same as --fields"},
    {"--line", "X0,Y0,X1,Y1", DUET_TEXT, AT(line), 0, 0,
     "a .csv of the profile along this line, in the case's units"},
    {"--points", "N", DUET_WHOLE, AT(points), 2, 1e7,
     "points from end to end of the line (one a cell, at the centres)"},
    {"--compression", "LEVEL", DUET_WHOLE, AT(compression), 0, 9, "deflate level of a .h5 (0)"},
};

typedef enum { CSV, VTI, PVD, H5, FORMATS } format;

static duet_status choose_format(const settings *given, format *chosen, duet_error *err) {
    static const char *const extensions[FORMATS] = {".csv", ".vti", ".pvd", ".h5"};
    if (!given->output)
        return duet_fail(err, DUET_E_INPUT,
                         "--output is missing. Name a .csv, .vti, .pvd or .h5 file to write.");
    *chosen = CSV;
    while (*chosen < FORMATS && !duet_has_extension(given->output, extensions[*chosen])) ++*chosen;
    if (*chosen == FORMATS)
        return duet_fail(
            err, DUET_E_INPUT,
            "--output %s: the name must end in .csv, .vti, .pvd or .h5. `duet render` makes pictures.",
            given->output);
    if (given->line && *chosen != CSV)
        return duet_fail(err, DUET_E_INPUT, "--line gives a table, so --output %s must end in .csv.",
                         given->output);
    if (given->points && !given->line)
        return duet_fail(err, DUET_E_INPUT, "--points needs a --line to put them on.");
    if (given->compression && *chosen != H5)
        return duet_fail(err, DUET_E_INPUT, "--compression is for .h5, not for --output %s.", given->output);
    if (*chosen == VTI && given->step && strcmp(given->step, "all") == 0)
        return duet_fail(err, DUET_E_INPUT,
                         "--step all: a .vti holds one frame. For all of them, write a .pvd.");
    return DUET_OK;
}

static duet_status export_profile(duet_selection *selection, const settings *given, duet_error *err) {
    double line[4];
    if (!duet_parse_numbers(given->line, line, DUET_COUNT(line)))
        return duet_fail(err, DUET_E_INPUT, "--line %s: give four numbers between commas, x0,y0,x1,y1.",
                         given->line);
    duet_profile profile;
    duet_status status = duet_profile_lay(selection->result, line, (size_t)given->points, &profile, err);
    if (status == DUET_OK) status = duet_export_csv(selection, &profile, given->output, err);
    free(profile.points);
    return status;
}

static duet_status export(duet_selection *selection, format chosen, const settings *given, duet_error *err) {
    if (given->line) return export_profile(selection, given, err);
    switch (chosen) {
    case CSV: return duet_export_csv(selection, NULL, given->output, err);
    case VTI: return duet_export_vti(selection, given->output, err);
    case PVD: return duet_export_pvd(selection, given->output, err);
    default: return duet_export_h5(selection, (unsigned)given->compression, given->output, err);
    }
}

static int perform(const duet_options *options) {
    const settings *given = options->own;
    duet_error err;
    format chosen = CSV;
    duet_result result = {0};
    duet_selection selection = {0};
    duet_status status = choose_format(given, &chosen, &err);
    const char *step = !given->step && (chosen == PVD || chosen == H5) ? "all" : given->step;
    if (status == DUET_OK) status = duet_result_open(options->operands.items[0], &result, &err);
    if (status == DUET_OK)
        status =
            duet_selection_open(&result, given->fields.items, given->fields.count, step, &selection, &err);
    if (status == DUET_OK) status = export(&selection, chosen, given, &err);
    duet_selection_close(&selection);
    duet_result_close(&result);
    return duet_report(status, &err);
}

const duet_command duet_export_command = {
    .name = "export",
    .operands = " RESULT",
    .least_operands = 1,
    .missing = "a result",
    .most_operands = 1,
    .perform = perform,
    .summary = "Write fields or a profile for a spreadsheet or ParaView, or the run as one file.",
    .flags = DUET_OWN_FLAGS(flags, defaults),
};
