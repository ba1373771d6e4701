/* Corrects the pressure of each pore of the network. For a variant that steps f alone, and whose rows hold
 * each population for `group` cells at a time. */
#ifndef DUET_JOBS_CORRECT_PORES_H
#define DUET_JOBS_CORRECT_PORES_H

#include "kernels/numbers/real.h"
#include "kernels/params.h"

DUET_KERNEL_INLINE duet_real *duet_f0_of(const duet_params *p, int copy, int group, int x, int y) {
    const int row = p->turned ? x : y, column = p->turned ? y : x;
    return (duet_real *)p->populations[copy][0] + (ptrdiff_t)row * DUET_Q * p->plane +
           (column / group * DUET_Q * group + column % group);
}

/* What a population gains for each unit of density. */
DUET_KERNEL_INLINE double duet_stored_share(const duet_params *p, int i, int x, int y) {
    const duet_real *stiffness = (const duet_real *)p->fields[DUET_LINK_STIFFNESS + i];
    return stiffness ? duet_weight(i) / stiffness[duet_index_of_cell(p, x, y)] : duet_weight(i);
}

/* Adds the pore's value to each cell's density, and replaces that value by the pore's mass. One thread takes
 * a whole pore, so the sum has one order. It is of what was stored, since rounding may swallow a small
 * correction. */
DUET_KERNEL_INLINE void duet_correct_pore(const duet_params *p, int copy, int group, size_t pore) {
    const double correction = p->pore_values[pore];
    double mass = 0;
    for (size_t s = p->first_runs[pore]; s < p->first_runs[pore + 1]; s++) {
        const duet_cell_run run = p->runs[s];
        for (int x = run.x; x < run.x + run.width; x++) {
            duet_real *f = duet_f0_of(p, copy, group, x, run.y);
            DUET_UNROLL
            for (int i = 0; i < DUET_Q; i++, f += group) {
                if (run.skipped >> i & 1) continue;
                if (correction != 0) *f += (duet_real)(duet_stored_share(p, i, x, run.y) * correction);
                mass += *f;
            }
        }
    }
    p->pore_values[pore] = mass;
}

#endif
