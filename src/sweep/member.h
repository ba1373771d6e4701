/* One member of a sweep. Different members may be used on different threads. */
#ifndef DUET_SWEEP_MEMBER_H
#define DUET_SWEEP_MEMBER_H

#include "sweep/sweep.h"

typedef struct {
    size_t cells, bytes; /* the latter on the back end */
    char *summary;       /* for free(), if an earlier command finished it; it then has no size */
} duet_member_survey;

/* For free(). */
char *duet_member_folder(const duet_sweep *sweep, size_t index, duet_error *err);

/* Refuses what `duet check` would, and a folder that holds another case. Writes nothing. */
duet_status duet_member_check(const duet_sweep *sweep, size_t index, duet_member_survey *out,
                              duet_error *err);

/* Runs or resumes it as `duet run` does, but in its own folder. Gives the text of its summary, for free(). */
duet_status duet_member_run(const duet_sweep *sweep, size_t index, duet_run_options options, char **summary,
                            duet_error *err);

#endif
