/* Fills the arrays that hold numbers for the cells beside walls. */
#ifndef DUET_LATTICE_WALL_NUMBERS_H
#define DUET_LATTICE_WALL_NUMBERS_H

#include "lattice/solver.h"

enum { DUET_MOST_WALL_NUMBERS = 5 };

/* Neighbouring arrays, and what gives their values in a fluid cell with walls. Those start at 0. */
typedef struct {
    duet_cell_array first;
    int count;
    duet_status (*find)(const void *context, size_t x, size_t y, unsigned walls, double *values,
                        duet_error *err);
    const void *context;
    bool is_thread_safe; /* and cannot fail */
    bool has_conductors; /* those solids have values too */
} duet_wall_arrays;

/* Skips those that the lattice does not have. */
duet_status duet_solver_write_walls(duet_solver *solver, const duet_wall_arrays *arrays, duet_error *err);

/* Those of kernels/physics/walls.h. */
duet_status duet_write_wall_numbers(duet_solver *solver, duet_error *err);

#endif
