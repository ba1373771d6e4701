/* The constants of the collisions, with weights folded in. An omega is a relaxation rate, 1 / tau. */
#ifndef DUET_KERNELS_COEFFICIENTS_H
#define DUET_KERNELS_COEFFICIENTS_H

enum {
    /* The flow. */
    DUET_HALF_ONE_MINUS_OMEGA_EVEN,
    DUET_AXIS_EVEN,       /* even omega / 9 */
    DUET_DIAGONAL_EVEN,   /* even omega / 36 */
    DUET_AXIS_STRESS,     /* even omega / 2 */
    DUET_DIAGONAL_STRESS, /* even omega / 8 */
    DUET_FORCE_EVEN,      /* 4 / even omega - 2 */
    DUET_QUARTER_ONE_MINUS_OMEGA_ODD,
    DUET_DIAGONAL_ODD, /* odd omega / 12 */
    DUET_FORCE_ODD,    /* (1 - odd omega / 2) / 6 */
    DUET_HALF_FORCE_X,
    DUET_HALF_FORCE_Y,
    DUET_HALF_BUOYANCY_X,
    DUET_HALF_BUOYANCY_Y,

    /* A scalar. */
    DUET_SCALAR_HALF_ONE_MINUS_OMEGA_EVEN, /* times what a step's decay keeps */
    DUET_SCALAR_OMEGA_EVEN,
    DUET_SCALAR_KEPT,
    DUET_SCALAR_HALF_LOST,   /* half of 1 less that */
    DUET_SCALAR_POROSITY,    /* where it is uniform */
    DUET_SCALAR_DIFFUSIVITY, /* likewise: times the porosity, over the scalar's weight */
    DUET_SCALAR_WEIGHT,      /* on each axis, at rest */
    DUET_SCALAR_DIAGONAL_WEIGHT,
    DUET_SCALAR_PER_WEIGHT, /* one over each */
    DUET_SCALAR_PER_DIAGONAL_WEIGHT,
    DUET_SCALAR_WEIGHT_RATIO,   /* the first over the second */
    DUET_SCALAR_DIAGONALS_COST, /* twice the second over the first */
    DUET_SCALAR_MOST_SHARE,     /* of the diagonals, for each unit of the whole */
    DUET_SCALAR_SPEED_DAMPING,  /* 1.2 over the diffusivity */
    DUET_SCALAR_BASE_LOSS,      /* twice the most that an axis loses of it, for each unit of u^2 */
    DUET_SCALAR_LOW,            /* the ends of its range, and by how much they may have been misjudged */
    DUET_SCALAR_HIGH,
    DUET_SCALAR_MARGIN,
    DUET_SCALAR_MAGIC,
    DUET_RETARDATION,
    DUET_HALF_DECAY,
    DUET_MOLECULAR, /* these three: a diffusivity or dispersivity over the scalar's weight */
    DUET_LONGITUDINAL,
    DUET_TRANSVERSE,
    DUET_TAYLOR, /* likewise, for each unit of u^2 */

    /* Fifteen belong to the kind of flow, whose own header numbers them from here. */
    DUET_FIRST_OWN_COEFFICIENT,

    /* Curved walls. */
    DUET_WALL_MOMENTUM = DUET_FIRST_OWN_COEFFICIENT + 15, /* even omega / 2 - 1 */
    DUET_WALL_DIAGONALS,
    DUET_WALL_FLOW_RATE, /* the share of the velocity that a wall holds back which is recorded all the same */

    /* See physics/flow/trt.h and regularized.h. */
    DUET_SOUND_DAMPING, /* 9/5 (1 - resting omega / even omega) */
    DUET_GHOST_SHIFT,   /* (ghost's omega / even omega - 1) / 20 */
    DUET_FRAME_SHIFT,   /* (1 - odd omega / even omega) / 8 */

    /* See physics/scalar/ports.h. */
    DUET_SOLID_WEIGHT,
    DUET_CUT_WEIGHT,
    DUET_SCALAR_TIME,      /* 1 / the scalar's even omega */
    DUET_FIRST_PORT_LIMIT, /* of d, in frame 0 */
    DUET_COEFFICIENT_COUNT,

    DUET_PROPERTIES = DUET_TAYLOR - DUET_RETARDATION, /* so many may vary from cell to cell */
    DUET_TRT_COEFFICIENTS = DUET_HALF_FORCE_X /* so many follow from the flow's two relaxation times */
};

/* The ends of a scalar's range lie this share of its margin further out. Tails fall more steeply than the
 * lattice can follow, and would otherwise be limited until they underflow. */
#define DUET_NEGLIGIBLE_SHARE 1e-9

/* By so much that limit rises in a step. */
#define DUET_PORT_RAMP 0.125

#endif
