/* The conservative Allen-Cahn equation of Chiu & Lin (2011), J. Comput. Phys. 230, 185,
 *     dc/dt + div(c u) = div M (grad c - 4 c (1 - c) n / W),   n = grad c / |grad c|,
 * on two sets of populations, after Fakhari et al. (2017), Phys. Rev. E 96, 053301. f carries three times the
 * pressure, and the momentum. g carries the heavier fluid, whose density is 1 and whose share of a cell is c.
 *
 * Both collisions are Duet's own. Each link has the mean density of its two cells, and f is in equilibrium at
 *     f_i = w_i (3 p + 3 rho_link e.u + rho (9/2 (e.u)^2 - 3/2 u.u)).
 * A cell finds the pressure that conserves the volume its links bring, and the velocity that conserves their
 * momentum. With a magic parameter of 1/4, the rest goes back along the link that it came by, damped. That
 * cannot add energy at any density ratio, and no term depends on the pressure's level.
 *
 * g follows the volume that f moves, so a cell full of one fluid stays full while the pressure changes. */
#ifndef DUET_PHYSICS_FLOW_PHASE_FIELD_H
#define DUET_PHYSICS_FLOW_PHASE_FIELD_H

#include "kernels/physics/flow/phase_field_coefficients.h"
#include "kernels/physics/flow/trt.h"

/* What follows from c in the 3 x 3. */
typedef struct {
    duet_vec c, half_force[2], sharpening[2];
    duet_vec density[DUET_Q],
        specific_volume[DUET_Q]; /* of the link along each direction, and at 0 of the cell */
} duet_interface;

/* From the sums of g and of f: the heavier fluid's amount, less its compression. */
DUET_KERNEL_INLINE duet_vec duet_heavy_share(duet_vec amount, duet_vec pressure) {
    return duet_min(duet_max(amount * duet_reciprocal((duet_real)1 + pressure), duet_splat(0)),
                    duet_splat(1));
}

/* Turns three values into their reciprocals, given that of their product. */
DUET_KERNEL_INLINE void duet_share_reciprocal(duet_vec reciprocal, const duet_vec *values, duet_vec *out) {
    const duet_vec of_two = reciprocal * values[2];
    out[0] = of_two * values[1];
    out[1] = of_two * values[0];
    out[2] = reciprocal * (values[0] * values[1]);
}

DUET_KERNEL_INLINE duet_vec duet_product_of_three(const duet_vec *v) { return v[0] * v[1] * v[2]; }

/* A division costs as much as ten products. */
DUET_KERNEL_INLINE void duet_invert_three(const duet_vec *values, duet_vec *out) {
    duet_share_reciprocal(duet_reciprocal(duet_product_of_three(values)), values, out);
}

DUET_KERNEL_INLINE void duet_find_link_densities(const duet_vec *coefficient, const duet_vec *c,
                                                 duet_interface *out) {
    const duet_vec own_half =
        duet_fma(coefficient[DUET_HALF_DENSITY_DIFFERENCE], c[0], coefficient[DUET_LIGHT_DENSITY]);
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++)
        out->density[i] = duet_fma(coefficient[DUET_HALF_DENSITY_DIFFERENCE], c[i], own_half);
    duet_vec products[3], reciprocals[3];
    DUET_UNROLL
    for (ptrdiff_t k = 0; k < 3; k++) products[k] = duet_product_of_three(out->density + 3 * k);
    duet_invert_three(products, reciprocals);
    DUET_UNROLL
    for (ptrdiff_t k = 0; k < 3; k++)
        duet_share_reciprocal(reciprocals[k], out->density + 3 * k, out->specific_volume + 3 * k);
}

/* Twelve times the gradient. It and the Laplacian below are the isotropic differences of Thampi et al.
 * (2013), J. Comput. Phys. 234, 1:
 *     grad c = 3 sum(w_i e_i c(x + e_i)),   lap c = 6 sum(w_i (c(x + e_i) - c(x))). */
