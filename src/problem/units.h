/* The lattice's units, in those of the case. */
#ifndef DUET_PROBLEM_UNITS_H
#define DUET_PROBLEM_UNITS_H

#include "problem/problem.h"

#define DUET_DARCY 9.869233e-13 /* m^2 */

/* What 1 on the lattice is in the case's units. */
typedef struct {
    double dx, dt;   /* dt is the stage's own */
    double velocity; /* of the flow's fields, which keep their units when frozen */
    double pressure; /* for a lattice density of 1 */
    double viscosity, acceleration, diffusivity;
} duet_units;

duet_units duet_units_of(const duet_problem *problem, const duet_stage *stage);

/* Those of any stage that steps the flow. */
duet_units duet_flow_units(const duet_problem *problem);

/* Every cell is so much tighter than its size that viscous shear and inertia do not matter, or the case
 * describes an aquifer. */
bool duet_is_darcy_flow(const duet_problem *problem);

double duet_lattice_viscosity(const duet_problem *problem);
double duet_lattice_tension(const duet_problem *problem); /* where the heavier fluid's density is 1 */
double duet_flow_magic(const duet_problem *problem);

typedef struct {
    double even, odd;
} duet_relaxation_times;

#endif
