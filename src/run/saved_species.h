/* What a checkpoint holds of several species, or of reactions, besides arrays. Others have none of it. */
#ifndef DUET_RUN_SAVED_SPECIES_H
#define DUET_RUN_SAVED_SPECIES_H

#include "sim/simulation.h"
#include "store/checkpoint.h"

enum { DUET_MOST_SPECIES_LISTS = 3 };

/* Appends to the lists, which own their values. */
duet_status duet_save_species(duet_simulation *simulation, duet_number_list *lists, size_t *count,
                              duet_error *err);

/* In this order: before the solver is prepared, before it is attached, and once the state to go back to is
 * open. The first two are false if the checkpoint does not fit. */
bool duet_restore_species_scales(duet_problem *problem, const duet_checkpoint *checkpoint);
bool duet_restore_species_links(duet_solver *solver, const duet_checkpoint *checkpoint);
duet_status duet_restore_good_species(duet_simulation *simulation, const duet_checkpoint *checkpoint,
                                      duet_error *err);

#endif
