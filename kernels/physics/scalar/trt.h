/* The scalar's collision at low cell Peclet numbers, with the two relaxation times of Ginzburg (2005), Adv.
 * Water Resour. 28, 1171:
 *     g* = c after + (1 - omega+) (g - c before)+ + (1 - omega-) (g - c before)-. */
#ifndef DUET_PHYSICS_SCALAR_TRT_H
#define DUET_PHYSICS_SCALAR_TRT_H

#include "kernels/physics/scalar/range.h"

/* Along the flow, the axes' odd parts relax as at a diffusivity that is higher by Taylor's term. */
DUET_KERNEL_INLINE void duet_disperse_along(const duet_vec *coefficient, duet_vec across,
                                            duet_vec kept_across, const duet_vec *u,
                                            const duet_vec *difference, duet_vec *odd) {
    const duet_vec along = duet_fma(coefficient[DUET_TAYLOR], duet_fma(u[0], u[0], u[1] * u[1]), across),
                   more = coefficient[DUET_TAYLOR] * kept_across * duet_reciprocal(along) *
                          duet_fma(u[0], difference[0], u[1] * difference[1]);
    odd[0] = duet_fma(more, u[0], odd[0]);
    odd[1] = duet_fma(more, u[1], odd[1]);
}

/* No value can be out of range if its excess is within the room on the least base that the speed allows. */
DUET_KERNEL_INLINE duet_vec duet_need_of_limit(const duet_vec *coefficient, duet_vec c,
                                               duet_vec speed_squared, const duet_vec *size) {
    const duet_vec room = duet_smaller(c - coefficient[DUET_SCALAR_LOW], coefficient[DUET_SCALAR_HIGH] - c),
                   least_base = duet_larger(duet_fma(-coefficient[DUET_SCALAR_BASE_LOSS], speed_squared,
                                                     (duet_real)1.5 * coefficient[DUET_SCALAR_WEIGHT]),
                                            (duet_real)0.5 * coefficient[DUET_SCALAR_WEIGHT]);
    return duet_fma(-least_base, room,
                    duet_larger(duet_larger(size[0], size[1]),
                                coefficient[DUET_SCALAR_WEIGHT_RATIO] * duet_larger(size[2], size[3])));
}

/* Returns above 0 where a value may have left the range. With `closures`, the cell's half gain is a decay. */
DUET_KERNEL_INLINE duet_vec duet_relax_scalar(const duet_vec *coefficient, bool closures,
                                              const duet_scalar_cell *cell, duet_vec ux, duet_vec uy,
                                              duet_vec *g) {
    const duet_vec u[2] = {ux, uy}, speed_squared = duet_fma(ux, ux, uy * uy),
                   kept = closures ? coefficient[DUET_SCALAR_KEPT] : duet_splat(1),
                   arriving = closures ? duet_fma(-cell->half_gain, cell->per_mass, cell->c) : cell->c,
                   c = closures ? duet_fma(cell->half_gain, cell->per_mass, cell->c) : cell->c;
    const duet_diffusion_shares shares =
        duet_share_diffusion(coefficient, cell, coefficient[DUET_SCALAR_DIFFUSIVITY],
                             coefficient[DUET_SCALAR_SPEED_DAMPING] * speed_squared);
    const duet_vec across = (duet_real)1 + shares.of_axes,
                   half_omega[2] = {duet_reciprocal((duet_real)1 + shares.of_diagonals),
                                    duet_reciprocal(across)};
    duet_pairs pairs;
    duet_even_odd out;
    duet_vec size[DUET_PAIRS], difference[DUET_PAIRS];
    duet_pair_up(g, &pairs);
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        const duet_vec weight = duet_resting_weight(coefficient, duet_forward(k));
        const duet_vec sum =
            duet_scale_add(-2, arriving * weight, duet_fma(-arriving, cell->before.sum[k], pairs.sum[k]));
        difference[k] = duet_fma(-arriving, cell->before.difference[k], pairs.difference[k]);
        out.even[k] = duet_fma(coefficient[DUET_SCALAR_HALF_ONE_MINUS_OMEGA_EVEN], sum,
                               duet_fma(c, cell->after.even[k], c * weight));
        out.odd[k] =
            duet_fma(duet_fma(-kept, half_omega[duet_is_axis(duet_forward(k))], (duet_real)0.5 * kept),
                     difference[k], c * cell->after.odd[k]);
        size[k] = duet_abs(sum) + duet_abs(difference[k]);
    }
    if (closures) duet_disperse_along(coefficient, across, kept * half_omega[1], u, difference, out.odd);
    duet_recombine(&out, cell->total, g);
    return duet_need_of_limit(coefficient, c, speed_squared, size);
}

/* Finishes that collision. It starts afresh from the populations, so that the cells which need none keep
 * nothing in their registers for it. */
DUET_KERNEL_SELDOM void duet_limit_scalar(const duet_vec *coefficient, bool steps_f, duet_vec capacity,
                                          duet_vec need, duet_vec *population) {
    duet_scalar_cell cell;
    duet_base_from_populations(steps_f, capacity, population, &cell);
    cell.total = duet_total(population + DUET_Q);
    cell.c = cell.total * duet_reciprocal(cell.mass);
    duet_bring_into_range(coefficient, &cell, need, population + DUET_Q);
}

#endif
