/* A rough solution for the flow, good to a small factor: enough to choose a time step and to warn. */
#ifndef DUET_SOLVER_ESTIMATE_H
#define DUET_SOLVER_ESTIMATE_H

#include "solver/problem.h"

/* Completes problem->survey from the extremes that are already in it. */
duet_status duet_estimate_flow(duet_problem *problem, duet_error *err);

bool duet_lies_between_pressures(const duet_survey *survey, int axis);

/* Whether sides or acceleration push fluid along an axis that it can enter and leave. */
bool duet_is_driven(const duet_problem *problem, int axis);

#endif
