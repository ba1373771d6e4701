/* Estimates how far a field is from its steady state, from its changes over equal intervals.
 *
 * If the changes shrink by a ratio r, what remains of the path is the last change times r / (1 - r), as in
 * the extrapolation of Aitken (1926), Proc. R. Soc. Edinb. 46, 289. Duet applies that to norms of the
 * changes, summed over windows that grow with the run, so a slow oscillation cannot pass for decay at its
 * crest. */
#ifndef DUET_MEASURE_STEADY_H
#define DUET_MEASURE_STEADY_H

#include "base/error.h"

/* Norms of one field at one test. */
typedef struct {
    double change; /* since the last test */
    double size;
    double noise; /* the change that rounding alone can cause */
} duet_steady_test;

/* Starts as {0}. */
typedef struct {
    duet_steady_test *tests;
    size_t count, capacity;
} duet_steady_history;

/* In rising order of what stands in the way. */
typedef enum {
    DUET_STEADY_REACHED,
    DUET_STEADY_ROUNDED,        /* as near as the precision allows, which is not near enough */
    DUET_STEADY_NOT_CONVERGING, /* the changes have stopped shrinking */
    DUET_STEADY_NOT_YET
} duet_steady_state;

typedef struct {
    duet_steady_state state;
    double distance; /* relative; infinite while it cannot be estimated */
} duet_steady_verdict;

typedef struct {
    double tolerance;
    double epsilon;  /* of the precision */
    double interval; /* steps between tests */
    double patience; /* steps before a field may be said not to converge */
    double strength; /* of the corrections of the pressure, by which the tests were divided; 0 for none */
    double contrast; /* by how much a tight matrix may keep a flow weaker than its start; 0 for none */
} duet_steady_goal;

duet_status duet_steady_add(duet_steady_history *history, duet_steady_test test, duet_error *err);
duet_steady_verdict duet_steady_judge(const duet_steady_history *history, duet_steady_goal goal);

#endif
