#include "cli/progress.h"

#include "base/clock.h"
#include "cli/messages.h"
#include "ranks/ranks.h"
#include "sim/describe.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 16 };

void duet_display_clear(duet_display *display) {
    if (display->bar_showing) fputs("\r\033[K", stdout);
    display->bar_showing = false;
}

void duet_display_note(duet_display *display, duet_severity severity, const char *text) {
    if (display->quiet && severity != DUET_WARNING) return;
    duet_display_clear(display);
    duet_print_note(severity, text);
}

static void show_note(void *context, duet_severity severity, const char *text) {
    duet_display_note(context, severity, text);
}

static void show_stage(void *context, const duet_simulation *simulation) {
    duet_display *display = context;
    const duet_solver *solver = simulation->solver;
    const bool leaps = solver->problem->growth && !solver->stage->is_preliminary;
    display->leaps_until = leaps ? solver->problem->spec->run.time : 0;
    if (display->quiet || simulation->recast) return;
    duet_display_clear(display);
    duet_text text = {0};
    if (!display->introduced) {
        duet_text_add(&text, "%s\n", solver->problem->spec->path);
        duet_describe_problem(solver->problem, &text);
        duet_text_add(&text, DUET_LABEL "%s (%s), %d step%s a pass\n", "back end",
                      solver->backend->type->name, solver->backend->hardware, solver->backend->depth,
                      solver->backend->depth == 1 ? "" : "s");
    }
    duet_describe_stage(solver->problem, solver->stage, &text);
    duet_error ignored; /* a run goes on without its introduction */
    duet_print_and_free(duet_text_finish(&text, &ignored));
    fflush(stdout);
    display->introduced = true;
    display->began_at = display->shown_at = duet_seconds();
}

static double share_done(const duet_display *display, const duet_state *progress) {
    return display->leaps_until > 0 ? fmin(progress->time / display->leaps_until, 1)
                                    : duet_share_done(progress);
}

static void format_line(const duet_display *display, const duet_state *progress, duet_text *line) {
    const double share = share_done(display, progress);
    const bool preliminary = progress->stage_index + 1 < progress->stage_count;
    duet_text_add(line, "%s %llu", preliminary ? "flow step" : "step", (unsigned long long)progress->step);
    duet_text_add(line, "  %.0f MLUPS", duet_mlups(progress));
    if (share > 0 && progress->steps_per_second > 0)
        duet_text_add(
            line, "  %s left",
            duet_duration((double)progress->step * (1 / share - 1) / progress->steps_per_second).text);
    if (progress->steady_tolerance > 0 && isfinite(progress->steady_distance))
        duet_text_add(line, "  %.1e from steady", progress->steady_distance);
    if (display->si && !preliminary) duet_text_add(line, "  t = %.4g s", progress->time);
}

static int terminal_columns(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

static bool line_is_due(const duet_display *display) {
    const double now = duet_seconds();
    /* A log gets lines ever more rarely, so that it stays short however long the run. */
    const double pause = display->on_terminal ? 0.1 : fmin(2 + (now - display->began_at) / 4, 600);
    return display->shows_progress && now - display->shown_at >= pause;
}

void duet_display_share(duet_display *display, double share, const char *words) {
    if (!line_is_due(display)) return;
    display->shown_at = duet_seconds();
    const int filled = (int)(share * BAR_WIDTH);
    char line[256];
    if (display->on_terminal) {
        snprintf(line, sizeof line, "[%.*s%*s] %3.0f%%  %s", filled, "################", BAR_WIDTH - filled,
                 "", floor(100 * share), words);
        printf("\r%.*s\033[K", terminal_columns() - 1, line);
    } else {
        printf("%3.0f%%  %s\n", floor(100 * share), words);
    }
    display->bar_showing = display->on_terminal;
    fflush(stdout);
}

static void show_progress(void *context, const duet_state *progress) {
    duet_display *display = context;
    if (!line_is_due(display)) return;
    duet_text words = {0};
    format_line(display, progress, &words);
    if (!words.failed) duet_display_share(display, share_done(display, progress), words.data);
    free(words.data);
}

duet_listener duet_display_start(duet_display *display, bool quiet, bool si) {
    /* mpirun gives a rank a terminal even when the output goes to a log. */
    const bool on_terminal = isatty(STDOUT_FILENO) && duet_ranks_here()->count == 1;
    *display = (duet_display){.quiet = quiet, .shows_progress = !quiet, .si = si, .on_terminal = on_terminal};
    display->began_at = display->shown_at = duet_seconds();
    return (duet_listener){show_note, show_stage, show_progress, display};
}

duet_listener duet_display_start_bar(duet_display *display) {
    const duet_listener listener = duet_display_start(display, true, false);
    display->shows_progress = display->on_terminal;
    return listener;
}
