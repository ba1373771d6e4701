/* What a problem keeps of its Darcy flow. It outlasts a change of the lattice's time step. */
#ifndef DUET_DARCY_STATE_H
#define DUET_DARCY_STATE_H

#include "darcy/seepage.h"
#include "darcy/storage.h"

/* The interval that the lattice is in. These are plain numbers, for a checkpoint, and arrays follow them. */
typedef struct {
    double end_step; /* infinite if the flow stays as it is */
    double from, length;

    double first_stored; /* volume */
} duet_interval_state;

typedef struct duet_seepage {
    duet_darcy_flow flow;
    bool varies;
    double longest_interval;

    duet_interval_state *interval;
    double *start, *end;    /* the potentials, with storage or Forchheimer's term; or NULL */
    double *earlier_scalar; /* at the interval's start, with buoyancy; or NULL */
    size_t memory_bytes;

    /* These follow from the rest. */
    double *scalar, *foreseen_scalar; /* now, and in the middle of the next interval */
    double *one_species;              /* room for its values, if there are several */
    duet_interval_state next;         /* once it is solved */
    bool is_solved;                   /* `flow` holds one that does not vary */
} duet_seepage;

/* Makes problem->seepage, if it is not there yet. */
duet_status duet_open_seepage(duet_problem *problem, duet_error *err);

/* From the recorded field into `scalar`, if that is buoyant. */
duet_status duet_read_buoyant_scalar(duet_solver *solver, duet_error *err);

/* The sum of storage times potential. */
double duet_volume_held(const duet_volumes *volumes, const double *potential);

/* time_steps.c: the longest interval that buoyancy allows, and the longest step that the fluxes do. */
double duet_buoyant_interval(const duet_seepage *seepage);
duet_carrying_step duet_longest_carrying_step(duet_seepage *seepage);

/* Whether steps of that length fall on the frames, and on the end or near it. */
bool duet_keeps_times(const duet_problem *problem, double dt);

/* carrying.c: gives the lattice the fluxes and the recharge of the present interval. */
duet_status duet_send_fluxes(duet_solver *solver, duet_error *err);

/* Sets each link's frozen_inflow for the flow as it is. */
duet_status duet_set_link_inflows(duet_solver *solver, duet_error *err);

/* To `scalar`, which the first species replaces. */
void duet_add_lift(duet_seepage *seepage, const duet_problem *species, duet_cells values);

#endif
