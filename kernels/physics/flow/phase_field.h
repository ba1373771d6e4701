/* The flow of two fluids, by a collision that is Duet's own. f carries three times the pressure, and the
 * momentum. Each link has its own density, and f is in equilibrium at
 *     f_i = w_i (3 p + rho_link (3 e.u + 9/2 (e.u)^2 - 3/2 u.u)).
 * A cell finds the pressure that conserves the volume its links bring, and the velocity that conserves their
 * momentum. With a magic parameter of 1/4, the rest goes back along the link that it came by, damped. That
 * cannot add energy at any density ratio, and no term depends on the pressure's level. Forces act along the
 * links, half before the collision and half after. */
#ifndef DUET_PHYSICS_FLOW_PHASE_FIELD_H
#define DUET_PHYSICS_FLOW_PHASE_FIELD_H

#include "kernels/physics/flow/phase_transport.h"
#include "kernels/physics/walls.h"

/* Six times the least dynamic viscosity, for each unit of stress, and of the mass that an interface sweeps
 * through a cell. Both act only where cells are far too coarse for the true one: the first above a Reynolds
 * number of 30 between neighbours, and the second in a gas beside a liquid, whose ripples would otherwise be
 * left behind with a thousandth of the mass to bear them. */
#define DUET_SHEAR_DAMPING ((duet_real)0.5)
#define DUET_WAKE_DAMPING ((duet_real)3)

/* Likewise for each unit of momentum, but not for the shear stress. A uniform stream would be unstable above
 * a cell Reynolds number of 4, so all else relaxes as it does there. */
#define DUET_SPEED_DAMPING ((duet_real)1.5)

typedef struct {
    duet_vec density;    /* the mean over the links */
    duet_vec inverse[3]; /* of the inertia tensor: xx, yy and xy */
    duet_vec swept;      /* u.grad(density), as a cell's links see it */
    duet_pairs densities;
} duet_inertia;

DUET_KERNEL_INLINE void duet_find_inertia(const duet_interface *cell, duet_inertia *out) {
    if (cell->is_pure) {
        out->density = cell->density[0];
        return;
    }
    duet_pair_up(cell->density, &out->densities);
    const duet_vec *sum = out->densities.sum, diagonals = sum[2] + sum[3], xy = sum[2] - sum[3];
    const duet_vec xx = duet_scale_add(4, sum[0], diagonals), yy = duet_scale_add(4, sum[1], diagonals);
    const duet_vec scale = (duet_real)12 * duet_reciprocal(duet_fma(xx, yy, -(xy * xy)));
    out->density = (duet_real)(1.0 / 24) * (xx + yy);
    out->inverse[0] = scale * yy;
    out->inverse[1] = scale * xx;
    out->inverse[2] = -scale * xy;
}

DUET_KERNEL_INLINE duet_vec duet_velocity_of(const duet_interface *cell, const duet_inertia *inertia,
                                             const duet_vec *momentum, int axis) {
    if (cell->is_pure) return cell->specific_volume[0] * momentum[axis];
    return duet_fma(inertia->inverse[axis], momentum[axis], inertia->inverse[2] * momentum[!axis]);
}

/* Like duet_wall_stress, less what a uniform flow brings along links of unequal density. */
DUET_KERNEL_INLINE void duet_find_stress(bool is_pure, const duet_pairs *f, const duet_vec *u,
                                         duet_inertia *inertia, duet_vec *stress) {
    duet_vec along[DUET_PAIRS], rise[DUET_PAIRS];
    duet_along_pairs(u[0], u[1], along);
    stress[0] = f->sum[0] - f->sum[1];
    stress[1] = f->sum[2] - f->sum[3];
    if (!is_pure) {
        DUET_UNROLL
        for (int k = 0; k < DUET_PAIRS; k++) rise[k] = inertia->densities.difference[k] * along[k];
        inertia->swept = (duet_real)(1.0 / 6) * duet_weighted_sum(rise);
        stress[0] = duet_scale_add((duet_real)(1.0 / 3), rise[0] - rise[1], stress[0]);
        stress[1] = duet_scale_add((duet_real)(1.0 / 12), rise[2] - rise[3], stress[1]);
    }
    stress[0] = duet_fma(inertia->density * along[2], along[3], stress[0]);
    stress[1] = duet_fma(-inertia->density * u[0], u[1], stress[1]);
}

/* Six times the dynamic viscosity. Layers shear in series, so its reciprocal mixes linearly, over the middle
 * third of the interface. Where one fluid is far thicker, the part of it that lies beyond would run off. So
 * its share sets a floor too. */
