/* A rough solution for the flow, good to a small factor: enough to choose a time step and to warn. */
#ifndef DUET_PROBLEM_ESTIMATE_H
#define DUET_PROBLEM_ESTIMATE_H

#include "problem/problem.h"

/* Completes problem->survey from the extremes that are already in it. */
duet_status duet_estimate_flow(duet_problem *problem, duet_error *err);

/* For a model's own estimate. The first raises the survey's speeds to these. */
/* Whether that one of two fluids may come in by a velocity, or by a pressure above the lowest. */
bool duet_feeds(const duet_problem *problem, int fluid);

void duet_expect_speed(duet_survey *survey, double peak, double likely);

/* Expects half the speed of free fall, or what viscosity or drag allows if that is less. Returns the height.
 */
double duet_estimate_rise(duet_problem *problem, const double direction[2], double lift, double viscosity);

bool duet_lies_between_pressures(const duet_survey *survey, int axis);

/* Whether sides or acceleration push fluid along an axis that it can enter and leave. */
bool duet_is_driven(const duet_problem *problem, int axis);

/* Each end is one pressure, and no other side has any. */
bool duet_is_channel_between_pressures(const duet_problem *problem, int axis);

/* A bit for each pressure side through which nothing in the case draws fluid in. What an eddy or a jet draws
 * in there comes from a fluid at rest; at a fixed static pressure, it would bring energy without limit. */
unsigned duet_find_outlets(const duet_problem *problem);

#endif
