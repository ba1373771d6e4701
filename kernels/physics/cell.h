/* One cell's update, for any variant of one fluid. `variant` is a constant at every call, so each traversal
 * is specialised. `population` is f0..f8, g0..g8; in a frozen flow, f stands for half the volume that enters
 * along each link.
 */
#ifndef DUET_PHYSICS_CELL_H
#define DUET_PHYSICS_CELL_H

#include "kernels/physics/closures/medium.h"
#include "kernels/physics/flow/regularized.h"
#include "kernels/physics/scalar/trt.h"

/* Where a cell and its neighbours are in the fields. */
typedef struct {
    ptrdiff_t row, row_below;
    int column[3]; /* left, own, right */
} duet_site;

typedef struct {
    duet_flow_state flow;
    duet_vec resting;  /* f0, and then its excess: see duet_resting_excess */
    duet_vec unstored; /* the density that a tight cell has without holding its mass */
    duet_vec scalar, need_of_limit;
    duet_wall_state wall;
} duet_cell_state;

DUET_KERNEL_INLINE duet_real *duet_cell_value_at(const duet_params *p, int field, const duet_site *site) {
    return (duet_real *)p->fields[field] + site->row + site->column[1];
}

DUET_KERNEL_INLINE duet_vec duet_load_fluid_share(const duet_params *p, duet_variant variant,
                                                  const duet_site *site) {
    const bool has_one =
        duet_wall_kinds(variant) & DUET_EXCHANGING_WALLS && duet_has_all_closures(variant) && p->disperses;
    return has_one ? duet_load(duet_cell_value_at(p, DUET_WALL_FLUID_SHARE, site)) : duet_splat(0);
}

/* `has_walls` may be true in vain. */
DUET_KERNEL_INLINE void duet_load_wall_numbers(const duet_params *p, duet_variant variant,
                                               const duet_site *site, bool has_walls,
                                               duet_wall_numbers *wall) {
    wall->kinds = has_walls ? duet_wall_kinds(variant) : 0;
    wall->rate = wall->loss = wall->fluid_share = duet_splat(0);
    DUET_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        wall->of_stretch[axis] = wall->of_shear[axis] = duet_splat(0);
        if (!(wall->kinds & DUET_CURVED_WALLS)) continue;
        wall->of_stretch[axis] = duet_load(duet_cell_value_at(p, DUET_WALL_FORCE + axis, site));
        wall->of_shear[axis] = duet_load(duet_cell_value_at(p, DUET_WALL_FORCE + 2 + axis, site));
    }
    if (!(wall->kinds & DUET_EXCHANGING_WALLS)) return;
    wall->rate = duet_load(duet_cell_value_at(p, DUET_WALL_RATE, site));
    wall->loss = duet_load(duet_cell_value_at(p, DUET_WALL_LOSS, site));
    wall->fluid_share = duet_load_fluid_share(p, variant, site);
}

DUET_KERNEL_INLINE duet_vec duet_load_property(const duet_params *p, bool may_vary, int coefficient,
                                               const duet_site *site) {
    const int field = DUET_PROPERTY + coefficient - DUET_RETARDATION;
    return may_vary && p->fields[field] ? duet_load(duet_cell_value_at(p, field, site))
                                        : duet_splat(DUET_COEFFICIENTS(p)[coefficient]);
}

DUET_KERNEL_INLINE void duet_load_properties(const duet_params *p, duet_variant variant,
                                             const duet_site *site, duet_cell_numbers *numbers) {
    const bool may_vary = duet_has_all_closures(variant) && duet_steps_g(variant);
    numbers->retardation = duet_load_property(p, may_vary, DUET_RETARDATION, site);
    numbers->half_decay = duet_load_property(p, may_vary, DUET_HALF_DECAY, site);
    numbers->molecular = duet_load_property(p, may_vary, DUET_MOLECULAR, site);
    numbers->longitudinal = duet_load_property(p, may_vary, DUET_LONGITUDINAL, site);
    numbers->transverse = duet_load_property(p, may_vary, DUET_TRANSVERSE, site);
    numbers->has_recharge = may_vary && !duet_steps_f(variant) && p->fields[DUET_RECHARGE];
    if (numbers->has_recharge)
        duet_add_recharge(duet_load(duet_cell_value_at(p, DUET_RECHARGE, site)),
                          duet_load(duet_cell_value_at(p, DUET_RECHARGED_SCALAR, site)), numbers);
}

