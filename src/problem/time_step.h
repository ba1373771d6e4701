/* What the models share in choosing a time step. */
#ifndef DUET_PROBLEM_TIME_STEP_H
#define DUET_PROBLEM_TIME_STEP_H

#include "problem/problem.h"

/* Targets in lattice units. Errors from compressibility go as the square of the speed. */
#define DUET_TARGET_SPEED 0.05
#define DUET_MOST_DIFFUSIVITY (1.0 / 6)

/* Down to a step that divides round times, so that frames fall where they are asked for. */
double duet_round_dt_down(double dt);

/* Whether a step falls on that time. Any does on one that never comes. */
bool duet_dt_divides(double dt, double time);

#endif
