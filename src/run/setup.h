#ifndef DUET_RUN_SETUP_H
#define DUET_RUN_SETUP_H

#include "run/state.h"

/* Builds the problem and the solver, from the folder's checkpoint if it has one, and takes the folder.
 * Nothing is written or removed until the case has passed every check, nor if the outcome is then an
 * interruption. */
duet_status duet_set_up_run(duet_run *run, bool *restored, duet_error *err);

/* Puts the first stage of a built problem at step 0. */
duet_status duet_begin_solver(duet_run *run, duet_error *err);

#endif
