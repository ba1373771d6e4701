#include "cli/options.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { SWITCH, TEXT, REPEATED, WHOLE, REAL } flag_kind;

typedef struct {
    const char *name, *value_name;
    unsigned commands;
    flag_kind kind;
    size_t offset;
    double least, most;
    const char *help;
} flag;

#define AT(member) offsetof(duet_options, member)
enum { STEPPING = DUET_CMD_RUN | DUET_CMD_BENCH | DUET_CMD_VALIDATE, SIZING = STEPPING | DUET_CMD_CHECK };

static const flag FLAGS[] = {
    {"--set", "KEY=VALUE", DUET_CMD_RUN | DUET_CMD_CHECK, REPEATED, AT(overrides), 0, 0,
     "override a key of the case; may be repeated"},
    {"--output", "DIR", DUET_CMD_RUN, TEXT, AT(output), 0, 0, "the result folder (output.directory)"},
    {"--overwrite", NULL, DUET_CMD_RUN, SWITCH, AT(overwrite), 0, 0,
     "remove Duet's files from the folder and start again"},
    {"--quiet", NULL, DUET_CMD_RUN, SWITCH, AT(quiet), 0, 0, "print only warnings and errors"},
    {"--max-minutes", "M", DUET_CMD_RUN, REAL, AT(max_minutes), 1e-9, 1e9,
     "stop at a checkpoint after this long"},
    {"--picture", "F.png", DUET_CMD_CHECK, TEXT, AT(picture), 0, 0, "draw the geometry as it was understood"},
    {"--sizes", "N,NXxNY,...", DUET_CMD_BENCH, TEXT, AT(sizes), 0, 0,
     "lattice sizes (81,256,1024,4096, and 8192 on a GPU)"},
    {"--model", "flow|scalar", DUET_CMD_BENCH, TEXT, AT(model), 0, 0,
     "the flow alone, or with a scalar (scalar)"},
    {"--precision", "single|double", DUET_CMD_BENCH, TEXT, AT(precision), 0, 0, "(single)"},
    {"--solid", "FRACTION", DUET_CMD_BENCH, REAL, AT(solid), 0, 0.99, "the share of solid cells (0.25)"},
    {"--seconds", "S", DUET_CMD_BENCH, REAL, AT(seconds), 1e-3, 3600, "time to measure each size for (3)"},
    {"--json", NULL, DUET_CMD_BENCH, SWITCH, AT(json), 0, 0, "print JSON instead of a table"},
    {"--full", NULL, DUET_CMD_VALIDATE, SWITCH, AT(full), 0, 0,
     "use finer grids and double precision, which suit a GPU"},
    {"--output", "DIR", DUET_CMD_VALIDATE, TEXT, AT(output), 0, 0,
     "keep the results in DIR/NAME/0, 1, ..., replacing earlier ones"},
    {"--markdown", NULL, DUET_CMD_KEYS, SWITCH, AT(markdown), 0, 0, "print Markdown tables"},
    {"--backend", "auto|cuda|cpu", SIZING, TEXT, AT(backend), 0, 0,
     "auto takes a GPU if there is one (auto)"},
    {"--device", "N", SIZING, WHOLE, AT(backend_options.device), 0, 1023, "which GPU (0)"},
    {"--threads", "N", STEPPING, WHOLE, AT(backend_options.threads), 1, 4096, "CPU threads (all cores)"},
    {"--steps-per-pass", "K", STEPPING, WHOLE, AT(backend_options.depth), 1, 1024,
     "steps in one pass over memory; 1 turns temporal blocking off (chosen)"},
    {"--instruction-set", "NAME", STEPPING, TEXT, AT(backend_options.instruction_set), 0, 0,
     "avx512, avx2 or portable (the best that the CPU has)"},
    {"--help", NULL, ~0U, SWITCH, AT(help), 0, 0, "print this help"},
};

