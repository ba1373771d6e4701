#include "linear/least_squares.h"

#include "linear/cholesky.h"

#include <cs.h>

static duet_status factor_normal_matrix(const duet_sparse_rows *rows, duet_cholesky **out, duet_error *err) {
    const cs_di transposed = {rows->starts[rows->count],
                              rows->column_count,
                              rows->count,
                              rows->starts,
                              rows->columns,
                              rows->values,
                              -1};
    cs_di *plain = cs_di_transpose(&transposed, true), *normal = cs_di_multiply(&transposed, plain);
    cs_di_spfree(plain);
    if (!normal) return duet_fail(err, DUET_E_MEMORY, "no memory for %d equations.", rows->column_count);
    const duet_status status =
        duet_cholesky_factor(&(duet_matrix){normal->n, normal->p, normal->i, normal->x}, out, err);
    cs_di_spfree(normal);
    return status;
}

duet_status duet_least_squares(const duet_sparse_rows *rows, int count, double *const *offsets,
                               double *const *solutions, duet_error *err) {
    duet_cholesky *factor = NULL;
    const duet_status status = factor_normal_matrix(rows, &factor, err);
    for (int i = 0; i < count && status == DUET_OK; i++) {
        for (int row = 0; row < rows->count; row++)
            for (int at = rows->starts[row]; at < rows->starts[row + 1]; at++)
                solutions[i][rows->columns[at]] -= rows->values[at] * offsets[i][row];
        duet_cholesky_solve(factor, solutions[i]);
    }
    duet_cholesky_free(factor);
    return status;
}
