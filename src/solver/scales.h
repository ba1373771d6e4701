/* Chooses the time steps and offsets. */
#ifndef DUET_SOLVER_SCALES_H
#define DUET_SOLVER_SCALES_H

#include "solver/problem.h"

/* All but frozen_dt, which has to wait for the flow. */
duet_scales duet_choose_scales(const duet_problem *problem);

/* The scalar's time step on a frozen flow with these speeds, in the case's units. */
double duet_frozen_dt(const duet_problem *problem, double max_speed, double rms_speed);

#endif
