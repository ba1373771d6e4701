#include "sim/next_walls.h"

#include "accelerate/shortcut.h"
#include "base/memory.h"
#include "geometry/level_set.h"
#include "problem/cells.h"
#include "problem/species.h"
#include "problem/wall_growth.h"
#include "sim/rebuild.h"
#include "sim/wall_budget.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

duet_status duet_note_permeability(duet_simulation *simulation, duet_error *err) {
    duet_permeability found;
    DUET_TRY(duet_simulation_permeability(simulation, &found, err));
    simulation->problem->growth->memory.permeability =
        isnan(found.value) && found.apparent > 0 ? found.apparent : found.value;
    simulation->row_is_current = false;
    return DUET_OK;
}

/* Why no lattice can follow; or NULL. */
static const char *dead_end(const duet_problem *now, const duet_problem *next, duet_status planning) {
    const double *force = now->spec->flow.acceleration;
    if (planning == DUET_E_INPUT)
        return next->geometry.fluid_cells == 0 ? "the last pore closes"
               : now->survey.inflow[0] + now->survey.inflow[1] > 0 && next->regions.count > 0 &&
                       next->scales.dt == 0
                   ? "the pores clog, and the inflow has no way through"
                   : NULL;
    const bool is_free = next->geometry.fluid_cells == next->geometry.nx * next->geometry.ny &&
                         !isfinite(next->survey.drag_length);
    return planning == DUET_OK && is_free &&
                   (force[0] != 0 || force[1] != 0 || next->survey.pressure_difference > 0)
               ? "the last solid dissolves, and nothing holds the flow back"
               : NULL;
}

/* The steps go on from where they were. A leap ends on a row. */
static void set_clock(duet_simulation *simulation, uint64_t step, double time) {
    duet_problem *problem = simulation->problem;
    duet_solver *solver = simulation->solver;
    const double before = duet_solver_time(solver), dt = duet_units_of(problem, solver->stage).dt;
    for (duet_solver *each = solver; each; each = each->next) each->step = step;
    problem->scales.skipped_steps = round((time - problem->start.time) / dt) - (double)step;
    solver->reacted_until += duet_solver_time(solver) - before;
    duet_update_species(problem);
    duet_backup_close(&simulation->good.lattice);
    simulation->retries.start_is_lost = DUET_JUST_LOST;
    simulation->course.last_shock = (double)step;
    simulation->course.last_jump = time - problem->start.time;
    simulation->schedule = duet_schedule_of(problem, solver->stage, step);
}

/* Its own step may be another, which must not add a step beyond the end. */
static double time_to_land(const duet_simulation *simulation, const duet_simulation *next, double time) {
    const duet_case *spec = simulation->problem->spec;
    const double old_dt = duet_units_of(simulation->problem, simulation->solver->stage).dt,
                 dt = duet_units_of(next->problem, next->solver->stage).dt,
                 start = simulation->problem->start.time, interval = spec->output.interval,
                 frame = interval > 0 ? interval * round(time / interval) : -1;
    if (duet_case_has(spec, "run.time") && time >= spec->run.time - old_dt / 2)
        return start + dt * ceil((spec->run.time - start) / dt * (1 - 1e-12));
    return fabs(frame - time) <= 0.501 * old_dt ? frame : time;
}

/* A flow that is stepped keeps its scales, and one that is frozen gets its own. */
static duet_status plan_next(duet_simulation *simulation, duet_notes *notes, duet_simulation **next,
                             duet_error *err) {
    const duet_problem *problem = simulation->problem;
    duet_initial_state initial = {.resumed = simulation->solver->stage->steps_f ? &problem->scales : NULL};
    duet_status status = duet_take_present_state(simulation, &initial, err);
    initial.start.step = problem->start.step;
    initial.start.time = problem->start.time;
    initial.has_moved_walls = true;
    if (status == DUET_OK)
        status = duet_simulation_plan(problem->spec, &simulation->engine, &initial, notes, next, err);
    duet_given_fields_free(&initial.given);
    DUET_TRY(status);
    duet_scales *scales = &(*next)->problem->scales;
    scales->was_promoted =
        problem->scales.was_promoted || (duet_is_single(problem) && !duet_is_single((*next)->problem));
    if (!duet_is_single(problem)) scales->precision = DUET_DOUBLE;
    (*next)->is_settling = true;
    return DUET_OK;
}

/* The fields were scaled after the ranges had been chosen. */
static void widen_ranges(duet_problem *next) {
    for (duet_problem *each = next; each; each = each->next) {
        const duet_cells given = {.values =
                                      duet_given_values(&next->given, duet_own_species_name(each->spec))};
        duet_range_join(&each->scales.scalar.range, duet_cells_range(&next->geometry, given, NULL));
    }
}

