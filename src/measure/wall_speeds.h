/* How fast walls move, from what the lattice has them take up. */
#ifndef DUET_MEASURE_WALL_SPEEDS_H
#define DUET_MEASURE_WALL_SPEEDS_H

#include "lattice/solver.h"

/* In cells and the case's unit of time. A speed is above 0 where the solid grows. */
typedef struct {
    size_t *cells; /* near the walls that react */
    double *speeds;
    size_t count;
    double net, gross;       /* the solid's gain, and the sum of the sizes of all its parts */
    double fastest, typical; /* the second weights each speed by itself */
} duet_wall_speeds;

/* `solver` is the first species', at a recorded step. Release *out whatever the status. */
duet_status duet_find_wall_speeds(duet_solver *solver, duet_wall_speeds *out, duet_error *err);
void duet_wall_speeds_free(duet_wall_speeds *speeds);

/* Moves the levels for that time. With a `gain`, in cells, the speeds are adjusted to bring just that. */
void duet_move_walls(const duet_wall_speeds *speeds, double time, const double *gain, double *levels);

#endif
