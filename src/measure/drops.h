/* The separate bodies of the second fluid: cells where its share passes 1/2, joined through their faces and
 * across periodic sides. Each call fetches the whole phase from the back end. */
#ifndef DUET_MEASURE_DROPS_H
#define DUET_MEASURE_DROPS_H

#include "lattice/solver.h"

/* In the case's units. The centroid is NaN along a periodic axis that the body winds round. */
typedef struct {
    double area, centroid[2];
} duet_drop;

typedef struct {
    duet_drop *items; /* largest first; for free() */
    size_t count;
} duet_drops;

static inline bool duet_has_drops(const duet_solver *solver) {
    return solver->problem->physics.fluid_count == DUET_FLUIDS && solver->stage->steps_g;
}

/* Whether the row of the series at this step has their number, if rows are `every` steps apart. */
bool duet_row_counts_drops(const duet_geometry *geometry, uint64_t every, uint64_t step);

duet_status duet_count_drops(duet_solver *solver, size_t *count, duet_error *err);

/* An area is the sum of the phase over a body and the tail of its interface. tools/duetlbm/drops.py gives the
 * same. The caller frees the items, whatever the status. */
duet_status duet_measure_drops(duet_solver *solver, duet_drops *out, duet_error *err);

#endif
