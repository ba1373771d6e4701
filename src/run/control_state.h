/* What the control of a run has chosen and seen, as a checkpoint's list of numbers. All are 0 in a run that
 * has none. */
#ifndef DUET_RUN_CONTROL_STATE_H
#define DUET_RUN_CONTROL_STATE_H

#include "sim/simulation.h"
#include "store/migrate.h"

void duet_list_control(const duet_simulation *simulation, double numbers[DUET_CONTROL_NUMBERS]);

void duet_restore_control_scales(const double *numbers, duet_scales *scales);

/* For a simulation that has its solver. The arrays of any good state are then still to be read. */
duet_status duet_restore_control(duet_simulation *simulation, const double *numbers,
                                 const duet_number_list *good_links, duet_error *err);

#endif
