#include "sim/control.h"

#include "accelerate/shortcut.h"
#include "problem/collision.h"
#include "problem/pace.h"
#include "problem/survey.h"
#include "problem/time_step.h"
#include "sim/freezing.h"
#include "sim/intervals.h"
#include "sim/moving_walls.h"
#include "sim/replan.h"
#include "sim/scalar_control.h"

#include <math.h>
#include <stdio.h>

static const double MOST_SPEED = 2 * DUET_TARGET_SPEED, MOST_ERROR = 0.0075, TARGET_ERROR = 0.005,
                    TOLERATED_DT = 1.5;

/* Two probes in a ringing flow differ by twice its amplitude. */
static const double MOST_ECHO = 0.004;

/* An error this soon after a start or a jump is taken for its echo. */
static const double PASSING_GRACES = 8;

/* A retry is futile if it fails again hardly later than the last did. */
static const double MOST_FUTILE_RETRIES = 4, LEAST_PROGRESS = 1.2;

/* A good state costs half a lattice of host memory, and doubles a checkpoint. */
enum { GOOD_STATE_SPACINGS = 2000, MOST_CELLS_OF_GOOD_STATE = 1 << 26 };

/* Which keeps the times of frames, and rescales the lattice exactly. */
static double power_of_two(double factor) { return exp2(fmax(ceil(log2(factor)), 1)); }

static void shorten(const duet_problem *problem, double factor, duet_pace *pace) {
    const double dt = problem->scales.dt / power_of_two(factor);
    if (problem->scales.dt == pace->calm_dt) pace->calm_dt = dt;
    pace->brisk_dt = fmin(pace->brisk_dt, dt);
}

/* Divergence shows at whichever step is recorded first, so its time must not count. */
static double time_of_failure(const duet_simulation *simulation) {
    return simulation->totals.diverged
               ? 0
               : duet_solver_time(simulation->solver) - simulation->problem->start.time;
}

static bool has_got_further(const duet_simulation *simulation) {
    const double jump = simulation->course.last_jump;
    return !simulation->totals.diverged &&
           time_of_failure(simulation) - jump > LEAST_PROGRESS * (simulation->retries.time - jump);
}

/* Once it has given up, only a new jump or a new speed is worth another try. */
static bool may_retry(const duet_simulation *simulation, bool is_new) {
    return (simulation->retries.futile < MOST_FUTILE_RETRIES || (is_new && has_got_further(simulation))) &&
           duet_can_go_back(simulation);
}

static duet_status retry(duet_simulation *simulation, duet_scale_change change, const char *cause,
                         duet_control_outcome *outcome, duet_error *err) {
    const duet_problem *problem = simulation->problem;
    simulation->retries.futile = has_got_further(simulation) ? 1 : simulation->retries.futile + 1;
    simulation->retries.time = fmax(simulation->retries.time, time_of_failure(simulation));
    const unsigned long long step = duet_solver_step(simulation->solver);
    const bool was_regularized = duet_is_regularized(problem);
    DUET_TRY(duet_go_back(simulation, change, err));
    const duet_pace *pace = &problem->scales.pace;
    char how[120] = "a collision for a faster flow";
    const int length =
        duet_controls_dt(simulation) ? snprintf(how, sizeof how, "dt = %g s", pace->calm_dt) : 0;
    if (length > 0 && pace->brisk_dt < pace->calm_dt)
        snprintf(how + length, sizeof how - (size_t)length, ", and %g s from t = %g to %g s or so",
                 pace->brisk_dt, problem->start.time + pace->brisk.low,
                 problem->start.time + pace->brisk.high);
    if (simulation->notes->count < DUET_MAX_NOTES / 2) /* which leaves room for warnings */
        duet_note(simulation->notes, DUET_NOTE,
                  "at step %llu %s, so the run goes back to step %llu with %s%s.", step, cause,
                  (unsigned long long)duet_solver_step(simulation->solver), how,
                  duet_is_regularized(problem) && !was_regularized ? ", regularized" : "");
    *outcome = DUET_WENT_BACK;
    return DUET_OK;
}

