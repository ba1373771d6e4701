/* The domain's four sides, cell by cell. */
#ifndef DUET_PROBLEM_SIDES_H
#define DUET_PROBLEM_SIDES_H

#include "geometry/geometry.h"

static inline int duet_side_axis(int side) { return side / 2; }
static inline int duet_side_inward(int side) { return side % 2 ? -1 : 1; }

/* A fluid cell on a side that is not periodic. */
typedef struct {
    int side;
    size_t index; /* along the side */
    size_t cell[2];
    double at[2];                /* the middle of its face on the side */
    const duet_segment *segment; /* NULL where the side is left as wall */
} duet_edge_cell;

/* Start with `*edge` = DUET_BEFORE_FIRST_EDGE_CELL; false after the last. Visits a corner cell for each side.
 */
#define DUET_BEFORE_FIRST_EDGE_CELL ((duet_edge_cell){.index = SIZE_MAX})
bool duet_next_edge_cell(const duet_case *spec, const duet_geometry *geometry, duet_edge_cell *edge);

/* The segment that holds the centre of cell `index` of a side, or NULL. */
const duet_segment *duet_segment_at(const duet_case *spec, int side, size_t index);

/* Fluid cannot slide along the side at that cell. */
bool duet_holds_back(const duet_case *spec, int side, size_t index);

/* Nor does any cross it. */
bool duet_is_wall(const duet_condition *condition, int side);
bool duet_side_is_wall(const duet_case *spec, int side, size_t index);

bool duet_holds_pressure(const duet_condition *condition);

/* A velocity with a part across the side: an inlet, or an outlet at a set rate. */
bool duet_forces_flow(const duet_condition *condition, int side);

/* No fluid can enter or leave. */
bool duet_is_closed(const duet_case *spec);

/* The first velocity or pressure of a side or a shape that varies in time, or NULL. */
const duet_value *duet_varying_flow_signal(const duet_case *spec);

static inline bool duet_lets_fluid_pass(const duet_condition *condition, int side) {
    return duet_forces_flow(condition, side) || duet_holds_pressure(condition);
}

#endif
