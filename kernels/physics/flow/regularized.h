/* What turns TRT into a collision for high cell Reynolds numbers. Both changes are made from what TRT has
 * done to the pairs' sums, which is -omega times their departure from equilibrium.
 *
 * The ghost moment, 4 (the diagonals) - (the axes), relaxes at a rate of its own: at the viscosity's, it
 * rings from cell to cell. Dellar (2003), J. Comput. Phys. 190, 351.
 *
 * The third moments relax in the frame of the fluid, as in Geier, Greiner & Korvink (2006), Phys. Rev. E 73,
 * 066705: what relaxes is q_xyy - ux n_yy - 2 uy n_xy, with n the shear stress. Without that, a uniform
 * stream is unstable. */
#ifndef DUET_PHYSICS_FLOW_REGULARIZED_H
#define DUET_PHYSICS_FLOW_REGULARIZED_H

#include "kernels/physics/flow/trt.h"

DUET_KERNEL_INLINE void duet_regularize(const duet_vec *coefficient, const duet_pairs *f,
                                        const duet_flow_state *flow, duet_vec *even,
                                        duet_odd_source *source) {
    duet_vec loss[DUET_PAIRS];
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) loss[k] = duet_scale_add(-2, even[k], f->sum[k]);
    const duet_vec ghost = duet_scale_add(-4, loss[2] + loss[3], loss[0] + loss[1]);
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++)
        even[k] =
            duet_fma(k < 2 ? -coefficient[DUET_GHOST_SHIFT] : coefficient[DUET_GHOST_SHIFT], ghost, even[k]);

    const duet_vec stretch = coefficient[DUET_FRAME_SHIFT] * (loss[0] - loss[1]),
                   shear = (duet_real)4 * coefficient[DUET_FRAME_SHIFT] * (loss[3] - loss[2]);
    source[0].on_diagonals = duet_fma(flow->ux, stretch, duet_fma(flow->uy, shear, source[0].on_diagonals));
    source[1].on_diagonals = duet_fma(-flow->uy, stretch, duet_fma(flow->ux, shear, source[1].on_diagonals));
}

#endif
