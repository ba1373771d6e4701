/* The steps at which frames are written. A spacing need not be whole; 0 leaves the first and the last frame.
 */
#ifndef DUET_SIM_FRAME_TIMES_H
#define DUET_SIM_FRAME_TIMES_H

#include "sim/schedule.h"

/* Frame k is at the step nearest to k spacing - shift. The spacing is 0 if there are only a first and a last.
 */
typedef struct {
    double spacing, shift;
} duet_frame_times;

duet_frame_times duet_frame_times_of(const duet_problem *problem, const duet_stage *stage);

/* The first after a step, or DUET_NEVER. */
uint64_t duet_next_frame(duet_frame_times times, uint64_t step);
bool duet_frame_is_due(duet_frame_times times, uint64_t step);

#endif
