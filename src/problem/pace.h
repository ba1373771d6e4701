/* The time steps that a case's signals allow. */
#ifndef DUET_PROBLEM_PACE_H
#define DUET_PROBLEM_PACE_H

#include "problem/problem.h"

/* Given the longest step that all else allows. */
duet_pace duet_pace_of_signals(const duet_problem *problem, double longest_dt);

/* That of the start, which need not fit between two jumps. */
double duet_first_grace(const duet_problem *problem);

/* The step to take from a time since the start point. */
double duet_dt_at(const duet_pace *pace, double time);

/* The shortest that they need at any time, or else the longest. */
double duet_dt_for_scalar_signals(const duet_problem *problem, double longest_dt);

double duet_dt_for_flow_signals(const duet_problem *problem, double longest_dt);

#endif