/* Reads what the variant needs besides the stepped populations and the wall numbers. */
DUET_KERNEL_INLINE void duet_load_fixed(const duet_params *p, duet_variant variant, const duet_site *site,
                                        duet_vec *population, duet_cell_numbers *numbers) {
    if (!duet_steps_f(variant)) {
        population[0] = duet_splat(0);
        DUET_UNROLL
        for (int k = 0; k < DUET_PAIRS; k++) {
            const int i = duet_forward(k);
            const duet_real *flux = (const duet_real *)p->fields[DUET_HALF_FLUX + k];
            population[i] =
                duet_load(flux + (duet_ey(i) ? site->row_below : site->row) + site->column[1 - duet_ex(i)]);
            population[duet_opposite(i)] = -duet_load(flux + site->row + site->column[1]);
        }
    }
    const bool drags = duet_has_closures(variant) && duet_steps_f(variant);
    const bool stores = duet_has_all_closures(variant) && duet_steps_g(variant);
    numbers->half_drag = drags ? duet_load(duet_cell_value_at(p, DUET_HALF_DRAG, site)) : duet_splat(0);
    numbers->has_inertial_drag = drags && !duet_is_mild(variant) && p->fields[DUET_HALF_INERTIAL_DRAG];
    numbers->half_inertial_drag = numbers->has_inertial_drag
                                      ? duet_load(duet_cell_value_at(p, DUET_HALF_INERTIAL_DRAG, site))
                                      : duet_splat(0);
    numbers->has_lift = drags && duet_steps_g(variant) && p->fields[DUET_LIFT];
    numbers->lift = numbers->has_lift ? duet_load(duet_cell_value_at(p, DUET_LIFT, site)) : duet_splat(0);
    numbers->may_be_tight = false;
    numbers->cell = site->row + site->column[1];
    numbers->porosity =
        stores ? duet_load(duet_cell_value_at(p, DUET_POROSITY, site))
               : duet_splat(duet_is_mild(variant) ? DUET_COEFFICIENTS(p)[DUET_SCALAR_POROSITY] : 1);
    numbers->source = stores ? duet_load(duet_cell_value_at(p, DUET_SOURCE, site)) : duet_splat(0);
    duet_load_properties(p, variant, site, numbers);
}

DUET_KERNEL_INLINE void duet_body_force(duet_variant variant, const duet_vec *coefficient,
                                        duet_cell_state *state) {
    duet_flow_state *flow = &state->flow;
    flow->half_force_x = coefficient[DUET_HALF_FORCE_X];
    flow->half_force_y = coefficient[DUET_HALF_FORCE_Y];
    if (!duet_steps_g(variant)) return;
    flow->half_force_x = duet_fma(coefficient[DUET_HALF_BUOYANCY_X], state->scalar, flow->half_force_x);
    flow->half_force_y = duet_fma(coefficient[DUET_HALF_BUOYANCY_Y], state->scalar, flow->half_force_y);
}

/* The state comes with the density and the momentum of f. */
DUET_KERNEL_INLINE void duet_relax_flow(const duet_params *p, duet_variant variant,
                                        const duet_vec *coefficient, const duet_cell_numbers *numbers,
                                        const duet_pairs *f, duet_cell_state *state, duet_even_odd *after) {
    const duet_wall_numbers *wall = &numbers->wall;
    duet_flow_state *flow = &state->flow;
    if (wall->kinds & DUET_CURVED_WALLS) {
        duet_wall_stress(f, flow->ux, flow->uy, state->wall.stress);
        flow->ux -= state->wall.held_back[0] = duet_held_back(wall, state->wall.stress, 0);
        flow->uy -= state->wall.held_back[1] = duet_held_back(wall, state->wall.stress, 1);
    }
    duet_body_force(variant, coefficient, state);
    flow->ux += flow->half_force_x;
    flow->uy += flow->half_force_y;
    if (duet_has_closures(variant)) duet_apply_drag(numbers, flow);
    const bool has_diagonals = duet_wall_kinds(variant) & DUET_CURVED_WALLS || duet_may_regularize(variant);
    duet_odd_source source[2] = {{flow->half_force_x, duet_splat(0), has_diagonals},
                                 {flow->half_force_y, duet_splat(0), has_diagonals}};
    if (wall->kinds & DUET_CURVED_WALLS) {
        duet_add_wall_force(coefficient, wall, state->wall.stress, 0, &source[0]);
        duet_add_wall_force(coefficient, wall, state->wall.stress, 1, &source[1]);
    }
    duet_relax_flow_even(coefficient, f, flow, flow->ux, flow->uy, &state->resting, after->even);
    if (duet_may_regularize(variant) && (!duet_has_closures(variant) || p->regularized))
        duet_regularize(coefficient, f, flow, after->even, source);
    duet_relax_flow_odd(coefficient, f, flow, source, after->odd);
}

