/* What drives a Darcy flow at one time: sides, wells, recharge, the body force and buoyancy. */
#ifndef DUET_DARCY_FORCING_H
#define DUET_DARCY_FORCING_H

#include "darcy/volumes.h"

/* Of Alexander's two-stage method: see storage.c. */
#define DUET_STAGE_FRACTION 0.29289321881345247560

/* How the signals are sampled in the step from `from` to `to`. */
typedef struct {
    enum { DUET_AT_END, DUET_STEP_MEAN, DUET_FIRST_STAGE, DUET_SECOND_STAGE } kind;
    double from, to;
} duet_sampling;

/* Starts as {0}. */
typedef struct {
    double *fall;     /* along each face, besides its cells' potentials; or the flux, where that is set */
    double *wells;    /* into each of the wells' cells */
    double *recharge; /* into each cell; NULL if there is none */
} duet_forcing;

/* `scalar` is that of each cell, and only read if it is buoyant. Refuses a sealed region that does not
 * balance. */
duet_status duet_forcing_find(const duet_volumes *volumes, duet_sampling when, const double *scalar,
                              duet_forcing *forcing, duet_error *err);
void duet_forcing_free(duet_forcing *forcing);

/* A signal at the centre of each cell, times a scale. It is 0 in solids. */
duet_status duet_sample_cells(const duet_volumes *volumes, const duet_value *signal, duet_sampling when,
                              double scale, double *values, duet_error *err);

/* Of the potential across half a cell, from the body force. */
double duet_half_cell_fall(const duet_problem *problem, int axis);

/* NaN where it is undefined. */
double duet_sample_signal(const duet_value *signal, const double at[2], duet_sampling when);

#endif
