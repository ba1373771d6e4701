/* Solves for the potentials and fluxes that a forcing drives. */
#ifndef DUET_DARCY_FLOW_H
#define DUET_DARCY_FLOW_H

#include "darcy/forcing.h"
#include "darcy/matrix.h"

enum { DUET_KEPT_MATRICES = 12 };

typedef struct {
    duet_volumes volumes;
    duet_forcing forcing;
    double *potential, *flux; /* of each cell, and along each face */
    bool is_solved_often;
    double *excess;                    /* of each cell's inflow */
    double *conductance, *cell_fluxes; /* with Forchheimer's term: the slope of each face's flux, as it is */
    duet_darcy_matrix kept[DUET_KEPT_MATRICES]; /* the one used last comes first */
} duet_darcy_flow;

/* Release *flow whatever the status. */
duet_status duet_darcy_flow_open(const duet_problem *problem, bool is_solved_often, duet_darcy_flow *flow,
                                 duet_error *err);
void duet_darcy_flow_close(duet_darcy_flow *flow);

/* The fluxes that the potentials and the forcing give as they are. */
void duet_find_fluxes(duet_darcy_flow *flow);

/* Goes on from the potentials as they are, until each cell's inflow is its storage x storage_rate x
 * (potential - earlier). Without storage, `earlier` may be NULL. */
duet_status duet_balance_flow(duet_darcy_flow *flow, double storage_rate, const double *earlier,
                              duet_error *err);

#endif