DUET_KERNEL_INLINE bool duet_meets_tight(const duet_params *p, duet_variant variant,
                                         const duet_cell_numbers *numbers) {
    return duet_has_all_closures(variant) && duet_steps_f(variant) && numbers->may_be_tight &&
           p->fields[DUET_LINK_RESISTANCE] && duet_any_above(duet_tight_lanes(p, numbers->cell), 0);
}

/* Puts that collision in place of the other, in the lanes that are tight. */
DUET_KERNEL_INLINE void duet_adopt_tight(duet_vec lanes, const duet_tight_cell *tight, duet_cell_state *state,
                                         duet_even_odd *after) {
    const duet_vec zero = duet_splat(0);
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        after->even[k] = duet_select_above(lanes, tight->after.even[k], after->even[k]);
        after->odd[k] = duet_select_above(lanes, tight->after.odd[k], after->odd[k]);
    }
    state->flow.ux = duet_select_above(lanes, tight->u[0], state->flow.ux);
    state->flow.uy = duet_select_above(lanes, tight->u[1], state->flow.uy);
    state->unstored = duet_select_above(lanes, tight->density - state->flow.density, zero);
    state->resting = duet_select_above(lanes, zero, state->resting);
    DUET_UNROLL
    for (int part = 0; part < 2; part++) {
        state->wall.stress[part] = duet_select_above(lanes, zero, state->wall.stress[part]);
        state->wall.held_back[part] = duet_select_above(lanes, zero, state->wall.held_back[part]);
    }
}

/* The tight collision comes first and works on a copy, which keeps it out of the other's registers. */
DUET_KERNEL_INLINE void duet_collide_flow(const duet_params *p, duet_variant variant,
                                          const duet_vec *coefficient, const duet_cell_numbers *numbers,
                                          const duet_vec *f, duet_cell_state *state, duet_scalar_cell *cell) {
    const bool is_tight = duet_meets_tight(p, variant, numbers);
    duet_tight_cell tight;
    if (is_tight) {
        duet_body_force(variant, coefficient, state);
        DUET_UNROLL
        for (int i = 0; i < DUET_Q; i++) tight.f[i] = f[i];
        tight.half_force[0] = state->flow.half_force_x;
        tight.half_force[1] = state->flow.half_force_y;
        tight.half_inertial_drag = numbers->half_inertial_drag;
        duet_collide_tight(p, numbers->cell, &tight);
    }
    duet_relax_flow(p, variant, coefficient, numbers, &cell->before, state, &cell->after);
    if (is_tight) duet_adopt_tight(duet_tight_lanes(p, numbers->cell), &tight, state, &cell->after);
}

/* Takes from the cell what its walls do. */
DUET_KERNEL_INLINE void duet_exchange_with_walls(bool disperses, duet_vec capacity,
                                                 const duet_wall_numbers *wall,
                                                 const duet_spreading *spreading, duet_scalar_cell *cell,
                                                 duet_wall_state *state) {
    const duet_vec before = cell->total;
    duet_vec loss = duet_wall_loss(wall, capacity * cell->c);
    if (disperses) {
        state->enhancement = duet_wall_enhancement(wall, spreading->molecular, spreading->across);
        loss = duet_enhance_loss(wall, state->enhancement, loss);
    }
    cell->total -= loss;
    cell->c -= loss * cell->per_mass;
    state->flux = before - cell->total;
}

