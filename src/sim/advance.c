/* The time loop, through the list of stages. */
#include "sim/simulation.h"

#include "accelerate/breaks.h"
#include "accelerate/chequerboard.h"
#include "base/c_locale.h"
#include "base/clock.h"
#include "base/memory.h"
#include "darcy/seepage.h"
#include "problem/wall_growth.h"
#include "sim/control.h"
#include "sim/intervals.h"
#include "sim/moving_walls.h"
#include "sim/shocks.h"
#include "sim/watch.h"

#include <math.h>

/* How long the solver runs between calls on the observer. */
static const double BURST_SECONDS = 0.25;

/* Where the last stage is to stop. */
typedef struct {
    enum { CASE_END, AFTER_STEPS, AT_TIME } kind;
    uint64_t steps;
    double time;
} goal;

/* One call, in the stage that it has reached. */
typedef struct {
    duet_simulation *simulation;
    duet_observer observer;
    locale_t callers_locale;
    goal wanted;
    bool follows_case; /* to its end or its steady state; otherwise to `end` */
    uint64_t end;      /* like the solver's steps */
    duet_status ending;
    duet_error reason; /* for an ending that is not DUET_OK */
} course;

static duet_status tell(const course *c, duet_event event, duet_error *err) {
    DUET_IN_LOCALE(c->callers_locale);
    return c->observer.observe ? c->observer.observe(c->observer.context, c->simulation, event, err)
                               : DUET_OK;
}

static const char *stop_request(const course *c) {
    DUET_IN_LOCALE(c->callers_locale);
    return c->observer.stop_request ? c->observer.stop_request(c->observer.context) : NULL;
}

static uint64_t next_record(const course *c) {
    const duet_solver *solver = c->simulation->solver;
    if (stop_request(c)) return solver->step + 1;
    const uint64_t due = duet_size_min(duet_next_due(&c->simulation->schedule, solver->step),
                                       duet_size_min(c->end, duet_next_showing(c->simulation))),
                   now = duet_solver_step(solver);
    if (!c->observer.next_step) return due;
    DUET_IN_LOCALE(c->callers_locale);
    const uint64_t wanted = duet_size_max(c->observer.next_step(c->observer.context, now), now + 1);
    return solver->step + duet_size_min(due - solver->step, wanted - now);
}

/* Steps run unobserved up to the next one at which something is due; that one is recorded. */
static duet_status advance_to_a_record(const course *c, duet_error *err) {
    duet_simulation *simulation = c->simulation;
    duet_solver *solver = simulation->solver;
    const uint64_t depth = (uint64_t)solver->backend->depth;
    DUET_TRY(duet_prepare_to_step(simulation, err));
    const uint64_t limit = duet_next_break(solver, next_record(c));
    simulation->is_examined = false;
    for (bool record = false; !record;) {
        const double seconds = simulation->timing.stepping_seconds, start = duet_seconds();
        const double passes =
            seconds > 0 ? BURST_SECONDS * simulation->timing.steps / seconds / (double)depth : 0;
        const uint64_t left = duet_size_min(next_record(c), limit) - solver->step,
                       within = duet_next_interval(solver) - solver->step,
                       plain = duet_next_smoothing(simulation) - solver->step,
                       steps = plain ? duet_size_min(depth * (1 + (uint64_t)fmin(passes, 1e6)),
                                                     duet_size_min(duet_size_min(left, within), plain))
                                     : 1;
        record = steps == left;
        DUET_TRY(plain ? duet_solver_advance(solver, (uint32_t)steps, record || steps == within, err)
                       : duet_take_smoothing_step(solver, record || steps == within, err));
        if (!record) DUET_TRY(duet_pass_to_next_interval(simulation, &record, err));
        simulation->timing.stepping_seconds += duet_seconds() - start;
        simulation->timing.steps += (double)steps;
        DUET_TRY(tell(c, DUET_PROGRESS, err));
    }
    return solver->stage->solves_flow ? duet_show_seepage(solver, err) : DUET_OK;
}

