/* Sets g from the scalar's field, on the flow as it is. Each link gets the value half-way along it: from c
 * alone, the links would take their share of a slope out of the cells, which is a false diffusion. */
#ifndef DUET_JOBS_SEED_SCALAR_H
#define DUET_JOBS_SEED_SCALAR_H

#include "kernels/jobs/job_cell.h"

/* Gives the cell's base after its last collision, and its g. Its total is left to the caller. */
DUET_KERNEL_RARE duet_vec *duet_find_base(const duet_job_cell *job, duet_cell_numbers *numbers,
                                          duet_scalar_cell *cell, duet_vec *population) {
    const duet_variant variant = job->params->variant;
    duet_load_fixed_in_job(job, population, numbers);
    for (int q = 0; q < duet_stepped_count(variant); q++)
        population[duet_first_stepped(variant) + q] = duet_load(job->current + q * job->spacing);
    duet_base_from_populations(duet_steps_f(variant), duet_capacity(numbers), population, cell);
    return population + DUET_Q;
}

/* Cells with ports have other bases, and keep their values. */
DUET_KERNEL_RARE void duet_store_in_range(const duet_job_cell *job, const duet_scalar_cell *cell,
                                          duet_vec *g) {
    duet_vec given[DUET_Q];
    for (int i = 0; i < DUET_Q; i++) given[i] = g[i];
    duet_bring_into_range(job->coefficient, cell, duet_splat(1), g);
    if (duet_has_ports(job->params->variant)) {
        duet_ports ports;
        duet_load_ports(job->params, job->site.row + job->site.column[1], false, 0, &ports);
        for (int i = 0; i < DUET_Q; i++) g[i] = duet_select_above(ports.in_use, given[i], g[i]);
    }
    const int first = DUET_Q - duet_first_stepped(job->params->variant);
    for (int i = 0; i < DUET_Q; i++) duet_store(job->current + (first + i) * job->spacing, g[i]);
}

/* After the host has changed g. */
DUET_KERNEL_INLINE void duet_restore_range(const duet_job_cell *job) {
    duet_vec population[DUET_POPULATIONS];
    duet_cell_numbers numbers;
    duet_scalar_cell cell;
    duet_vec *g = duet_find_base(job, &numbers, &cell, population);
    cell.total = duet_total(g);
    cell.c = cell.total / cell.mass;
    duet_store_in_range(job, &cell, g);
}

/* To the neighbour along i, or 0 across a wall. */
DUET_KERNEL_INLINE duet_vec duet_rise_along(const duet_job_cell *job, int i, duet_vec c) {
    const duet_site *site = &job->site;
    const ptrdiff_t row = duet_ey(i) > 0 ? job->row_above : duet_ey(i) < 0 ? site->row_below : site->row;
    const duet_vec there =
        duet_load((const duet_real *)job->params->fields[DUET_SCALAR] + row + site->column[1 + duet_ex(i)]);
    return duet_choose(job->walls, duet_opposite(i) - 1, duet_splat(0), there - c);
}

/* The central difference, limited as in van Leer (1977), J. Comput. Phys. 23, 276. */
DUET_KERNEL_INLINE duet_vec duet_half_slope(const duet_job_cell *job, int i, duet_vec c) {
    const duet_vec ahead = duet_rise_along(job, i, c), behind = -duet_rise_along(job, duet_opposite(i), c),
                   zero = duet_splat(0);
    const duet_bounds bounds = {duet_min(duet_max(ahead, behind), zero),
                                duet_max(duet_min(ahead, behind), zero)};
    return duet_clip((duet_real)0.25 * (ahead + behind), bounds, duet_splat(1));
}

DUET_KERNEL_INLINE void duet_seed_scalar(const duet_job_cell *job) {
    const duet_vec *coefficient = job->coefficient;
    duet_vec population[DUET_POPULATIONS], base[DUET_Q], excess[DUET_Q];
    duet_cell_numbers numbers;
    duet_scalar_cell cell;
    duet_vec *g = duet_find_base(job, &numbers, &cell, population);
    cell.c = duet_load(duet_cell_value_at(job->params, DUET_SCALAR, &job->site));
    cell.total = cell.c * cell.mass;
    cell.total += duet_half_gain(&numbers, cell.total);
    duet_base_after(coefficient, &cell, base);
    const duet_vec kept = (duet_real)1 - numbers.porosity * numbers.molecular;
    for (int k = 0; k < DUET_PAIRS; k++) {
        const int i = duet_forward(k);
        const duet_vec half_slope =
            duet_half_slope(job, i, cell.c) * (duet_is_axis(i) ? kept : duet_splat(1));
        excess[i] = half_slope * duet_resting_weight(coefficient, i);
        excess[duet_opposite(i)] = -excess[i];
    }
    if (job->params->has_gains) cell.c = cell.total / cell.mass;
    duet_populations_from_excess(&cell, base, excess, g);
    if (duet_has_ports(job->params->variant))
        duet_rest_on_ports(job->params, &numbers,
                           duet_load(duet_cell_value_at(job->params, DUET_SCALAR, &job->site)), population);
    duet_store_in_range(job, &cell, g);
}

#endif
