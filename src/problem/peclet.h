/* How a flow compares with the spreading of what it carries. */
#ifndef DUET_PROBLEM_PECLET_H
#define DUET_PROBLEM_PECLET_H

#include "problem/problem.h"

/* The cell Peclet numbers above which the scalar is carried upwind: if expected, and if met. */
#define DUET_EXPECTED_TRT_PECLET 2.5
#define DUET_MOST_TRT_PECLET 3.5

/* At most: the porosity times the coefficient of dispersion, along a flow of that speed. */
static inline double duet_most_spreading(const duet_problem *problem, double speed) {
    return problem->survey.porosities.high * problem->survey.diffusivities.high +
           (problem->survey.dispersivities[0].high + problem->survey.taylor_time * speed) * speed;
}

static inline double duet_cell_peclet(const duet_problem *problem, double speed) {
    const duet_survey *survey = &problem->survey;
    return speed * problem->geometry.dx /
           (survey->porosities.low * survey->diffusivities.low +
            (survey->dispersivities[0].low + survey->taylor_time * speed) * speed);
}

#endif
