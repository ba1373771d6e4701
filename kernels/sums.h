/* What the monitor finds in each row, and how such findings combine. */
#ifndef DUET_KERNELS_SUMS_H
#define DUET_KERNELS_SUMS_H

#include "kernels/d2q9.h"

#include <float.h>
#include <stdint.h>

/* Of two fluids: the fields' sums, weighted by the recorded phase or by how far a cell lies within either
 * fluid. */
enum {
    DUET_SUM_COMPOSITION,
    DUET_SUM_PHASE_UX = DUET_SUM_COMPOSITION + 2,
    DUET_SUM_PHASE_UY,
    DUET_SUM_BULK, /* where the recorded phase is 0, then where it is 1 */
    DUET_SUM_BULK_DENSITY = DUET_SUM_BULK + 2,
    DUET_SUM_SIDE = DUET_SUM_BULK_DENSITY + 2, /* weighted by the side of the interface that a cell is on */
    DUET_SUM_SIDE_UX,
    DUET_SUM_SIDE_UY,
    DUET_SUM_SOLUTE,
    DUET_FLUID_SUMS
};

/* The side goes from 0 to 1 over the middle third of the phase, which is two cells of an interface of six. */
#define DUET_SIDE_STEEPNESS 3.0

/* Sums and extremes over the fluid cells of one row. */
typedef struct {
    double density, ux, uy, scalar, capacity;
    double density_squared, speed_squared, scalar_squared, velocity_change,
        scalar_change; /* the changes are squared too */
    double fluids[DUET_FLUID_SUMS];
    double wall_flux, wall_uptake; /* all that solids took in the step, and the reactions' part of it */
    double mass, mass_x, mass_xx;  /* beyond that at rest, and its moments about x = 0 */
    double compressed_scalar;      /* what that mass holds */
    double max_speed_squared, scalar_min, scalar_max;
    int32_t fastest_x, broken_x;   /* broken_x is the first cell that is not finite, or INT32_MAX */
    double solute_min, solute_max; /* in two fluids */
    double scalar_growth;          /* of the sum of its squares, with `scalar_change` */
} duet_row_sums;

DUET_INLINE duet_row_sums duet_no_sums(void) {
    const duet_row_sums sums = {0, 0, 0, 0, 0, 0,       0,        0, 0,         0,       {0},      0, 0,
                                0, 0, 0, 0, 0, DBL_MAX, -DBL_MAX, 0, INT32_MAX, DBL_MAX, -DBL_MAX, 0};
    return sums;
}

DUET_INLINE void duet_merge_sums(duet_row_sums *sums, const duet_row_sums *more) {
    sums->density += more->density;
    sums->mass += more->mass;
    sums->mass_x += more->mass_x;
    sums->mass_xx += more->mass_xx;
    sums->compressed_scalar += more->compressed_scalar;
    sums->ux += more->ux;
    sums->uy += more->uy;
    sums->scalar += more->scalar;
    sums->capacity += more->capacity;
    for (int i = 0; i < DUET_FLUID_SUMS; i++) sums->fluids[i] += more->fluids[i];
    sums->wall_flux += more->wall_flux;
    sums->wall_uptake += more->wall_uptake;
    sums->density_squared += more->density_squared;
    sums->speed_squared += more->speed_squared;
    sums->scalar_squared += more->scalar_squared;
    sums->velocity_change += more->velocity_change;
    sums->scalar_change += more->scalar_change;
    sums->scalar_growth += more->scalar_growth;
    if (more->max_speed_squared > sums->max_speed_squared) {
        sums->max_speed_squared = more->max_speed_squared;
        sums->fastest_x = more->fastest_x;
    }
    if (more->scalar_min < sums->scalar_min) sums->scalar_min = more->scalar_min;
    if (more->scalar_max > sums->scalar_max) sums->scalar_max = more->scalar_max;
    if (more->solute_min < sums->solute_min) sums->solute_min = more->solute_min;
    if (more->solute_max > sums->solute_max) sums->solute_max = more->solute_max;
    if (more->broken_x < sums->broken_x) sums->broken_x = more->broken_x;
}

#endif
