/* A run in progress. Shared by the files of this folder only. */
#ifndef DUET_RUN_STATE_H
#define DUET_RUN_STATE_H

#include "run/claim.h"
#include "run/run.h"
#include "run/writer.h"
#include "sim/frame_times.h"
#include "store/folder.h"
#include "store/frames.h"
#include "store/series.h"

typedef struct {
    const duet_case *spec;
    const duet_run_options *options;
    duet_notes *notes;
    size_t notes_told;
    duet_outcome *outcome;
    duet_claim claim;
    duet_simulation *simulation;

    duet_folder *folder;
    duet_result_layout layout;
    duet_frame_times frame_times;
    duet_frames *frames; /* the writer's while it lives */
    duet_series *series; /* the solver's thread appends, and the writer only syncs */
    duet_writer writer;
    struct {
        duet_write_job job;
        uint64_t step;
        double time;
        size_t field_count;       /* with those that are only drawn */
    } frame;                      /* the last one submitted */
    struct duet_saved_run *saved; /* the last checkpoint submitted */

    bool has_checkpoint;                /* of any step */
    bool is_saved;                      /* the folder's checkpoint is of the present step */
    bool stage_has_moved;               /* since this command began it */
    double started_at, checkpointed_at; /* by duet_seconds */
} duet_run;

#endif
