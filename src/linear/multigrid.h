/* Conjugate gradients with a multigrid cycle, whose cost grows as the cells. Solves take turns in a process.
 */
#ifndef DUET_LINEAR_MULTIGRID_H
#define DUET_LINEAR_MULTIGRID_H

#include "linear/equations.h"

typedef struct duet_multigrid duet_multigrid;

bool duet_multigrid_is_built(void);

/* As their namesakes in equations.h. */
duet_status duet_multigrid_open(const duet_matrix *matrix, duet_grid_layout layout, bool is_solved_often,
                                duet_multigrid **out, duet_error *err);
void duet_multigrid_free(duet_multigrid *multigrid);
duet_status duet_multigrid_solve(duet_multigrid *multigrid, double *values, double tolerance,
                                 duet_error *err);

#endif
