/* The commands. Each returns the exit status. */
#ifndef DUET_CLI_COMMANDS_H
#define DUET_CLI_COMMANDS_H

#include "cli/options.h"

enum {
    DUET_EXIT_DONE,
    DUET_EXIT_FAILURE,
    DUET_EXIT_BAD_INPUT,
    DUET_EXIT_DIVERGED,
    DUET_EXIT_NOT_STEADY,
    DUET_EXIT_STOPPED
};

int duet_command_run(const duet_options *options);
int duet_command_check(const duet_options *options);
int duet_command_bench(const duet_options *options);
int duet_command_validate(const duet_options *options);
int duet_command_keys(const duet_options *options);

#endif
