/* The steps at which things happen. They follow from the case alone, never from the machine or the clock. */
#ifndef DUET_RUN_SCHEDULE_H
#define DUET_RUN_SCHEDULE_H

#include "solver/problem.h"

#define DUET_NEVER UINT64_MAX

typedef struct {
    uint64_t end;
    uint64_t watch_every;                                  /* a look for divergence */
    uint64_t series_every, steady_every, checkpoint_every; /* 0: never */
    double frame_every;                                    /* need not be whole; 0: never */
} duet_schedule;

duet_schedule duet_schedule_of(const duet_problem *problem, duet_stage stage);

bool duet_is_due(uint64_t every, uint64_t step);
bool duet_frame_is_due(const duet_schedule *schedule, uint64_t step);

/* The first step after this one at which anything is due. */
uint64_t duet_next_due(const duet_schedule *schedule, uint64_t step);

#endif
