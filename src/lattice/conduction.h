/* The numbers of kernels/physics/scalar/ports.h. */
#ifndef DUET_LATTICE_CONDUCTION_H
#define DUET_LATTICE_CONDUCTION_H

#include "lattice/solver.h"

/* Both follow the scalar's own. */
void duet_set_port_coefficients(const duet_problem *problem, double *coefficient);
duet_status duet_write_ports(duet_solver *solver, duet_error *err);

/* By this step of the stage, the links have their whole conductance and their fluxes have followed. A steady
 * field does not show that. */
double duet_steps_to_open_ports(const duet_solver *solver);

/* Puts the solids' sources beside the fluid's. */
duet_status duet_add_solid_sources(const duet_problem *problem, duet_cells *sources, duet_error *err);

#endif
