/* What an interface sees of a wall. Each blocked direction shows the mirror image of a fluid cell of the 3 x
 * 3, so a slip side is an exact plane of symmetry. A cell beside a wall also has two numbers, which
 * src/models/phase_field/wetting.c works out. They add to its energy
 *     first x s^2 k^2 - second x the integral of k min(4 s, 1) dc.
 * The second goes with the true wall's area and the cosine of the contact angle, as in Jacqmin (2000), J.
 * Fluid Mech. 402, 57. The first makes up for the staircase, which would hold a contact line. */
#ifndef DUET_PHYSICS_FLOW_WETTING_H
#define DUET_PHYSICS_FLOW_WETTING_H

#include "kernels/physics/flow/interface.h"

/* `set` where the way along direction i is blocked. */
DUET_KERNEL_INLINE duet_vec duet_if_blocked(duet_wall_lanes walls, int i, duet_vec set, duet_vec clear) {
    return duet_choose(walls, duet_opposite(i) - 1, set, clear);
}

DUET_KERNEL_INLINE void duet_reflect(duet_wall_lanes walls, duet_vec *v) {
    DUET_UNROLL
    for (int i = DUET_Q - 1; i > 0; i--) {
        const int x = duet_direction(duet_ex(i), 0), y = duet_direction(0, duet_ey(i));
        const duet_vec mirrored = duet_is_axis(i)
                                      ? v[0]
                                      : duet_if_blocked(walls, x, duet_if_blocked(walls, y, v[0], v[y]),
                                                        duet_if_blocked(walls, y, v[x], v[0]));
        v[i] = duet_if_blocked(walls, i, mirrored, v[i]);
    }
}

/* The sum of 36 w e (c' - c) over the open links, from which a contact line's pull is found. */
DUET_KERNEL_INLINE void duet_open_rise(duet_wall_lanes walls, const duet_vec *a, duet_vec *rise) {
    duet_vec steps[DUET_Q];
    duet_pairs pairs;
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++)
        steps[i] = duet_if_blocked(walls, i, duet_splat(0), (a[i] - a[0]) * (a[i] + a[0]));
    duet_pair_up(steps, &pairs);
    rise[0] = duet_scale_add(4, pairs.difference[0], duet_diagonals_x(&pairs));
    rise[1] = duet_scale_add(4, pairs.difference[1], duet_diagonals_y(&pairs));
}

#endif
