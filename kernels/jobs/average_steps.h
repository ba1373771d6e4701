/* Takes the mean of the two copies, which after a single step hold the last two frames. */
#ifndef DUET_JOBS_AVERAGE_STEPS_H
#define DUET_JOBS_AVERAGE_STEPS_H

#include "kernels/jobs/job_cell.h"

DUET_KERNEL_INLINE void duet_average_steps(const duet_job_cell *cell) {
    const ptrdiff_t end = duet_streamed_count(cell->params->variant) * cell->spacing;
    for (ptrdiff_t at = 0; at < end; at += cell->spacing)
        duet_store(cell->current + at,
                   (duet_real)0.5 * (duet_load(cell->current + at) + duet_load(cell->other + at)));
}

/* For the phase field: each cell keeps its amount of fluid, to the bit. */
DUET_KERNEL_INLINE void duet_average_fluxes(const duet_job_cell *cell) {
    duet_real *g = cell->current + DUET_Q * cell->spacing;
    duet_vec values[DUET_Q], means[DUET_Q];
    for (int i = 0; i < DUET_Q; i++) values[i] = duet_load(g + i * cell->spacing);
    duet_average_steps(cell);
    for (int i = 0; i < DUET_Q; i++) means[i] = duet_load(g + i * cell->spacing);
    duet_send_phase(means, values);
    for (int i = 0; i < DUET_Q; i++) duet_store(g + i * cell->spacing, values[i]);
}

DUET_KERNEL_INLINE void duet_add_to_field(const duet_job_cell *cell, int field, duet_vec change) {
    duet_real *value = duet_cell_value_at(cell->params, field, &cell->site);
    duet_store(value, duet_load(value) + change);
}

/* For one fluid, whose last step was recorded: its fields follow. */
DUET_KERNEL_INLINE void duet_average_recorded_steps(const duet_job_cell *cell) {
    const duet_params *p = cell->params;
    duet_vec change[DUET_POPULATIONS] = {0};
    for (int q = 0; q < duet_streamed_count(p->variant); q++)
        change[duet_first_stepped(p->variant) + q] =
            (duet_real)0.5 *
            (duet_load(cell->other + q * cell->spacing) - duet_load(cell->current + q * cell->spacing));
    duet_average_steps(cell);
    duet_vec mass = duet_splat(1);
    if (duet_has_closures(p->variant) && duet_steps_g(p->variant))
        mass = duet_load_property(p, true, DUET_RETARDATION, &cell->site) *
               duet_load(duet_cell_value_at(p, DUET_POROSITY, &cell->site));
    if (duet_steps_f(p->variant)) {
        duet_pairs f;
        duet_pair_up(change, &f);
        duet_add_to_field(cell, DUET_DENSITY, duet_total(change));
        /* A tight cell's momentum is not its velocity. */
        const duet_vec zero = duet_splat(0),
                       tight = p->fields[DUET_LINK_RESISTANCE]
                                   ? duet_tight_lanes(p, cell->site.row + cell->site.column[1])
                                   : zero;
        duet_add_to_field(cell, DUET_UX, duet_select_above(tight, zero, duet_momentum_x(&f)));
        duet_add_to_field(cell, DUET_UY, duet_select_above(tight, zero, duet_momentum_y(&f)));
        mass += duet_load(duet_cell_value_at(p, DUET_DENSITY, &cell->site)) +
                duet_load(duet_cell_value_at(p, DUET_HELD_DENSITY, &cell->site));
    }
    if (!duet_steps_g(p->variant)) return;
    if (duet_has_ports(p->variant)) {
        const duet_vec of_solid = duet_load(duet_cell_value_at(p, DUET_SOLID_CAPACITY, &cell->site));
        mass = duet_select_above(of_solid, of_solid, mass);
    }
    const duet_vec c = duet_load(duet_cell_value_at(p, DUET_SCALAR, &cell->site));
    duet_add_to_field(cell, DUET_SCALAR,
                      duet_fma(-c, duet_total(change), duet_total(change + DUET_Q)) / mass);
}

#endif
