/* Every wall is half-way bounce-back, which conserves exactly. What its true surface does besides, the cell
 * beside it gets from a few numbers, which src/lattice/wall_force.c and wall_exchange.c work out. Both forms
 * are Duet's own.
 *
 * Where the numbers are 0, each function here leaves every bit as it was, so a traversal may skip it. */
#ifndef DUET_PHYSICS_WALLS_H
#define DUET_PHYSICS_WALLS_H

#include "kernels/physics/flow/trt.h"

typedef struct {
    unsigned kinds;                      /* those that may not be 0 */
    duet_vec of_stretch[2], of_shear[2]; /* see duet_held_back */
    duet_vec rate, loss;  /* in a step, the walls take the rate times what the cell holds, plus the loss */
    duet_vec fluid_share; /* of the resistance to that, the part that is diffusion's and not the surface's */
} duet_wall_numbers;

typedef struct {
    duet_vec stress[2], held_back[2];
    duet_vec flux, enhancement;
    duet_vec rise[2]; /* of a phase: see duet_open_rise */
} duet_wall_state;

/* The traceless momentum flux beyond equilibrium: xx less yy, which stretches, and xy, which shears. */
DUET_KERNEL_INLINE void duet_wall_stress(const duet_pairs *f, duet_vec jx, duet_vec jy, duet_vec *stress) {
    stress[0] = duet_fma(jy, jy, duet_fma(-jx, jx, f->sum[0] - f->sum[1]));
    stress[1] = duet_fma(-jx, jy, f->sum[2] - f->sum[3]);
}

/* A wall that is nearer than half-way holds the fluid back more, in proportion to the stress: to the stretch
 * on links along the axes, and to the shear on the diagonals. This is the velocity that it takes. */
DUET_KERNEL_INLINE duet_vec duet_held_back(const duet_wall_numbers *wall, const duet_vec *stress, int axis) {
    return duet_fma(wall->of_stretch[axis], stress[0],
                    duet_fma(wall->of_shear[axis], stress[1], duet_splat(0)));
}

DUET_KERNEL_INLINE void duet_add_wall_force(const duet_vec *coefficient, const duet_wall_numbers *wall,
                                            const duet_vec *stress, int axis, duet_odd_source *source) {
    source->half_momentum =
        duet_fma(coefficient[DUET_WALL_MOMENTUM], duet_held_back(wall, stress, axis), source->half_momentum);
    source->on_diagonals =
        duet_fma(wall->of_shear[axis], coefficient[DUET_WALL_DIAGONALS] * stress[1], duet_splat(0));
}

/* The numbers are made with the molecular diffusivity. This is by how much the walls' conductance grows when
 * dispersion raises it to `across`. */
DUET_KERNEL_INLINE duet_vec duet_wall_enhancement(const duet_wall_numbers *wall, duet_vec molecular,
                                                  duet_vec across) {
    return across / duet_fma(wall->fluid_share, molecular, ((duet_real)1 - wall->fluid_share) * across);
}

/* The step is implicit in the cell's own value, so no conductance can overshoot. */
DUET_KERNEL_INLINE duet_vec duet_wall_loss(const duet_wall_numbers *wall, duet_vec amount) {
    return duet_fma(wall->rate, amount, wall->loss);
}

DUET_KERNEL_INLINE duet_vec duet_enhance_loss(const duet_wall_numbers *wall, duet_vec enhancement,
                                              duet_vec loss) {
    return loss * enhancement / duet_fma(enhancement - (duet_real)1, wall->rate, duet_splat(1));
}

/* For a supply that varies in time, which the numbers cannot hold. */
DUET_KERNEL_INLINE void duet_add_wall_supply(duet_wall_numbers *wall, duet_vec supply) {
    wall->loss = duet_fma(wall->rate - (duet_real)1, supply, wall->loss);
}

#endif
