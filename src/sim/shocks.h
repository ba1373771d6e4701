/* Keeps a flow quiet where something changes at once: at its start, at a break in a signal, and after a
 * write. */
#ifndef DUET_SIM_SHOCKS_H
#define DUET_SIM_SHOCKS_H

#include "sim/simulation.h"

/* Before steps are taken from a recorded one. */
duet_status duet_prepare_to_step(duet_simulation *simulation, duet_error *err);

/* The first step, from the present one on, that is to be left by a smoothing step; or DUET_NEVER. */
uint64_t duet_next_smoothing(const duet_simulation *simulation);

/* The run cannot go back past the present step, since a field was written there. */
void duet_forget_the_way(duet_simulation *simulation);

#endif
