/* The scalar's collision at low cell Peclet numbers, with the two relaxation times of Ginzburg (2005), Adv.
 * Water Resour. 28, 1171:
 *     g* = c after + (1 - omega+) (g - c before)+ + (1 - omega-) (g - c before)-. */
#ifndef DUET_PHYSICS_SCALAR_TRT_H
#define DUET_PHYSICS_SCALAR_TRT_H

#include "kernels/physics/scalar/range.h"

DUET_KERNEL_INLINE void duet_relax_scalar(const duet_vec *coefficient, const duet_scalar_cell *cell,
                                          duet_vec ux, duet_vec uy, duet_vec *g) {
    const duet_vec c = cell->c;
    const duet_diffusion_shares shares =
        duet_share_diffusion(coefficient, cell, coefficient[DUET_MOLECULAR],
                             coefficient[DUET_SCALAR_SPEED_DAMPING] * duet_fma(ux, ux, uy * uy));
    const duet_vec half_one_minus_omega[2] = {
        (duet_real)0.5 - duet_reciprocal((duet_real)1 + shares.of_diagonals),
        (duet_real)0.5 - duet_reciprocal((duet_real)1 + shares.of_axes)};
    duet_pairs pairs;
    duet_even_odd out;
    duet_vec size[DUET_PAIRS];
    duet_pair_up(g, &pairs);
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        const bool is_axis = duet_is_axis(duet_forward(k));
        const duet_vec resting = c * duet_resting_weight(coefficient, duet_forward(k));
        const duet_vec sum = duet_scale_add(-2, resting, duet_fma(-c, cell->before.sum[k], pairs.sum[k])),
                       difference = duet_fma(-c, cell->before.difference[k], pairs.difference[k]);
        out.even[k] = duet_fma(coefficient[DUET_SCALAR_HALF_ONE_MINUS_OMEGA_EVEN], sum,
                               duet_fma(c, cell->after.even[k], resting));
        out.odd[k] = duet_fma(half_one_minus_omega[is_axis], difference, c * cell->after.odd[k]);
        size[k] = duet_abs(sum) + duet_abs(difference);
    }
    duet_recombine(&out, cell->total, g);

    /* No value can be out of range if its excess is within the room on the least base that there can be. */
    const duet_vec room = duet_min(c - coefficient[DUET_SCALAR_LOW], coefficient[DUET_SCALAR_HIGH] - c);
    const duet_vec need =
        duet_fma(coefficient[DUET_SCALAR_PER_LEAST_BASE],
                 duet_max(duet_max(size[0], size[1]),
                          coefficient[DUET_SCALAR_WEIGHT_RATIO] * duet_max(size[2], size[3])),
                 -room);
    if (duet_any_above(need, 0)) duet_bring_into_range(coefficient, cell, need, g);
}

#endif
