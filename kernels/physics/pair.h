/* One cell's update in a model of two fluids. Its collision needs what has just arrived at its neighbours, so
 * a step has two halves, each of which reads one cell out: the arrival, and the collision. In between, each
 * cell shows its neighbours its make-up: both densities in Shan-Chen's model, and c in the phase field. */
#ifndef DUET_PHYSICS_PAIR_H
#define DUET_PHYSICS_PAIR_H

#include "kernels/physics/cell.h"
#include "kernels/physics/links.h"
#include "kernels/physics/phase_field.h"
#include "kernels/physics/shan_chen.h"
#include "kernels/physics/wetting.h"

DUET_KERNEL_INLINE duet_vec duet_make_up(duet_model model, const duet_vec *population, int part) {
    return model == DUET_MODEL_PHASE_FIELD
               ? duet_heavy_share(duet_total(population + DUET_Q), duet_total(population))
               : duet_total(population + (ptrdiff_t)part * DUET_Q);
}

/* From a view whose planes, from `first`, hold the make-up. */
DUET_KERNEL_INLINE void duet_look_around(duet_model model, const duet_view *view, int first,
                                         duet_surroundings *around) {
    DUET_UNROLL
    for (int q = 0; q < duet_make_up_parts(model) * DUET_Q; q++) {
        const int part = q / DUET_Q, i = q % DUET_Q;
        around->at[part][i] = duet_load(duet_view_at(view, first + part, duet_ex(i), duet_ey(i)));
    }
}

/* From the fields. `row_above` is like the site's own rows. */
DUET_KERNEL_INLINE void duet_look_in_fields(const duet_params *p, duet_model model, const duet_site *site,
                                            ptrdiff_t row_above, duet_surroundings *around) {
    DUET_UNROLL
    for (int q = 0; q < duet_make_up_parts(model) * DUET_Q; q++) {
        const int part = q / DUET_Q, i = q % DUET_Q;
        const ptrdiff_t row = duet_ey(i) > 0 ? row_above : duet_ey(i) < 0 ? site->row_below : site->row;
        around->at[part][i] =
            duet_load((const duet_real *)p->fields[DUET_MAKE_UP + part] + row + site->column[1 + duet_ex(i)]);
    }
}

DUET_KERNEL_INLINE void duet_record_make_up(const duet_params *p, duet_model model, const duet_site *site,
                                            const duet_vec *population) {
    DUET_UNROLL
    for (int part = 0; part < duet_make_up_parts(model); part++)
        duet_store(duet_field_at(p, DUET_MAKE_UP + part, site), duet_make_up(model, population, part));
}

/* The state has the phase for its scalar, and three times the pressure for its density. */
DUET_KERNEL_INLINE void duet_describe_mixture(const duet_vec *rate, const duet_mixture *mixture,
                                              duet_cell_state *state) {
    state->scalar = duet_phase_of(mixture);
    state->flow.density = duet_pressure_of(rate, mixture);
    state->flow.ux = mixture->ux;
    state->flow.uy = mixture->uy;
}

/* The walls of the cells at hand. `any` may be true in vain. */
typedef struct {
    duet_wall_lanes lanes;
    bool any;
} duet_walls;

DUET_KERNEL_INLINE void duet_see_interface(const duet_params *p, const duet_vec *rate, const duet_site *site,
                                           duet_walls walls, duet_vec *c, duet_interface *cell) {
    if (walls.any) duet_mirror(walls.lanes, c);
    if (walls.any && duet_meets_interface(c)) {
        duet_vec wall[DUET_WETTING_PARTS];
        DUET_UNROLL
        for (int part = 0; part < DUET_WETTING_PARTS; part++)
            wall[part] = duet_load(duet_field_at(p, DUET_WETTING + part, site));
        duet_wet(rate, walls.lanes, wall, c);
    }
    duet_find_interface(rate, c, cell);
}

DUET_KERNEL_INLINE void duet_collide_pair(const duet_params *p, duet_model model, const duet_vec *rate,
                                          const duet_site *site, duet_walls walls, duet_surroundings *around,
                                          duet_vec *population, duet_cell_state *state) {
    if (model == DUET_MODEL_PHASE_FIELD) {
        duet_interface cell;
        duet_see_interface(p, rate, site, walls, around->at[0], &cell);
        const duet_vec amount = duet_collide_phases(rate, &cell, population, &state->flow);
        state->scalar = p->records_amount ? amount : cell.c;
        return;
    }
    duet_mixture mixture;
    duet_mix(rate, around, walls.lanes, &mixture);
    duet_collide_mixture(rate, &mixture, population);
    duet_describe_mixture(rate, &mixture, state);
}

/* Populations after a collision, from the make-up, the velocity and a phase field's pressure in the fields.
 * Records the other fields. */
DUET_KERNEL_INLINE void duet_start_pair(const duet_params *p, duet_model model, const duet_vec *rate,
                                        const duet_site *site, ptrdiff_t row_above, duet_walls walls,
                                        duet_vec *population) {
    duet_surroundings around = {0};
    duet_cell_state state;
    duet_look_in_fields(p, model, site, row_above, &around);
    state.flow.density = duet_load(duet_field_at(p, DUET_DENSITY, site));
    state.flow.ux = duet_load(duet_field_at(p, DUET_UX, site));
    state.flow.uy = duet_load(duet_field_at(p, DUET_UY, site));
    if (model == DUET_MODEL_PHASE_FIELD) {
        duet_interface cell;
        duet_flow_state found;
        duet_see_interface(p, rate, site, walls, around.at[0], &cell);
        duet_start_phases(rate, &cell, &state.flow, population);
        const duet_vec amount = duet_collide_phases(rate, &cell, population, &found);
        state.scalar = p->records_amount ? amount : cell.c;
    } else {
        duet_mixture mixture;
        duet_mix(rate, &around, walls.lanes, &mixture);
        mixture.ux = state.flow.ux;
        mixture.uy = state.flow.uy;
        duet_describe_mixture(rate, &mixture, &state);
        duet_start_mixture(&mixture, population);
        duet_collide_mixture(rate, &mixture, population);
    }
    duet_record(p, model, site, &state);
}

#endif
