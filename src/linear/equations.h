/* Equations on the cells of a grid, solved by whichever method suits their number. The choice follows from
 * the arguments alone, and the results do not depend on threads or ranks. */
#ifndef DUET_LINEAR_EQUATIONS_H
#define DUET_LINEAR_EQUATIONS_H

#include "base/error.h"
#include "linear/matrix.h"

/* The matrix has a row for each cell, x fastest, which joins it only to its four neighbours. The first and
 * last cells of a periodic line are neighbours. */
typedef struct {
    int nx, ny;
    bool periodic[2];
} duet_grid_layout;

typedef struct duet_equations duet_equations;

/* They do not need the matrix afterwards. Release *out whatever the status. */
duet_status duet_equations_open(const duet_matrix *matrix, duet_grid_layout layout, bool is_solved_often,
                                duet_equations **out, duet_error *err);
void duet_equations_free(duet_equations *equations);

/* Replaces a right-hand side by its solution. An iteration stops once it has cut the residual by `tolerance`.
 */
duet_status duet_equations_solve(duet_equations *equations, double *values, double tolerance,
                                 duet_error *err);

#endif