DUET_KERNEL_INLINE duet_vec duet_mixed_viscosity(const duet_vec *coefficient, duet_vec c) {
    const duet_vec ramp = duet_scale_add((duet_real)DUET_SIDE_STEEPNESS, c,
                                         duet_splat((duet_real)((1 - DUET_SIDE_STEEPNESS) / 2.0))),
                   side = duet_smaller(duet_larger(ramp, duet_splat(0)), duet_splat(1));
    const duet_vec thick =
        duet_fma(coefficient[DUET_THICK_SHARE_DIFFERENCE], c, coefficient[DUET_THICK_SHARE]);
    return duet_larger(
        duet_reciprocal(duet_fma(coefficient[DUET_FLUIDITY_DIFFERENCE], side, coefficient[DUET_FLUIDITY])),
        thick * thick);
}

/* What a cell's links bring, and how it answers. */
typedef struct {
    duet_vec u[2], pressure;
    duet_vec shear_rate, rate; /* the latter of the other even moments; that of the odd ones is 2 less this */
    duet_vec half_drag;        /* of floor and roof, for each unit of momentum */
} duet_balance;

/* The resting population lags behind the pressure, which damps sound as in trt.h. So the links' own pressure
 * counts for more than its share of the volume. */
DUET_KERNEL_INLINE void duet_balance_volume(const duet_vec *coefficient, const duet_interface *cell,
                                            const duet_vec *f, duet_balance *out) {
    duet_pairs volumes;
    duet_pair_up(cell->specific_volume, &volumes);
    const duet_vec kinetic = (duet_real)(2.0 / 3) * duet_fma(out->u[0], out->u[0], out->u[1] * out->u[1]);
    if (cell->is_pure) {
        const duet_vec held = cell->density[0] * kinetic;
        out->pressure = coefficient[DUET_PURE_PRESSURE] *
                        duet_fma(coefficient[DUET_RESTING_SHARE], f[0] + held, duet_moving_total(f) - held);
        return;
    }
    duet_vec in_links = -kinetic;
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++)
        in_links = duet_fma(cell->specific_volume[duet_opposite(i)], f[i], in_links);
    const duet_vec at_rest = duet_fma(cell->specific_volume[0], f[0], kinetic),
                   of_links = duet_weighted_sum(volumes.sum), share = coefficient[DUET_RESTING_SHARE];
    out->pressure = (duet_real)36 * duet_fma(share, at_rest, in_links) *
                    duet_reciprocal(duet_fma((duet_real)16 * share, cell->specific_volume[0], of_links));
}

/* `f` has had its first kick. */
DUET_KERNEL_INLINE void duet_balance_links(const duet_vec *coefficient, const duet_interface *cell,
                                           const duet_wall_numbers *numbers, const duet_vec *f,
                                           duet_wall_state *wall, duet_balance *out) {
    duet_pairs moving;
    duet_inertia inertia;
    duet_pair_up(f, &moving);
    duet_find_inertia(cell, &inertia);
    const duet_vec momentum[2] = {duet_momentum_x(&moving), duet_momentum_y(&moving)},
                   viscosity = cell->is_pure
                                   ? duet_select_above(cell->c, coefficient[DUET_PURE_VISCOSITY + 1],
                                                       coefficient[DUET_PURE_VISCOSITY])
                                   : duet_mixed_viscosity(coefficient, cell->c);
    /* Mixed as the viscosity is, the thicker fluid's fringe would slide along the interface. */
    out->half_drag =
        duet_fma(coefficient[DUET_DEPTH_DRAG_DIFFERENCE], cell->c, coefficient[DUET_DEPTH_DRAG]) *
        (cell->is_pure ? cell->specific_volume[0] : duet_reciprocal(inertia.density));
    const duet_vec unbraked = duet_reciprocal((duet_real)1 + out->half_drag);
    DUET_UNROLL
    for (int axis = 0; axis < 2; axis++)
        out->u[axis] = unbraked * duet_velocity_of(cell, &inertia, momentum, axis);
    duet_find_stress(cell->is_pure, &moving, out->u, &inertia, wall->stress);
    if (numbers->kinds & DUET_CURVED_WALLS) {
        const duet_vec held[2] = {duet_held_back(numbers, wall->stress, 0),
                                  duet_held_back(numbers, wall->stress, 1)};
        DUET_UNROLL
        for (int axis = 0; axis < 2; axis++)
            out->u[axis] -= wall->held_back[axis] = unbraked * duet_velocity_of(cell, &inertia, held, axis);
    }
    duet_balance_volume(coefficient, cell, f, out);

    const duet_vec shear = duet_larger(duet_abs(wall->stress[0]), (duet_real)2 * duet_abs(wall->stress[1]));
    duet_vec least = DUET_SHEAR_DAMPING * shear;
    if (!cell->is_pure)
        least = duet_scale_add(DUET_WAKE_DAMPING, ((duet_real)1 - cell->c) * duet_abs(inertia.swept), least);
    const duet_vec of_shear = duet_larger(viscosity, least), twice = inertia.density + inertia.density,
                   of_rest = duet_larger(of_shear, DUET_SPEED_DAMPING * inertia.density *
                                                       (duet_abs(out->u[0]) + duet_abs(out->u[1])));
    out->shear_rate = twice * duet_reciprocal(of_shear + inertia.density);
    out->rate = twice * duet_reciprocal(of_rest + inertia.density);
}

