/* What a run keeps in a checkpoint, and how it comes back. The names here are part of the file format. */
#ifndef DUET_RUN_RESUME_H
#define DUET_RUN_RESUME_H

#include "run/state.h"
#include "store/checkpoint.h"

/* Secures the output so far, then writes a checkpoint. Unless it is the last, the writer may still be at it
 * on return. */
duet_status duet_save_run(duet_run *run, bool last, duet_error *err);

/* For a client other than a run, with a list of its own: writes a checkpoint of the present step at once. */
duet_status duet_save_simulation(duet_simulation *simulation, const duet_claim *claim, duet_number_list own,
                                 duet_error *err);

/* For after the writer has finished. */
void duet_saved_run_free(struct duet_saved_run *saved);

/* Its place among the stages. */
duet_status duet_saved_stage(const duet_checkpoint *checkpoint, const duet_physics *physics, size_t *index,
                             duet_error *err);
duet_status duet_saved_scales(const duet_checkpoint *checkpoint, duet_scales *scales, duet_error *err);

/* The time step of the stage that was saved; NaN if the checkpoint does not say. */
double duet_checkpoint_dt(const duet_checkpoint *checkpoint);

/* Fills a planned simulation. Unless the stage has a case of its own, the plan must have had the saved
 * scales. */
duet_status duet_restore_run(duet_simulation *simulation, const duet_checkpoint *checkpoint,
                             const duet_stage *stage, duet_error *err);

#endif
