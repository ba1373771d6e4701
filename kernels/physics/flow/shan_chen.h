/* The two-component pseudopotential model of Shan & Chen (1993), Phys. Rev. E 47, 1815, with psi = rho. f and
 * g each carry one fluid, whole rather than less a rest value. Fluid a feels the force
 *     F_a = -G rho_a sum(w_i rho_b(x + e_i) e_i) + rho_a acceleration.
 * It acts by Guo's forcing (trt.h) in place of their shifted velocity, and both fluids relax towards the
 * velocity of their common centre of mass. */
#ifndef DUET_PHYSICS_FLOW_SHAN_CHEN_H
#define DUET_PHYSICS_FLOW_SHAN_CHEN_H

#include "kernels/physics/flow/shan_chen_coefficients.h"
#include "kernels/physics/flow/trt.h"

/* The composition of the cell that lies along each direction, and at 0 in the cell itself. */
typedef struct {
    duet_vec at[DUET_FLUIDS][DUET_Q];
} duet_surroundings;

typedef struct {
    duet_vec density[DUET_FLUIDS], half_force[DUET_FLUIDS][2];
    duet_vec per_mass, ux, uy;
} duet_mixture;

/* A wall stands for a density of the other fluid, which is negative if it attracts this one. That is the
 * adhesion -A rho_a sum(w_i solid(x + e_i) e_i) of Martys & Chen (1996), Phys. Rev. E 53, 743. */
DUET_KERNEL_INLINE void duet_shan_chen_forces(const duet_vec *coefficient, const duet_surroundings *around,
                                              duet_wall_lanes walls, duet_mixture *mixture) {
    DUET_UNROLL
    for (int fluid = 0; fluid < DUET_FLUIDS; fluid++) {
        const duet_vec wall = fluid ? -coefficient[DUET_WALL_DENSITY] : coefficient[DUET_WALL_DENSITY];
        duet_vec other[DUET_Q];
        DUET_UNROLL
        for (int i = 1; i < DUET_Q; i++)
            other[i] = duet_choose(walls, duet_opposite(i) - 1, wall, around->at[!fluid][i]);
        duet_pairs pairs;
        duet_pair_up(other, &pairs);
        const duet_vec gradient[2] = {duet_scale_add(4, pairs.difference[0], duet_diagonals_x(&pairs)),
                                      duet_scale_add(4, pairs.difference[1], duet_diagonals_y(&pairs))};
        mixture->density[fluid] = around->at[fluid][0];
        DUET_UNROLL
        for (int axis = 0; axis < 2; axis++)
            mixture->half_force[fluid][axis] =
                mixture->density[fluid] *
                duet_fma(coefficient[DUET_REPULSION], gradient[axis], coefficient[DUET_HALF_FORCE_X + axis]);
    }
    /* Solid cells are empty, and must not divide by 0. */
    mixture->per_mass = duet_reciprocal((mixture->density[0] + mixture->density[1]) + DUET_TINY);
}

DUET_KERNEL_INLINE duet_vec duet_phase_of(const duet_mixture *mixture) {
    return mixture->density[1] * mixture->per_mass;
}

/* Three times the pressure. */
DUET_KERNEL_INLINE duet_vec duet_pressure_of(const duet_vec *coefficient, const duet_mixture *mixture) {
    return duet_fma(coefficient[DUET_COUPLING] * mixture->density[0], mixture->density[1],
                    mixture->density[0] + mixture->density[1]);
}

/* Both fluids relax at the mixture's rates, which conserves their momentum.
 * A density may dip below 0, but the viscosity must not follow it. */
