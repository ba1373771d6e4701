/* Which collision a flow gets, and its relaxation times. */
#ifndef DUET_PROBLEM_COLLISION_H
#define DUET_PROBLEM_COLLISION_H

#include "problem/problem.h"

/* For scales.design_reynolds. It is rounded up, so that a slightly different estimate gives the same bits. */
double duet_design_reynolds(const duet_problem *problem, double speed);

/* Whether the collision that was made for scales.design_reynolds will not do at that speed. */
bool duet_outgrows_collision(const duet_problem *problem, double speed);

bool duet_is_regularized(const duet_problem *problem);

/* In lattice units: by how much the speed that the collision is made for passes what TRT can take. */
double duet_excess_speed(const duet_problem *problem);

/* Which rule the pressure sides follow: see kernels/physics/pressure_sides.h. */
bool duet_sides_copy(const duet_problem *problem);

/* In steps: one over the angular frequency of the lattice's lowest note. */
double duet_sound_time(const duet_problem *problem);

/* In which the damping takes that note down a hundredfold. */
static inline double duet_fading_steps(const duet_problem *problem) { return 24 * duet_sound_time(problem); }

/* In steps. The resting population's is the even one where sound is not damped. */
typedef struct {
    double even, odd, ghost, resting;
} duet_flow_times;

duet_flow_times duet_flow_times_of(const duet_problem *problem);

#endif