/* The lattice fluid is slightly compressible, and c is what each unit of it holds. */
DUET_KERNEL_INLINE void duet_find_scalar(duet_variant variant, const duet_vec *coefficient,
                                         const duet_cell_numbers *numbers, duet_vec density,
                                         const duet_vec *g, duet_scalar_cell *cell) {
    const bool is_one = !duet_has_closures(variant) && !duet_steps_f(variant);
    cell->mass = duet_has_closures(variant) ? duet_capacity(numbers) : duet_splat(1);
    if (duet_steps_f(variant)) cell->mass += density;
    cell->per_mass = is_one ? cell->mass : duet_reciprocal(cell->mass);
    cell->total = duet_total(g);
    cell->c = cell->total * cell->per_mass;
    cell->half_gain = duet_splat(0);
    if (duet_has_closures(variant)) duet_apply_source(coefficient, duet_is_mild(variant), numbers, cell);
}

/* duet_finish_collision must follow. */
DUET_KERNEL_INLINE void duet_begin_collision(const duet_params *p, duet_variant variant,
                                             const duet_vec *coefficient, const duet_cell_numbers *numbers,
                                             duet_vec *population, duet_cell_state *state) {
    const duet_vec zero = duet_splat(0);
    const duet_wall_state untouched = {{zero, zero}, {zero, zero}, zero, duet_splat(1), {zero, zero}};
    const bool disperses = duet_has_all_closures(variant) && p->disperses;
    duet_flow_state *flow = &state->flow;
    duet_vec *g = population + DUET_Q;
    duet_scalar_cell cell = {0};
    duet_pair_up(population, &cell.before);
    flow->density = population[0] + duet_sum_of_four(cell.before.sum);
    flow->ux = duet_momentum_x(&cell.before);
    flow->uy = duet_momentum_y(&cell.before);
    state->resting = population[0];
    state->unstored = state->need_of_limit = zero;
    state->wall = untouched;
    if (duet_steps_g(variant)) {
        if (numbers->has_recharge)
            g[0] -= duet_stored_scalar(numbers, (duet_real)2 * flow->density, duet_total(g));
        duet_find_scalar(variant, coefficient, numbers, flow->density, g, &cell);
    }
    state->scalar = !duet_steps_g(variant) ? zero : numbers->has_lift ? numbers->lift : cell.c;
    if (duet_steps_f(variant))
        duet_collide_flow(p, variant, coefficient, numbers, population, state, &cell);
    else
        duet_frozen_after(&cell.before, &cell.after);

    if (duet_steps_g(variant)) {
        const duet_spreading spreading = duet_spreading_of(disperses, coefficient, numbers, flow);
        if (numbers->wall.kinds & DUET_EXCHANGING_WALLS)
            duet_exchange_with_walls(disperses,
                                     duet_has_closures(variant) ? duet_capacity(numbers) : duet_splat(1),
                                     &numbers->wall, &spreading, &cell, &state->wall);
        state->scalar = cell.c;
        if (duet_has_all_closures(variant) && p->has_gains)
            duet_spread_gain(coefficient, numbers, population, &cell, g);
        const duet_diffusion diffusion = duet_has_closures(variant)
                                             ? duet_dispersion(disperses, coefficient, &spreading, flow)
                                             : duet_molecular_diffusion(coefficient);
        if (duet_may_regularize(variant))
            duet_carry_scalar(coefficient, &diffusion, &cell, population, g);
        else
            state->need_of_limit =
                duet_relax_scalar(coefficient, duet_is_mild(variant), &cell, flow->ux, flow->uy, g);
    }
    if (duet_steps_f(variant)) duet_recombine(&cell.after, flow->density, population);
}

/* Apart from the rest, so that a traversal can first begin several. It works on a copy, which leaves the
 * populations in their registers. */
DUET_KERNEL_INLINE void duet_finish_collision(duet_variant variant, const duet_vec *coefficient,
                                              duet_vec need, duet_vec *population) {
    if (!duet_limits_apart(variant) || !duet_any_above(need, 0)) return;
    duet_vec copy[DUET_POPULATIONS];
    DUET_UNROLL
    for (int q = 0; q < DUET_POPULATIONS; q++) copy[q] = population[q];
    duet_limit_scalar(coefficient, duet_steps_f(variant),
                      coefficient[DUET_SCALAR_POROSITY] * coefficient[DUET_RETARDATION], need, copy);
    DUET_UNROLL
    for (int q = DUET_Q; q < DUET_POPULATIONS; q++) population[q] = copy[q];
}

