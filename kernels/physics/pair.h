/* One cell's update in a model of two fluids. Its collision needs the densities that have just arrived at its
 * neighbours, so a step has two halves, each of which reads one cell out: the arrival, and the collision. */
#ifndef DUET_PHYSICS_PAIR_H
#define DUET_PHYSICS_PAIR_H

#include "kernels/physics/cell.h"
#include "kernels/physics/links.h"
#include "kernels/physics/shan_chen.h"

/* From a view whose planes, from `first`, hold the fluids' densities. */
DUET_KERNEL_INLINE void duet_look_around(const duet_view *view, int first, duet_surroundings *around) {
    DUET_UNROLL
    for (int q = 0; q < DUET_POPULATIONS; q++) {
        const int fluid = q / DUET_Q, i = q % DUET_Q;
        around->at[fluid][i] = duet_load(duet_view_at(view, first + fluid, duet_ex(i), duet_ey(i)));
    }
}

/* From the fields. `row_above` is like the site's own rows. */
DUET_KERNEL_INLINE void duet_look_in_fields(const duet_params *p, const duet_site *site, ptrdiff_t row_above,
                                            duet_surroundings *around) {
    DUET_UNROLL
    for (int q = 0; q < DUET_POPULATIONS; q++) {
        const int fluid = q / DUET_Q, i = q % DUET_Q;
        const ptrdiff_t row = duet_ey(i) > 0 ? row_above : duet_ey(i) < 0 ? site->row_below : site->row;
        around->at[fluid][i] = duet_load((const duet_real *)p->fields[DUET_FLUID_DENSITY + fluid] + row +
                                         site->column[1 + duet_ex(i)]);
    }
}

DUET_KERNEL_INLINE void duet_record_densities(const duet_params *p, const duet_site *site,
                                              const duet_vec *population) {
    DUET_UNROLL
    for (int fluid = 0; fluid < DUET_FLUIDS; fluid++)
        duet_store(duet_field_at(p, DUET_FLUID_DENSITY + fluid, site), duet_fluid_density(population, fluid));
}

/* The state has the phase for its scalar, and three times the pressure for its density. */
DUET_KERNEL_INLINE void duet_describe_mixture(const duet_vec *rate, const duet_mixture *mixture,
                                              duet_cell_state *state) {
    state->scalar = duet_phase_of(mixture);
    state->flow.density = duet_pressure_of(rate, mixture);
    state->flow.ux = mixture->ux;
    state->flow.uy = mixture->uy;
}

DUET_KERNEL_INLINE void duet_collide_pair(const duet_vec *rate, const duet_surroundings *around,
                                          duet_wall_lanes walls, duet_vec *population,
                                          duet_cell_state *state) {
    duet_mixture mixture;
    duet_mix(rate, around, walls, &mixture);
    duet_collide_mixture(rate, &mixture, population);
    duet_describe_mixture(rate, &mixture, state);
}

/* Populations after a collision, from the densities and the velocity in the fields. Records the other fields.
 */
DUET_KERNEL_INLINE void duet_start_pair(const duet_params *p, duet_model model, const duet_vec *rate,
                                        const duet_site *site, ptrdiff_t row_above, duet_wall_lanes walls,
                                        duet_vec *population) {
    duet_surroundings around;
    duet_mixture mixture;
    duet_cell_state state;
    duet_look_in_fields(p, site, row_above, &around);
    duet_mix(rate, &around, walls, &mixture);
    mixture.ux = duet_load(duet_field_at(p, DUET_UX, site));
    mixture.uy = duet_load(duet_field_at(p, DUET_UY, site));
    duet_describe_mixture(rate, &mixture, &state);
    duet_record(p, model, site, &state);
    duet_start_mixture(&mixture, population);
    duet_collide_mixture(rate, &mixture, population);
}

#endif
