/* The closures: Darcy drag, storage, reactions and mechanical dispersion. */
#ifndef DUET_PHYSICS_CLOSURES_MEDIUM_H
#define DUET_PHYSICS_CLOSURES_MEDIUM_H

#include "kernels/physics/scalar/trt.h"
#include "kernels/physics/walls.h"

typedef struct {
    duet_vec half_drag, porosity, source;
    duet_wall_numbers wall;
} duet_cell_numbers;

/* The drag -nu u / k of Brinkman (1949), Appl. Sci. Res. A1, 27. It is implicit, so that any drag is stable,
 * as in Guo & Zhao (2002), Phys. Rev. E 66, 036304, but without their porosity and Forchheimer terms:
 *     u = (sum(f_i e_i) + F / 2) / (1 + nu / (2 k)). */
DUET_KERNEL_INLINE void duet_apply_drag(duet_vec half_drag, duet_flow_state *state) {
    const duet_vec share = (duet_real)1 / ((duet_real)1 + half_drag);
    state->ux *= share;
    state->uy *= share;
    state->half_force_x = duet_fma(-half_drag, state->ux, state->half_force_x);
    state->half_force_y = duet_fma(-half_drag, state->uy, state->half_force_y);
}

DUET_KERNEL_INLINE duet_vec duet_capacity(const duet_vec *coefficient, const duet_cell_numbers *numbers) {
    return numbers->porosity * coefficient[DUET_RETARDATION];
}

/* Half of what source and decay add in one step to a cell that holds `amount`. */
DUET_KERNEL_INLINE duet_vec duet_half_gain(const duet_vec *coefficient, const duet_cell_numbers *numbers,
                                           duet_vec amount) {
    return duet_fma(-coefficient[DUET_HALF_DECAY], amount,
                    (duet_real)0.5 * numbers->porosity * numbers->source);
}

/* Returns c, and takes *total from before the collision to after it. A source Q(c) enters by the trapezoidal
 * rule, made explicit by the change of variable of He, Chen & Doolen (1998), J. Comput. Phys. 146, 282:
 *     capacity c = sum(g_i) + Q(c) / 2. */
DUET_KERNEL_INLINE duet_vec duet_apply_source(const duet_vec *coefficient, const duet_cell_numbers *numbers,
                                              duet_vec *total) {
    const duet_vec half_gain =
        duet_half_gain(coefficient, numbers, *total) / ((duet_real)1 + coefficient[DUET_HALF_DECAY]);
    const duet_vec c = (*total + half_gain) / duet_capacity(coefficient, numbers);
    *total = duet_scale_add(2, half_gain, *total);
    return c;
}

/* (1 - omega) / 2, from 2 tau - 1, which is a diffusivity over the resting weight. */
DUET_KERNEL_INLINE duet_vec duet_half_one_minus_omega(duet_vec twice_tau_minus_one) {
    return (duet_real)0.5 - (duet_real)1 / ((duet_real)1 + twice_tau_minus_one);
}

/* Diffusivities over the resting weight. */
typedef struct {
    duet_vec molecular, along, across, speed_squared;
} duet_spreading;

/* The dispersion tensor of Scheidegger (1961), J. Geophys. Res. 66, 3273:
 *     n D = (n D_molecular + aT |u|) I + (aL - aT) u u / |u|. */
DUET_KERNEL_INLINE duet_spreading duet_spreading_of(bool disperses, const duet_vec *coefficient,
                                                    const duet_cell_numbers *numbers,
                                                    const duet_flow_state *flow) {
    const duet_vec speed_squared = duet_fma(flow->ux, flow->ux, flow->uy * flow->uy);
    const duet_vec speed = disperses ? duet_sqrt(speed_squared) : duet_splat(0),
                   molecular = numbers->porosity * coefficient[DUET_MOLECULAR];
    const duet_spreading spreading = {molecular, duet_fma(coefficient[DUET_LONGITUDINAL], speed, molecular),
                                      duet_fma(coefficient[DUET_TRANSVERSE], speed, molecular),
                                      speed_squared};
    return spreading;
}

/* By anisotropic relaxation, after Ginzburg (2005), Adv. Water Resour. 28, 1171. The split is Duet's own: g
 * relaxes at the mean rate, and the flux on the axes is then moved to the longitudinal and transverse ones.
 * The diagonals keep the mean: at the transverse rate they are unstable in a strongly anisotropic medium. */
DUET_KERNEL_INLINE void duet_disperse(bool disperses, const duet_vec *coefficient,
                                      const duet_spreading *spreading, const duet_flow_state *flow,
                                      const duet_pairs *g, duet_vec c, const duet_pairs *before,
                                      const duet_even_odd *after, duet_even_odd *out) {
    const duet_vec along = spreading->along, across = spreading->across,
                   mean = (duet_real)0.5 * (along + across);
    duet_scalar_relaxation relaxation;
    relaxation.half_one_minus_omega_odd = duet_half_one_minus_omega(mean);
    relaxation.half_one_minus_omega_even =
        duet_half_one_minus_omega((duet_real)4 * coefficient[DUET_SCALAR_MAGIC] / mean);
    relaxation.relaxed_rest = coefficient[DUET_SCALAR_WEIGHT] *
                              duet_scale_add(-2, relaxation.half_one_minus_omega_even, duet_splat(1));
    duet_relax_scalar(&relaxation, g, c, before, after, out);
    if (!disperses) return;

    const duet_vec flux_x = duet_fma(-c, before->difference[0], g->difference[0]);
    const duet_vec flux_y = duet_fma(-c, before->difference[1], g->difference[1]);
    const duet_vec transverse = duet_half_one_minus_omega(across),
                   isotropic = transverse - relaxation.half_one_minus_omega_odd;
    const duet_vec streamwise = (duet_half_one_minus_omega(along) - transverse) *
                                duet_fma(flux_x, flow->ux, flux_y * flow->uy) /
                                (spreading->speed_squared + (duet_real)1e-30);
    out->odd[0] = duet_fma(streamwise, flow->ux, duet_fma(isotropic, flux_x, out->odd[0]));
    out->odd[1] = duet_fma(streamwise, flow->uy, duet_fma(isotropic, flux_y, out->odd[1]));
}

#endif
