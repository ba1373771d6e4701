/* What joins the lattices of a case's species. Each has a lattice of its own, with the same flow. Every few
 * steps, one job visits them all: it lets them react, and sums their buoyancy. Lattice units throughout. */
#ifndef DUET_KERNELS_COUPLING_H
#define DUET_KERNELS_COUPLING_H

#include "kernels/jobs.h"
#include "kernels/params.h"

enum { DUET_MOST_SPECIES = 16, DUET_MOST_REACTIONS = 16, DUET_MOST_TERMS = 8 };

/* One species in a reaction, with its coefficient on each side of the arrow. */
typedef struct {
    int32_t species, consumed, produced;
    double half_saturation; /* above 0, the forward rate follows c / (this + c) */
} duet_reaction_term;

typedef struct {
    double rate, reverse_rate;
    int32_t term_count;
    bool is_source; /* of its one species: the rate is then that one's DUET_REACTING_SOURCE */
    duet_reaction_term terms[DUET_MOST_TERMS];
} duet_reaction;

/* Reactions are listed in this order. */
enum { DUET_IN_FLUID, DUET_INSTANT_IN_FLUID, DUET_ON_WALLS, DUET_INSTANT_ON_WALLS, DUET_REACTION_KINDS };

typedef enum {
    DUET_START_LIFT,    /* from the fields */
    DUET_COUPLE,        /* the populations react, and give the lift of the coming steps */
    DUET_SHOW_REACTIONS /* the recorded fields react, up to the present step */
} duet_coupling_task;

typedef struct {
    duet_job job;
    duet_coupling_task task;
    int32_t species_count, first_reaction[DUET_REACTION_KINDS + 1];
    double lag;       /* the steps for which they have yet to react; to show, it may be negative */
    double steps;     /* the same; but to show, at least half an interval */
    double foresight; /* the share of the lift's last change that it is expected to make again */
    double lifts[DUET_MOST_SPECIES];       /* each one's buoyancy over the lattice's */
    double negligible[DUET_MOST_SPECIES];  /* of each that reacts: values that are no more than rounding */
    double unimportant[DUET_MOST_SPECIES]; /* of every one, above 0: below this, only absolute errors count */
    bool is_stiff;
    bool has_thin_fronts; /* where the reactions outrun diffusion across a cell */
    duet_reaction reactions[DUET_MOST_REACTIONS];
} duet_coupling;

/* What the job finds behind the first species' block. */
typedef struct duet_species_table {
    duet_coupling coupling;
    int32_t copies[DUET_MOST_SPECIES];
    duet_params blocks[DUET_MOST_SPECIES];
} duet_species_table;

#endif