static duet_status control_divergence(duet_simulation *simulation, duet_control_outcome *outcome,
                                      duet_error *err) {
    const duet_problem *problem = simulation->problem;
    if (simulation->totals.g_alone || !may_retry(simulation, false)) return DUET_OK;
    duet_scale_change change = duet_no_change(problem);
    const double speed =
        fmax(4 * change.design_reynolds, 8) * problem->spec->flow.viscosity / problem->geometry.dx;
    if (!duet_controls_dt(simulation) && !duet_outgrows_collision(problem, speed)) return DUET_OK;
    change.design_reynolds = duet_design_reynolds(problem, speed);
    if (duet_controls_dt(simulation)) shorten(problem, 2, &change.pace);
    return retry(simulation, change, "the flow was diverging", outcome, err);
}

static duet_status control_speed(duet_simulation *simulation, duet_control_outcome *outcome,
                                 duet_error *err) {
    const duet_problem *problem = simulation->problem;
    const double speed = duet_peak_speed(problem, &simulation->totals.sums),
                 on_lattice = speed / duet_flow_units(problem).velocity;
    duet_scale_change change = duet_no_change(problem);
    change.design_reynolds = fmax(change.design_reynolds, duet_design_reynolds(problem, speed));
    if (on_lattice > MOST_SPEED && duet_controls_dt(simulation) && may_retry(simulation, true)) {
        char cause[60];
        snprintf(cause, sizeof cause, "the flow had reached %.3g m/s", speed);
        shorten(problem, on_lattice / DUET_TARGET_SPEED / 1.25, &change.pace);
        return retry(simulation, change, cause, outcome, err);
    }
    if (!duet_is_due(simulation->schedule.control_every, simulation->solver->step) ||
        !duet_outgrows_collision(problem, speed))
        return DUET_OK;
    *outcome = DUET_CHANGED;
    return duet_go_on_with(simulation, change, err);
}

static double time_of_good_state(const duet_simulation *simulation) {
    const duet_backup *good = &simulation->good.lattice;
    return good->array_count > 0 ? ((double)good->step + simulation->problem->scales.skipped_steps) *
                                       simulation->problem->scales.dt
                                 : 0;
}

/* A shorter step sets off a ripple anywhere but at the start or at a jump, so a start that is near is better.
 */
static void prefer_the_start(duet_simulation *simulation) {
    if (simulation->retries.start_is_lost == DUET_NOT_LOST &&
        simulation->good.lattice.step <
            GOOD_STATE_SPACINGS * duet_sample_spacing(&simulation->problem->geometry))
        duet_backup_close(&simulation->good.lattice);
}

/* What follows a start or a jump passes, so only that time needs the shorter step. A brisk time that lies
 * ahead is planned again after this one. */
static void shorten_for_a_while(const duet_simulation *simulation, double factor, duet_range since_jump,
                                duet_pace *pace) {
    const double dt = pace->calm_dt, from = dt * floor(fmax(since_jump.low / dt - 0.75, 0));
    const double good_time = time_of_good_state(simulation);
    if (pace->brisk_dt == dt || pace->brisk.high < good_time + dt / 2 ||
        pace->brisk.low > 2 * since_jump.high - from) {
        pace->brisk = (duet_range){from, from};
        pace->brisk_dt = dt;
    }
    pace->brisk.low = fmin(pace->brisk.low, from);
    pace->brisk.high = fmax(pace->brisk.high, dt * ceil((2 * since_jump.high - pace->brisk.low) / dt));
    pace->brisk_dt = fmin(pace->brisk_dt, dt / power_of_two(factor));
}

