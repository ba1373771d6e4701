/* From a job to its function, for the traversals. */
#ifndef DUET_JOBS_DISPATCH_H
#define DUET_JOBS_DISPATCH_H

#include "kernels/jobs.h"
#include "kernels/jobs/average_steps.h"
#include "kernels/jobs/correct_pores.h"
#include "kernels/jobs/couple_species.h"
#include "kernels/jobs/equilibrium.h"
#include "kernels/jobs/monitor.h"
#include "kernels/jobs/seed_scalar.h"
#include "kernels/jobs/start.h"

/* Every back end forms this many partial sums of a row and merges them in order, so all get the same bits. */
enum { DUET_ROW_LANES = 32 };

DUET_KERNEL_INLINE void duet_do_cell_job(duet_job job, const duet_job_cell *cell) {
#define DUET_CALL(name, function)                                                                            \
    if (job == (name)) function(cell);
    DUET_CELL_JOBS(DUET_CALL)
#undef DUET_CALL
}

DUET_KERNEL_INLINE duet_row_sums duet_do_row_job(duet_job job, const duet_params *p, int lane, int y) {
    duet_row_sums sums = duet_no_sums();
    for (int x = lane; x < p->nx; x += DUET_ROW_LANES) {
        const ptrdiff_t cell = duet_index_of_cell(p, x, y);
        if (p->roles[cell] == DUET_ROLE_SOLID) continue;
#define DUET_CALL(name, function)                                                                            \
    if (job == (name)) {                                                                                     \
        const duet_row_sums one = function(p, x, cell);                                                      \
        duet_merge_sums(&sums, &one);                                                                        \
    }
        DUET_ROW_JOBS(DUET_CALL)
#undef DUET_CALL
    }
    return sums;
}

DUET_KERNEL_INLINE void duet_do_pore_job(duet_job job, const duet_params *p, int copy, int group,
                                         size_t pore) {
#define DUET_CALL(name, function)                                                                            \
    if (job == (name)) function(p, copy, group, pore);
    DUET_PORE_JOBS(DUET_CALL)
#undef DUET_CALL
}

#endif