/* Decides whether the stage ends at this step, and if so how. */
static bool stage_ends(course *c) {
    const duet_simulation *simulation = c->simulation;
    const bool seeks_steady = c->follows_case && simulation->schedule.seeks_steady;
    const duet_steady_state state = simulation->steadiness.verdict.state;
    if (simulation->totals.diverged) {
        c->ending = DUET_E_DIVERGED;
        duet_explain_divergence(simulation, &c->reason);
        return true;
    }
    if (simulation->solver->step >= c->end || (seeks_steady && state != DUET_STEADY_NOT_YET)) {
        c->ending = seeks_steady && state != DUET_STEADY_REACHED ? DUET_E_NOT_STEADY : DUET_OK;
        if (c->ending != DUET_OK) duet_explain_unsteadiness(simulation, &c->reason);
        return true;
    }
    const char *request = stop_request(c);
    if (request)
        c->ending = duet_fail(&c->reason, DUET_E_STOPPED, "stopped by %s at step %llu.", request,
                              (unsigned long long)duet_solver_step(simulation->solver));
    return request != NULL;
}

static duet_status watch_step(const course *c, bool ends, duet_error *err) {
    duet_simulation *simulation = c->simulation;
    const bool case_ends = ends && c->follows_case;
    if (case_ends) DUET_TRY(duet_complete_row(simulation, err));
    if (!simulation->has_row || duet_is_row(&simulation->schedule, simulation->solver->step))
        DUET_TRY(duet_update_row(simulation, err));
    duet_watch_step(simulation, ends, case_ends);
    return DUET_OK;
}

static void aim(course *c) {
    const goal wanted = c->wanted;
    const duet_solver *solver = c->simulation->solver;
    c->ending = DUET_OK;
    c->reason.message[0] = '\0';
    c->follows_case = wanted.kind == CASE_END || solver->stage->is_preliminary;
    if (c->follows_case)
        c->end = c->simulation->schedule.end;
    else if (wanted.kind == AFTER_STEPS)
        c->end = solver->step + duet_size_min(wanted.steps, DUET_NEVER - solver->step);
    else
        c->end = duet_step_at(solver->problem, duet_units_of(solver->problem, solver->stage).dt, wanted.time);
}

static void follow_walls(course *c) {
    if (c->follows_case || c->wanted.kind != AFTER_STEPS) aim(c);
    if (c->simulation->problem->growth->memory.has_ended != 0) c->end = c->simulation->solver->step;
}

/* A number of steps sets no time, so a leap counts as those that it took. */
static duet_status advance_or_leap(course *c, duet_error *err) {
    bool has_leapt;
    DUET_TRY(duet_leap_if_steady(c->simulation, c->wanted.kind == AFTER_STEPS ? DUET_NEVER : c->end,
                                 &has_leapt, err));
    if (!has_leapt) return advance_to_a_record(c, err);
    follow_walls(c);
    return tell(c, DUET_PROGRESS, err);
}

/* Examines the present step, and whichever the control then puts in its place. */
static duet_status examine(course *c, duet_error *err) {
    duet_simulation *simulation = c->simulation;
    while (!simulation->is_examined) {
        const duet_solver *solver = simulation->solver;
        DUET_TRY(duet_examine_step(simulation, err));
        const double steps_left = (double)c->end - (double)solver->step;
        const double goal_time =
            duet_solver_time(solver) + steps_left * duet_units_of(solver->problem, solver->stage).dt;
        duet_control_outcome outcome;
        DUET_TRY(duet_control_step(simulation, c->follows_case && steps_left <= 0, &outcome, err));
        if (outcome == DUET_GOES_ON) break;
        if (simulation->solver != solver) { /* the walls have moved */
            follow_walls(c);
            return tell(c, DUET_PROGRESS, err);
        }
        /* A number of steps stays that, unless the run has lost time that the caller had already reached. */
        if (c->wanted.kind == AFTER_STEPS && outcome == DUET_WENT_BACK && !duet_is_preliminary(simulation))
            c->wanted = (goal){AT_TIME, .time = goal_time};
        if (c->follows_case || c->wanted.kind != AFTER_STEPS) aim(c);
        simulation->timing.started_at = duet_seconds();
        simulation->timing.first_step = solver->step;
        DUET_TRY(tell(c, DUET_REPLANNED, err));
    }
    return DUET_OK;
}

