/* Which way each cell's wall truly faces, so that a contact angle holds on a staircase as on a straight wall.
 */
#ifndef DUET_SOLVER_WETTING_H
#define DUET_SOLVER_WETTING_H

#include "solver/solver.h"

/* Fills the DUET_WETTING fields. */
duet_status duet_write_wetting(duet_solver *solver, duet_error *err);

#endif
