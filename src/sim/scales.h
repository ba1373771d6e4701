/* Chooses the time step, the collision, the precision and the offsets, for a problem that has its survey. */
#ifndef DUET_SIM_SCALES_H
#define DUET_SIM_SCALES_H

#include "problem/problem.h"

void duet_choose_scales(duet_problem *problem);

/* For a run that goes on from a checkpoint, and may now be longer. */
void duet_resume_scales(duet_problem *problem, const duet_scales *saved);

/* That all the models allow, for the survey's estimates. */
double duet_longest_dt(const duet_problem *problem);

/* What the control of a run may ask to be different. */
typedef struct {
    duet_pace pace;
    double design_reynolds;
    duet_precision precision;
    duet_scalar_scales scalar;
    double frozen_dt; /* in Darcy's regime */
} duet_scale_change;

static inline duet_scale_change duet_no_change(const duet_problem *problem) {
    const duet_scales *scales = &problem->scales;
    return (duet_scale_change){scales->pace, scales->design_reynolds, scales->precision, scales->scalar,
                               scales->frozen_dt};
}

/* For a start from the case again. */
void duet_change_first_scales(duet_problem *problem, duet_scale_change change);

/* For going on from a step, with the same offsets. */
void duet_change_scales(duet_problem *problem, duet_scale_change change, const duet_stage *stage,
                        uint64_t step);

#endif
