/* A buoyant solute in a liquid. Its flow is nearly always in balance with its weight, so the lattice fluid
 * may be more viscous, and somewhat heavier, than other flows allow; both lengthen the step. */
#ifndef DUET_PROBLEM_SLOW_CONVECTION_H
#define DUET_PROBLEM_SLOW_CONVECTION_H

#include "problem/problem.h"

bool duet_convects_slowly(const duet_problem *problem);

/* By how much the lattice fluid may be heavier; 1 for any other flow, or with a step that the case sets. */
double duet_spare_inertia(const duet_problem *problem);

#endif
