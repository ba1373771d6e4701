/* With CXSparse. */
#include "linear/cholesky.h"

#include "base/memory.h"
#include "base/text.h"

#include <cs.h>
#include <limits.h>
#include <stdlib.h>

enum { MINIMUM_DEGREE_ORDER = 1, SMALL_FACTOR_BYTES = 1 << 26 };

struct duet_cholesky {
    int size;
    cs_dis *order;
    cs_din *factor;
    double *permuted;
};

/* CXSparse counts the entries in an int. */
static duet_status check_room(int size, double entries, duet_error *err) {
    const double bytes = entries * (sizeof(double) + sizeof(int));
    if (entries <= INT_MAX && (bytes < SMALL_FACTOR_BYTES || bytes <= (double)duet_memory_available()))
        return DUET_OK;
    return duet_fail(err, DUET_E_MEMORY,
                     "cannot solve for %d unknowns: their factor of %s is too large. Use fewer cells.", size,
                     duet_byte_count(bytes).text);
}

duet_status duet_cholesky_factor(const duet_matrix *matrix, duet_cholesky **out, duet_error *err) {
    const char *purpose = "a sparse factorisation";
    duet_cholesky *cholesky = *out = duet_allocate(1, sizeof *cholesky, purpose, err);
    if (!cholesky) return DUET_E_MEMORY;
    const int size = cholesky->size = matrix->size;
    if (!(cholesky->permuted = duet_allocate((size_t)size, sizeof(double), purpose, err)))
        return DUET_E_MEMORY;
    const cs_di view = {matrix->starts[size], size,           size, matrix->starts,
                        matrix->columns,      matrix->values, -1};
    cholesky->order = cs_di_schol(MINIMUM_DEGREE_ORDER, &view);
    if (cholesky->order) DUET_TRY(check_room(size, cholesky->order->lnz, err));
    cholesky->factor = cs_di_chol(&view, cholesky->order);
    if (cholesky->factor) return DUET_OK;
    return duet_fail(err, DUET_E_MEMORY,
                     "cannot solve for %d unknowns: memory is short, or their coefficients differ too much.",
                     size);
}

void duet_cholesky_free(duet_cholesky *cholesky) {
    if (!cholesky) return;
    cs_di_sfree(cholesky->order);
    cs_di_nfree(cholesky->factor);
    free(cholesky->permuted);
    free(cholesky);
}

void duet_cholesky_solve(duet_cholesky *cholesky, double *values) {
    cs_di_ipvec(cholesky->order->pinv, values, cholesky->permuted, cholesky->size);
    cs_di_lsolve(cholesky->factor->L, cholesky->permuted);
    cs_di_ltsolve(cholesky->factor->L, cholesky->permuted);
    cs_di_pvec(cholesky->order->pinv, cholesky->permuted, values, cholesky->size);
}
