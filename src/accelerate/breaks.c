#include "accelerate/breaks.h"

#include "problem/collision.h"

#include <math.h>

/* Of the signal's value, so that the length of the run plays no part. A pressure or a scalar is a level,
 * whose zero means nothing. */
static const double LEAST_OF_VELOCITY = 0.004, LEAST_OF_LEVEL = 1e-10;
/* Over the second differences a few steps away. */
static const double LEAST_PROMINENCE = 10;

enum { REACH = 4, WINDOW = 2 * REACH };

static double bend(const double *v, int i) { return fabs(v[i - 1] - 2 * v[i] + v[i + 1]); }

/* Between the two values in the middle of the window. Where two places would do, this takes the first. A kink
 * in a level makes little sound. */
static duet_break_kind break_in(const double *v, bool is_level, double passage) {
    const double here = bend(v, 3) + bend(v, 4);
    if (!(here > bend(v, 2) + bend(v, 3) && here >= bend(v, 4) + bend(v, 5) &&
          here > LEAST_PROMINENCE * (bend(v, 1) + bend(v, 6))))
        return DUET_NO_BREAK;
    const double before = v[3] - v[2], after = v[5] - v[4];
    const double size = fmax(fabs(v[3]), fabs(v[4])), kink = fabs(after - before);
    if (fabs(v[4] - v[3] - (before + after) / 2) >
        kink + (is_level ? LEAST_OF_LEVEL : LEAST_OF_VELOCITY) * size)
        return DUET_JUMP;
    return !is_level && kink > LEAST_OF_VELOCITY * (size / passage + fabs(after)) ? DUET_KINK : DUET_NO_BREAK;
}

/* Lowers *end to the signal's first break from `step` on. */
static duet_break_kind find_break(const duet_solver *solver, const duet_signal *signal, uint64_t step,
                                  uint64_t *end) {
    const duet_problem *problem = solver->problem;
    if (signal->is_scalar && !problem->physics.is_buoyant) return DUET_NO_BREAK;
    const double origin = duet_solver_origin(solver);
    /* In steps. A kink makes the pressure jump, which counts against that of inertia and of the flow itself.
     */
    const double passage =
        fmax(5 * problem->scales.pace.grace / problem->scales.dt, duet_sound_time(problem));
    double window[WINDOW] = {0};
    if (step < REACH) step = REACH;
    for (uint64_t next = step - REACH; next + 1 < *end + REACH; next++) {
        for (int i = 1; i < WINDOW; i++) window[i - 1] = window[i];
        window[WINDOW - 1] = duet_signal_at(signal, origin + ((double)next + 0.5) * problem->scales.dt);
        const duet_break_kind found =
            next + 1 < step + REACH ? DUET_NO_BREAK
                                    : break_in(window, signal->is_pressure || signal->is_scalar, passage);
        if (found == DUET_NO_BREAK) continue;
        *end = next + 1 - REACH;
        return found;
    }
    return DUET_NO_BREAK;
}

static size_t signal_count(const duet_solver *solver) {
    const duet_problem *problem = solver->problem;
    return solver->stage->steps_f && problem->scales.design_reynolds > 0 ? problem->survey.signals.count : 0;
}

duet_break duet_break_now(const duet_solver *solver) {
    duet_break worst = {DUET_NO_BREAK, false};
    for (size_t i = 0; i < signal_count(solver); i++) {
        const duet_break_kind found = find_break(solver, &solver->problem->survey.signals.items[i],
                                                 solver->step, &(uint64_t){solver->step + 1});
        if (found > worst.kind) worst.kind = found;
        worst.pushes_fluid |=
            found && duet_pushes_fluid(solver->problem, &solver->problem->survey.signals.items[i]);
    }
    return worst;
}

uint64_t duet_next_break(const duet_solver *solver, uint64_t end) {
    for (size_t i = 0; i < signal_count(solver); i++)
        find_break(solver, &solver->problem->survey.signals.items[i], solver->step + 1, &end);
    return end;
}
