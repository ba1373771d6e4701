/* Looks at a recorded step: has it diverged, is it steady, does it deserve a warning. */
#ifndef DUET_SIM_WATCH_H
#define DUET_SIM_WATCH_H

#include "sim/simulation.h"

/* Updates the totals and the verdict. */
duet_status duet_examine_step(duet_simulation *simulation, duet_error *err);

/* Shows an examined step of the last stage, and the latest row, to the models. Warnings wait for the end of
 * the call, so that they can quote its worst. */
void duet_watch_step(duet_simulation *simulation, bool call_ends, bool case_ends);

/* Warns of what the survey expects. */
void duet_warn_ahead(const duet_problem *problem, duet_notes *notes);

/* The search for a steady state starts again. */
void duet_forget_changes(duet_steadiness *steadiness);

/* 0 if the stage does not look for a steady state. */
double duet_steady_tolerance(const duet_solver *solver);

/* These leave the reason and its cure in `err`. */
void duet_explain_divergence(const duet_simulation *simulation, duet_error *err);
void duet_explain_unsteadiness(const duet_simulation *simulation, duet_error *err);

/* Of a flow that takes no shortcuts, whatever it carries. */
duet_steady_verdict duet_judge_flow(const duet_simulation *simulation, double tolerance);

#endif
