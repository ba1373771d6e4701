/* The time steps that a case's signals allow. */
#ifndef DUET_PROBLEM_PACE_H
#define DUET_PROBLEM_PACE_H

#include "problem/problem.h"

/* Given the longest step that all else allows. */
duet_pace duet_pace_of_signals(const duet_problem *problem, double longest_dt);

/* The step to take from a time since the start point. */
double duet_dt_at(const duet_pace *pace, double time);

#endif