DUET_KERNEL_INLINE void duet_gradient_times_12(const duet_pairs *around, duet_vec *gradient) {
    gradient[0] = duet_scale_add(4, around->difference[0], duet_diagonals_x(around));
    gradient[1] = duet_scale_add(4, around->difference[1], duet_diagonals_y(around));
}

/* Surface tension is the force mu grad c, with the chemical potential of Fakhari et al. (2017), eq. (5):
 *     mu = 48 sigma / W c (c - 1) (c - 1/2) - 3/2 sigma W lap c.
 * A flux up the gradient, as in their eq. (7), balances g's diffusion. */
DUET_KERNEL_INLINE void duet_find_interface(const duet_vec *coefficient, const duet_vec *c,
                                            duet_interface *out) {
    duet_pairs around;
    duet_pair_up(c, &around);
    duet_find_link_densities(coefficient, c, out);
    duet_vec gradient[2];
    duet_gradient_times_12(&around, gradient);
    const duet_vec laplacian = duet_scale_add(
        -20, c[0], duet_scale_add(4, around.sum[0] + around.sum[1], around.sum[2] + around.sum[3]));
    const duet_vec q = duet_fma(-c[0], c[0], c[0]);
    const duet_vec potential = duet_fma(coefficient[DUET_SCALED_BETA] * q, (duet_real)0.5 - c[0],
                                        -coefficient[DUET_SCALED_KAPPA] * laplacian);
    const duet_vec steepness = duet_root(
        duet_fma(gradient[0], gradient[0], duet_fma(gradient[1], gradient[1], duet_splat(DUET_TINY))));
    const duet_vec flux = coefficient[DUET_SHARPENING] * q * duet_reciprocal(steepness);
    out->c = c[0];
    DUET_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        out->half_force[axis] =
            duet_fma(potential, gradient[axis], out->density[0] * coefficient[DUET_HALF_FORCE_X + axis]);
        out->sharpening[axis] = flux * gradient[axis];
    }
}

/* 36 w e.v for the forward direction of each pair, times a scale. */
DUET_KERNEL_INLINE void duet_along_pairs(duet_vec x, duet_vec y, duet_vec *along) {
    along[0] = (duet_real)4 * x;
    along[1] = (duet_real)4 * y;
    along[2] = y + x;
    along[3] = y - x;
}

typedef struct {
    duet_vec omega_minus_one; /* the share of f's departure from equilibrium that a link gets back */
    duet_vec carried[2];      /* the momentum that the velocity carries along */
} duet_balance;

/* Also sets the state's pressure and velocity. */
DUET_KERNEL_INLINE duet_balance duet_balance_links(const duet_vec *coefficient, const duet_interface *cell,
                                                   const duet_vec *f, duet_vec volume,
                                                   duet_flow_state *state) {
    duet_pairs moving, densities, specific_volumes;
    duet_pair_up(f, &moving);
    duet_pair_up(cell->density, &densities);
    duet_pair_up(cell->specific_volume, &specific_volumes);
    /* Twelve times the inertia tensor, and 36 times the volume that a unit of pressure takes. */
    const duet_vec diagonals = densities.sum[2] + densities.sum[3], xy = densities.sum[2] - densities.sum[3];
    const duet_vec xx = duet_scale_add(4, densities.sum[0], diagonals),
                   yy = duet_scale_add(4, densities.sum[1], diagonals);
    const duet_vec compliance =
        duet_scale_add(16, cell->specific_volume[0],
                       duet_scale_add(4, specific_volumes.sum[0] + specific_volumes.sum[1],
                                      specific_volumes.sum[2] + specific_volumes.sum[3]));
    /* Layers shear in series, so it is the reciprocal of the dynamic viscosity that mixes linearly. Over the
     * whole interface, that would let a thin fluid lubricate a thick one from cells away. */
    const duet_vec side = duet_min(duet_max(duet_fma(coefficient[DUET_FLUIDITY_STEEPNESS],
                                                     cell->c - (duet_real)0.5, duet_splat((duet_real)0.5)),
                                            duet_splat(0)),
                                   duet_splat(1));
    const duet_vec fluidity = duet_min(
        cell->density[0] * duet_fma(coefficient[DUET_FLUIDITY_DIFFERENCE], side, coefficient[DUET_FLUIDITY]),
        coefficient[DUET_MOST_FLUIDITY]);
    const duet_vec divisors[3] = {duet_fma(xx, yy, -(xy * xy)), compliance, (duet_real)1 + fluidity};
    duet_vec per[3];
    duet_invert_three(divisors, per);

    const duet_vec mx = duet_momentum_x(&moving) + cell->half_force[0],
                   my = duet_momentum_y(&moving) + cell->half_force[1], per_inertia = (duet_real)12 * per[0];
    state->density = (duet_real)36 * volume * per[1];
    state->ux = duet_fma(yy, mx, -(xy * my)) * per_inertia;
    state->uy = duet_fma(xx, my, -(xy * mx)) * per_inertia;
    /* This mix of the cell's and the links' momentum lets an interface pass without changing the velocity. */
    const duet_vec excess =
        duet_scale_add((duet_real)(-5.0 / 48), xx + yy, (duet_real)1.5 * cell->density[0]);
    const duet_balance balance = {
        duet_scale_add(2, per[2], duet_splat(-1)),
        {duet_fma(excess, state->ux, mx + mx), duet_fma(excess, state->uy, my + my)}};
    return balance;
}

