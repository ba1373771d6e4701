/* Two fluids under gravity start at the pressure that carries their weight, or the box would ring. */
#ifndef DUET_SOLVER_HYDROSTATIC_H
#define DUET_SOLVER_HYDROSTATIC_H

#include "solver/fields.h"

/* From each layer's mean density, along each axis on which the acceleration drives no flow. */
duet_status duet_hydrostatic_cells(const duet_problem *problem, duet_cells *out, duet_error *err);

#endif
