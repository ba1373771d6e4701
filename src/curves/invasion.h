/* One fluid displaces another, ever so slowly. Its menisci are arcs of one curvature that meet the walls at
 * the contact angle, and they burst, touch and overlap as in Cieplak & Robbins (1988), Phys. Rev. Lett. 60,
 * 2042. The curvature rises only when none can move without that. */
#ifndef DUET_CURVES_INVASION_H
#define DUET_CURVES_INVASION_H

#include "curves/shore.h"
#include "problem/field.h"

/* A level is one equilibrium. Solid cells are never reached. */
enum { DUET_HELD_AT_START = -1, DUET_NEVER_REACHED = INT32_MAX };

typedef struct {
    duet_side_name entrance; /* left for the second fluid, right for the first; the other is the exit */
    duet_cells cosines;      /* of the second fluid's contact angle, beside each wall */
    double least_curvature;  /* at which it starts */
    bool pauses;             /* a level also ends at each throat that a jump passes */
    int32_t *levels;         /* of each cell: that at which the invader takes it */
    double *curvatures;      /* of each level, positive where the invader bulges; for free() */
    int32_t level_count;
} duet_invasion;

static inline duet_side_name duet_exit_of(const duet_invasion *invasion) {
    return invasion->entrance == DUET_LEFT ? DUET_RIGHT : DUET_LEFT;
}

/* Each of `levels` comes in as one of the two constants above. */
duet_status duet_invade(const duet_shore *shore, duet_invasion *invasion, duet_error *err);

#endif
