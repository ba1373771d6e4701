/* What a solid's condition on the scalar does to the cell beside it. */
#ifndef DUET_LATTICE_WALL_EXCHANGE_H
#define DUET_LATTICE_WALL_EXCHANGE_H

#include "geometry/surface.h"
#include "problem/cells.h"
#include "problem/units.h"

/* In cells: keeps a conductance within what single precision can hold beside the cell's own capacity. */
#define DUET_NEAREST_WALL 0.005

typedef struct {
    const duet_problem *problem;
    duet_units units;
    duet_cells capacity, conduction, reaction; /* see duet_capacity_cells */
} duet_exchange_setting;

/* Release *out whatever the status. */
duet_status duet_exchange_open(const duet_problem *problem, const duet_stage *stage,
                               duet_exchange_setting *out, duet_error *err);
void duet_exchange_close(duet_exchange_setting *setting);

/* In a step, the cell gains scale x (signal - offset) - conductance x c. Lattice units, but for the signal.
 */
typedef struct {
    const duet_value *signal; /* NULL if the face is sealed */
    double at[2], scale, offset, conductance;
    double fluid_share; /* see duet_wall_numbers */
    bool reacts;
} duet_face_exchange;

/* Thread-safe unless a condition is an expression. */
duet_status duet_exchange_through(const duet_exchange_setting *setting, duet_wall_link face,
                                  duet_face_exchange *out, duet_error *err);

/* A condition's transfer coefficient or reaction rate at a place. */
duet_status duet_transfer_speed(const duet_condition *condition, const double at[2], double *speed,
                                duet_error *err);

/* NULL for a side. */
const duet_condition *duet_condition_of_wall(const duet_case *spec, size_t shape);

#endif
