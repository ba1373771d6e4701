/* The closures: Darcy drag, storage, reactions and mechanical dispersion. */
#ifndef DUET_PHYSICS_CLOSURES_MEDIUM_H
#define DUET_PHYSICS_CLOSURES_MEDIUM_H

#include "kernels/physics/flow/tight.h"
#include "kernels/physics/scalar/upwind.h"
#include "kernels/physics/walls.h"

typedef struct {
    duet_vec half_drag, porosity, source;
    duet_vec retardation, half_decay, molecular, longitudinal, transverse; /* as their coefficients */
    bool has_recharge;                                                     /* or storage */
    duet_vec half_inertial_drag;
    bool has_inertial_drag;
    duet_vec lift; /* what is buoyant in place of the cell's own scalar */
    bool has_lift;
    bool may_be_tight; /* a traversal that takes such cells sets this */
    ptrdiff_t cell;    /* in the fields */
    duet_wall_numbers wall;
} duet_cell_numbers;

/* The drag -nu u / k of Brinkman (1949), Appl. Sci. Res. A1, 27. It is implicit, so that any drag is stable,
 * as in Guo & Zhao (2002), Phys. Rev. E 66, 036304, with their Forchheimer term but not their porosity:
 *     u = (sum(f_i e_i) + F / 2) / (1 + nu / (2 k) + c |u| / (2 sqrt(k))). */
DUET_KERNEL_INLINE void duet_apply_drag(const duet_cell_numbers *numbers, duet_flow_state *state) {
    duet_vec half_drag = numbers->half_drag;
    if (numbers->has_inertial_drag)
        half_drag += numbers->half_inertial_drag * duet_resisted_speed((duet_real)1 + half_drag,
                                                                       numbers->half_inertial_drag,
                                                                       duet_speed_of(state->ux, state->uy));
    const duet_vec share = duet_reciprocal((duet_real)1 + half_drag);
    state->ux *= share;
    state->uy *= share;
    state->half_force_x = duet_fma(-half_drag, state->ux, state->half_force_x);
    state->half_force_y = duet_fma(-half_drag, state->uy, state->half_force_y);
}

DUET_KERNEL_INLINE duet_vec duet_capacity(const duet_cell_numbers *numbers) {
    return numbers->porosity * numbers->retardation;
}

DUET_KERNEL_INLINE duet_vec duet_half_source(const duet_cell_numbers *numbers) {
    return (duet_real)0.5 * numbers->porosity * numbers->source;
}

/* Half of what source and decay add in one step to a cell that holds `amount`. */
DUET_KERNEL_INLINE duet_vec duet_half_gain(const duet_cell_numbers *numbers, duet_vec amount) {
    return duet_fma(-numbers->half_decay, amount, duet_half_source(numbers));
}

/* Gives the cell its c, and takes its total from before the collision to after it. A source Q(c) enters by
 * the trapezoidal rule, made explicit by the change of variable of He, Chen & Doolen (1998), J. Comput. Phys.
 * 146, 282: mass c = sum(g_i) + Q(c) / 2. */
DUET_KERNEL_INLINE void duet_apply_source(const duet_vec *coefficient, bool is_mild,
                                          const duet_cell_numbers *numbers, duet_scalar_cell *cell) {
    cell->half_gain =
        is_mild ? -coefficient[DUET_SCALAR_HALF_LOST] * cell->total
                : duet_half_gain(numbers, cell->total) * duet_reciprocal((duet_real)1 + numbers->half_decay);
    cell->c = (cell->total + cell->half_gain) * cell->per_mass;
    cell->total = duet_scale_add(2, cell->half_gain, cell->total);
}

/* Every population takes its share of that gain, and c becomes their new mean. Where little diffuses, the
 * resting one could not pass it on. `f` is the flow's part of the base. */
