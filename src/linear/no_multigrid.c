/* For a build without hypre. */
#include "linear/multigrid.h"

static duet_status refuse(duet_error *err) {
    return duet_fail(err, DUET_E_INPUT, "this build has no multigrid solver. Build Duet with hypre and MPI.");
}

bool duet_multigrid_is_built(void) { return false; }

duet_status duet_multigrid_open(const duet_matrix *matrix, duet_grid_layout layout, bool is_solved_often,
                                duet_multigrid **out, duet_error *err) {
    (void)matrix, (void)layout, (void)is_solved_often;
    *out = NULL;
    return refuse(err);
}

void duet_multigrid_free(duet_multigrid *multigrid) { (void)multigrid; }

/* NOLINTNEXTLINE(readability-non-const-parameter) */
duet_status duet_multigrid_solve(duet_multigrid *multigrid, double *values, double tolerance,
                                 duet_error *err) {
    (void)multigrid, (void)values, (void)tolerance;
    return refuse(err);
}
