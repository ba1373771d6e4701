/* What a solver's links hold, as a table of numbers. Links go by key, so the table does not depend on how a
 * back end or a release numbers them. With a solute in two fluids, a second row of each link is for that. */
#ifndef DUET_LATTICE_LINK_STATE_H
#define DUET_LATTICE_LINK_STATE_H

#include "lattice/solver.h"

enum {
    DUET_LINK_KEY,
    DUET_LINK_FROZEN_INFLOW,
    DUET_LINK_VOLUME,
    DUET_LINK_SCALAR,
    DUET_LINK_MOMENTUM,
    DUET_LINK_PASSED,
    DUET_LINK_COLUMNS
};

/* *table is for free(), and *count is of its values. */
duet_status duet_list_links(duet_solver *solver, double **table, size_t *count, duet_error *err);

/* Into the host's links and tallies. False if a frozen flow passes a link that is no longer special. */
bool duet_restore_links(duet_solver *solver, const double *table, size_t count);

#endif
