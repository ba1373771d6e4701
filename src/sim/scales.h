/* Chooses the time step, the collision, the precision and the offsets, for a problem that has its survey. */
#ifndef DUET_SIM_SCALES_H
#define DUET_SIM_SCALES_H

#include "problem/problem.h"

void duet_choose_scales(duet_problem *problem);

/* That all the models allow, for the survey's estimates. */
double duet_longest_dt(const duet_problem *problem);

/* What the control of a run may ask to be different. */
typedef struct {
    duet_pace pace;
    double design_reynolds;
    duet_precision precision;
} duet_scale_change;

/* For a start from the case again. */
void duet_change_first_scales(duet_problem *problem, duet_scale_change change);

/* For going on from a step, with the same offsets. */
void duet_change_scales(duet_problem *problem, duet_scale_change change, const duet_stage *stage,
                        uint64_t step);

#endif
