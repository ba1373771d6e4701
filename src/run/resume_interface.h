/* In release 0.1.0, an interface's g spread each cell's amount of the heavier fluid over all directions.
 * Its moving populations now hold only what passes along their links. See format_1/two_layers. */
#ifndef DUET_RUN_RESUME_INTERFACE_H
#define DUET_RUN_RESUME_INTERFACE_H

#include "lattice/solver.h"

/* Turns the one into the other. Each cell keeps its amount and its f. */
duet_status duet_adopt_interface(duet_solver *solver, duet_error *err);

#endif
