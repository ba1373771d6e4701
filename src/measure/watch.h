/* What a model is shown of a running simulation. */
#ifndef DUET_MEASURE_WATCH_H
#define DUET_MEASURE_WATCH_H

#include "measure/sample.h"
#include "measure/steady.h"

/* A model's own, from one look to the next. It starts at 0, and `has_mark` is cleared when a field is
 * written. */
typedef struct {
    bool has_mark;
    double mark;
} duet_watch_memory;

/* The worst that a run has seen, in the case's units. */
typedef struct {
    double speed, pressure_spread;
    double compression; /* the error from that: see measure/sound.h */

} duet_worst_values;

static inline bool duet_is_worse(double value, double quoted) { return value > 1.05 * quoted; }

/* A recorded step of the last stage. */
typedef struct duet_watch {
    const duet_solver *solver;
    const duet_row_sums *sums;
    const duet_sample *row; /* the latest */
    bool is_last;

    duet_watch_memory *memory;
    duet_notes *notes;
} duet_watch;

/* How a preliminary stage ended. */
typedef struct duet_stage_end {
    duet_solver *solver;
    const duet_totals *totals;
    duet_steady_verdict verdict;
    const char *reason; /* if it is not steady */
    double seconds;
    double *findings;
    duet_notes *notes;
} duet_stage_end;

/* How near to its steady state a preliminary stage comes. */
#define DUET_SETTLING_TOLERANCE 1e-5

#endif
