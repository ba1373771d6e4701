/* g carries the heavier fluid. What two cells send each other along a link differs by its flux,
 *     share x the volume that f moves + J,   J = memory J_before + (1 - memory) M 6 w s s' (mu - mu').
 * That is the Cahn-Hilliard equation with a mobility that vanishes in a pure fluid: Cahn, Elliott &
 * Novick-Cohen (1996), Eur. J. Appl. Math. 7, 287. The potential mu includes the fluid's weight. With its
 * memory, J is stable at a mobility many times what an explicit step allows; a lower one would give the
 * interface a viscosity. */
#ifndef DUET_PHYSICS_FLOW_PHASE_TRANSPORT_H
#define DUET_PHYSICS_FLOW_PHASE_TRANSPORT_H

#include "kernels/physics/flow/interface.h"

#include <float.h>

/* Rounds to the spacing that numbers have just above 1. Sums of such values are exact, so no fluid is lost.
 */
DUET_KERNEL_INLINE duet_vec duet_round_to_fixed_point(duet_vec value) {
    return (value + (duet_real)1.5) - (duet_real)1.5;
}

/* Added before that rounding, so that a steady flux is right on average however small it is. The golden
 * ratio's multiples spread more evenly than any others: Weyl (1916), Math. Ann. 77, 313. */
DUET_KERNEL_INLINE duet_real duet_dither(uint64_t frame) {
    const int32_t place = (int32_t)((uint32_t)frame * 2654435769U >> 16) - 32768;
    const duet_real spacing = sizeof(duet_real) == sizeof(float) ? FLT_EPSILON : (duet_real)DBL_EPSILON;
    return ((duet_real)place + (duet_real)0.5) * (spacing / 65536);
}

/* `arrived` and `leaving` are f before and after its collision. */
DUET_KERNEL_INLINE void duet_offer_phase(const duet_vec *coefficient, const duet_interface *cell,
                                         const duet_vec *arrived, const duet_vec *leaving, duet_real dither,
                                         const duet_vec *g, duet_vec *sent) {
    const duet_vec memory = coefficient[DUET_FLUX_MEMORY],
                   drive = coefficient[DUET_SCALED_MOBILITY] * cell->potential,
                   settling = coefficient[DUET_SETTLING] * cell->mixing[0];
    duet_vec weight[DUET_PAIRS];
    duet_along_pairs(settling * coefficient[DUET_HALF_FORCE_X], settling * coefficient[DUET_HALF_FORCE_Y],
                     weight);
    DUET_UNROLL
    for (int link = 0; link < 2 * DUET_PAIRS; link++) {
        const int i = duet_link_direction(link), back = duet_opposite(i);
        const duet_vec downhill =
            duet_whole_weight(i) * duet_scale_add(duet_link_sign(link), weight[link / 2], drive);
        const duet_vec diffused =
            duet_fma(cell->mixing[i], downhill, duet_fma(-memory, g[back], duet_splat(dither)));
        sent[i] = cell->is_pure
                      ? duet_fma(cell->c, leaving[i], duet_splat(dither))
                      : duet_fma(cell->carried[i], duet_fma(memory, arrived[back], leaving[i]), diffused);
    }
}

/* The resting population keeps the rest of the heavier fluid's amount, which is returned. */
DUET_KERNEL_INLINE duet_vec duet_send_phase(const duet_vec *sent, duet_vec *g) {
    const duet_vec amount = duet_total(g);
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) g[i] = duet_round_to_fixed_point(sent[i]);
    g[0] = amount - duet_moving_total(g);
    return amount;
}

/* g before a collision, with no J. */
DUET_KERNEL_INLINE void duet_start_phase(const duet_interface *cell, duet_vec amount, const duet_vec *f,
                                         duet_vec *g) {
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) g[i] = duet_round_to_fixed_point(cell->carried[duet_opposite(i)] * f[i]);
    g[0] = duet_round_to_fixed_point(amount) - duet_moving_total(g);
}

#endif
