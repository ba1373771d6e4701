/* With PFMG, which halves the grid along one axis at a time (Ashby and Falgout 1996, Nucl. Sci. Eng. 124). It
 * is quick where the coefficients vary smoothly. Call these during a turn. */
#ifndef DUET_LINEAR_HYPRE_STRUCTURED_H
#define DUET_LINEAR_HYPRE_STRUCTURED_H

#include "linear/five_point.h"

typedef struct duet_structured duet_structured;

duet_status duet_structured_open(const duet_five_point *stencil, duet_structured **out, duet_error *err);
void duet_structured_free(duet_structured *solver);

/* Changes the values only if it converges. */
bool duet_structured_solve(duet_structured *solver, double *values, double tolerance, int most_iterations);

#endif
