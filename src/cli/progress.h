/* Shows a run's progress: a bar that redraws itself on a terminal, and plain lines in a log. */
#ifndef DUET_CLI_PROGRESS_H
#define DUET_CLI_PROGRESS_H

#include "run/run.h"

typedef struct {
    bool quiet, shows_progress, si;
    bool on_terminal, bar_showing, introduced;
    double began_at, shown_at;
    double leaps_until; /* the end time of a run whose steps are no measure of it; or 0 */
} duet_display;

duet_listener duet_display_start(duet_display *display, bool quiet, bool si);

/* For a command that makes many runs: only warnings, and the bar if there is a terminal. */
duet_listener duet_display_start_bar(duet_display *display);

/* For what is not one run. The first shows the share done and the words, unless it has just done so. */
void duet_display_share(duet_display *display, double share, const char *words);
void duet_display_note(duet_display *display, duet_severity severity, const char *text);

/* Takes the bar off the screen, so that something else can be printed. */
void duet_display_clear(duet_display *display);

#endif
