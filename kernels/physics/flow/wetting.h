/* The phase that a cell sees beyond its walls. For a contact angle theta, and with n pointing into the wall,
 * the cubic wall energy of Jacqmin (2000), J. Fluid Mech. 402, 57, gives
 *     d logit(c) / dn = 4 cos(theta) / W,   logit(c) = ln(c / (1 - c)).
 * Its form on a staircase is Duet's own. Each blocked direction shows the mirror image of a fluid cell of the
 * 3 x 3, moved along the interface's profile by as much as the contact angle asks across that face. */
#ifndef DUET_PHYSICS_FLOW_WETTING_H
#define DUET_PHYSICS_FLOW_WETTING_H

#include "kernels/physics/flow/phase_field.h"

#define DUET_WETTING_FRINGE ((duet_real)(DUET_NEUTRAL_PHASE * (1 - DUET_NEUTRAL_PHASE)))

/* The phase whose logit is `shift` higher, to third order. */
DUET_KERNEL_INLINE duet_vec duet_shifted_phase(duet_vec c, duet_vec shift) {
    const duet_vec q = duet_fma(-c, c, c);
    const duet_vec bend = duet_fma(shift, (duet_real)(1.0 / 6) - q, (duet_real)0.5 - c);
    return duet_fma(duet_if_above(q, DUET_WETTING_FRINGE, shift * q), duet_fma(shift, bend, duet_splat(1)),
                    c);
}

/* `set` where the way along direction i is blocked. */
DUET_KERNEL_INLINE duet_vec duet_if_blocked(duet_wall_lanes walls, int i, duet_vec set, duet_vec clear) {
    return duet_choose(walls, duet_opposite(i) - 1, set, clear);
}

DUET_KERNEL_INLINE void duet_reflect_phase(duet_wall_lanes walls, duet_vec *c) {
    DUET_UNROLL
    for (int i = DUET_Q - 1; i > 0; i--) {
        const int x = duet_direction(duet_ex(i), 0), y = duet_direction(0, duet_ey(i));
        const duet_vec mirrored = duet_is_axis(i)
                                      ? c[0]
                                      : duet_if_blocked(walls, x, duet_if_blocked(walls, y, c[0], c[y]),
                                                        duet_if_blocked(walls, y, c[x], c[0]));
        c[i] = duet_if_blocked(walls, i, mirrored, c[i]);
    }
}

/* If not, duet_wet would change nothing: each mirror image is of the cell or of a neighbour along an axis. */
DUET_KERNEL_INLINE bool duet_meets_interface(const duet_vec *c) {
    bool mixed = false;
    DUET_UNROLL
    for (int i = 0; i <= DUET_PAIRS; i++)
        mixed |= duet_any_above(duet_fma(-c[i], c[i], c[i]), DUET_WETTING_FRINGE);
    return mixed;
}

/* Shifts the mirror images. The first two parts of `wall` are the sizes of its normal along x and y. The
 * next two turn the slope of the mirrored values into the true slope along the wall, which the steps of a
 * staircase would otherwise cut short. The last is d logit(c) / dn. */
DUET_KERNEL_INLINE void duet_wet(duet_wall_lanes walls, const duet_vec *wall, duet_vec *c) {
    duet_pairs around;
    duet_vec gradient[2];
    duet_pair_up(c, &around);
    duet_gradient_times_12(&around, gradient);
    const duet_vec per_cell =
        duet_fma(wall[2], gradient[0], wall[3] * gradient[1]) *
        duet_reciprocal(duet_max(duet_fma(-c[0], c[0], c[0]), duet_splat(DUET_WETTING_FRINGE)));
    const duet_vec along = duet_min(duet_max(per_cell, duet_splat(-1)), duet_splat(1));
    const duet_vec shifts[2] = {duet_fma(along, wall[1], wall[4] * wall[0]),
                                duet_fma(-along, wall[0], wall[4] * wall[1])},
                   both = shifts[0] + shifts[1];
    DUET_UNROLL
    for (int i = DUET_PAIRS + 1; i < DUET_Q; i++) {
        const int x = duet_direction(duet_ex(i), 0), y = duet_direction(0, duet_ey(i));
        const duet_vec shift = duet_if_blocked(walls, x, duet_if_blocked(walls, y, both, shifts[0]),
                                               duet_if_blocked(walls, y, shifts[1], both));
        c[i] = duet_if_blocked(walls, i, duet_shifted_phase(c[i], shift), c[i]);
    }
    const duet_vec beyond[2] = {duet_shifted_phase(c[0], shifts[0]), duet_shifted_phase(c[0], shifts[1])};
    DUET_UNROLL
    for (int i = 1; i <= DUET_PAIRS; i++) c[i] = duet_if_blocked(walls, i, beyond[duet_ey(i) != 0], c[i]);
}

#endif
