#include "sim/moving_walls.h"

#include "base/memory.h"
#include "geometry/level_set.h"
#include "measure/wall_speeds.h"
#include "problem/wall_growth.h"
#include "sim/frame_times.h"
#include "sim/next_walls.h"
#include "sim/wall_budget.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In cells: how far the fastest wall, and a typical one, may move while the lattice keeps them in one place.
 */
static const double MOST_MOVE = 0.5, MOST_TYPICAL_MOVE = 0.25, MOST_LAG = 0.15;

/* A bound on what still goes into storage, over what the walls take up. The true share is several times less.
 */
static const double STEADY_STORAGE = 0.02;

/* A change of a signal, over its size, that a leap may pass. */
static const double SIGNAL_TOLERANCE = 0.005;

/* The most by which the trend of the uptake adjusts a leap's. */
static const double MOST_TREND = 0.05;

static double dt_of(const duet_simulation *simulation) {
    return duet_units_of(simulation->problem, simulation->solver->stage).dt;
}

/* In cells of that species a step. */
static double turnover_of(const duet_solver *species) {
    double turnover = fabs(species->sums.wall_flux);
    for (size_t i = 0; i < species->mesh.lattice.tally_count; i++)
        turnover += fabs(species->tallies[i].scalar);
    return turnover;
}

/* At a look. `uptake` is in cells of solid a unit of time. The sum of the changes' sizes is no more than the
 * root of their number times the sum of their squares. */
static bool is_steady(const duet_simulation *simulation, double uptake, bool *is_stuck) {
    const duet_problem *problem = simulation->problem;
    const double cells = (double)problem->geometry.fluid_cells,
                 steps = (double)simulation->schedule.steady_every,
                 rounding = duet_is_single(problem) ? 3e-7 : 1e-12;
    *is_stuck = false;
    if (simulation->steadiness.histories[DUET_WATCH_SCALAR].count == 0) return false;
    for (const duet_solver *each = simulation->solver; each; each = each->next) {
        const bool is_solute = each->problem->physics.species == problem->physics.growth.species;
        const double change = each->problem->survey.capacities.high * sqrt(cells * each->sums.scalar_change),
                     passing = is_solute
                                   ? uptake * dt_of(simulation) / fabs(problem->physics.growth.volume_gain)
                                   : turnover_of(each);
        if (change < STEADY_STORAGE * steps * passing) continue;
        const double size =
            fmax(each->problem->scales.scalar.margin / 1e-4, sqrt(each->sums.scalar_squared / cells));
        if (change > rounding * cells * size) return false;
        *is_stuck |= is_solute && !(change < steps * passing);
    }
    return true;
}

static double largest_lag(const duet_growth_state *state, const duet_wall_speeds *speeds,
                          bool *crosses_centres) {
    double largest = 0;
    for (size_t i = 0; i < speeds->count; i++) {
        const double level = state->levels[speeds->cells[i]], built = state->built[speeds->cells[i]];
        if (fabs(built) < 1) largest = fmax(largest, fabs(level - built));
        *crosses_centres |= (level > 0) != (built > 0);
    }
    return largest;
}

uint64_t duet_next_showing(const duet_simulation *simulation) {
    if (!simulation->problem->growth || duet_is_preliminary(simulation)) return DUET_NEVER;
    return duet_next_frame(duet_frame_times_of(simulation->problem, simulation->solver->stage),
                           simulation->solver->step);
}

/* The walls catch up with what they have taken since the last look. */
static duet_status look(duet_simulation *simulation, const duet_wall_speeds *speeds, bool is_shown,
                        duet_control_outcome *outcome, duet_error *err) {
    duet_growth_state *state = simulation->problem->growth;
    duet_growth_memory *memory = &state->memory;
    const duet_solver *solver = simulation->solver;
    bool is_stuck = false, crosses_centres = false;
    const bool is_tested = duet_is_due(simulation->schedule.steady_every, solver->step);
    const double time = duet_solver_time(solver);
    DUET_TRY(duet_update_row(simulation, err));
    memory->is_steady = is_tested && is_steady(simulation, speeds->gross, &is_stuck);
    memory->is_stuck = is_stuck;
    const double owed = duet_owed_solid(simulation), elapsed = time - memory->looked_at,
                 gain = isnan(owed) ? speeds->net * elapsed : owed;
    if (elapsed > 0) duet_move_walls(speeds, elapsed, &gain, state->levels);
    duet_add_up_solids(state);
    memory->looked_at = time;
    memory->next_look = (double)solver->step + 1;
    simulation->row_is_current = false;
    if (solver->stage->steps_f || solver->step == 0) DUET_TRY(duet_note_permeability(simulation, err));
    const double lag = largest_lag(state, speeds, &crosses_centres);
    if (lag < MOST_LAG && !(is_shown && crosses_centres)) return DUET_OK;
    *outcome = DUET_CHANGED;
    memory->is_steady = 0;
    return duet_take_next_walls(simulation, (duet_wall_change){.time = time}, err);
}

