#include "linear/equations.h"

#include "base/memory.h"
#include "linear/cholesky.h"
#include "linear/multigrid.h"
#include "linear/room.h"

#include <math.h>
#include <stdlib.h>

/* Factorising costs as the cells to the power 1.5, and 0.1 s at the first size. A solve with the factor is 4
 * to 7 times as quick as multigrid's, which at the second size repays it after 15 to 35 solves. */
enum { MOST_CELLS_FACTORISED = 1 << 16, MOST_CELLS_FACTORISED_FOR_MANY_SOLVES = 1 << 20 };
enum { MOST_CELLS_IN_A_FACTOR = 1 << 24 }; /* CXSparse counts its entries in ints */

struct duet_equations {
    duet_cholesky *factor;
    duet_multigrid *multigrid;
};

static duet_status check_factor_fits(duet_grid_layout layout, int cells, duet_error *err) {
    if (cells <= MOST_CELLS_FACTORISED) return DUET_OK;
    if (cells > MOST_CELLS_IN_A_FACTOR)
        return duet_fail(err, DUET_E_INPUT,
                         "cannot solve for %d x %d cells: without hypre the most is %d. Use larger cells, or "
                         "build Duet with hypre and MPI.",
                         layout.nx, layout.ny, MOST_CELLS_IN_A_FACTOR);
    return duet_check_room_to_solve(cells, (size_t)(36 * log2(cells)), err); /* fitted to square grids */
}

duet_status duet_equations_open(const duet_matrix *matrix, duet_grid_layout layout, bool is_solved_often,
                                duet_equations **out, duet_error *err) {
    duet_equations *equations = *out = duet_allocate(1, sizeof *equations, "the equations", err);
    if (!equations) return DUET_E_MEMORY;
    const int most = is_solved_often ? MOST_CELLS_FACTORISED_FOR_MANY_SOLVES : MOST_CELLS_FACTORISED;
    if (matrix->size > most && duet_multigrid_is_built())
        return duet_multigrid_open(matrix, layout, is_solved_often, &equations->multigrid, err);
    DUET_TRY(check_factor_fits(layout, matrix->size, err));
    return duet_cholesky_factor(matrix, &equations->factor, err);
}

void duet_equations_free(duet_equations *equations) {
    if (!equations) return;
    duet_cholesky_free(equations->factor);
    duet_multigrid_free(equations->multigrid);
    free(equations);
}

duet_status duet_equations_solve(duet_equations *equations, double *values, double tolerance,
                                 duet_error *err) {
    if (equations->multigrid) return duet_multigrid_solve(equations->multigrid, values, tolerance, err);
    duet_cholesky_solve(equations->factor, values);
    return DUET_OK;
}
