/* How a flow compares with the spreading of what it carries. */
#ifndef DUET_PROBLEM_PECLET_H
#define DUET_PROBLEM_PECLET_H

#include "problem/problem.h"

/* The cell Peclet numbers above which the scalar is carried upwind: if expected, and if met. */
#define DUET_EXPECTED_TRT_PECLET 2.5
#define DUET_MOST_TRT_PECLET 3.5

/* The porosity times the coefficient of dispersion, along a flow of that speed. */
static inline double duet_spreading_along(const duet_problem *problem, double porosity, double speed) {
    return porosity * problem->physics.diffusivity +
           (problem->physics.dispersivity[0] + problem->survey.taylor_time * speed) * speed;
}

static inline double duet_cell_peclet(const duet_problem *problem, double speed) {
    return speed * problem->geometry.dx /
           duet_spreading_along(problem, problem->survey.porosities.low, speed);
}

#endif
