/* The scalar's collision:  g* = c after + relax(g - c before),  with two relaxation times.
 *
 * `before` and `after` are a resting state plus the flow's own populations around its collision. What leaves
 * one cell as `after` reaches the next as `before`, so a uniform scalar stays uniform in any steady flow; the
 * textbook equilibrium does not manage that in narrow pores. The resting state is zero on the diagonals,
 * because walls cut diagonal links and would slow diffusion along them. */
#ifndef DUET_PHYSICS_SCALAR_H
#define DUET_PHYSICS_SCALAR_H

#include "kernels/params.h"
#include "kernels/physics/pairs.h"

typedef struct {
    duet_vec keep_even, keep_odd, relaxed_rest;
} duet_scalar_rates;

DUET_KERNEL_INLINE void duet_relax_scalar(const duet_scalar_rates *rates, const duet_pairs *g, duet_vec c,
                                          const duet_pairs *before, const duet_parts *after,
                                          duet_parts *out) {
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        const duet_vec base =
            duet_is_axis(duet_forward(k)) ? after->even[k] + rates->relaxed_rest : after->even[k];
        out->even[k] =
            duet_fma(rates->keep_even, g->sum[k], c * duet_fma(-rates->keep_even, before->sum[k], base));
        out->odd[k] = duet_fma(rates->keep_odd, g->difference[k],
                               c * duet_fma(-rates->keep_odd, before->difference[k], after->odd[k]));
    }
}

/* In a frozen flow, `before` is half the volume that enters along each link, and `after` half of what leaves.
 */
DUET_KERNEL_INLINE void duet_frozen_after(const duet_pairs *before, duet_parts *after) {
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        after->even[k] = (duet_real)-0.5 * before->sum[k];
        after->odd[k] = (duet_real)0.5 * before->difference[k];
    }
}

#endif