static duet_status run_stage(course *c, duet_error *err) {
    duet_simulation *simulation = c->simulation;
    simulation->timing.started_at = duet_seconds();
    simulation->timing.first_step = simulation->solver->step;
    DUET_TRY(tell(c, DUET_STAGE_BEGINS, err));
    for (bool ends = false; !ends;) {
        DUET_TRY(examine(c, err));
        ends = stage_ends(c);
        if (simulation->totals.diverged) break;
        if (!duet_is_preliminary(simulation)) DUET_TRY(watch_step(c, ends, err));
        DUET_TRY(tell(c, ends ? DUET_LAST_STEP : DUET_STEP, err));
        if (!ends) DUET_TRY(advance_or_leap(c, err));
    }
    return tell(c, DUET_STAGE_ENDS, err);
}

static duet_status conclude_stage(const course *c, bool *goes_on, duet_error *err) {
    duet_simulation *simulation = c->simulation;
    const duet_stage_end end = {simulation->solver,
                                &simulation->totals,
                                simulation->steadiness.verdict,
                                c->reason.message,
                                duet_seconds() - simulation->timing.started_at,
                                simulation->problem->findings[simulation->stage_index],
                                simulation->notes};
    if (!simulation->recast) {
        simulation->settled.steps = end.solver->step;
        simulation->settled.distance = end.verdict.distance;
        simulation->settled.seconds = end.seconds;
    }
    *goes_on = false;
    return c->ending == DUET_E_STOPPED ? DUET_OK : end.solver->stage->conclude(&end, goes_on, err);
}

static duet_status run_stages(course *c, duet_error *err) {
    for (bool goes_on = true; goes_on;) {
        aim(c);
        DUET_TRY(run_stage(c, err));
        if (!duet_is_preliminary(c->simulation)) break;
        DUET_TRY(conclude_stage(c, &goes_on, err));
        if (goes_on) DUET_TRY(duet_simulation_next_stage(c->simulation, err));
    }
    return DUET_OK;
}

duet_status duet_check_idle(const duet_simulation *simulation, duet_error *err) {
    if (simulation->is_running)
        return duet_fail(err, DUET_E_INPUT, "an observer may not change its simulation.");
    if (simulation->failure != DUET_OK) *err = simulation->cause;
    return simulation->failure;
}

static duet_status proceed(duet_simulation *simulation, goal wanted, const duet_observer *observer,
                           duet_error *err) {
    DUET_IN_C_LOCALE;
    DUET_TRY(duet_check_idle(simulation, err));
    course c = {simulation, .observer = observer ? *observer : (duet_observer){0},
                .callers_locale = outer_locale, .wanted = wanted};
    simulation->is_running = true;
    simulation->failure = run_stages(&c, &simulation->cause);
    simulation->is_running = false;
    DUET_TRY(duet_check_idle(simulation, err));
    if (c.ending != DUET_OK) *err = c.reason;
    return c.ending;
}

duet_status duet_simulation_run(duet_simulation *simulation, const duet_observer *observer, duet_error *err) {
    DUET_TRY(duet_case_check_end(simulation->problem->spec, err));
    return proceed(simulation, (goal){.kind = CASE_END}, observer, err);
}

duet_status duet_simulation_advance(duet_simulation *simulation, uint64_t steps,
                                    const duet_observer *observer, duet_error *err) {
    return proceed(simulation, (goal){AFTER_STEPS, .steps = steps}, observer, err);
}

duet_status duet_simulation_advance_to(duet_simulation *simulation, double time,
                                       const duet_observer *observer, duet_error *err) {
    if (!isfinite(time)) return duet_fail(err, DUET_E_INPUT, "cannot advance to a time of %g.", time);
    return proceed(simulation, (goal){AT_TIME, .time = time}, observer, err);
}
