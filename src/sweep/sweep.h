/* Runs a case for every combination of some values, each into a numbered folder, and tabulates the results.
 */
#ifndef DUET_SWEEP_SWEEP_H
#define DUET_SWEEP_SWEEP_H

#include "run/run.h"
#include "sweep/combinations.h"

/* After the endings of a run. */
enum { DUET_MEMBER_FAILED = DUET_INTERRUPTED + 1, DUET_MEMBER_PENDING, DUET_MEMBER_STATES };

typedef struct {
    size_t members, in_state[DUET_MEMBER_STATES];
    size_t finished_earlier;
    const char *stopped_by; /* such as "SIGINT", or NULL */
    double seconds;
} duet_sweep_tally;

/* Called on rank 0's main thread alone. Every member must be set. */
typedef struct {
    void (*begins)(void *context, const duet_sweep_tally *tally, size_t at_a_time);
    void (*note)(void *context, duet_severity severity, const char *text);
    void (*member_ended)(void *context, const char *label, const char *status);
    void (*progress)(void *context, const duet_sweep_tally *tally, double share_done);
    void *context;
} duet_sweep_listener;

typedef struct {
    const char *case_path, *folder;
    const char *const *overrides; /* for all members */
    size_t override_count;
    duet_combinations combinations;
    duet_engine engine;
    bool overwrite;
    double max_minutes; /* 0: no limit */
    duet_sweep_listener listener;
} duet_sweep;

/* The case's output.directory, for free(). */
duet_status duet_sweep_default_folder(const duet_sweep *sweep, char **folder, duet_error *err);

/* For every rank. Checks all members before it writes anything, and then runs those that are not finished.
 * The tally is rank 0's, and so is the status: that of the first member that failed, if any did. */
duet_status duet_sweep_run(const duet_sweep *sweep, duet_sweep_tally *tally, duet_error *err);

static inline size_t duet_members_finished(const duet_sweep_tally *tally) {
    return tally->members - tally->in_state[DUET_INTERRUPTED] - tally->in_state[DUET_MEMBER_FAILED] -
           tally->in_state[DUET_MEMBER_PENDING];
}

#endif
