/* An interface whose states of rest are exact on the lattice. The scheme is Duet's own. With c the heavier
 * fluid's share, a = sqrt(c), b = sqrt(1 - c), s = a b and k = (4.8 - 2.8 sqrt(2 s)) / width, its energy is
 *     E = sum over cells of s^2 k^2 + sum over links of 12 w (1 - a a' - b b').
 * The chemical
 * potential dE/dc is T / s, where T is bounded. A link carries the share a a' / (a a' + b b') of the heavier
 * fluid, and feels the force (T + T') (c' - c) / (s + s'). The two are adjoint: where the potential is
 * uniform, a pressure in proportion to c balances every link. Both vanish in a pure fluid, so no drop
 * dissolves. */
#ifndef DUET_PHYSICS_FLOW_INTERFACE_H
#define DUET_PHYSICS_FLOW_INTERFACE_H

#include "kernels/physics/even_odd.h"
#include "kernels/physics/flow/phase_field_coefficients.h"

/* Keeps the shares of a link finite. */
#define DUET_LEAST_SHARE ((duet_real)1e-14)

/* Only an interface far thinner than its profile reaches this, and would feel a force without bound. */
#define DUET_MOST_PER_OVERLAP ((duet_real)3)

/* 36 w */
DUET_INLINE duet_real duet_whole_weight(int i) { return duet_is_axis(i) ? 4 : 1; }

DUET_KERNEL_INLINE duet_vec duet_weighted_sum(const duet_vec *of_pairs) {
    return duet_scale_add(4, of_pairs[0] + of_pairs[1], of_pairs[2] + of_pairs[3]);
}

/* e.v for the forward direction of each pair. */
DUET_KERNEL_INLINE void duet_along_pairs(duet_vec x, duet_vec y, duet_vec *along) {
    along[0] = x;
    along[1] = y;
    along[2] = y + x;
    along[3] = y - x;
}

/* Counts the links pair by pair, forward first. */
DUET_INLINE int duet_link_direction(int link) {
    return link % 2 ? duet_opposite(duet_forward(link / 2)) : duet_forward(link / 2);
}
DUET_INLINE duet_real duet_link_sign(int link) { return link % 2 ? -1 : 1; }

/* From the sums of g and of f: the heavier fluid's amount, less its compression. */
DUET_KERNEL_INLINE duet_vec duet_heavy_share(duet_vec amount, duet_vec pressure) {
    return duet_smaller(duet_max(amount * duet_reciprocal((duet_real)1 + pressure), duet_splat(0)),
                        duet_splat(1));
}

/* What a cell holds is the profile's mean over it, and a and b are of the value at its centre. Without that
 * distinction a moving interface would have a false drag, which this form cuts 16 times. */
DUET_KERNEL_INLINE void duet_find_roots(duet_vec averaging, duet_vec share, duet_vec *roots) {
    const duet_vec other = (duet_real)1 - share, side = other - share, square = side * side,
                   fourth = square * square, shift = (averaging * side) * (fourth * fourth) * (share * other);
    roots[0] = duet_root(duet_larger(share - shift, duet_splat(DUET_LEAST_SHARE)));
    roots[1] = duet_root(duet_larger(other + shift, duet_splat(DUET_LEAST_SHARE)));
}

/* What follows from a and b in the 3 x 3. The arrays are of the link along each direction, and at 0 of the
 * cell. */
typedef struct {
    bool is_pure;          /* see pure_fluid.h. It is a constant wherever it is read */
    duet_vec c, potential; /* the latter is T */
    duet_vec density[DUET_Q], specific_volume[DUET_Q];
    duet_vec carried[DUET_Q]; /* the heavier fluid in a unit of mass */
    duet_vec mixing[DUET_Q];  /* s at the far end */
    duet_vec kick[DUET_Q];    /* 3 w times this cell's part of the link's force */
} duet_interface;

/* Returns a' b - a b', and leaves (c' - c) / (s + s') in place of the kick. */
DUET_KERNEL_INLINE duet_vec duet_mix_on_link(const duet_vec *coefficient, const duet_vec *a,
                                             const duet_vec *b, int i, duet_interface *out) {
    const duet_vec heavy = a[0] * a[i], light = b[0] * b[i], overlap = heavy + light,
                   mass = duet_fma(coefficient[DUET_LIGHT_DENSITY], light, heavy);
    const duet_vec per_both = duet_reciprocal(overlap * mass), per_overlap = per_both * mass,
                   per_mass = per_both * overlap, step = duet_fma(a[i], b[0], -(a[0] * b[i]));
    out->density[i] = mass * per_overlap;
    out->specific_volume[i] = overlap * per_mass;
    out->carried[i] = heavy * per_mass;
    out->mixing[i] = a[i] * b[i];
    out->kick[i] = step * duet_smaller(per_overlap, duet_splat(DUET_MOST_PER_OVERLAP));
    return step;
}

/* `wall` holds the two numbers of wetting.h. */
DUET_KERNEL_INLINE duet_vec duet_bulk_potential(const duet_vec *coefficient, duet_vec c, duet_vec s,
                                                const duet_vec *wall) {
    const duet_vec tail = coefficient[DUET_TAIL_STEEPNESS],
                   dip = ((duet_real)DUET_PROFILE_DIP * tail) * duet_root(s + s), k = tail - dip;
    const duet_vec slope = duet_scale_add(-2, c, duet_splat(1)) * duet_scale_add((duet_real)-0.5, dip, k);
    return (s * k) * (duet_fma(wall[0], slope, slope) -
                      wall[1] * duet_smaller((duet_real)(1 / DUET_WETTING_FRINGE) * s, duet_splat(1)));
}

DUET_KERNEL_INLINE void duet_find_interface(const duet_vec *coefficient, const duet_vec *a, const duet_vec *b,
                                            const duet_vec *wall, duet_interface *out) {
    duet_vec steps[DUET_PAIRS], weight[DUET_PAIRS];
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++)
        steps[k] = duet_mix_on_link(coefficient, a, b, duet_forward(k), out) +
                   duet_mix_on_link(coefficient, a, b, duet_opposite(duet_forward(k)), out);
    out->is_pure = false;
    out->c = a[0] * a[0];
    out->mixing[0] = a[0] * b[0];
    out->density[0] = duet_fma(coefficient[DUET_LIGHT_DENSITY], b[0] * b[0], out->c);
    out->specific_volume[0] = duet_reciprocal(out->density[0]);
    out->potential = duet_scale_add((duet_real)(-1.0 / 6), duet_weighted_sum(steps),
                                    duet_bulk_potential(coefficient, out->c, out->mixing[0], wall));

    const duet_vec pull = duet_fma(coefficient[DUET_SCALED_TENSION], out->potential,
                                   coefficient[DUET_DEPTH_PRESSURE] * out->mixing[0]);
    duet_along_pairs((duet_real)(1.0 / 12) * coefficient[DUET_HALF_FORCE_X],
                     (duet_real)(1.0 / 12) * coefficient[DUET_HALF_FORCE_Y], weight);
    DUET_UNROLL
    for (int link = 0; link < 2 * DUET_PAIRS; link++) {
        const int i = duet_link_direction(link);
        const duet_real w = duet_whole_weight(i);
        out->kick[i] =
            duet_fma(w * pull, out->kick[i], duet_link_sign(link) * (w * weight[link / 2]) * out->density[i]);
    }
}

#endif
