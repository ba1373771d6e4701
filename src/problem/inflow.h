/* What entering fluid carries where its side does not say. */
#ifndef DUET_PROBLEM_INFLOW_H
#define DUET_PROBLEM_INFLOW_H

#include "problem/problem.h"

/* Whether the side leaves that open. */
bool duet_omits_inflow(const duet_condition *condition);

/* Whether the case drives fluid in there, as against one that only returns: in an eddy, or with a tide. The
 * survey must have scanned the sides. */
bool duet_is_inlet(const duet_problem *problem, const duet_condition *condition, int side);

#endif
