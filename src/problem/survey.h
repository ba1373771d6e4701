/* Finds the extremes of a case's fields and signals, and from them estimates its solution. */
#ifndef DUET_PROBLEM_SURVEY_H
#define DUET_PROBLEM_SURVEY_H

#include "problem/problem.h"

/* Fills problem->survey. Refuses fields and signals that are undefined. */
duet_status duet_survey_case(duet_problem *problem, duet_error *err);

/* Signals are judged at these times: the start, then spread over the run both evenly and by powers of ten. */
enum { DUET_SAMPLE_TIMES = 200 };
double duet_sample_time(const duet_problem *problem, int sample);

/* What is left of the run, in the case's units; infinite if the case does not fix it. */
double duet_known_duration(const duet_problem *problem);

/* That, or else a viscous time. */
double duet_surveyed_duration(const duet_problem *problem);

/* One of `count` points spread over a shape's surface. */
void duet_surface_point(const duet_shape *shape, size_t index, size_t count, double at[2]);

/* The first frame after the start, or the end. Infinite if neither is known. */
double duet_time_to_first_result(const duet_problem *problem);

#endif
