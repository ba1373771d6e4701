/* What a job on cells works on: one cell on a GPU, a vector of them on a CPU. */
#ifndef DUET_JOBS_JOB_CELL_H
#define DUET_JOBS_JOB_CELL_H

#include "kernels/physics/two_fluid_cell.h"

typedef struct {
    const duet_params *params;
    const duet_vec *coefficient;
    duet_site site;
    ptrdiff_t row_above; /* like the site's own rows */
    duet_wall_lanes walls;
    duet_real *current, *other; /* its first stepped population in each copy */
    ptrdiff_t spacing;          /* from one population to the next */
} duet_job_cell;

/* As a step finds them: a frozen flow has its flux through special links too. No time passes at walls,
 * in wells or in storage. */
DUET_KERNEL_RARE void duet_load_fixed_in_job(const duet_job_cell *cell, duet_vec *population,
                                             duet_cell_numbers *numbers) {
    enum { LANES = sizeof(duet_vec) / sizeof(duet_real) };
    const duet_params *p = cell->params;
    duet_load_fixed(p, p->variant, &cell->site, population, numbers);
    numbers->may_be_tight = true;
    duet_load_wall_numbers(p, p->variant, &cell->site, false, &numbers->wall);
    numbers->has_recharge = false;
    for (int lane = 0; lane < LANES && !duet_steps_f(p->variant); lane++) {
        const int role = p->roles[cell->site.row + cell->site.column[1] + lane];
        for (int k = 0; role >= 0 && k < p->special_cells[role].link_count; k++) {
            const duet_link *link = p->links + p->special_cells[role].first_link + k;
            if (link->direction == 0) continue;
            duet_real values[LANES];
            duet_store(values, population[link->direction]);
            values[lane] = duet_half_frozen_inflow(link, p->boundary_values);
            population[link->direction] = duet_load(values);
        }
    }
}

#endif
