/* Direct solves. They use neither threads nor BLAS, and so give the same bits each time. */
#ifndef DUET_LINEAR_CHOLESKY_H
#define DUET_LINEAR_CHOLESKY_H

#include "base/error.h"
#include "linear/matrix.h"

typedef struct duet_cholesky duet_cholesky;

/* Each row needs only its entries up to the diagonal. The factor does not need the matrix afterwards. Release
 * *out whatever the status. */
duet_status duet_cholesky_factor(const duet_matrix *matrix, duet_cholesky **out, duet_error *err);
void duet_cholesky_free(duet_cholesky *cholesky);

/* Replaces a right-hand side by its solution. One thread at a time may use a factor. */
void duet_cholesky_solve(duet_cholesky *cholesky, double *values);

#endif
