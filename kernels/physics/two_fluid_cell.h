/* One cell's update in a variant of two fluids. Its collision needs what has just arrived at its neighbours,
 * so a step has two halves, each of which reads one cell out: the arrival, and the collision. In between,
 * each cell shows its neighbours a value for each fluid: its density in Shan-Chen's variant, and the root of
 * its share in the phase field. */
#ifndef DUET_PHYSICS_TWO_FLUID_CELL_H
#define DUET_PHYSICS_TWO_FLUID_CELL_H

#include "kernels/physics/conducting_cell.h"
#include "kernels/physics/flow/contact_line.h"
#include "kernels/physics/flow/phase_field.h"
#include "kernels/physics/flow/pure_fluid.h"
#include "kernels/physics/flow/shan_chen.h"
#include "kernels/physics/flow/wetting.h"
#include "kernels/physics/scalar/solute.h"
#include "kernels/physics/wall_meters.h"

DUET_KERNEL_INLINE duet_vec duet_composition_of(duet_variant variant, const duet_vec *population, int part) {
    return duet_flow_of(variant) == DUET_PHASE_FIELD_FLOW
               ? duet_heavy_share(duet_total(population + DUET_Q), duet_total(population))
               : duet_total(population + (ptrdiff_t)part * DUET_Q);
}

/* Turns the composition into the value for each fluid that the neighbours need. */
DUET_KERNEL_INLINE void duet_show_composition(duet_variant variant, const duet_vec *coefficient,
                                              duet_vec *shown) {
    if (duet_flow_of(variant) == DUET_PHASE_FIELD_FLOW)
        duet_find_roots(coefficient[DUET_CELL_AVERAGING], shown[0], shown);
}

DUET_KERNEL_INLINE void duet_show(duet_variant variant, const duet_vec *coefficient,
                                  const duet_vec *population, duet_vec *shown) {
    DUET_UNROLL
    for (int part = 0; part < duet_component_count(variant); part++)
        shown[part] = duet_composition_of(variant, population, part);
    duet_show_composition(variant, coefficient, shown);
}

/* From a view whose planes, from `first`, hold what the cells show. */
DUET_KERNEL_INLINE void duet_look_around(const duet_neighbourhood *view, int first,
                                         duet_surroundings *around) {
    DUET_UNROLL
    for (int q = 0; q < DUET_FLUIDS * DUET_Q; q++) {
        const int fluid = q / DUET_Q, i = q % DUET_Q;
        around->at[fluid][i] = duet_load(duet_neighbour(view, first + fluid, duet_ex(i), duet_ey(i)));
    }
}

/* From the composition in the fields. `row_above` is like the site's own rows. */
DUET_KERNEL_INLINE void duet_look_in_fields(const duet_params *p, duet_variant variant,
                                            const duet_vec *coefficient, const duet_site *site,
                                            ptrdiff_t row_above, duet_surroundings *around) {
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) {
        const ptrdiff_t row = duet_ey(i) > 0 ? row_above : duet_ey(i) < 0 ? site->row_below : site->row;
        duet_vec shown[DUET_FLUIDS] = {duet_splat(0), duet_splat(0)};
        DUET_UNROLL
        for (int part = 0; part < duet_component_count(variant); part++)
            shown[part] = duet_load((const duet_real *)p->fields[DUET_COMPOSITION + part] + row +
                                    site->column[1 + duet_ex(i)]);
        duet_show_composition(variant, coefficient, shown);
        around->at[0][i] = shown[0];
        around->at[1][i] = shown[1];
    }
}

DUET_KERNEL_INLINE void duet_record_composition(const duet_params *p, duet_variant variant,
                                                const duet_site *site, const duet_vec *population) {
    DUET_UNROLL
    for (int part = 0; part < duet_component_count(variant); part++)
        duet_store(duet_cell_value_at(p, DUET_COMPOSITION + part, site),
                   duet_composition_of(variant, population, part));
}

