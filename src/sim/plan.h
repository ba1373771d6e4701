/* From a case to its problem: the cells, the survey, the scales and every check. */
#ifndef DUET_SIM_PLAN_H
#define DUET_SIM_PLAN_H

#include "sim/simulation.h"

/* Completes a problem that has its case, its physics, and any given fields and start point.
 * `initial->resumed` replaces the scales that would be chosen, and may be NULL. Refuses what the method or
 * the engine's memory cannot take, and warns of what it will do badly. Release the problem whatever the
 * status. */
duet_status duet_problem_build(duet_problem *problem, const duet_engine *engine,
                               const duet_initial_state *initial, duet_notes *notes, duet_error *err);

/* The most that any stage takes on the engine, and what the engine has free. */
duet_status duet_memory_needed(const duet_problem *problem, const duet_engine *engine, size_t nx, size_t ny,
                               size_t *needed, size_t *available, duet_error *err);

#endif
