/* Takes the equilibrium of the fields off the populations, which leaves their non-equilibrium part, and adds
 * it again. */
#ifndef DUET_JOBS_EQUILIBRIUM_H
#define DUET_JOBS_EQUILIBRIUM_H

#include "kernels/jobs/start.h"

DUET_KERNEL_INLINE void duet_add_times_equilibrium(const duet_job_cell *cell, duet_real factor) {
    duet_vec equilibrium[DUET_POPULATIONS];
    duet_populations_of_fields(cell, false, equilibrium);
    for (int q = 0; q < duet_streamed_count(cell->params->variant); q++) {
        duet_real *population = cell->current + q * cell->spacing;
        duet_store(population, duet_scale_add(factor, equilibrium[q], duet_load(population)));
    }
}

DUET_KERNEL_INLINE void duet_subtract_equilibrium(const duet_job_cell *cell) {
    duet_add_times_equilibrium(cell, -1);
}
DUET_KERNEL_INLINE void duet_add_equilibrium(const duet_job_cell *cell) {
    duet_add_times_equilibrium(cell, 1);
    if (duet_has_scalar(cell->params->variant)) duet_restore_range(cell);
}

#endif
