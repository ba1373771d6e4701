/* What the scalar's collisions share. Each population of g is a base times a value, and the base is Duet's
 * own: a resting weight plus the flow's population. What leaves one cell on the base after its collision
 * reaches the next on the base before its own, so a uniform scalar stays uniform in any flow; the usual
 * polynomial in u does not manage that in narrow pores. The base is positive, so c is a mean of the values
 * that arrive, and no more than they can leave a range.
 *
 * Walls cut diagonal links, and would slow diffusion along them. So those carry none in still fluid, and in a
 * flow a share that grows with its strain and speed, which they need to be stable. */
#ifndef DUET_PHYSICS_SCALAR_BASE_H
#define DUET_PHYSICS_SCALAR_BASE_H

#include "kernels/params.h"
#include "kernels/physics/even_odd.h"

/* A cell before the scalar's collision. */
typedef struct {
    duet_vec c, mass, per_mass; /* the mass is the base's sum */
    duet_vec total;             /* what the collision must leave in the cell */
    duet_vec half_gain;         /* from a source, less decay */
    duet_pairs before;          /* the flow's part of the base */
    duet_even_odd after;
} duet_scalar_cell;

DUET_KERNEL_INLINE duet_vec duet_resting_weight(const duet_vec *coefficient, int i) {
    return coefficient[duet_is_axis(i) ? DUET_SCALAR_WEIGHT : DUET_SCALAR_DIAGONAL_WEIGHT];
}

DUET_KERNEL_INLINE duet_vec duet_per_weight(const duet_vec *coefficient, int pair) {
    return coefficient[duet_is_axis(duet_forward(pair)) ? DUET_SCALAR_PER_WEIGHT
                                                        : DUET_SCALAR_PER_DIAGONAL_WEIGHT];
}

/* Diffusivities, each over its links' weight. */
typedef struct {
    duet_vec of_axes, of_diagonals;
} duet_diffusion_shares;

/* Of a pair of links: the mean of their fluxes out of the cell. Over their weight, it is their strain. */
DUET_KERNEL_INLINE duet_vec duet_mean_outflow(const duet_scalar_cell *cell, int k) {
    return duet_scale_add((duet_real)-0.5, cell->before.sum[k], cell->after.even[k]);
}

/* `whole` is over the axes' weight. The diagonals must damp what the strain and the speed's square over the
 * diffusivity feed, but get no more for their weight than the axes keep. */
DUET_KERNEL_INLINE duet_diffusion_shares duet_share_diffusion(const duet_vec *coefficient,
                                                              const duet_scalar_cell *cell, duet_vec whole,
                                                              duet_vec of_speed) {
    const duet_vec outflow =
        duet_larger(duet_abs(duet_mean_outflow(cell, 2)), duet_abs(duet_mean_outflow(cell, 3)));
    const duet_vec diagonals =
        duet_smaller(duet_fma((duet_real)0.5 * duet_per_weight(coefficient, 2), outflow, of_speed),
                     coefficient[DUET_SCALAR_MOST_SHARE] * whole);
    const duet_diffusion_shares shares = {
        duet_fma(-coefficient[DUET_SCALAR_DIAGONALS_COST], diagonals, whole), diagonals};
    return shares;
}

/* In a frozen flow, `before` is half the volume that enters along each link, and `after` half of what leaves.
 */
DUET_KERNEL_INLINE void duet_frozen_after(const duet_pairs *before, duet_even_odd *after) {
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        after->even[k] = (duet_real)-0.5 * before->sum[k];
        after->odd[k] = (duet_real)0.5 * before->difference[k];
    }
}

/* Gives a cell its base and its mass, from f after a collision. */
DUET_KERNEL_INLINE void duet_base_from_populations(bool steps_f, duet_vec capacity, const duet_vec *f,
                                                   duet_scalar_cell *cell) {
    duet_pair_up(f, &cell->before);
    duet_frozen_after(&cell->before, &cell->after);
    cell->mass = capacity;
    if (!steps_f) return;
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) cell->after.even[k] = -cell->after.even[k];
    cell->mass += duet_total(f);
}

DUET_KERNEL_INLINE void duet_base_after(const duet_vec *coefficient, const duet_scalar_cell *cell,
                                        duet_vec *base) {
    duet_even_odd parts = cell->after;
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) parts.even[k] += duet_resting_weight(coefficient, duet_forward(k));
    duet_recombine(&parts, cell->mass, base);
}

/* A base falls this low only past the speeds that the lattice is good for. The range may then not hold. */
DUET_KERNEL_INLINE duet_vec duet_positive_base(const duet_vec *coefficient, int i, duet_vec base) {
    return duet_larger(base, (duet_real)0.125 * duet_resting_weight(coefficient, i));
}

#endif
