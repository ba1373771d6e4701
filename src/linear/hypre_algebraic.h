/* With BoomerAMG, whose coarse grids follow the coefficients (Henson and Yang 2002, Appl. Numer. Math. 41).
 * It takes any contrast in about as many iterations. Call these during a turn. */
#ifndef DUET_LINEAR_HYPRE_ALGEBRAIC_H
#define DUET_LINEAR_HYPRE_ALGEBRAIC_H

#include "linear/five_point.h"

typedef struct duet_algebraic duet_algebraic;

duet_status duet_algebraic_open(const duet_five_point *stencil, duet_algebraic **out, duet_error *err);
void duet_algebraic_free(duet_algebraic *solver);

/* Changes the values only if it converges. */
bool duet_algebraic_solve(duet_algebraic *solver, double *values, double tolerance, int most_iterations);

#endif
