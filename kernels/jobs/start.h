/* Sets the populations from the fields. */
#ifndef DUET_JOBS_START_H
#define DUET_JOBS_START_H

#include "kernels/jobs/seed_scalar.h"

/* The streamed populations, after a collision that has found the fields' values. Two fluids have fields that
 * follow from the others, which are set too if `records`. */
DUET_KERNEL_RARE void duet_populations_of_fields(const duet_job_cell *cell, bool records, duet_vec *stepped) {
    const duet_params *p = cell->params;
    duet_vec population[DUET_POPULATIONS];
    if (duet_has_two_fluids(p->variant)) {
        const duet_walls walls = {cell->walls, true};
        duet_cell_state state = {0};
        duet_start_two_fluids(p, p->variant, cell->coefficient, &cell->site, cell->row_above, walls,
                              population, &state);
        if (records) duet_record(p, p->variant, &cell->site, &state);
    } else {
        duet_cell_numbers numbers;
        duet_cell_state state;
        duet_load_fixed_in_job(cell, population, &numbers);
        duet_equilibrate_cell(p, p->variant, cell->coefficient, &cell->site, &numbers, population);
        duet_collide(p, p->variant, cell->coefficient, &numbers, population, &state);
        if (duet_has_ports(p->variant))
            duet_rest_on_ports(p, &numbers, duet_load(duet_cell_value_at(p, DUET_SCALAR, &cell->site)),
                               population);
    }
    for (int q = 0; q < duet_streamed_count(p->variant); q++)
        stepped[q] = population[duet_first_stepped(p->variant) + q];
}

DUET_KERNEL_INLINE void duet_start_solute_cell(const duet_job_cell *cell) {
    const duet_params *p = cell->params;
    duet_vec population[DUET_MOST_STEPPED];
    duet_start_solute(cell->coefficient, duet_load(duet_cell_value_at(p, DUET_COMPOSITION, &cell->site)),
                      duet_load(duet_cell_value_at(p, DUET_SOLUTE, &cell->site)),
                      population + DUET_POPULATIONS);
    for (int q = DUET_POPULATIONS; q < DUET_MOST_STEPPED; q++)
        duet_store(cell->current + q * cell->spacing, population[q]);
    duet_record_solute(p, p->variant, cell->coefficient, &cell->site, population);
}

DUET_KERNEL_INLINE void duet_start_cell(const duet_job_cell *cell) {
    duet_vec stepped[DUET_POPULATIONS];
    duet_populations_of_fields(cell, true, stepped);
    for (int q = 0; q < duet_streamed_count(cell->params->variant); q++)
        duet_store(cell->current + q * cell->spacing, stepped[q]);
    if (duet_has_scalar(cell->params->variant)) duet_seed_scalar(cell);
    if (duet_has_solute(cell->params->variant)) duet_start_solute_cell(cell);
}

#endif
