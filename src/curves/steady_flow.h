/* Follows two fluids under a body force, until their averages over ever longer windows of time agree. */
#ifndef DUET_CURVES_STEADY_FLOW_H
#define DUET_CURVES_STEADY_FLOW_H

#include "curves/pump.h"

/* Plain numbers, for a checkpoint. All start as 0. */
typedef struct {
    double interval, looks,
        windows; /* the time between looks; how many this window has had; those before it */
    double means[DUET_CURVE_COLUMNS], earlier[DUET_CURVE_COLUMNS];
} duet_window_memory;

/* The length of the first. */
double duet_first_window(const duet_rig *rig);

/* Like duet_look_at_pump. Its one row comes last, with no pressure if a fluid is absent. */
duet_status duet_look_at_steady_flow(const duet_rig *rig, duet_window_memory *memory, double time,
                                     double *phase, duet_course *course, duet_look *out, duet_error *err);

/* Of rows whose flow was given up before it had settled. */
void duet_warn_of_wandering(const duet_course *course, duet_notes *notes);

#endif
