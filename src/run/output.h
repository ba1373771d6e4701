/* What a run writes as it goes: frames and the series. */
#ifndef DUET_RUN_OUTPUT_H
#define DUET_RUN_OUTPUT_H

#include "run/state.h"

/* Writes what is due at the solver's step, or everything if that is the last. A frame before the last may
 * still be with the writer on return. The first call drops what the folder holds from this step on, so a
 * resumed run leaves just what an unbroken one would. */
duet_status duet_output_step(duet_run *run, bool last, duet_error *err);

/* Makes sure that all output so far would survive a crash, as a checkpoint requires. Call it from a job,
 * or after the writer has finished. */
duet_status duet_output_secure(duet_run *run, duet_error *err);

/* Whether to write from a copy while the solver goes on. No rank of a split lattice has room for a copy. */
bool duet_writes_behind(const duet_run *run, bool last);

/* The next step that is written opens the frames and the series again, and drops those from itself on. */
void duet_output_close(duet_run *run);

#endif
