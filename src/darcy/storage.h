/* Follows the potentials of an aquifer with storage through time. */
#ifndef DUET_DARCY_STORAGE_H
#define DUET_DARCY_STORAGE_H

#include "darcy/flow.h"

typedef struct {
    double from, length;  /* in time. Equal lengths share their equations */
    const double *start;  /* the potentials */
    const double *scalar; /* in its middle, if that is buoyant */
} duet_storage_step;

/* Leaves the flow with the potentials at the step's end, and with the mean fluxes and forcing over it. */
duet_status duet_take_storage_step(duet_darcy_flow *flow, duet_storage_step step, duet_error *err);

/* The flow at a time within a step that has been taken, and has led to `end`. */
duet_status duet_flow_within(duet_darcy_flow *flow, duet_storage_step step, const double *end, double time,
                             duet_error *err);

#endif