/* Gives the shear stress its own rate, and relaxes the third moments in the fluid's frame: see regularized.h.
 * The odd parts are what each diagonal takes from the axis, along x and along y. */
DUET_KERNEL_INLINE void duet_relax_shear(const duet_balance *balance, const duet_vec *stress, duet_vec *even,
                                         duet_vec *on_diagonals) {
    const duet_vec slower = (duet_real)0.25 * (balance->rate - balance->shear_rate),
                   frame = (duet_real)0.125 * (balance->rate + balance->shear_rate - (duet_real)2);
    const duet_vec stretch = frame * stress[0], shear = (duet_real)-4 * frame * stress[1], *u = balance->u;
    even[0] = slower * stress[0];
    even[1] = -even[0];
    even[2] = slower * stress[1];
    even[3] = -even[2];
    on_diagonals[0] = duet_fma(u[0], stretch, u[1] * shear);
    on_diagonals[1] = duet_fma(-u[1], stretch, u[0] * shear);
}

/* The rest of a curved wall's force, as set_wall_coefficients in models/flow/lowering.c has it. */
DUET_KERNEL_INLINE void duet_finish_wall_force(const duet_vec *coefficient, const duet_wall_numbers *numbers,
                                               const duet_vec *stress, const duet_balance *balance,
                                               duet_vec *odd, duet_vec *on_diagonals) {
    const duet_vec slower = balance->rate - balance->shear_rate, zero = duet_splat(0);
    const duet_vec smoothing = (duet_real)(1.0 / 24) * coefficient[DUET_WALL_FLOW_RATE] * balance->rate *
                               (balance->shear_rate - (duet_real)2),
                   scale = duet_scale_add((duet_real)0.25, slower, smoothing) * stress[1];
    DUET_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        on_diagonals[axis] -= duet_fma(numbers->of_shear[axis], scale, zero);
        odd[axis] -= duet_fma((duet_real)0.5 * slower, duet_held_back(numbers, stress, axis), zero);
    }
}

/* The parts of the populations after the collision that do not go with a link's density. */
DUET_KERNEL_INLINE void duet_find_corrections(const duet_vec *coefficient, const duet_wall_numbers *numbers,
                                              const duet_vec *stress, const duet_balance *balance,
                                              duet_even_odd *out) {
    const duet_vec pressure = (duet_real)(1.0 / 36) * balance->rate * balance->pressure;
    duet_vec on_diagonals[2];
    duet_relax_shear(balance, stress, out->even, on_diagonals);
    out->odd[0] = out->odd[1] = duet_splat(0);
    if (numbers->kinds & DUET_CURVED_WALLS)
        duet_finish_wall_force(coefficient, numbers, stress, balance, out->odd, on_diagonals);
    DUET_UNROLL
    for (int axis = 0; axis < 2; axis++)
        out->odd[axis] = duet_scale_add(-2, on_diagonals[axis], out->odd[axis]);
    out->odd[2] = on_diagonals[1] + on_diagonals[0];
    out->odd[3] = on_diagonals[1] - on_diagonals[0];
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++)
        out->even[k] = duet_scale_add(duet_whole_weight(duet_forward(k)), pressure, out->even[k]);
}