static duet_status find_flag(const char *command_name, unsigned command, const char *name, const flag **found,
                             duet_error *err) {
    const flag *nearest = NULL;
    for (const flag *f = FLAGS; f != FLAGS + DUET_COUNT(FLAGS); f++)
        if (f->commands & command &&
            (!nearest || duet_edit_distance(name, f->name) < duet_edit_distance(name, nearest->name)))
            nearest = f;
    *found = nearest;
    if (strcmp(nearest->name, name) == 0) return DUET_OK;
    if (duet_edit_distance(name, nearest->name) <= 3)
        return duet_fail(err, DUET_E_INPUT, "`duet %s` has no flag %s. Did you mean %s?", command_name, name,
                         nearest->name);
    return duet_fail(err, DUET_E_INPUT, "`duet %s` has no flag %s. `duet %s --help` lists its flags.",
                     command_name, name, command_name);
}

static duet_status store_number(const flag *f, const char *value, void *destination, duet_error *err) {
    char *end;
    const double number = strtod(value, &end);
    if (end == value || *end || !(number >= f->least && number <= f->most) ||
        (f->kind == WHOLE && number != floor(number)))
        return duet_fail(err, DUET_E_INPUT, "%s %s: give a %snumber from %g to %g.", f->name, value,
                         f->kind == WHOLE ? "whole " : "", f->least, f->most);
    if (f->kind == WHOLE)
        *(int *)destination = (int)number;
    else
        *(double *)destination = number;
    return DUET_OK;
}

static duet_status store(const flag *f, const char *value, duet_options *options, duet_error *err) {
    void *destination = (char *)options + f->offset;
    if (f->kind == SWITCH && value) return duet_fail(err, DUET_E_INPUT, "%s takes no value.", f->name);
    if (f->kind != SWITCH && (!value || !*value))
        return duet_fail(err, DUET_E_INPUT, "%s needs a value: %s %s", f->name, f->name, f->value_name);
    duet_words *words = destination;
    switch (f->kind) {
    case SWITCH: *(bool *)destination = true; return DUET_OK;
    case TEXT: *(const char **)destination = value; return DUET_OK;
    case REPEATED: words->items[words->count++] = value; return DUET_OK;
    default: return store_number(f, value, destination, err);
    }
}

duet_status duet_options_parse(const char *command_name, unsigned command, int count, char **arguments,
                               duet_options *out, duet_error *err) {
    *out = (duet_options){
        .backend = "auto", .model = "scalar", .precision = "single", .solid = 0.25, .seconds = 3};
    out->operands.items = duet_allocate((size_t)count, sizeof(char *), "the command line", err);
    out->overrides.items = duet_allocate((size_t)count, sizeof(char *), "the command line", err);
    if (!out->operands.items || !out->overrides.items) return DUET_E_MEMORY;
    bool flags_ended = false;
    for (int i = 0; i < count; i++) {
        const char *argument = strcmp(arguments[i], "-h") == 0 ? "--help" : arguments[i];
        if (flags_ended || argument[0] != '-')
            out->operands.items[out->operands.count++] = arguments[i];
        else if (strcmp(argument, "--") == 0)
            flags_ended = true;
        else {
            char name[64];
            const flag *f;
            const char *value = strchr(argument, '=');
            snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
            DUET_TRY(find_flag(command_name, command, name, &f, err));
            if (value)
                value++;
            else if (f->kind != SWITCH && i + 1 < count && strncmp(arguments[i + 1], "--", 2) != 0)
                value = arguments[++i];
            DUET_TRY(store(f, value, out, err));
        }
    }
    return DUET_OK;
}

void duet_options_free(duet_options *options) {
    free(options->operands.items);
    free(options->overrides.items);
}

void duet_options_print(unsigned command) {
    for (const flag *f = FLAGS; f != FLAGS + DUET_COUNT(FLAGS); f++)
        if (f->commands & command)
            printf("  %s %-*s %s\n", f->name, 25 - (int)strlen(f->name), f->value_name ? f->value_name : "",
                   f->help);
}
