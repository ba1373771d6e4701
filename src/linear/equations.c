#include "linear/equations.h"

#include "base/memory.h"
#include "linear/cholesky.h"

#include <stdlib.h>

struct duet_equations {
    duet_cholesky *factor;
};

duet_status duet_equations_open(const duet_matrix *matrix, duet_grid_layout layout, bool is_solved_often,
                                duet_equations **out, duet_error *err) {
    (void)layout, (void)is_solved_often;
    duet_equations *equations = *out = duet_allocate(1, sizeof *equations, "the equations", err);
    return equations ? duet_cholesky_factor(matrix, &equations->factor, err) : DUET_E_MEMORY;
}

void duet_equations_free(duet_equations *equations) {
    if (!equations) return;
    duet_cholesky_free(equations->factor);
    free(equations);
}

duet_status duet_equations_solve(duet_equations *equations, double *values, double tolerance,
                                 duet_error *err) {
    (void)tolerance, (void)err;
    duet_cholesky_solve(equations->factor, values);
    return DUET_OK;
}
