/* Follows one fluid as a pump drives it in: when to look, which looks become rows, and when it is over. */
#ifndef DUET_CURVES_PUMP_H
#define DUET_CURVES_PUMP_H

#include "curves/course.h"
#include "curves/rig.h"

/* Plain numbers, for a checkpoint. All start as 0. Shares and pressures are the entering fluid's. */
typedef struct {
    double interval, smoothing; /* the time between looks; the weight of the newest */
    double pressure;            /* smoothed */
    double peak, row_at;        /* the highest of that since the last row, and the time of that row */
    double furthest[2];         /* the saturation and the peak of the state in which it has had the most */
    double mark, marked_at;     /* the share of the pores at the last real gain, and its time */
} duet_pump_memory;

/* A look may add a row to the course, whose phase it has read. */
typedef struct {
    double next_time; /* of a look; infinite if the work of this simulation is done */
    double share_done;
} duet_look;

/* `time` is that which the last look asked for, and 0 at first. `phase` stays that of the furthest state,
 * since after breakthrough the displaced fluid may be drawn back in. */
duet_status duet_look_at_pump(const duet_rig *rig, duet_pump_memory *memory, double time, double *phase,
                              duet_course *course, duet_look *out, duet_error *err);

#endif
