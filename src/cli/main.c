#include "cli/commands.h"
#include "cli/messages.h"
#include "store/rows.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name, *operands;
    unsigned id;
    size_t least_operands, most_operands;
    int (*perform)(const duet_options *options);
    const char *summary;
} command;

static const command COMMANDS[] = {
    {"run", " CASE", DUET_CMD_RUN, 1, 1, duet_command_run, "Run a case. The same command resumes it."},
    {"check", " CASE", DUET_CMD_CHECK, 1, 1, duet_command_check,
     "Show a case's derived numbers, costs and warnings without running it."},
    {"bench", "", DUET_CMD_BENCH, 0, 0, duet_command_bench,
     "Measure the speed for each lattice size, beside the memory roofline."},
    {"validate", " [NAME...]", DUET_CMD_VALIDATE, 0, SIZE_MAX, duet_command_validate,
     "Compare this build with exact and published solutions: all, or those named."},
    {"keys", "", DUET_CMD_KEYS, 0, 0, duet_command_keys, "Print the reference of case keys."},
};

static void print_overview(FILE *stream) {
    fputs("Duet solves 2D flow with a solute or heat, by the lattice-Boltzmann method, on GPUs and CPUs.\n\n"
          "Usage: duet COMMAND [FLAGS]\n\n",
          stream);
    for (const command *c = COMMANDS; c != COMMANDS + DUET_COUNT(COMMANDS); c++)
        fprintf(stream, "  %s%-*s %s\n", c->name, 19 - (int)strlen(c->name), c->operands, c->summary);
    fputs("\n`duet COMMAND --help` lists a command's flags, and `duet --version` describes this build.\n\n"
          "Exit status: 0 done, 1 file or device failure or a missed benchmark, 2 bad input, 3 diverged,\n"
          "4 not steady, 5 stopped by a signal or by --max-minutes.\n",
          stream);
}

static duet_status check_operands(const command *c, const duet_words *operands, duet_error *err) {
    if (operands->count < c->least_operands)
        return duet_fail(err, DUET_E_INPUT, "a case file is missing. Usage: duet %s%s [FLAGS]", c->name,
                         c->operands);
    if (operands->count <= c->most_operands) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT, "unexpected argument \"%s\". Usage: duet %s%s [FLAGS]",
                     operands->items[c->most_operands], c->name, c->operands);
}

static int perform(const command *c, int count, char **arguments) {
    duet_options options;
    duet_error err;
    duet_status status = duet_options_parse(c->name, c->id, count, arguments, &options, &err);
    if (status == DUET_OK && !options.help) status = check_operands(c, &options.operands, &err);
    int exit_status = duet_report(status, &err);
    if (status == DUET_OK && options.help) {
        printf("Usage: duet %s%s [FLAGS]\n\n%s\n\n", c->name, c->operands, c->summary);
        duet_options_print(c->id);
    } else if (status == DUET_OK) {
        exit_status = c->perform(&options);
    }
    duet_options_free(&options);
    return exit_status;
}

static int dispatch(const char *name, int count, char **arguments) {
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return DUET_EXIT_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        printf("duet %s (back ends: cpu%s; file format %d)\n", DUET_VERSION,
               duet_cuda_backend() ? ", cuda" : "", DUET_FORMAT_VERSION);
        return DUET_EXIT_DONE;
    }
    const command *nearest = COMMANDS;
    for (const command *c = COMMANDS; c != COMMANDS + DUET_COUNT(COMMANDS); c++)
        if (duet_edit_distance(name, c->name) < duet_edit_distance(name, nearest->name)) nearest = c;
    if (strcmp(name, nearest->name) == 0) return perform(nearest, count, arguments);

    duet_error err;
    if (duet_edit_distance(name, nearest->name) <= 2)
        duet_error_set(&err, "there is no command \"%s\". Did you mean `duet %s`?", name, nearest->name);
    else if (strstr(name, ".cfg"))
        duet_error_set(&err, "a command is missing. Did you mean `duet run %s`?", name);
    else
        duet_error_set(&err, "there is no command \"%s\" in this version. `duet --help` lists the commands.",
                       name);
    return duet_report(DUET_E_INPUT, &err);
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails the write, with a message */
    if (argc < 2) {
        print_overview(stderr);
        return DUET_EXIT_BAD_INPUT;
    }
    const int exit_status = dispatch(argv[1], argc - 2, argv + 2);
    if (fflush(stdout) == 0 || exit_status != DUET_EXIT_DONE) return exit_status;
    duet_error err;
    return duet_report(duet_fail(&err, DUET_E_IO, "cannot write the output: %s", strerror(errno)), &err);
}