/* The error falls as dt^2, and that of a start far faster, so each retry is cautious. */
static duet_status control_sound(duet_simulation *simulation, duet_control_outcome *outcome,
                                 duet_error *err) {
    const duet_problem *problem = simulation->problem;
    const duet_solver *solver = simulation->solver;
    duet_course_memory *memory = &simulation->course;
    const double time = duet_solver_time(solver) - problem->start.time,
                 grace = memory->last_jump == 0 && problem->survey.signals.count > 0
                             ? fmax(problem->scales.pace.grace, duet_first_grace(problem))
                             : problem->scales.pace.grace;
    const bool is_judged = time >= memory->last_jump + grace;
    const duet_sound heard = duet_listen(&memory->sound, solver, &simulation->totals,
                                         (double)simulation->schedule.control_every, is_judged);
    if (problem->scales.shortcut_interval > 0 || !is_judged) return DUET_OK;
    const double error = fmax(heard.of_speed, heard.of_pressure),
                 limit = time < memory->last_jump + 2 * grace ? MOST_ECHO : MOST_ERROR;
    if (!duet_controls_dt(simulation) || (heard.of_speed <= MOST_ERROR && heard.of_pressure <= limit) ||
        !may_retry(simulation, memory->last_jump > simulation->retries.time)) {
        memory->worst.compression =
            fmax(memory->worst.compression, duet_controls_dt(simulation) ? error : heard.of_speed);
        return DUET_OK;
    }
    duet_scale_change change = duet_no_change(problem);
    char cause[80];
    snprintf(cause, sizeof cause, "the lattice fluid's compression had put the flow off by %.2g%%",
             100 * error);
    const double factor = fmin(sqrt(error / TARGET_ERROR), 4);
    const double good_time = time_of_good_state(simulation);
    const bool is_calm = problem->scales.dt == change.pace.calm_dt;
    const bool is_echo = time < memory->last_jump + PASSING_GRACES * grace &&
                         (good_time <= memory->last_jump ||
                          time < good_time + duet_fading_steps(problem) * problem->scales.dt);
    if (is_calm && is_echo) {
        shorten_for_a_while(simulation, factor, (duet_range){memory->last_jump, time}, &change.pace);
    } else {
        if (is_calm) prefer_the_start(simulation);
        shorten(problem, factor, &change.pace);
    }
    return retry(simulation, change, cause, outcome, err);
}

/* The models chose the step for estimates, and now see what has come instead. */
static duet_status control_estimates(duet_simulation *simulation, duet_control_outcome *outcome,
                                     duet_error *err) {
    const duet_problem *problem = simulation->problem;
    if (!duet_carries(&problem->physics, simulation->solver->stage) ||
        time_of_failure(simulation) <
            simulation->course.last_jump +
                fmin(problem->scales.pace.grace, duet_fading_steps(problem) * problem->scales.dt))
        return DUET_OK;
    duet_problem seen = *problem;
    seen.survey.pressure_spread =
        fmax(seen.survey.pressure_spread, duet_pressure_spread(problem, &simulation->totals.sums));
    const double excess = problem->scales.dt / duet_longest_dt(&seen);
    if (excess <= TOLERATED_DT || problem->scales.dt > TOLERATED_DT * duet_longest_dt(problem) ||
        !may_retry(simulation, true))
        return DUET_OK;
    duet_scale_change change = duet_no_change(problem);
    shorten(problem, excess, &change.pace);
    return retry(simulation, change,
                 "the pressure was compressing the lattice fluid too much for what it carries", outcome, err);
}

static bool stalls_short_of_goal(const duet_simulation *simulation) {
    const duet_case *spec = simulation->problem->spec;
    const duet_steady_verdict verdict = simulation->steadiness.verdict;
    return verdict.state == DUET_STEADY_ROUNDED && spec->run.steady > 0 &&
           verdict.distance > spec->run.steady && spec->lattice.precision == DUET_CHOSEN_PRECISION &&
           duet_is_single(simulation->problem);
}

static duet_status control_precision(duet_simulation *simulation, duet_control_outcome *outcome,
                                     duet_error *err) {
    return stalls_short_of_goal(simulation)
               ? duet_go_on_in_double(simulation, "gets no nearer to the steady state", outcome, err)
               : DUET_OK;
}

