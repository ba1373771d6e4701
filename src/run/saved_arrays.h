/* The arrays of a simulation that a checkpoint holds: its solvers', and then those of the state to go back
 * to. */
#ifndef DUET_RUN_SAVED_ARRAYS_H
#define DUET_RUN_SAVED_ARRAYS_H

#include "sim/simulation.h"
#include "store/checkpoint.h"

enum { DUET_MOST_SAVED_ARRAYS = 2 * (DUET_ARRAY_COUNT + 13 * DUET_MOST_SPECIES) };

typedef struct {
    duet_simulation *simulation;
    duet_transfer way;
    size_t count;
    struct {
        int array;
        size_t species;
        bool is_good;
        char name[48];
    } items[DUET_MOST_SAVED_ARRAYS];
    const char *names[DUET_MOST_SAVED_ARRAYS];
} duet_saved_arrays;

void duet_list_saved_arrays(duet_simulation *simulation, duet_transfer way, duet_saved_arrays *out);
duet_row_mover duet_saved_array_mover(duet_saved_arrays *arrays);

/* NULL for the fixed numbers per cell, which are made again from the case. */
const char *duet_saved_name_of(int array);

#endif
