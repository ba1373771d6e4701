/* One cell's update in a variant of two fluids. Its collision needs what has just arrived at its neighbours,
 * so a step has two halves, each of which reads one cell out: the arrival, and the collision. In between,
 * each cell shows its neighbours its composition: both densities in Shan-Chen's variant, and c in the phase
 * field. */
#ifndef DUET_PHYSICS_TWO_FLUID_CELL_H
#define DUET_PHYSICS_TWO_FLUID_CELL_H

#include "kernels/physics/cell.h"
#include "kernels/physics/flow/phase_field.h"
#include "kernels/physics/flow/shan_chen.h"
#include "kernels/physics/flow/wetting.h"
#include "kernels/physics/wall_meters.h"

DUET_KERNEL_INLINE duet_vec duet_composition_of(duet_variant variant, const duet_vec *population, int part) {
    return duet_flow_of(variant) == DUET_PHASE_FIELD_FLOW
               ? duet_heavy_share(duet_total(population + DUET_Q), duet_total(population))
               : duet_total(population + (ptrdiff_t)part * DUET_Q);
}

/* From a view whose planes, from `first`, hold the composition. */
DUET_KERNEL_INLINE void duet_look_around(duet_variant variant, const duet_neighbourhood *view, int first,
                                         duet_surroundings *around) {
    DUET_UNROLL
    for (int q = 0; q < duet_component_count(variant) * DUET_Q; q++) {
        const int part = q / DUET_Q, i = q % DUET_Q;
        around->at[part][i] = duet_load(duet_neighbour(view, first + part, duet_ex(i), duet_ey(i)));
    }
}

/* From the fields. `row_above` is like the site's own rows. */
DUET_KERNEL_INLINE void duet_look_in_fields(const duet_params *p, duet_variant variant, const duet_site *site,
                                            ptrdiff_t row_above, duet_surroundings *around) {
    DUET_UNROLL
    for (int q = 0; q < duet_component_count(variant) * DUET_Q; q++) {
        const int part = q / DUET_Q, i = q % DUET_Q;
        const ptrdiff_t row = duet_ey(i) > 0 ? row_above : duet_ey(i) < 0 ? site->row_below : site->row;
        around->at[part][i] = duet_load((const duet_real *)p->fields[DUET_COMPOSITION + part] + row +
                                        site->column[1 + duet_ex(i)]);
    }
}

DUET_KERNEL_INLINE void duet_record_composition(const duet_params *p, duet_variant variant,
                                                const duet_site *site, const duet_vec *population) {
    DUET_UNROLL
    for (int part = 0; part < duet_component_count(variant); part++)
        duet_store(duet_cell_value_at(p, DUET_COMPOSITION + part, site),
                   duet_composition_of(variant, population, part));
}

/* The state has the phase for its scalar, and three times the pressure for its density. */
DUET_KERNEL_INLINE void duet_describe_mixture(const duet_vec *coefficient, const duet_mixture *mixture,
                                              duet_cell_state *state) {
    state->scalar = duet_phase_of(mixture);
    state->flow.density = duet_pressure_of(coefficient, mixture);
    state->flow.ux = mixture->ux;
    state->flow.uy = mixture->uy;
}

/* The walls of the cells at hand. `any` may be true in vain. */
typedef struct {
    duet_wall_lanes lanes;
    bool any;
} duet_walls;

DUET_KERNEL_INLINE void duet_see_interface(const duet_params *p, const duet_vec *coefficient,
                                           const duet_site *site, duet_walls walls, duet_vec *c,
                                           duet_interface *cell) {
    if (walls.any) duet_reflect_phase(walls.lanes, c);
    if (walls.any && duet_meets_interface(c)) {
        duet_vec wall[DUET_WETTING_PARTS];
        DUET_UNROLL
        for (int part = 0; part < DUET_WETTING_PARTS; part++)
            wall[part] = duet_load(duet_cell_value_at(p, DUET_WETTING + part, site));
        duet_wet(walls.lanes, wall, c);
    }
    duet_find_interface(coefficient, c, cell);
}

DUET_KERNEL_INLINE void duet_collide_two_fluids(const duet_params *p, duet_variant variant,
                                                const duet_vec *coefficient, const duet_site *site,
                                                duet_walls walls, duet_surroundings *around,
                                                duet_vec *population, duet_cell_state *state) {
    if (duet_flow_of(variant) == DUET_PHASE_FIELD_FLOW) {
        duet_interface cell;
        duet_see_interface(p, coefficient, site, walls, around->at[0], &cell);
        const duet_vec amount = duet_collide_phases(coefficient, &cell, population, &state->flow);
        state->scalar = p->records_amount ? amount : cell.c;
        return;
    }
    duet_mixture mixture;
    duet_shan_chen_forces(coefficient, around, walls.lanes, &mixture);
    duet_collide_mixture(coefficient, &mixture, population);
    duet_describe_mixture(coefficient, &mixture, state);
}

/* Populations after a collision, from the composition, the velocity and a phase field's pressure in the
 * fields. Also gives what to record. */
DUET_KERNEL_INLINE void duet_start_two_fluids(const duet_params *p, duet_variant variant,
                                              const duet_vec *coefficient, const duet_site *site,
                                              ptrdiff_t row_above, duet_walls walls, duet_vec *population,
                                              duet_cell_state *recorded) {
    duet_surroundings around = {0};
    duet_cell_state state;
    duet_look_in_fields(p, variant, site, row_above, &around);
    state.flow.density = duet_load(duet_cell_value_at(p, DUET_DENSITY, site));
    state.flow.ux = duet_load(duet_cell_value_at(p, DUET_UX, site));
    state.flow.uy = duet_load(duet_cell_value_at(p, DUET_UY, site));
    if (duet_flow_of(variant) == DUET_PHASE_FIELD_FLOW) {
        duet_interface cell;
        duet_flow_state found;
        duet_see_interface(p, coefficient, site, walls, around.at[0], &cell);
        duet_start_phases(coefficient, &cell, &state.flow, population);
        const duet_vec amount = duet_collide_phases(coefficient, &cell, population, &found);
        state.scalar = p->records_amount ? amount : cell.c;
    } else {
        duet_mixture mixture;
        duet_shan_chen_forces(coefficient, &around, walls.lanes, &mixture);
        mixture.ux = state.flow.ux;
        mixture.uy = state.flow.uy;
        duet_describe_mixture(coefficient, &mixture, &state);
        duet_start_mixture(&mixture, population);
        duet_collide_mixture(coefficient, &mixture, population);
    }
    *recorded = state;
}

#endif
