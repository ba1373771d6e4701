/* Looks at a recorded step: has it diverged, is it steady, does it deserve a warning. */
#ifndef DUET_RUN_WATCH_H
#define DUET_RUN_WATCH_H

#include "run/state.h"

/* The tolerance of a flow that is to be frozen. */
#define DUET_SETTLING_TOLERANCE 1e-5

/* Updates run->totals and run->verdict. A checkpoint already holds the test at its step, so `restored` skips
 * it. */
duet_status duet_watch_step(duet_run *run, bool restored, duet_error *err);

/* After each row of the series: warns at the last if the fluid or the scalar does not add up. */
void duet_watch_balance(duet_run *run, bool last);

/* 0 if the stage does not look for a steady state. */
double duet_steady_tolerance(const duet_run *run);

void duet_explain_divergence(const duet_run *run, char *text, size_t size);
void duet_explain_unsteadiness(const duet_run *run, char *text, size_t size);

#endif
