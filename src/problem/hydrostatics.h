/* A uniform body force that walls or pressure sides hold up moves nothing: it only adds a linear part to the
 * pressure. On the lattice that part would compress the fluid, and set the time step. So the lattice has
 * neither, and the part is added to what is read. */
#ifndef DUET_PROBLEM_HYDROSTATICS_H
#define DUET_PROBLEM_HYDROSTATICS_H

#include "problem/problem.h"

duet_hydrostatics duet_find_hydrostatics(const duet_problem *problem);

/* At a place in the case's units. */
static inline double duet_hydrostatic_pressure(const duet_hydrostatics *part, double x, double y) {
    return part->slope[0] * (x - part->centre[0]) + part->slope[1] * (y - part->centre[1]);
}

/* What a side's own pressure exceeds the lattice's by. An outflow is hydrostatic, and 0 in the mean. */
static inline double duet_hydrostatic_on_side(const duet_hydrostatics *part, const duet_condition *condition,
                                              const double at[2]) {
    return condition->flow == DUET_OUTFLOW ? -part->on_outflow
                                           : duet_hydrostatic_pressure(part, at[0], at[1]);
}

/* What is left of flow.acceleration to move the fluid. */
static inline double duet_net_acceleration(const duet_problem *problem, const duet_hydrostatics *part,
                                           int axis) {
    const double all = problem->spec->flow.acceleration[axis], density = problem->spec->flow.density;
    return part->slope[axis] == density * all ? 0 : all - part->slope[axis] / density;
}

/* What the lattice lacks of a field at a cell's centre: 0, but for the pressure and the head. */
double duet_hydrostatic_in(const duet_problem *problem, const duet_field *field, size_t x, size_t y);

/* The initial pressure without that part, or the one number that the case gives for its level. */
duet_status duet_initial_pressure_cells(const duet_problem *problem, const duet_hydrostatics *part,
                                        duet_cells *out, duet_error *err);

#endif