static duet_status start_next(duet_simulation *simulation, duet_simulation *next, duet_wall_change change,
                              duet_error *err) {
    const double now = duet_solver_time(simulation->solver);
    const uint64_t step = simulation->solver->step;
    if (!change.is_leap) DUET_TRY(duet_keep_amounts(simulation, next->problem, err));
    widen_ranges(next->problem);
    DUET_TRY(duet_simulation_begin(next, err));
    DUET_TRY(duet_simulation_advance(next, 0, NULL, err));
    DUET_TRY(duet_solver_inherit(next->solver, simulation->solver, NULL, err));
    DUET_TRY(duet_set_compressed_scalar(
        next->solver, duet_compression_of(simulation->solver, duet_counted_compression), err));
    set_clock(next, step, change.is_leap ? now : time_to_land(simulation, next, now));
    if (!change.is_leap) return DUET_OK;
    DUET_TRY(duet_settle_solute(next, change.time, err));
    const uint64_t spacing = duet_sample_spacing(&next->problem->geometry);
    set_clock(next, duet_round_up(duet_size_max(next->solver->step, step + 1), spacing),
              time_to_land(simulation, next, change.time));
    return DUET_OK;
}

static void put_in_place(duet_simulation *simulation, duet_simulation *next) {
    const duet_simulation old = *simulation;
    *simulation = *next;
    *next = old;
    simulation->notes = old.notes;
    simulation->quoted = old.quoted;
    simulation->course.worst = old.course.worst;
    simulation->timing = old.timing;
    simulation->holds_warnings = old.holds_warnings;
    simulation->is_running = old.is_running;
    simulation->is_settling = simulation->has_row = false;
}

static void end_case(duet_simulation *simulation, const char *reason) {
    duet_growth_state *state = simulation->problem->growth;
    state->memory.has_ended = 1;
    state->memory.is_steady = 0;
    duet_add_up_solids(state);
    simulation->row_is_current = false;
    simulation->schedule =
        duet_schedule_of(simulation->problem, simulation->solver->stage, simulation->solver->step);
    duet_note(simulation->notes, DUET_NOTE, "soon after t = %g%s %s, so the run ends there.",
              duet_solver_time(simulation->solver), simulation->problem->spec->si ? " s" : "", reason);
}

static duet_status change_lattice(duet_simulation *simulation, duet_wall_change change,
                                  const double *old_levels, const double *totals, duet_notes *notes,
                                  duet_error *err) {
    duet_growth_state *state = simulation->problem->growth;
    const size_t bytes = state->first.nx * state->first.ny * sizeof *state->levels;
    double length;
    DUET_TRY(duet_renew_owners(&simulation->problem->geometry, state->owners, err));
    DUET_TRY(duet_renew_levels(&state->first, state->levels, &length, err));
    memcpy(state->built, state->levels, bytes);
    duet_add_up_solids(state);
    duet_simulation *next = NULL;
    duet_status status = plan_next(simulation, notes, &next, err);
    const char *reason = next ? dead_end(simulation->problem, next->problem, status) : NULL;
    if (reason) {
        memcpy(state->built, old_levels, bytes);
        memcpy(state->levels, old_levels, bytes);
        end_case(simulation, reason);
    } else if (status == DUET_OK && (status = start_next(simulation, next, change, err)) == DUET_OK) {
        put_in_place(simulation, next);
    }
    duet_simulation_destroy(next);
    if (reason || status != DUET_OK) return reason ? DUET_OK : status;
    state->memory.moves++;
    if (change.is_leap) state->memory.landed_on = (double)simulation->solver->step;
    state->memory.wall_length = length;
    state->memory.looked_at = duet_solver_time(simulation->solver);
    state->memory.next_look = (double)simulation->solver->step + 1;
    DUET_TRY(duet_solver_monitor(simulation->solver, false, &simulation->totals, err));
    DUET_TRY(duet_note_permeability(simulation, err));
    return duet_carry_totals(simulation, totals, change.is_leap, err);
}

duet_status duet_take_next_walls(duet_simulation *simulation, duet_wall_change change, duet_error *err) {
    const duet_growth_state *state = simulation->problem->growth;
    const size_t cells = state->first.nx * state->first.ny;
    DUET_TRY(duet_update_row(simulation, err));
    double *totals = duet_foresee_totals(simulation, change.time - duet_solver_time(simulation->solver), err),
           *old_levels = duet_allocate(cells, sizeof *old_levels, "the moving walls", err);
    duet_notes *notes =
        duet_allocate(1, sizeof *notes, "the moving walls", err); /* which would repeat themselves */
    duet_status status = DUET_E_MEMORY;
    if (totals && old_levels && notes) {
        memcpy(old_levels, state->built, cells * sizeof *old_levels);
        status = change_lattice(simulation, change, old_levels, totals, notes, err);
    }
    if (status != DUET_OK && status != DUET_E_MEMORY)
        duet_error_prefix(err, "once the walls had moved, by t = %g: ", change.time);
    free(totals);
    free(old_levels);
    free(notes);
    return status;
}
