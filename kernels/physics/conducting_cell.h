/* One cell's update where solids conduct the scalar: see scalar/ports.h. */
#ifndef DUET_PHYSICS_CONDUCTING_CELL_H
#define DUET_PHYSICS_CONDUCTING_CELL_H

#include "kernels/physics/cell.h"
#include "kernels/physics/scalar/ports.h"

DUET_KERNEL_INLINE duet_vec duet_fluid_mass(duet_variant variant, const duet_vec *population) {
    return duet_steps_f(variant) ? (duet_real)1 + duet_total(population) : duet_splat(1);
}

DUET_KERNEL_INLINE void duet_keep_solids_still(duet_variant variant, duet_vec is_solid, duet_vec *population,
                                               duet_cell_state *state) {
    const duet_vec zero = duet_splat(0);
    state->wall.flux = duet_select_above(is_solid, zero, state->wall.flux);
    if (!duet_steps_f(variant)) return;
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) population[i] = duet_select_above(is_solid, zero, population[i]);
    state->flow.density = duet_select_above(is_solid, zero, state->flow.density);
    state->flow.ux = duet_select_above(is_solid, zero, state->flow.ux);
    state->flow.uy = duet_select_above(is_solid, zero, state->flow.uy);
    state->resting = duet_select_above(is_solid, zero, state->resting);
}

/* In place of duet_collide. Only a cell with wall bits has ports; `has_walls` may be true in vain. */
DUET_KERNEL_INLINE void duet_collide_with_ports(const duet_params *p, duet_variant variant,
                                                const duet_vec *coefficient, const duet_cell_numbers *numbers,
                                                bool has_walls, uint64_t frame, duet_vec *population,
                                                duet_cell_state *state) {
    const duet_vec zero = duet_splat(0), one = duet_splat(1);
    duet_ports ports = {{zero}, {zero}, zero, zero};
    duet_port_state before = {zero, one, zero, {zero}, {zero}};
    if (has_walls) duet_load_ports(p, numbers->cell, false, frame, &ports);
    const bool is_used = has_walls && duet_any_above(ports.in_use, 0);
    if (is_used) {
        const duet_vec per_rest = one / (one - numbers->wall.rate), total = duet_total(population + DUET_Q);
        before.mass = duet_fluid_mass(variant, population);
        before.total = total + numbers->source;
        const duet_holding held = {duet_fma(-numbers->wall.loss, per_rest, total + duet_half_source(numbers)),
                                   duet_fma(numbers->wall.rate, per_rest, before.mass)};
        duet_open_ports(p, &ports, held, population, &before);
    }
    if (!is_used || duet_any_above(duet_select_above(ports.capacity, zero, one), 0)) {
        duet_collide(p, variant, coefficient, numbers, population, state);
        if (!is_used) return;
        before.total -= duet_select_above(ports.capacity, zero, state->wall.flux);
        duet_close_ports(p, coefficient, &ports, duet_steps_f(variant), &before, population);
    } else {
        const duet_cell_state still = {.wall = {.enhancement = one}};
        *state = still;
    }
    if (!duet_any_above(ports.capacity, 0)) return;
    duet_relax_solid(&ports, &before, population + DUET_Q);
    duet_keep_solids_still(variant, ports.capacity, population, state);
    state->scalar = duet_select_above(ports.capacity, before.c, state->scalar);
}

/* In the lanes with ports, puts g in equilibrium with c on the flow after a collision. */
DUET_KERNEL_RARE void duet_rest_on_ports(const duet_params *p, const duet_cell_numbers *numbers, duet_vec c,
                                         duet_vec *population) {
    duet_ports ports;
    duet_vec base[DUET_Q], *g = population + DUET_Q;
    duet_load_ports(p, numbers->cell, false, 0, &ports);
    for (int i = 0; i < DUET_Q && duet_steps_f(p->variant); i++)
        population[i] = duet_select_above(ports.capacity, duet_splat(0), population[i]);
    duet_bases_with_ports(p, &ports, duet_steps_f(p->variant), population,
                          duet_fluid_mass(p->variant, population), base);
    for (int i = 0; i < DUET_Q; i++) g[i] = duet_select_above(ports.in_use, c * base[i], g[i]);
    g[0] = duet_select_above(ports.in_use, g[0] + duet_half_source(numbers), g[0]);
}

#endif
