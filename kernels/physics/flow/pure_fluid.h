/* Away from an interface, all links have one density and pass only what the flow carries, so the phase
 * field's collision takes a third of the work. */
#ifndef DUET_PHYSICS_FLOW_PURE_FLUID_H
#define DUET_PHYSICS_FLOW_PURE_FLUID_H

#include "kernels/physics/flow/interface.h"

/* Above 0 unless the whole 3 x 3 holds one fluid, but for a trace that is of the order of rounding. */
DUET_KERNEL_INLINE duet_vec duet_impurity(const duet_vec *coefficient, const duet_vec *a, const duet_vec *b) {
    duet_vec heavy = a[0], light = b[0];
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) {
        heavy = duet_larger(heavy, a[i]);
        light = duet_larger(light, b[i]);
    }
    return duet_smaller(heavy - coefficient[DUET_PURE_TRACE], light - coefficient[DUET_PURE_TRACE + 1]);
}

DUET_KERNEL_INLINE void duet_find_pure_fluid(const duet_vec *coefficient, duet_vec a, duet_vec b,
                                             duet_interface *out) {
    const duet_vec zero = duet_splat(0), one = duet_splat(1), is_heavy = a - b,
                   density = duet_select_above(is_heavy, one, coefficient[DUET_LIGHT_DENSITY]),
                   specific_volume = duet_select_above(is_heavy, one, coefficient[DUET_LIGHT_VOLUME]),
                   scale = (duet_real)(1.0 / 12) * density;
    duet_vec weight[DUET_PAIRS];
    duet_along_pairs(scale * coefficient[DUET_HALF_FORCE_X], scale * coefficient[DUET_HALF_FORCE_Y], weight);
    out->is_pure = true;
    out->c = duet_select_above(is_heavy, one, zero);
    out->potential = zero;
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) {
        out->density[i] = density;
        out->specific_volume[i] = specific_volume;
        out->carried[i] = out->c;
        out->mixing[i] = zero;
    }
    DUET_UNROLL
    for (int link = 0; link < 2 * DUET_PAIRS; link++) {
        const int i = duet_link_direction(link);
        out->kick[i] = duet_link_sign(link) * (duet_whole_weight(i) * weight[link / 2]);
    }
}

#endif
