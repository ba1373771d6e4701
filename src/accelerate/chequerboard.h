/* The lattice conserves a momentum whose sign flips from cell to cell and from step to step: Zanetti (1989),
 * Phys. Rev. A 40, 1539. Inlets and moving walls feed it, and it shows as a ripple in velocities and forces.
 */
#ifndef DUET_ACCELERATE_CHEQUERBOARD_H
#define DUET_ACCELERATE_CHEQUERBOARD_H

#include "lattice/solver.h"

/* The mean of the last two steps is free of it. That is also half a step earlier, so this is for a flow whose
 * time means nothing, after a step that was taken by itself. */
duet_status duet_average_steps(duet_solver *solver, duet_error *err);

/* Takes one step that removes it, and keeps the time. */
duet_status duet_take_smoothing_step(duet_solver *solver, bool record, duet_error *err);

/* The same, but the species neither react nor renew their lift. */
duet_status duet_smooth_uncoupled(duet_solver *solver, bool record, duet_error *err);

bool duet_may_chequer(const duet_solver *solver);

#endif
