/* What a run keeps in a checkpoint, and how it comes back. The names here are part of the file format. */
#ifndef DUET_RUN_RESUME_H
#define DUET_RUN_RESUME_H

#include "run/state.h"
#include "store/checkpoint.h"

duet_status duet_save_run(duet_run *run, duet_error *err);

duet_status duet_saved_scales(const duet_checkpoint *checkpoint, duet_scales *scales, duet_error *err);

/* Makes the solver and fills it. The problem must have been built with the saved scales. */
duet_status duet_restore_run(duet_run *run, const duet_checkpoint *checkpoint, duet_error *err);

#endif