static void plan_next_brisk_time(const duet_problem *problem, duet_pace *pace) {
    const duet_pace needed = duet_pace_of_signals(problem, pace->calm_dt);
    const duet_range times =
        needed.calm_dt < pace->calm_dt ? (duet_range){0, duet_surveyed_duration(problem)} : needed.brisk;
    const double dt = pace->calm_dt, now = pace->brisk.high;
    if (needed.brisk_dt >= dt || times.high < now + 2 * dt) return;
    pace->brisk = (duet_range){fmax(times.low, now + dt), dt * ceil(times.high / dt - 1e-6)};
    pace->brisk_dt = dt / power_of_two(dt / needed.brisk_dt);
}

/* The brisk steps go on until the flow is calm enough for the others. A large factor would only magnify
 * rounding. */
static duet_status change_pace(duet_simulation *simulation, duet_control_outcome *outcome, duet_error *err) {
    duet_problem *problem = simulation->problem;
    duet_pace *pace = &problem->scales.pace;
    const double factor = fmin(pace->calm_dt / problem->scales.dt, 32);
    if (factor > 1 && duet_error_of_lengthening(&simulation->course.sound, factor) > MOST_ECHO) {
        pace->brisk.high += pace->calm_dt * ceil(duet_range_width(pace->brisk) / 8 / pace->calm_dt);
        simulation->schedule = duet_schedule_of(problem, simulation->solver->stage, simulation->solver->step);
        return DUET_OK;
    }
    duet_scale_change change = duet_no_change(problem);
    const bool signals_go_on = factor > 1 && problem->survey.signals.count > 0;
    if (signals_go_on) plan_next_brisk_time(problem, &change.pace);
    *outcome = DUET_CHANGED;
    DUET_TRY(duet_go_on_with(simulation, change, err));
    return signals_go_on ? duet_keep_good_state(simulation, err) : DUET_OK;
}

static bool good_state_is_due(const duet_simulation *simulation) {
    const duet_geometry *geometry = &simulation->problem->geometry;
    return duet_controls_dt(simulation) && simulation->solver->step > 0 &&
           geometry->nx * geometry->ny <= MOST_CELLS_OF_GOOD_STATE &&
           duet_is_due(GOOD_STATE_SPACINGS * duet_sample_spacing(geometry), simulation->solver->step);
}

duet_status duet_control_step(duet_simulation *simulation, bool case_ends, duet_control_outcome *outcome,
                              duet_error *err) {
    const duet_schedule *schedule = &simulation->schedule;
    const uint64_t step = simulation->solver->step;
    *outcome = DUET_GOES_ON;
    if (simulation->recast) return DUET_OK;
    if (simulation->totals.diverged)
        return schedule->control_every ? control_divergence(simulation, outcome, err) : DUET_OK;
    DUET_TRY(duet_control_walls(simulation, case_ends, outcome, err));
    if (*outcome) return DUET_OK;
    const bool looks =
        duet_is_due(schedule->control_every, step) && simulation->course.looked_before <= (double)step;
    if (looks) simulation->course.looked_before = (double)step + 1;
    if (looks || (case_ends && schedule->control_every)) DUET_TRY(control_speed(simulation, outcome, err));
    if (looks && !*outcome && simulation->problem->spec->si)
        DUET_TRY(control_sound(simulation, outcome, err));
    if (looks && !*outcome && duet_controls_dt(simulation))
        DUET_TRY(control_estimates(simulation, outcome, err));
    if (!*outcome && duet_is_due(schedule->control_every ? duet_sample_spacing(&simulation->problem->geometry)
                                                         : schedule->watch_every,
                                 step))
        DUET_TRY(duet_control_scalar(simulation, outcome, err));
    if (!*outcome) DUET_TRY(control_precision(simulation, outcome, err));
    if (!*outcome && !case_ends) DUET_TRY(duet_control_interval(simulation, outcome, err));
    if (!*outcome) DUET_TRY(duet_control_freezing(simulation, outcome, err));
    if (!*outcome && step == schedule->change_of_pace) DUET_TRY(change_pace(simulation, outcome, err));
    return looks && !*outcome && good_state_is_due(simulation) ? duet_keep_good_state(simulation, err)
                                                               : DUET_OK;
}
