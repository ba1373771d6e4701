#include "cli/commands.h"
#include "cli/messages.h"
#include "ranks/ranks.h"
#include "ranks/split.h"
#include "store/atomic.h"
#include "store/h5.h"
#include "store/rows.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

/* In the order of the overview. */
static const duet_command *const COMMANDS[] = {
    /* cases */
    &duet_run_command,
    &duet_sweep_command,
    &duet_check_command,
    &duet_properties_command,
    &duet_examples_command,
    /* results */
    &duet_info_command,
    &duet_render_command,
    &duet_report_command,
    &duet_export_command,
    &duet_diff_command,
    /* the program */
    &duet_bench_command,
    &duet_validate_command,
    &duet_keys_command,
};

static void print_overview(FILE *stream) {
    fputs("Duet solves 2D flow with a solute or heat, by the lattice-Boltzmann method, on GPUs and CPUs.\n\n"
          "Usage: duet COMMAND [FLAGS]\n\n",
          stream);
    for (size_t i = 0; i < DUET_COUNT(COMMANDS); i++) {
        const duet_command *c = COMMANDS[i];
        fprintf(stream, "  %s%-*s  %s\n", c->name, 19 - (int)strlen(c->name), c->operands, c->summary);
    }
    fputs("\n`duet COMMAND --help` lists a command's flags, and `duet --version` describes this build.\n\n"
          "Exit status: 0 done, 1 file or device failure, a difference or a missed benchmark, 2 bad input,\n"
          "3 diverged, 4 not steady, 5 stopped by a signal or by --max-minutes.\n",
          stream);
}

static duet_status check_operands(const duet_command *c, const duet_words *operands, duet_error *err) {
    if (operands->count < c->least_operands)
        return duet_fail(err, DUET_E_INPUT, "%s is missing. Usage: duet %s%s [FLAGS]", c->missing, c->name,
                         c->operands);
    if (operands->count <= c->most_operands) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT, "unexpected argument \"%s\". Usage: duet %s%s [FLAGS]",
                     operands->items[c->most_operands], c->name, c->operands);
}

static int perform(const duet_command *c, int count, char **arguments) {
    duet_options options;
    duet_error err;
    duet_status status = duet_options_parse(c, count, arguments, &options, &err);
    if (status == DUET_OK && !options.help) status = check_operands(c, &options.operands, &err);
    const bool speaks = duet_ranks_here()->rank == 0;
    int exit_status = speaks ? duet_report(status, &err) : DUET_EXIT_DONE;
    if (status == DUET_OK && options.help && speaks) {
        printf("Usage: duet %s%s [FLAGS]\n\n%s\n\n", c->name, c->operands, c->summary);
        duet_options_print(c);
    } else if (status == DUET_OK && !options.help) {
        exit_status = c->perform(&options);
    }
    duet_options_free(c, &options);
    return exit_status;
}

static int dispatch(const char *name, int count, char **arguments) {
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        if (count > 0 && *arguments[0] != '-') return dispatch(arguments[0], 1, (char *[]){"--help"});
        print_overview(stdout);
        return DUET_EXIT_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        printf("duet %s (back ends: cpu%s; %sfile format %d)\n", DUET_VERSION,
               duet_cuda_backend() ? ", cuda" : "", duet_ranks_are_built() ? "MPI; " : "",
               DUET_FORMAT_VERSION);
        return DUET_EXIT_DONE;
    }
    const duet_command *nearest = COMMANDS[0];
    for (size_t i = 1; i < DUET_COUNT(COMMANDS); i++)
        if (duet_edit_distance(name, COMMANDS[i]->name) < duet_edit_distance(name, nearest->name))
            nearest = COMMANDS[i];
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

static void tidy_and_end(int number) {
    duet_abandon_write();
    raise(number);
}

/* An interrupted export would leave a large hidden file. A run sets handlers of its own later. */
static void tidy_on_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    const struct sigaction tidy = {.sa_handler = tidy_and_end, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < DUET_COUNT(numbers); i++) {
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(numbers[i], &tidy, NULL);
    }
}

static int obey(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return DUET_EXIT_BAD_INPUT;
    }
    const int exit_status = dispatch(argv[1], argc - 2, argv + 2);
    if (fflush(stdout) == 0 || exit_status != DUET_EXIT_DONE) return exit_status;
    duet_error err;
    return duet_report(duet_fail(&err, DUET_E_IO, "cannot write the output: %s", strerror(errno)), &err);
}

static bool is_for_every_rank(int argc, char **argv) {
    for (size_t i = 0; i < DUET_COUNT(COMMANDS) && argc > 1; i++)
        if (strcmp(argv[1], COMMANDS[i]->name) == 0) return COMMANDS[i]->on_every_rank;
    return false;
}

static int play_part(int argc, char **argv) {
    if (is_for_every_rank(argc, argv)) return obey(argc, argv);
    if (duet_ranks_here()->rank != 0) {
        duet_serve();
        return DUET_EXIT_DONE;
    }
    const int exit_status = obey(argc, argv);
    duet_dismiss_servers();
    return exit_status;
}

/* Only rank 0 gives an exit status, since a launcher kills the others at the first that is not 0. */
int main(int argc, char **argv) {
    duet_h5_skip_cleanup_at_exit();
    tidy_on_signals();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails the write, with a message */
    duet_error err;
    const duet_status status = duet_ranks_begin(argc - 1, argv + 1, &err);
    const bool leads = duet_ranks_here()->rank == 0;
    int exit_status = leads ? duet_report(status, &err) : DUET_EXIT_DONE;
    if (status == DUET_OK) exit_status = play_part(argc, argv);
    duet_ranks_end();
    return leads ? exit_status : DUET_EXIT_DONE;
}
