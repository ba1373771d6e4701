/* The flow's collision, with two relaxation times (TRT): Ginzburg, Verhaeghe & d'Humieres (2008), Commun.
 * Comput. Phys. 3, 427. For the parts of f that are even (+) and odd (-) in e,
 *     f* = f - omega+ (f+ - feq+) - omega- (f- - feq-) + (1 - omega+ / 2) S+ + (1 - omega- / 2) S-.
 * The forcing is that of Guo, Zheng & Shi (2002), Phys. Rev. E 65, 046308, eq. (20), split the same way:
 *     S_i = w_i (3 (e - u) + 9 (e.u) e).F,   u = sum(f_i e_i) + F / 2.
 * f is stored less its value at rest, which keeps slow flows accurate in single precision: Skordos (1993),
 * Phys. Rev. E 48, 4823. */
#ifndef DUET_PHYSICS_FLOW_TRT_H
#define DUET_PHYSICS_FLOW_TRT_H

#include "kernels/params.h"
#include "kernels/physics/even_odd.h"

typedef struct {
    duet_vec density, ux, uy;
    duet_vec half_force_x, half_force_y; /* u is the momentum plus these */
} duet_flow_state;

/* The incompressible equilibrium of He & Luo (1997), J. Stat. Phys. 88, 927:
 *     feq_i = w_i (rho + 3 e.u + 9/2 (e.u)^2 - 3/2 u.u). */
DUET_KERNEL_INLINE duet_vec duet_flow_equilibrium(int i, duet_vec density, duet_vec ux, duet_vec uy) {
    const duet_vec along = (duet_real)duet_ex(i) * ux + (duet_real)duet_ey(i) * uy;
    const duet_vec quadratic = (duet_real)4.5 * along * along - (duet_real)1.5 * (ux * ux + uy * uy);
    return (duet_real)duet_weight(i) * (density + (duet_real)3 * along + quadratic);
}

/* What half a force adds to population i. */
DUET_KERNEL_INLINE duet_vec duet_first_order_term(int i, duet_vec half_x, duet_vec half_y) {
    return (duet_real)(3 * duet_weight(i)) *
           ((duet_real)duet_ex(i) * half_x + (duet_real)duet_ey(i) * half_y);
}

/* Sound is damped in a way that is Duet's own. In a steady flow the resting population is exactly at its
 * equilibrium, so it may relax at any rate without changing that flow. Relaxing in about the time that sound
 * takes to cross the lattice, it lags behind each swing of the pressure, and so acts as a bulk viscosity. Its
 * excess, times DUET_SOUND_DAMPING, is density that exerts no pressure. `isotropic` is rho - 3/2 u.u. */
DUET_KERNEL_INLINE duet_vec duet_resting_excess(duet_vec resting, duet_vec isotropic) {
    return duet_scale_add((duet_real)(-4.0 / 9), isotropic, resting);
}

/* The state's momentum moves at (ux, uy). In an incompressible fluid the two are the same. Given f0 in
 * *resting, this damps sound, and leaves its excess there. */
DUET_KERNEL_INLINE void duet_relax_flow_even(const duet_vec *coefficient, const duet_pairs *f,
                                             const duet_flow_state *state, duet_vec ux, duet_vec uy,
                                             duet_vec *resting, duet_vec *even) {
    /* The quadratic terms and the even part of the forcing both have the form u v. */
    const duet_vec vx = duet_fma(coefficient[DUET_FORCE_EVEN], state->half_force_x, state->ux);
    const duet_vec vy = duet_fma(coefficient[DUET_FORCE_EVEN], state->half_force_y, state->uy);
    const duet_vec xx = ux * vx, yy = uy * vy, xy = duet_fma(ux, vy, uy * vx);
    const duet_vec trace = xx + yy;
    duet_vec isotropic = duet_scale_add((duet_real)-1.5, trace, state->density);
    if (resting) {
        *resting = duet_resting_excess(*resting, isotropic);
        isotropic = duet_fma(-coefficient[DUET_SOUND_DAMPING], *resting, isotropic);
    }
    const duet_vec axis = coefficient[DUET_AXIS_EVEN] * isotropic;
    const duet_vec diagonal =
        duet_fma(coefficient[DUET_DIAGONAL_STRESS], trace, coefficient[DUET_DIAGONAL_EVEN] * isotropic);

    even[0] = duet_fma(coefficient[DUET_HALF_ONE_MINUS_OMEGA_EVEN], f->sum[0],
                       duet_fma(coefficient[DUET_AXIS_STRESS], xx, axis));
    even[1] = duet_fma(coefficient[DUET_HALF_ONE_MINUS_OMEGA_EVEN], f->sum[1],
                       duet_fma(coefficient[DUET_AXIS_STRESS], yy, axis));
    even[2] = duet_fma(coefficient[DUET_HALF_ONE_MINUS_OMEGA_EVEN], f->sum[2],
                       duet_fma(coefficient[DUET_DIAGONAL_STRESS], xy, diagonal));
    even[3] = duet_fma(coefficient[DUET_HALF_ONE_MINUS_OMEGA_EVEN], f->sum[3],
                       duet_fma(-coefficient[DUET_DIAGONAL_STRESS], xy, diagonal));
}

/* Along one axis: half the momentum that a collision adds, and what each diagonal gets beyond a force's
 * share. */
typedef struct {
    duet_vec half_momentum, on_diagonals;
    bool has_diagonals; /* a constant of the variant, so that the others multiply without adding 0 */
} duet_odd_source;

DUET_KERNEL_INLINE duet_vec duet_relax_diagonals(const duet_vec *coefficient, duet_vec momentum, duet_vec u,
                                                 duet_vec half_force, const duet_odd_source *source) {
    const duet_vec forced = source->has_diagonals
                                ? duet_fma(coefficient[DUET_FORCE_ODD], half_force, source->on_diagonals)
                                : coefficient[DUET_FORCE_ODD] * half_force;
    return duet_fma(coefficient[DUET_QUARTER_ONE_MINUS_OMEGA_ODD], momentum,
                    duet_fma(coefficient[DUET_DIAGONAL_ODD], u, forced));
}

/* The axes take the momentum that the diagonals leave, so rounded rates cannot act as a drag. */
DUET_KERNEL_INLINE void duet_relax_flow_odd(const duet_vec *coefficient, const duet_pairs *f,
                                            const duet_flow_state *state, const duet_odd_source *source,
                                            duet_vec *odd) {
    const duet_vec x =
        duet_relax_diagonals(coefficient, duet_diagonals_x(f), state->ux, state->half_force_x, &source[0]);
    const duet_vec y =
        duet_relax_diagonals(coefficient, duet_diagonals_y(f), state->uy, state->half_force_y, &source[1]);
    odd[0] =
        duet_scale_add(-2, x, duet_scale_add((duet_real)0.5, duet_momentum_x(f), source[0].half_momentum));
    odd[1] =
        duet_scale_add(-2, y, duet_scale_add((duet_real)0.5, duet_momentum_y(f), source[1].half_momentum));
    odd[2] = y + x;
    odd[3] = y - x;
}

#endif