DUET_KERNEL_INLINE void duet_scatter(const duet_interface *cell, const duet_balance *balance,
                                     const duet_even_odd *corrections, const duet_vec *f, duet_vec *out) {
    const duet_vec rate = balance->rate, returned = (duet_real)1 - rate, *u = balance->u;
    const duet_vec odd_rate =
                       (duet_real)(1.0 / 12) * duet_fma(-rate, balance->half_drag, (duet_real)2 - rate),
                   isotropic = (duet_real)(-1.0 / 24) * rate * duet_fma(u[0], u[0], u[1] * u[1]);
    duet_vec along[DUET_PAIRS];
    duet_along_pairs(u[0], u[1], along);

    DUET_UNROLL
    for (int link = 0; link < 2 * DUET_PAIRS; link++) {
        const int i = duet_link_direction(link), back = duet_opposite(i), k = link / 2;
        const duet_real w = duet_whole_weight(i), sign = duet_link_sign(link);
        const duet_vec even = duet_fma((duet_real)0.125 * w * rate * along[k], along[k], w * isotropic),
                       motion = duet_fma(sign * (w * odd_rate), along[k], even),
                       rest = duet_scale_add(sign, corrections->odd[k], corrections->even[k]);
        out[i] = duet_fma(cell->density[i], motion,
                          duet_fma(returned, f[back], duet_fma(rate, cell->kick[i], rest)));
    }
}

/* The mass that a cell gains has the cell's own velocity, so an interface passes without changing that. */
DUET_KERNEL_INLINE void duet_add_gained_momentum(const duet_interface *cell, const duet_vec *u, duet_vec mass,
                                                 duet_vec *out, duet_vec *sent) {
    duet_vec gain[DUET_PAIRS];
    duet_along_pairs((duet_real)(1.0 / 12) * mass * u[0], (duet_real)(1.0 / 12) * mass * u[1], gain);
    DUET_UNROLL
    for (int link = 0; link < 2 * DUET_PAIRS; link++) {
        const int i = duet_link_direction(link);
        const duet_vec part = duet_link_sign(link) * (duet_whole_weight(i) * gain[link / 2]);
        out[i] += part;
        sent[i] = duet_fma(cell->carried[i], part, sent[i]);
    }
}

/* The resting population takes the volume that the others leave. */
DUET_KERNEL_INLINE void duet_replace_flow(const duet_interface *cell, const duet_vec *out, duet_vec *f) {
    duet_vec brought = duet_splat(0);
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++)
        brought = duet_fma(cell->is_pure ? duet_splat(1) : cell->specific_volume[i],
                           f[duet_opposite(i)] - out[i], brought);
    f[0] = duet_fma(cell->is_pure ? duet_splat(1) : cell->density[0], brought, f[0]);
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) f[i] = out[i];
}

/* Returns the heavier fluid's amount. The wall's state is left as it is to be recorded. */
DUET_KERNEL_INLINE duet_vec duet_collide_phases(const duet_vec *coefficient, const duet_interface *cell,
                                                const duet_wall_numbers *numbers, duet_real dither,
                                                duet_vec *population, duet_flow_state *state,
                                                duet_wall_state *wall) {
    duet_vec kicked[DUET_Q], out[DUET_Q], sent[DUET_Q], *g = population + DUET_Q;
    duet_balance balance;
    duet_even_odd corrections;
    kicked[0] = population[0];
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) kicked[i] = population[i] - cell->kick[duet_opposite(i)];
    wall->held_back[0] = wall->held_back[1] = duet_splat(0);
    duet_balance_links(coefficient, cell, numbers, kicked, wall, &balance);
    duet_find_corrections(coefficient, numbers, wall->stress, &balance, &corrections);
    duet_scatter(cell, &balance, &corrections, population, out);
    duet_offer_phase(coefficient, cell, population, out, dither, g, sent);
    if (!cell->is_pure) {
        const duet_vec gained = duet_moving_total(g) - duet_moving_total(sent);
        duet_add_gained_momentum(cell, balance.u, duet_fma(-coefficient[DUET_LIGHT_DENSITY], gained, gained),
                                 out, sent);
    }
    duet_replace_flow(cell, out, population);
    const duet_vec amount = duet_send_phase(sent, g);

    state->density = balance.pressure;
    state->ux = balance.u[0];
    state->uy = balance.u[1];
    DUET_UNROLL
    for (int part = 0; part < 2; part++) {
        wall->held_back[part] *= balance.shear_rate;
        wall->stress[part] *= (duet_real)2 - balance.shear_rate;
    }
    return amount;
}

/* f before a collision that will find the state. */
DUET_KERNEL_INLINE void duet_start_phase_flow(const duet_interface *cell, const duet_flow_state *state,
                                              duet_vec *f) {
    const duet_vec zero = duet_splat(0);
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) {
        const int link = duet_opposite(i);
        f[i] = duet_flow_equilibrium(i, state->density, zero, zero) +
               cell->density[link] * duet_flow_equilibrium(i, zero, state->ux, state->uy) +
               (i ? cell->kick[link] : zero);
    }
}

#endif
