#include "cli/options.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    unsigned commands;
    duet_flag flag;
} common_flag;

#define AT(member) offsetof(duet_options, member)
enum {
    STEPPING = DUET_CMD_RUN | DUET_CMD_BENCH | DUET_CMD_VALIDATE,
    SIZING = STEPPING | DUET_CMD_CHECK,
    EVERY = 0
};

static const common_flag FLAGS[] = {
    {DUET_CMD_RUN | DUET_CMD_CHECK,
     {"--set", "KEY=VALUE", DUET_REPEATED, AT(overrides), 0, 0,
      "override a key of the case; may be repeated"}},
    {DUET_CMD_RUN, {"--output", "DIR", DUET_TEXT, AT(output), 0, 0, "the result folder (output.directory)"}},
    {DUET_CMD_RUN,
     {"--overwrite", NULL, DUET_SWITCH, AT(overwrite), 0, 0,
      "remove Duet's files from the folder and start again"}},
    {DUET_CMD_RUN, {"--quiet", NULL, DUET_SWITCH, AT(quiet), 0, 0, "print only warnings and errors"}},
    {DUET_CMD_RUN,
     {"--max-minutes", "M", DUET_REAL, AT(max_minutes), 1e-9, 1e9, "stop at a checkpoint after this long"}},
    {DUET_CMD_CHECK,
     {"--picture", "F.png", DUET_TEXT, AT(picture), 0, 0, "draw the geometry as it was understood"}},
    {DUET_CMD_VALIDATE,
     {"--full", NULL, DUET_SWITCH, AT(full), 0, 0,
      "use finer grids and add the costly benchmarks, which suit a GPU"}},
    {DUET_CMD_VALIDATE,
     {"--output", "DIR", DUET_TEXT, AT(output), 0, 0,
      "keep the results in DIR/NAME/0, 1, ..., replacing earlier ones"}},
    {DUET_CMD_KEYS, {"--markdown", NULL, DUET_SWITCH, AT(markdown), 0, 0, "print Markdown tables"}},
    {SIZING,
     {"--backend", "auto|cuda|cpu", DUET_TEXT, AT(backend), 0, 0, "auto takes a GPU if there is one (auto)"}},
    {SIZING, {"--device", "N", DUET_WHOLE, AT(backend_options.device), 0, 1023, "which GPU (0)"}},
    {STEPPING,
     {"--threads", "N", DUET_WHOLE, AT(backend_options.threads), 1, 4096, "CPU threads (all cores)"}},
    {STEPPING,
     {"--steps-per-pass", "K", DUET_WHOLE, AT(backend_options.depth), 1, 1024,
      "steps in one pass over memory; 1 turns temporal blocking off (chosen)"}},
    {STEPPING,
     {"--instruction-set", "NAME", DUET_TEXT, AT(backend_options.instruction_set), 0, 0,
      "avx512, avx2 or portable (the best that the CPU has)"}},
    {EVERY, {"--help", NULL, DUET_SWITCH, AT(help), 0, 0, "print this help"}},
};

/* The command's flag number `index`, its own ones first; NULL past the last. */
static const duet_flag *flag_at(const duet_command *command, size_t index) {
    if (index < command->flags.count) return &command->flags.items[index];
    index -= command->flags.count;
    for (const common_flag *row = FLAGS; row != FLAGS + DUET_COUNT(FLAGS); row++)
        if ((row->commands == EVERY || row->commands & command->id) && index-- == 0) return &row->flag;
    return NULL;
}

/* The flag that `name` misspells, or else one that it shortens; NULL if there is none. */
static const duet_flag *guess_flag(const duet_command *command, const char *name) {
    const char *letters = name + strspn(name, "-");
    const duet_flag *nearest = NULL, *longer = NULL, *f;
    size_t limit = duet_size_min((strlen(letters) + 1) / 2, 4);
    for (size_t i = 0; (f = flag_at(command, i)); i++) {
        const char *own = f->name + strlen("--");
        const size_t distance = duet_edit_distance(letters, own);
        if (distance < limit) {
            nearest = f;
            limit = distance;
        }
        if (!longer && *letters && strncmp(letters, own, strlen(letters)) == 0) longer = f;
    }
    return nearest ? nearest : longer;
}

