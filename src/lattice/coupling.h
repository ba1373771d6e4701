/* When the species of a solver's chain are coupled, and for how long they react: see kernels/coupling.h. Each
 * function takes the first species' solver, and does nothing in a case that needs no coupling. */
#ifndef DUET_LATTICE_COUPLING_H
#define DUET_LATTICE_COUPLING_H

#include "lattice/solver.h"

duet_status duet_write_reacting_walls(duet_solver *solver, duet_error *err);

/* Before the populations are set from the fields. */
duet_status duet_start_coupling(duet_solver *solver, duet_error *err);

/* Before a step. */
duet_status duet_couple_if_due(duet_solver *solver, duet_error *err);

/* Once, after a step that was recorded. */
duet_status duet_show_reactions(duet_solver *solver, duet_error *err);

#endif
