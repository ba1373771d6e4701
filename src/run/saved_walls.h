/* What a checkpoint holds of walls that grow. Other cases have none of it. */
#ifndef DUET_RUN_SAVED_WALLS_H
#define DUET_RUN_SAVED_WALLS_H

#include "sim/simulation.h"
#include "store/checkpoint.h"

enum { DUET_MOST_WALL_LISTS = 5 };

/* Appends to the lists, which own their values. */
duet_status duet_save_walls(const duet_problem *problem, duet_number_list *lists, size_t *count,
                            duet_error *err);

/* What the problem is planned with. */
void duet_saved_walls(const duet_checkpoint *checkpoint, duet_initial_state *initial);

/* The rest, once it has been. */
duet_status duet_restore_walls(duet_problem *problem, const duet_checkpoint *checkpoint, duet_error *err);

#endif
