/* The constants of phase_field.h and wetting.h. */
#ifndef DUET_PHYSICS_FLOW_PHASE_FIELD_COEFFICIENTS_H
#define DUET_PHYSICS_FLOW_PHASE_FIELD_COEFFICIENTS_H

#include "kernels/coefficients.h"

#include <assert.h>

/* This near a pure fluid a wall is neutral, or it would draw the other into corners far ahead of a front. At
 * 0.03, a film still creeps along rough walls. */
#define DUET_NEUTRAL_PHASE 0.05

enum {
    DUET_LIGHT_DENSITY = DUET_FIRST_OWN_COEFFICIENT,
    DUET_HALF_DENSITY_DIFFERENCE, /* from that to 1 */
    DUET_FLUIDITY,                /* 1 / (6 x the lighter fluid's dynamic viscosity) */
    DUET_FLUIDITY_DIFFERENCE,
    DUET_FLUIDITY_STEEPNESS, /* how many times as fast as c it changes, half-way */
    DUET_MOST_FLUIDITY,      /* likewise of the least kinematic viscosity */
    DUET_SCALED_BETA,        /* these two give the chemical potential over 24 */
    DUET_SCALED_KAPPA,
    DUET_PHASE_ONE_MINUS_OMEGA, /* of g's even omega */
    DUET_PHASE_REST,            /* that omega / 36 */
    DUET_SHARPENING             /* g's odd omega x mobility / (3 width) */
};
static_assert((int)DUET_SHARPENING < (int)DUET_COEFFICIENT_COUNT, "the block has room for them");

#endif
