/* The steps at which things happen. They follow from the case alone, never from the machine or the clock. */
#ifndef DUET_SIM_SCHEDULE_H
#define DUET_SIM_SCHEDULE_H

#include "problem/problem.h"

#define DUET_NEVER UINT64_MAX

typedef struct {
    uint64_t end;         /* like the solver's steps, since any rebuild */
    uint64_t watch_every; /* a look for divergence */
    uint64_t change_of_pace;
    uint64_t series_every, steady_every, control_every; /* 0: never */
    uint64_t steps_before;                              /* that rebuild; the series counts them too */
    uint64_t first_row;                                 /* after that of step 0 */
    uint64_t freezing;                                  /* the last coupled step but one */
    bool seeks_steady;
} duet_schedule;

/* From a step on, and for as long as the time step stays. */
duet_schedule duet_schedule_of(const duet_problem *problem, const duet_stage *stage, uint64_t step);

bool duet_is_due(uint64_t every, uint64_t step);

bool duet_is_row(const duet_schedule *schedule, uint64_t step);

/* The first step of a stage that is not before a time. */
uint64_t duet_step_at(const duet_problem *problem, double dt, double time);

/* The first multiple of `every` after a step; DUET_NEVER if `every` is 0. */
uint64_t duet_next_multiple(uint64_t every, uint64_t step);

/* The first step after this one at which anything is due. */
uint64_t duet_next_due(const duet_schedule *schedule, uint64_t step);

#endif
