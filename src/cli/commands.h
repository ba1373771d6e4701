/* The commands, each defined in a file of its own and listed in main.c. */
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

/* On cases. */
extern const duet_command duet_run_command;
extern const duet_command duet_sweep_command;
extern const duet_command duet_check_command;
extern const duet_command duet_properties_command;
extern const duet_command duet_examples_command;

/* On results. */
extern const duet_command duet_render_command;
extern const duet_command duet_report_command;
extern const duet_command duet_info_command;
extern const duet_command duet_export_command;
extern const duet_command duet_diff_command;

/* On the program. */
extern const duet_command duet_bench_command;
extern const duet_command duet_validate_command;
extern const duet_command duet_keys_command;

#endif