DUET_KERNEL_INLINE void duet_collide(const duet_params *p, duet_variant variant, const duet_vec *coefficient,
                                     const duet_cell_numbers *numbers, duet_vec *population,
                                     duet_cell_state *state) {
    duet_begin_collision(p, variant, coefficient, numbers, population, state);
    duet_finish_collision(variant, coefficient, state->need_of_limit, population);
}

DUET_KERNEL_INLINE void duet_record(const duet_params *p, duet_variant variant, const duet_site *site,
                                    const duet_cell_state *state) {
    if (duet_steps_g(variant))
        duet_store(duet_cell_value_at(p, DUET_SCALAR, site),
                   duet_has_scalar(variant) ? duet_shown_scalar(DUET_COEFFICIENTS(p), state->scalar)
                                            : state->scalar);
    if (duet_wall_kinds(variant) & DUET_EXCHANGING_WALLS)
        duet_store(duet_cell_value_at(p, DUET_WALL_FLUX, site), state->wall.flux);
    if (!duet_steps_f(variant)) return;
    duet_vec density = state->flow.density;
    if (!duet_has_two_fluids(variant)) {
        density -= DUET_COEFFICIENTS(p)[DUET_SOUND_DAMPING] * state->resting;
        if (duet_has_closures(variant) && p->fields[DUET_LINK_RESISTANCE]) density += state->unstored;
        duet_store(duet_cell_value_at(p, DUET_HELD_DENSITY, site), state->flow.density - density);
    }
    duet_store(duet_cell_value_at(p, DUET_DENSITY, site), density);
    duet_vec u[2] = {state->flow.ux, state->flow.uy};
    DUET_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        if (duet_wall_kinds(variant) & DUET_CURVED_WALLS)
            u[axis] = duet_scale_add(DUET_COEFFICIENTS(p)[DUET_WALL_FLOW_RATE], state->wall.held_back[axis],
                                     u[axis]);
        duet_store(duet_cell_value_at(p, DUET_UX + axis, site), u[axis]);
    }
}

/* Populations before a collision that will find the fields' values. They lack half the force and half the
 * source: starting from the bare equilibrium would leave a sealed fluid rocking from step to step for ever.
 */
DUET_KERNEL_INLINE void duet_equilibrate_cell(const duet_params *p, duet_variant variant,
                                              const duet_vec *coefficient, const duet_site *site,
                                              const duet_cell_numbers *numbers, duet_vec *population) {
    duet_cell_state state = {0};
    const duet_vec c =
        duet_steps_g(variant) ? duet_load(duet_cell_value_at(p, DUET_SCALAR, site)) : duet_splat(0);
    state.scalar = numbers->has_lift ? numbers->lift : c;
    if (duet_steps_f(variant)) {
        const duet_vec density = duet_load(duet_cell_value_at(p, DUET_DENSITY, site));
        const duet_vec ux = duet_load(duet_cell_value_at(p, DUET_UX, site)),
                       uy = duet_load(duet_cell_value_at(p, DUET_UY, site));
        duet_body_force(variant, coefficient, &state);
        const duet_vec half_drag =
            numbers->has_inertial_drag
                ? numbers->half_drag + numbers->half_inertial_drag * duet_speed_of(ux, uy)
                : numbers->half_drag;
        const duet_vec hx = state.flow.half_force_x - half_drag * ux;
        const duet_vec hy = state.flow.half_force_y - half_drag * uy;
        DUET_UNROLL
        for (int i = 0; i < DUET_Q; i++)
            population[i] = duet_flow_equilibrium(i, density, ux, uy) - duet_first_order_term(i, hx, hy);
        if (duet_meets_tight(p, variant, numbers)) {
            const duet_flow_state flow = {density, ux, uy, state.flow.half_force_x, state.flow.half_force_y};
            duet_equilibrate_tight(p, numbers->cell, half_drag, &flow, population);
        }
    }
    if (!duet_steps_g(variant)) return;
    duet_vec *g = population + DUET_Q;
    g[0] = c * (duet_capacity(numbers) + (duet_steps_f(variant) ? duet_total(population) : duet_splat(0)));
    g[0] -= duet_half_gain(numbers, g[0]);
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) {
        g[i] = c * (duet_resting_weight(coefficient, i) + population[i]);
        g[0] -= g[i];
    }
}

#endif
