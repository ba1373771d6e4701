/* What a checkpoint holds of solids that conduct: whether their capacities were the true ones. */
#ifndef DUET_RUN_SAVED_STORAGE_H
#define DUET_RUN_SAVED_STORAGE_H

#include "sim/simulation.h"
#include "store/checkpoint.h"

/* Appends one list, which owns its values, if there are any such solids. */
duet_status duet_save_storage(const duet_problem *problem, duet_number_list *lists, size_t *count,
                              duet_error *err);

/* A run goes on with the capacities that it has had, or is refused. */
duet_status duet_saved_storage(const duet_checkpoint *checkpoint, const duet_case *spec,
                               duet_initial_state *initial, duet_error *err);

#endif