DUET_KERNEL_INLINE void duet_mixed_coefficients(const duet_vec *coefficient, duet_vec phase,
                                                duet_vec *mixed) {
    const duet_vec tau_minus_half =
        duet_max(duet_fma(coefficient[DUET_TAU_DIFFERENCE], phase, coefficient[DUET_TAU_MINUS_HALF]),
                 coefficient[DUET_LEAST_TAU_MINUS_HALF]);
    const duet_vec even = duet_reciprocal(tau_minus_half + (duet_real)0.5);
    const duet_vec odd =
        tau_minus_half *
        duet_reciprocal(duet_fma(
            tau_minus_half, duet_fma(coefficient[DUET_IS_BGK], tau_minus_half, duet_splat((duet_real)0.5)),
            coefficient[DUET_ODD_MAGIC]));
    mixed[DUET_HALF_ONE_MINUS_OMEGA_EVEN] = duet_scale_add((duet_real)-0.5, even, duet_splat((duet_real)0.5));
    mixed[DUET_AXIS_EVEN] = (duet_real)(1.0 / 9) * even;
    mixed[DUET_DIAGONAL_EVEN] = (duet_real)(1.0 / 36) * even;
    mixed[DUET_AXIS_STRESS] = (duet_real)0.5 * even;
    mixed[DUET_DIAGONAL_STRESS] = (duet_real)0.125 * even;
    mixed[DUET_FORCE_EVEN] = (duet_real)4 * tau_minus_half;
    mixed[DUET_QUARTER_ONE_MINUS_OMEGA_ODD] =
        duet_scale_add((duet_real)-0.25, odd, duet_splat((duet_real)0.25));
    mixed[DUET_DIAGONAL_ODD] = (duet_real)(1.0 / 12) * odd;
    mixed[DUET_FORCE_ODD] = (duet_real)(1.0 / 6) - mixed[DUET_DIAGONAL_ODD];
}

DUET_KERNEL_INLINE void duet_collide_mixture(const duet_vec *coefficient, duet_mixture *mixture,
                                             duet_vec *population) {
    duet_pairs pairs[DUET_FLUIDS];
    duet_vec own[DUET_FLUIDS][2], mixed[DUET_TRT_COEFFICIENTS];
    DUET_UNROLL
    for (int fluid = 0; fluid < DUET_FLUIDS; fluid++) {
        duet_pair_up(population + (ptrdiff_t)fluid * DUET_Q, &pairs[fluid]);
        own[fluid][0] = duet_momentum_x(&pairs[fluid]) + mixture->half_force[fluid][0];
        own[fluid][1] = duet_momentum_y(&pairs[fluid]) + mixture->half_force[fluid][1];
    }
    mixture->ux = (own[0][0] + own[1][0]) * mixture->per_mass;
    mixture->uy = (own[0][1] + own[1][1]) * mixture->per_mass;
    duet_mixed_coefficients(coefficient, duet_phase_of(mixture), mixed);
    const duet_vec half_odd = (duet_real)6 * mixed[DUET_DIAGONAL_ODD];

    DUET_UNROLL
    for (int fluid = 0; fluid < DUET_FLUIDS; fluid++) {
        const duet_vec density = mixture->density[fluid];
        const duet_flow_state share = {density, density * mixture->ux, density * mixture->uy,
                                       mixture->half_force[fluid][0], mixture->half_force[fluid][1]};
        duet_even_odd after;
        duet_relax_flow_even(mixed, &pairs[fluid], &share, mixture->ux, mixture->uy, NULL, after.even);
        const duet_odd_source source[2] = {{share.half_force_x, duet_splat(0), false},
                                           {share.half_force_y, duet_splat(0), false}};
        duet_relax_flow_odd(mixed, &pairs[fluid], &share, source, after.odd);
        /* The momentum that the fluids trade. */
        after.odd[0] = duet_fma(half_odd, share.ux - own[fluid][0], after.odd[0]);
        after.odd[1] = duet_fma(half_odd, share.uy - own[fluid][1], after.odd[1]);
        duet_recombine(&after, density, population + (ptrdiff_t)fluid * DUET_Q);
    }
}

/* Populations before a collision that will find the mixture's velocity. */
DUET_KERNEL_INLINE void duet_start_mixture(const duet_mixture *mixture, duet_vec *population) {
    DUET_UNROLL
    for (int q = 0; q < DUET_POPULATIONS; q++) {
        const int fluid = q / DUET_Q, i = q % DUET_Q;
        population[q] =
            mixture->density[fluid] * duet_flow_equilibrium(i, duet_splat(1), mixture->ux, mixture->uy) -
            duet_first_order_term(i, mixture->half_force[fluid][0], mixture->half_force[fluid][1]);
    }
}

#endif