/* The even part of f's equilibrium and forcing, times the even rate. */
DUET_KERNEL_INLINE void duet_even_gains(const duet_interface *cell, const duet_flow_state *state,
                                        const duet_balance *balance, duet_vec *even) {
    const duet_vec even_rate = (duet_real)1 - balance->omega_minus_one,
                   forcing = duet_scale_add(2, balance->omega_minus_one, duet_splat(2));
    const duet_vec vx = duet_fma(even_rate, balance->carried[0], forcing * cell->half_force[0]),
                   vy = duet_fma(even_rate, balance->carried[1], forcing * cell->half_force[1]);
    const duet_vec xx = state->ux * vx, yy = state->uy * vy, xy = duet_fma(state->ux, vy, state->uy * vx);
    const duet_vec trace = xx + yy,
                   isotropic = duet_scale_add((duet_real)-1.5, trace, even_rate * state->density);
    const duet_vec axis = (duet_real)(1.0 / 9) * isotropic,
                   diagonal = duet_scale_add((duet_real)0.125, trace, (duet_real)0.25 * axis);
    even[0] = duet_scale_add((duet_real)0.5, xx, axis);
    even[1] = duet_scale_add((duet_real)0.5, yy, axis);
    even[2] = duet_scale_add((duet_real)0.125, xy, diagonal);
    even[3] = duet_scale_add((duet_real)-0.125, xy, diagonal);
}

/* Rounds to the spacing that numbers have just below 1. Sums of such values are exact, so that no fluid is
 * lost, where a drop at rest would otherwise repeat the same rounding error at every step. */
DUET_KERNEL_INLINE duet_vec duet_round_to_fixed_point(duet_vec value) {
    return (value + (duet_real)0.75) - (duet_real)0.75;
}

