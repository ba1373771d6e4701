/* The command line: one table of flags drives parsing and --help. */
#ifndef DUET_CLI_OPTIONS_H
#define DUET_CLI_OPTIONS_H

#include "solver/engine.h"

enum { DUET_CMD_RUN = 1, DUET_CMD_CHECK = 2, DUET_CMD_BENCH = 4, DUET_CMD_KEYS = 8, DUET_CMD_VALIDATE = 16 };

typedef struct {
    const char **items;
    size_t count;
} duet_words;

/* Strings point into argv. */
typedef struct {
    duet_words operands, overrides;
    const char *output, *picture, *backend, *sizes, *model, *precision;
    duet_backend_options backend_options;
    double max_minutes, solid, seconds;
    bool help, quiet, overwrite, json, markdown, full;
} duet_options;

/* `arguments` are those after the command's name. Release *out whatever the status. */
duet_status duet_options_parse(const char *command_name, unsigned command, int count, char **arguments,
                               duet_options *out, duet_error *err);
void duet_options_free(duet_options *options);

void duet_options_print(unsigned command);

#endif