duet_status duet_control_walls(duet_simulation *simulation, bool case_ends, duet_control_outcome *outcome,
                               duet_error *err) {
    const duet_growth_state *state = simulation->problem->growth;
    const uint64_t step = simulation->solver->step;
    if (!state || duet_is_preliminary(simulation) || simulation->is_settling ||
        state->memory.has_ended != 0 || (double)step < state->memory.next_look)
        return DUET_OK;
    const bool is_shown =
        case_ends ||
        duet_frame_is_due(duet_frame_times_of(simulation->problem, simulation->solver->stage), step);
    if (!is_shown && !duet_is_due(simulation->schedule.steady_every, step)) return DUET_OK;
    duet_wall_speeds speeds;
    duet_status status = duet_find_wall_speeds(simulation->solver, &speeds, err);
    if (status == DUET_OK) status = look(simulation, &speeds, is_shown, outcome, err);
    duet_wall_speeds_free(&speeds);
    return status;
}

static double time_to_leap(const duet_simulation *simulation, const duet_wall_speeds *speeds,
                           uint64_t limit) {
    const duet_solver *solver = simulation->solver;
    const double now = duet_solver_time(solver), dt = dt_of(simulation);
    const uint64_t last = duet_size_min(limit, duet_next_showing(simulation));
    double time = simulation->problem->growth->memory.is_stuck != 0
                      ? INFINITY
                      : fmin(MOST_MOVE / speeds->fastest, MOST_TYPICAL_MOVE / speeds->typical);
    const double left = last == DUET_NEVER ? INFINITY : (double)(last - solver->step) * dt;
    if (isfinite(left)) time = left / fmax(ceil(left / time), 1);
    if (!isfinite(time)) return 0;
    /* The solute must have had time to show a change that has just come. */
    const double since = fmax(now - 2 * (double)simulation->schedule.steady_every * dt,
                              simulation->problem->start.time),
                 end = duet_end_of_calm(&simulation->problem->survey.signals, (duet_range){since, now + time},
                                        dt, SIGNAL_TOLERANCE);
    return end < now + time ? end - now : time;
}

/* The uptake is extrapolated to the middle of the leap, as by Adams and Bashforth. */
static double gain_of_leap(duet_growth_memory *memory, double uptake, double now, double time) {
    const double since = now - memory->last_leap,
                 trend = memory->last_uptake * uptake > 0
                             ? log(uptake / memory->last_uptake) * time / (2 * fmax(since, time / 2))
                             : 0;
    memory->last_uptake = uptake;
    memory->last_leap = now;
    return uptake * time * (1 + fmin(fmax(trend, -MOST_TREND), MOST_TREND));
}

static duet_status leap(duet_simulation *simulation, const duet_wall_speeds *speeds, uint64_t limit,
                        bool *has_leapt, duet_error *err) {
    duet_growth_state *state = simulation->problem->growth;
    const double now = duet_solver_time(simulation->solver), dt = dt_of(simulation),
                 time = time_to_leap(simulation, speeds, limit);
    if (time < 3 * (double)simulation->schedule.steady_every * dt) return DUET_OK;
    DUET_TRY(duet_update_row(simulation, err));
    const bool is_stuck = state->memory.is_stuck != 0;
    const double owed = duet_owed_solid(simulation),
                 gain = gain_of_leap(&state->memory, is_stuck ? 0 : speeds->net, now, time) +
                        (isnan(owed) ? 0 : owed);
    duet_wall_speeds moving = *speeds;
    if (is_stuck) moving.typical = 0; /* their speeds are rounding, so all pay what is owed alike */
    duet_move_walls(&moving, is_stuck ? 0 : time, &gain, state->levels);
    *has_leapt = true;
    return duet_take_next_walls(simulation, (duet_wall_change){now + time, true, .is_stuck = is_stuck}, err);
}

duet_status duet_leap_if_steady(duet_simulation *simulation, uint64_t limit, bool *has_leapt,
                                duet_error *err) {
    const duet_growth_state *state = simulation->problem->growth;
    *has_leapt = false;
    if (!state || duet_is_preliminary(simulation) || simulation->is_settling ||
        state->memory.is_steady == 0 || state->memory.next_look != (double)simulation->solver->step + 1)
        return DUET_OK;
    duet_wall_speeds speeds;
    duet_status status = duet_find_wall_speeds(simulation->solver, &speeds, err);
    if (status == DUET_OK) status = leap(simulation, &speeds, limit, has_leapt, err);
    duet_wall_speeds_free(&speeds);
    return status;
}

duet_status duet_settle_solute(duet_simulation *simulation, double until, duet_error *err) {
    duet_growth_memory *memory = &simulation->problem->growth->memory;
    bool is_stuck = false, has_settled = false;
    while (!has_settled) {
        const uint64_t step = simulation->solver->step,
                       steps = duet_next_multiple(simulation->schedule.steady_every, step) - step;
        if (duet_solver_time(simulation->solver) + (double)steps * dt_of(simulation) > until) break;
        DUET_TRY(duet_simulation_advance(simulation, steps, NULL, err));
        const duet_solver *solute =
            duet_species_solver(simulation->solver, simulation->problem->physics.growth.species);
        DUET_TRY(duet_update_row(simulation, err));
        double uptake = fabs(solute->sums.wall_uptake * simulation->problem->physics.growth.volume_gain) /
                        dt_of(simulation);
        if (solute->problem->physics.wall_equilibrium > 0) {
            duet_wall_speeds speeds; /* some walls may grow while others dissolve */
            const duet_status status = duet_find_wall_speeds(simulation->solver, &speeds, err);
            uptake = speeds.gross;
            duet_wall_speeds_free(&speeds);
            DUET_TRY(status);
        }
        has_settled = is_steady(simulation, uptake, &is_stuck);
    }
    memory->is_steady = has_settled;
    memory->is_stuck = is_stuck;
    return DUET_OK;
}