DUET_KERNEL_INLINE void duet_spread_gain(const duet_vec *coefficient, const duet_cell_numbers *numbers,
                                         const duet_vec *f, duet_scalar_cell *cell, duet_vec *g) {
    const duet_vec twice = (duet_real)2 * duet_reciprocal((duet_real)1 + numbers->half_decay),
                   lost = twice * numbers->half_decay,
                   fed = twice * duet_half_source(numbers) * cell->per_mass;
    duet_vec resting = cell->mass;
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) {
        const duet_vec base = duet_resting_weight(coefficient, i) + f[i];
        g[i] += duet_fma(fed, base, -lost * g[i]);
        resting -= base;
    }
    g[0] += duet_fma(fed, resting, -lost * g[0]);
    cell->c = duet_fma(cell->half_gain, cell->per_mass, cell->c);
}

/* Recharge dilutes the cell with what it carries: a decay and a source. */
DUET_KERNEL_INLINE void duet_add_recharge(duet_vec volume, duet_vec carried, duet_cell_numbers *numbers) {
    numbers->half_decay += (duet_real)0.5 * volume / duet_capacity(numbers);
    numbers->source += volume * carried / numbers->porosity;
}

/* What a frozen flow's links bring in on balance leaves again with the cell's c, to storage or in place of
 * the recharge. That gives the cell its usual mass. Returns the scalar that so leaves. */
DUET_KERNEL_INLINE duet_vec duet_stored_scalar(const duet_cell_numbers *numbers, duet_vec inflow,
                                               duet_vec total) {
    return inflow * (total + duet_half_source(numbers)) /
           duet_fma(duet_capacity(numbers), (duet_real)1 + numbers->half_decay, inflow);
}

/* Diffusivities over the resting weight. */
typedef struct {
    duet_vec molecular, along, across;
} duet_spreading;

/* The dispersion tensor of Scheidegger (1961), J. Geophys. Res. 66, 3273:
 *     n D = (n D_molecular + aT |u|) I + (aL - aT) u u / |u|,
 * and between plates h apart, h^2 u u / (210 D_molecular) besides: Wooding (1960), J. Fluid Mech. 7, 501. */
DUET_KERNEL_INLINE duet_spreading duet_spreading_of(bool disperses, const duet_vec *coefficient,
                                                    const duet_cell_numbers *numbers,
                                                    const duet_flow_state *flow) {
    const duet_vec speed_squared = duet_fma(flow->ux, flow->ux, flow->uy * flow->uy);
    const duet_vec speed = disperses ? duet_sqrt(speed_squared) : duet_splat(0),
                   molecular = numbers->porosity * numbers->molecular;
    const duet_spreading spreading = {
        molecular,
        duet_fma(coefficient[DUET_TAYLOR], speed_squared, duet_fma(numbers->longitudinal, speed, molecular)),
        duet_fma(numbers->transverse, speed, molecular)};
    return spreading;
}

DUET_KERNEL_INLINE duet_diffusion duet_molecular_diffusion(const duet_vec *coefficient) {
    const duet_vec molecular = coefficient[DUET_MOLECULAR], zero = duet_splat(0);
    const duet_diffusion diffusion = {molecular,    molecular, molecular, coefficient[DUET_SCALAR_OMEGA_EVEN],
                                      {zero, zero}, true};
    return diffusion;
}

/* The even parts relax as they would at the mean of the two diffusivities. */
DUET_KERNEL_INLINE duet_diffusion duet_dispersion(bool disperses, const duet_vec *coefficient,
                                                  const duet_spreading *spreading,
                                                  const duet_flow_state *flow) {
    const duet_vec mean = (duet_real)0.5 * (spreading->along + spreading->across);
    const duet_vec omega =
        (duet_real)2 * mean * duet_reciprocal(duet_scale_add(4, coefficient[DUET_SCALAR_MAGIC], mean));
    const duet_diffusion diffusion = {spreading->along,     spreading->across, mean, omega,
                                      {flow->ux, flow->uy}, !disperses};
    return diffusion;
}

#endif
