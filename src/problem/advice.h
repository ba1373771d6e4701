/* The two cures that most of the method's limits share, in the words of the case's own units. */
#ifndef DUET_PROBLEM_ADVICE_H
#define DUET_PROBLEM_ADVICE_H

#include "problem/problem.h"

typedef struct {
    char text[256];
} duet_advice;

/* How to make the lattice speed `factor` times smaller. */
duet_advice duet_slower(const duet_problem *problem, double factor);

/* How to make the cells at least `factor` times smaller. */
duet_advice duet_finer(const duet_problem *problem, double factor);

/* A bound at two digits, rounded to the side on which it holds. */
double duet_quote_at_least(double value);
double duet_quote_at_most(double value);

#endif
