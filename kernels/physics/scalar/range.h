/* Keeps the values that leave a cell within bounds, and its total as it is. The moving ones are clipped, the
 * resting one takes the difference, and if that puts it out of bounds all are scaled towards c, as in Zhang &
 * Shu (2010), J. Comput. Phys. 229, 3091. */
#ifndef DUET_PHYSICS_SCALAR_RANGE_H
#define DUET_PHYSICS_SCALAR_RANGE_H

#include "kernels/physics/scalar/base.h"

/* Less c, so the first is not above 0 and the second not below. */
typedef struct {
    duet_vec low, high;
} duet_bounds;

/* A cell that is well past an end of the case's range shows that the end was misjudged, so it is free of it.
 */
DUET_KERNEL_INLINE duet_vec duet_room_within(const duet_vec *coefficient, duet_vec distance) {
    return duet_larger(
        distance, duet_if_above(-distance - coefficient[DUET_SCALAR_MARGIN], 0, duet_splat(1 / DUET_TINY)));
}

DUET_KERNEL_INLINE duet_bounds duet_bounds_of_case(const duet_vec *coefficient, duet_vec c) {
    const duet_bounds bounds = {-duet_room_within(coefficient, c - coefficient[DUET_SCALAR_LOW]),
                                duet_room_within(coefficient, coefficient[DUET_SCALAR_HIGH] - c)};
    return bounds;
}

DUET_KERNEL_INLINE duet_vec duet_clip(duet_vec value, duet_bounds bounds, duet_vec scale) {
    return duet_smaller(duet_larger(value, bounds.low * scale), bounds.high * scale);
}

/* `excess` is the moving populations less c times their base. The resting one gets the cell's gain besides.
 */
DUET_KERNEL_INLINE void duet_keep_within(const duet_vec *coefficient, const duet_scalar_cell *cell,
                                         const duet_vec *base, duet_bounds bounds, duet_vec *excess) {
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        const int i = duet_forward(k), back = duet_opposite(i);
        const duet_vec ahead = duet_positive_base(coefficient, i, base[i]),
                       behind = duet_positive_base(coefficient, i, base[back]);
        /* A diagonal beside a wall may point past its surface. Moving both of the pair passes no flux. */
        if (!duet_is_axis(i)) {
            const duet_vec shift = duet_clip(excess[i], bounds, ahead) - excess[i];
            excess[i] += duet_clip(excess[back], bounds, behind) - excess[back];
            excess[back] += shift;
        }
        excess[i] = duet_clip(excess[i], bounds, ahead);
        excess[back] = duet_clip(excess[back], bounds, behind);
    }
    const duet_vec resting = -duet_moving_total(excess), gain = duet_fma(-cell->c, cell->mass, cell->total);
    const duet_bounds of_case = duet_bounds_of_case(coefficient, cell->c);
    const duet_vec zero = duet_splat(0),
                   low = duet_larger(bounds.low * base[0], duet_fma(of_case.low, base[0], -gain)),
                   high = duet_smaller(bounds.high * base[0], duet_fma(of_case.high, base[0], -gain));
    const duet_vec allowed =
        duet_smaller(duet_larger(resting, duet_smaller(low, zero)), duet_larger(high, zero));
    const duet_vec beyond = duet_abs(resting - allowed);
    const duet_vec share = duet_fma(-beyond, duet_reciprocal(duet_abs(resting) + DUET_TINY), duet_splat(1));
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) excess[i] = duet_fma(excess[i], share, zero); /* never -0 */
}

DUET_KERNEL_INLINE void duet_populations_from_excess(const duet_scalar_cell *cell, const duet_vec *base,
                                                     const duet_vec *excess, duet_vec *g) {
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) g[i] = duet_fma(cell->c, base[i], excess[i]);
    g[0] = cell->total - duet_moving_total(g);
}

/* What is recorded: in a range that ends at 0, nothing negligible lies below that. */
DUET_KERNEL_INLINE duet_vec duet_shown_scalar(const duet_real *coefficient, duet_vec c) {
    const duet_real reach = (duet_real)(4 * DUET_NEGLIGIBLE_SHARE) * coefficient[DUET_SCALAR_MARGIN];
    return coefficient[DUET_SCALAR_LOW] < -reach
               ? c
               : duet_select_above(duet_min(-c, c + reach), duet_splat(0), c);
}

/* For populations after a collision. Changes only the cells where `need` is above 0. */
DUET_KERNEL_INLINE void duet_bring_into_range(const duet_vec *coefficient, const duet_scalar_cell *cell,
                                              duet_vec need, duet_vec *g) {
    duet_vec base[DUET_Q], excess[DUET_Q], kept[DUET_Q];
    duet_base_after(coefficient, cell, base);
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) excess[i] = duet_fma(-cell->c, base[i], g[i]);
    duet_keep_within(coefficient, cell, base, duet_bounds_of_case(coefficient, cell->c), excess);
    duet_populations_from_excess(cell, base, excess, kept);
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) g[i] = duet_select_above(need, kept[i], g[i]);
}

#endif
