/* The constants of the phase field. The heavier fluid's density is 1. */
#ifndef DUET_PHYSICS_FLOW_PHASE_FIELD_COEFFICIENTS_H
#define DUET_PHYSICS_FLOW_PHASE_FIELD_COEFFICIENTS_H

#include "kernels/coefficients.h"

#include <assert.h>

enum {
    /* See interface.h. */
    DUET_LIGHT_DENSITY = DUET_FIRST_OWN_COEFFICIENT,
    DUET_TAIL_STEEPNESS,
    DUET_CELL_AVERAGING,
    DUET_SCALED_TENSION, /* the tension over 12 times a flat interface's energy */
    DUET_DEPTH_PRESSURE, /* the heavier fluid's excess, from the curvature between floor and roof, over 12 */

    /* See phase_field.h. */
    DUET_FLUIDITY, /* 1 / (6 x the lighter fluid's dynamic viscosity) */
    DUET_FLUIDITY_DIFFERENCE,
    DUET_THICK_SHARE, /* the thicker fluid's share, times the root of the least that it adds to 1 / fluidity,
                       */
    DUET_THICK_SHARE_DIFFERENCE, /* in the lighter fluid and from there to the heavier */
    DUET_RESTING_SHARE,          /* how much the resting population counts in the pressure */
    DUET_DEPTH_DRAG,             /* 6 x the lighter fluid's dynamic viscosity / depth^2 */
    DUET_DEPTH_DRAG_DIFFERENCE,

    /* See phase_transport.h. */
    DUET_FLUX_MEMORY,
    DUET_SCALED_MOBILITY, /* (1 - that) x mobility / 6 */
    DUET_SETTLING         /* likewise, for each unit of half the acceleration */
};
static_assert((int)DUET_SETTLING < (int)DUET_WALL_MOMENTUM, "the block has room for them");

/* See pure_fluid.h. They take the places of TRT's. Those that come in twos are of the lighter fluid first. */
enum {
    DUET_LIGHT_VOLUME = DUET_AXIS_EVEN,
    DUET_PURE_PRESSURE,                       /* 9 / (5 + 4 x the resting share) */
    DUET_PURE_VISCOSITY,                      /* 6 x the dynamic one */
    DUET_PURE_TRACE = DUET_PURE_VISCOSITY + 2 /* the root of the other fluid's largest share */
};
static_assert((int)DUET_PURE_TRACE + 1 < (int)DUET_TRT_COEFFICIENTS, "the block has room for them");

/* The profile's steepness in its tails, times its width; and the share by which it is less half-way. Steeper
 * tails would let the lattice hold an interface, and gentler ones would let drops attract each other. */
#define DUET_PROFILE_TAIL 4.8
#define DUET_PROFILE_DIP (7.0 / 12)

/* A wall's energy fades out where c (1 - c) is under the square of this. Otherwise it would draw fluid into
 * pits far ahead of a front. */
#define DUET_WETTING_FRINGE 0.25

#endif