/* Returns the heavier fluid's amount. The resting values take what the moving ones leave. */
DUET_KERNEL_INLINE duet_vec duet_collide_phases(const duet_vec *coefficient, const duet_interface *cell,
                                                duet_vec *population, duet_flow_state *state) {
    duet_vec *f = population, *g = population + DUET_Q;
    const duet_vec arrived = duet_moving_total(g), amount = g[0] + arrived;
    duet_vec brought = cell->specific_volume[1] * f[duet_opposite(1)];
    DUET_UNROLL
    for (int i = 2; i < DUET_Q; i++)
        brought = duet_fma(cell->specific_volume[i], f[duet_opposite(i)], brought);
    const duet_balance balance =
        duet_balance_links(coefficient, cell, f, duet_fma(cell->specific_volume[0], f[0], brought), state);
    const duet_vec omega_minus_one = balance.omega_minus_one;

    duet_vec even[DUET_PAIRS], speed[DUET_PAIRS], force[DUET_PAIRS], sharpening[DUET_PAIRS];
    const duet_vec odd_rate = duet_scale_add((duet_real)(1.0 / 12), omega_minus_one,
                                             duet_splat((duet_real)(1.0 / 12))),
                   forcing = (duet_real)(1.0 / 6) - odd_rate;
    duet_even_gains(cell, state, &balance, even);
    duet_along_pairs(odd_rate * state->ux, odd_rate * state->uy, speed);
    duet_along_pairs(forcing * cell->half_force[0], forcing * cell->half_force[1], force);
    duet_along_pairs(cell->sharpening[0], cell->sharpening[1], sharpening);
    const duet_vec pressure = coefficient[DUET_PHASE_REST] * state->density,
                   rest = coefficient[DUET_PHASE_REST] * amount;

    duet_vec out[DUET_POPULATIONS];
    DUET_UNROLL
    for (int link = 0; link < 2 * DUET_PAIRS; link++) {
        const int k = link / 2, i = link % 2 ? duet_opposite(duet_forward(k)) : duet_forward(k),
                  back = duet_opposite(i);
        const duet_real sign = link % 2 ? -1 : 1, weight = duet_is_axis(i) ? 4 : 1;
        const duet_vec odd = duet_fma(cell->density[i], speed[k], force[k]);
        out[i] = duet_scale_add(sign, odd, duet_fma(omega_minus_one, f[back], even[k]));
        const duet_vec moved = duet_fma(-coefficient[DUET_PHASE_ONE_MINUS_OMEGA], f[back],
                                        duet_scale_add(-weight, pressure, out[i]));
        out[DUET_Q + i] =
            duet_round_to_fixed_point(duet_fma(coefficient[DUET_PHASE_ONE_MINUS_OMEGA], g[back],
                                               duet_fma(cell->c * cell->specific_volume[i], moved,
                                                        duet_scale_add(weight, rest, sign * sharpening[k]))));
        brought = duet_fma(-cell->specific_volume[i], out[i], brought);
    }
    DUET_UNROLL
    for (int q = 1; q < DUET_POPULATIONS; q++)
        if (q != DUET_Q) population[q] = out[q];
    f[0] = duet_fma(cell->density[0], brought, f[0]);
    g[0] += arrived - duet_moving_total(g);
    return amount;
}

/* Populations before a collision that will find the state, with g's diffusion already balanced. */
DUET_KERNEL_INLINE void duet_start_phases(const duet_vec *coefficient, const duet_interface *cell,
                                          const duet_flow_state *state, duet_vec *population) {
    duet_vec *f = population, *g = population + DUET_Q;
    const duet_vec zero = duet_splat(0);
    /* 2 / (odd omega x mobility), which turns the sharpening into half the slope of c, over 3. */
    const duet_vec lag = duet_reciprocal((duet_real)3 * coefficient[DUET_PHASE_REST]);
    f[0] = duet_flow_equilibrium(0, state->density, zero, zero);
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) {
        const int link = duet_opposite(i);
        const duet_vec still = duet_flow_equilibrium(i, state->density, zero, zero),
                       linear = duet_first_order_term(i, state->ux, state->uy);
        const duet_vec moving =
            cell->density[link] * linear +
            cell->density[0] * (duet_flow_equilibrium(i, zero, state->ux, state->uy) - linear) -
            duet_first_order_term(i, cell->half_force[0], cell->half_force[1]);
        f[i] = still + moving;
        f[0] -= cell->density[0] * cell->specific_volume[link] * moving;
        g[i] = cell->c * ((duet_real)duet_weight(i) + still + cell->specific_volume[link] * moving) -
               lag * duet_first_order_term(i, cell->sharpening[0], cell->sharpening[1]);
    }
    g[0] = cell->c * ((duet_real)1 + state->density) - duet_moving_total(g);
}

#endif
