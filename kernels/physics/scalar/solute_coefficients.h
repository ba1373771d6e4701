/* The constants of a solute in two fluids. They take the places of a single fluid's scalar. */
#ifndef DUET_PHYSICS_SCALAR_SOLUTE_COEFFICIENTS_H
#define DUET_PHYSICS_SCALAR_SOLUTE_COEFFICIENTS_H

#include "kernels/coefficients.h"

#include <assert.h>

/* See solute.h. The rich fluid is the one with the greater capacity. */
enum {
    DUET_LIGHT_CAPACITY = DUET_SCALAR_HALF_ONE_MINUS_OMEGA_EVEN,
    DUET_CAPACITY_DIFFERENCE, /* from there to the heavier fluid */
    DUET_PER_CAPACITY, /* two: from a side's value to the level, in the lighter and the heavier fluid */
    DUET_CROSSING = DUET_PER_CAPACITY + 2,      /* two: with them, x a + y b is above 0 on the poor side */
    DUET_RICH_CONDUCTIVITY = DUET_CROSSING + 2, /* two: at no capacity, and for each unit of it */
    DUET_POOR_RESISTIVITY = DUET_RICH_CONDUCTIVITY + 2, /* likewise */
    DUET_CONDUCTIVITY_UNIT = DUET_POOR_RESISTIVITY + 2, /* of those four, in cells^2 a step */
    DUET_SOLUTE_DECAY,                                  /* the share that a step takes */
    DUET_SOLUTE_SOURCE,                                 /* what a step adds */
    DUET_SOLUTE_IS_EXCLUDED                             /* 1 if one fluid holds none, and otherwise 0 */
};
static_assert((int)DUET_SOLUTE_IS_EXCLUDED < (int)DUET_RETARDATION, "the block has room for them");

/* Where the partition is 0, a cell with less of the first fluid than this holds nothing. Rounding and
 * compression leave traces of that fluid all through the second, and the solute would follow them. */
#define DUET_EXCLUDING_SHARE 1e-3

/* In cells^2 a step. Above it, a link would have to pass more than its share of a cell. */
#define DUET_MOST_SOLUTE_DIFFUSIVITY 0.1

#endif