/* Before special links add to it. */
DUET_KERNEL_INLINE void duet_clear_solute(duet_variant variant, duet_vec *population) {
    DUET_UNROLL
    for (int q = DUET_POPULATIONS; q < duet_cell_length(variant); q++) population[q] = duet_splat(0);
}

DUET_KERNEL_INLINE void duet_record_solute(const duet_params *p, duet_variant variant,
                                           const duet_vec *coefficient, const duet_site *site,
                                           const duet_vec *population) {
    if (!duet_has_solute(variant)) return;
    const duet_vec *held = population + DUET_POPULATIONS;
    duet_store(duet_cell_value_at(p, DUET_SOLUTE, site), duet_concentration_of(coefficient, held));
    duet_store(duet_cell_value_at(p, DUET_SOLUTE_AMOUNT, site),
               held[DUET_HELD_AMOUNT] + held[DUET_HELD_AMOUNT + 1]);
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

DUET_KERNEL_INLINE void duet_mirror_walls(duet_walls walls, duet_surroundings *around) {
    if (!walls.any) return;
    duet_reflect(walls.lanes, around->at[0]);
    duet_reflect(walls.lanes, around->at[1]);
}

/* Once the walls are mirrored. */
DUET_KERNEL_INLINE void duet_see_interface(const duet_params *p, const duet_vec *coefficient,
                                           const duet_site *site, duet_walls walls,
                                           const duet_surroundings *around, duet_interface *cell) {
    duet_vec wetting[DUET_WETTING_PARTS];
    DUET_UNROLL
    for (int part = 0; part < DUET_WETTING_PARTS; part++)
        wetting[part] =
            walls.any ? duet_load(duet_cell_value_at(p, DUET_WETTING + part, site)) : duet_splat(0);
    duet_find_interface(coefficient, around->at[0], around->at[1], wetting, cell);
}

/* The state gets the heavier fluid's amount for its scalar. */
DUET_KERNEL_INLINE void duet_collide_pure(const duet_vec *coefficient, const duet_surroundings *around,
                                          const duet_wall_numbers *numbers, duet_real dither,
                                          duet_vec *population, duet_cell_state *state) {
    duet_interface cell;
    duet_find_pure_fluid(coefficient, around->at[0][0], around->at[1][0], &cell);
    state->scalar =
        duet_collide_phases(coefficient, &cell, numbers, dither, population, &state->flow, &state->wall);
}

/* Gives the lanes that are pure their own collision, in place of that of an interface. */
DUET_KERNEL_SELDOM void duet_adopt_pure(const duet_vec *coefficient, const duet_surroundings *around,
                                        const duet_wall_numbers *numbers, duet_real dither, duet_vec impurity,
                                        duet_vec *arrived, duet_vec *population, duet_cell_state *state) {
    duet_cell_state pure;
    duet_collide_pure(coefficient, around, numbers, dither, arrived, &pure);
    DUET_UNROLL
    for (int q = 0; q < DUET_POPULATIONS; q++)
        population[q] = duet_select_above(impurity, population[q], arrived[q]);
    state->flow.density = duet_select_above(impurity, state->flow.density, pure.flow.density);
    state->flow.ux = duet_select_above(impurity, state->flow.ux, pure.flow.ux);
    state->flow.uy = duet_select_above(impurity, state->flow.uy, pure.flow.uy);
    for (int part = 0; part < 2; part++) {
        state->wall.stress[part] =
            duet_select_above(impurity, state->wall.stress[part], pure.wall.stress[part]);
        state->wall.held_back[part] =
            duet_select_above(impurity, state->wall.held_back[part], pure.wall.held_back[part]);
    }
}

/* One copy serves every kind of vector. */
DUET_KERNEL_SELDOM void duet_collide_mixed(const duet_params *p, const duet_vec *coefficient,
                                           const duet_site *site, duet_walls walls,
                                           const duet_surroundings *around, const duet_wall_numbers *numbers,
                                           duet_real dither, duet_vec impurity, duet_vec *population,
                                           duet_cell_state *state) {
    duet_interface cell;
    duet_vec arrived[DUET_POPULATIONS];
    DUET_UNROLL
    for (int q = 0; q < DUET_POPULATIONS; q++) arrived[q] = population[q];
    duet_see_interface(p, coefficient, site, walls, around, &cell);
    state->scalar =
        duet_collide_phases(coefficient, &cell, numbers, dither, population, &state->flow, &state->wall);
    if (sizeof impurity > sizeof(duet_real) &&
        duet_any_above(duet_select_above(impurity, duet_splat(0), duet_splat(1)), 0))
        duet_adopt_pure(coefficient, around, numbers, dither, impurity, arrived, population, state);
}

DUET_KERNEL_INLINE void duet_collide_phase_field(const duet_params *p, duet_variant variant,
                                                 const duet_vec *coefficient, const duet_site *site,
                                                 duet_walls walls, duet_real dither,
                                                 duet_surroundings *around, duet_vec *population,
                                                 duet_cell_state *state) {
    duet_wall_numbers numbers;
    const duet_vec share = duet_composition_of(variant, population, 0);
    duet_load_wall_numbers(p, variant, site, walls.any, &numbers);
    duet_mirror_walls(walls, around);
    const duet_vec impurity = duet_impurity(coefficient, around->at[0], around->at[1]);
    if (duet_any_above(impurity, 0)) {
        /* Copies leave the others in their registers. */
        const duet_surroundings seen = *around;
        const duet_wall_numbers of_walls = numbers;
        duet_vec copy[DUET_POPULATIONS];
        duet_cell_state found;
        DUET_UNROLL
        for (int q = 0; q < DUET_POPULATIONS; q++) copy[q] = population[q];
        duet_collide_mixed(p, coefficient, site, walls, &seen, &of_walls, dither, impurity, copy, &found);
        DUET_UNROLL
        for (int q = 0; q < DUET_POPULATIONS; q++) population[q] = copy[q];
        *state = found;
    } else {
        duet_collide_pure(coefficient, around, &numbers, dither, population, state);
    }
    duet_open_rise(walls.lanes, around->at[0], state->wall.rise);
    if (!p->records_amount) state->scalar = share;
}

DUET_KERNEL_INLINE void duet_collide_two_fluids(const duet_params *p, duet_variant variant,
                                                const duet_vec *coefficient, const duet_site *site,
                                                duet_walls walls, uint64_t frame, duet_surroundings *around,
                                                duet_vec *population, duet_cell_state *state) {
    if (duet_flow_of(variant) == DUET_PHASE_FIELD_FLOW) {
        duet_collide_phase_field(p, variant, coefficient, site, walls, duet_dither(frame), around, population,
                                 state);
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
    duet_surroundings around;
    duet_cell_state state = {0};
    duet_look_in_fields(p, variant, coefficient, site, row_above, &around);
    state.flow.density = duet_load(duet_cell_value_at(p, DUET_DENSITY, site));
    state.flow.ux = duet_load(duet_cell_value_at(p, DUET_UX, site));
    state.flow.uy = duet_load(duet_cell_value_at(p, DUET_UY, site));
    if (duet_flow_of(variant) == DUET_PHASE_FIELD_FLOW) {
        duet_interface cell;
        duet_flow_state found;
        duet_wall_numbers none;
        const duet_vec share = duet_load(duet_cell_value_at(p, DUET_COMPOSITION, site));
        duet_load_wall_numbers(p, variant, site, false, &none);
        duet_mirror_walls(walls, &around);
        duet_see_interface(p, coefficient, site, walls, &around, &cell);
        duet_start_phase_flow(&cell, &state.flow, population);
        duet_start_phase(&cell, duet_fma(share, state.flow.density, share), population, population + DUET_Q);
        const duet_vec amount =
            duet_collide_phases(coefficient, &cell, &none, 0, population, &found, &state.wall);
        state.scalar = p->records_amount ? amount : share;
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