static duet_status find_flag(const duet_command *command, const char *name, size_t *index, duet_error *err) {
    const duet_flag *f;
    for (*index = 0; (f = flag_at(command, *index)); ++*index)
        if (strcmp(f->name, name) == 0) return DUET_OK;
    if ((f = guess_flag(command, name)))
        return duet_fail(err, DUET_E_INPUT, "`duet %s` has no flag %s. Did you mean %s?", command->name, name,
                         f->name);
    return duet_fail(err, DUET_E_INPUT, "`duet %s` has no flag %s. `duet %s --help` lists its flags.",
                     command->name, name, command->name);
}

static duet_status store_number(const duet_flag *f, const char *value, void *destination, duet_error *err) {
    char *end;
    const double number = strtod(value, &end);
    if (end == value || *end || !(number >= f->least && number <= f->most) ||
        (f->kind == DUET_WHOLE && number != floor(number)))
        return duet_fail(err, DUET_E_INPUT, "%s %s: give a %snumber from %g to %g.", f->name, value,
                         f->kind == DUET_WHOLE ? "whole " : "", f->least, f->most);
    if (f->kind == DUET_WHOLE)
        *(int *)destination = (int)number;
    else
        *(double *)destination = number;
    return DUET_OK;
}

static duet_status store_word(const char *value, duet_words *words, duet_error *err) {
    const char **items = duet_grow(words->items, words->count, &words->capacity, sizeof *items, err);
    if (!items) return DUET_E_MEMORY;
    words->items = items;
    items[words->count++] = value;
    return DUET_OK;
}

static duet_status store(const duet_flag *f, const char *value, void *settings, duet_error *err) {
    void *destination = (char *)settings + f->offset;
    if (f->kind == DUET_SWITCH && value) return duet_fail(err, DUET_E_INPUT, "%s takes no value.", f->name);
    if (f->kind != DUET_SWITCH && (!value || !*value))
        return duet_fail(err, DUET_E_INPUT, "%s needs a value: %s %s", f->name, f->name, f->value_name);
    switch (f->kind) {
    case DUET_SWITCH: *(bool *)destination = true; return DUET_OK;
    case DUET_TEXT: *(const char **)destination = value; return DUET_OK;
    case DUET_REPEATED: return store_word(value, destination, err);
    default: return store_number(f, value, destination, err);
    }
}

duet_status duet_options_parse(const duet_command *command, int count, char **arguments, duet_options *out,
                               duet_error *err) {
    *out = (duet_options){.backend = "auto"};
    out->own = duet_allocate(1, command->flags.size, "the command line", err);
    if (!out->own) return DUET_E_MEMORY;
    if (command->flags.defaults) memcpy(out->own, command->flags.defaults, command->flags.size);
    bool flags_ended = false;
    for (int i = 0; i < count; i++) {
        const char *argument = strcmp(arguments[i], "-h") == 0 ? "--help" : arguments[i];
        if (flags_ended || argument[0] != '-')
            DUET_TRY(store_word(arguments[i], &out->operands, err));
        else if (strcmp(argument, "--") == 0)
            flags_ended = true;
        else {
            char name[64];
            size_t index;
            const char *value = strchr(argument, '=');
            snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
            DUET_TRY(find_flag(command, name, &index, err));
            const duet_flag *f = flag_at(command, index);
            if (value)
                value++;
            else if (f->kind != DUET_SWITCH && i + 1 < count && strncmp(arguments[i + 1], "--", 2) != 0)
                value = arguments[++i];
            DUET_TRY(store(f, value, index < command->flags.count ? out->own : out, err));
        }
    }
    return DUET_OK;
}

void duet_options_free(const duet_command *command, duet_options *options) {
    for (size_t i = 0; options->own && i < command->flags.count; i++) {
        const duet_flag *f = &command->flags.items[i];
        if (f->kind != DUET_REPEATED) continue;
        duet_words *words = (duet_words *)((char *)options->own + f->offset);
        free(words->items);
        words->items = NULL; /* two flags may share a list */
    }
    free(options->operands.items);
    free(options->overrides.items);
    free(options->own);
}

void duet_options_print(const duet_command *command) {
    const duet_flag *f;
    for (size_t i = 0; (f = flag_at(command, i)); i++)
        printf("  %s %-*s  %s\n", f->name, 24 - (int)strlen(f->name), f->value_name ? f->value_name : "",
               f->help);
}
