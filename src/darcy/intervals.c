/* Solves a Darcy flow ahead of the lattice, one interval at a time.
 *
 * An interval is a power of two of steps, and starts at a multiple of its length. So frames fall on the ends
 * of intervals, and few lengths recur. The lattice's time step changes only by powers of two for the same
 * reason. */
#include "darcy/state.h"

#include "problem/hydrostatics.h"
#include "problem/sides.h"
#include "problem/species.h"
#include "problem/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A longer step must leave this much room, so that it does not change back at once. */
static const double ROOM = 1.25;

/* In cells a step, for a time step that the case gives. */
static const double REFUSED_SPEED = 0.3;

/* Of the potentials' spread, in an interval: storage has come to rest. */
static const double SETTLED_CHANGE = 1e-11;

/* Where an interval starts. */
typedef struct {
    uint64_t step;
    double index; /* the time since the start point, in steps */
    double dt;
} place;

/* With storage, no interval passes over a default row of the series, which is then exact. */
static double steps_within(const duet_seepage *seepage, place at, double longest) {
    const double to_row =
        seepage->flow.volumes.storage ? DUET_SEEPAGE_ROW_STEPS - at.step % DUET_SEEPAGE_ROW_STEPS : INFINITY;
    double steps = 1;
    while (2 * steps * at.dt <= longest * (1 + 1e-9) && 2 * steps <= to_row && fmod(at.index, 2 * steps) == 0)
        steps *= 2;
    return steps;
}

static duet_status solve_flow(duet_seepage *seepage, duet_error *err) {
    duet_darcy_flow *flow = &seepage->flow;
    const duet_interval_state *next = &seepage->next;
    const size_t cells = (size_t)flow->volumes.cells;
    const double ahead = next->length / 2 / seepage->interval->length;
    for (size_t cell = 0; seepage->scalar && cell < cells; cell++)
        seepage->foreseen_scalar[cell] =
            seepage->scalar[cell] + ahead * (seepage->scalar[cell] - seepage->earlier_scalar[cell]);
    if (flow->volumes.storage)
        return duet_take_storage_step(
            flow, (duet_storage_step){next->from, next->length, seepage->end, seepage->foreseen_scalar}, err);
    for (size_t cell = 0; cell < cells; cell++) flow->potential[cell] = seepage->end ? seepage->end[cell] : 0;
    const duet_sampling whole = {DUET_STEP_MEAN, next->from, next->from + next->length};
    DUET_TRY(duet_forcing_find(&flow->volumes, whole, seepage->foreseen_scalar, &flow->forcing, err));
    seepage->is_solved = !seepage->varies;
    return duet_balance_flow(flow, 0, NULL, err);
}

static bool stays_as_it_is(const duet_seepage *seepage) {
    const duet_darcy_flow *flow = &seepage->flow;
    const duet_problem *problem = flow->volumes.problem;
    if (!seepage->varies || (!flow->volumes.storage && !problem->physics.carrying_dt)) return true;
    if (!flow->volumes.storage || seepage->scalar || problem->survey.signals.count > 0) return false;
    double change = 0;
    duet_range spread = duet_empty_range();
    for (int cell = 0; cell < flow->volumes.cells; cell++) {
        change = fmax(change, fabs(flow->potential[cell] - seepage->end[cell]));
        if (!problem->geometry.solid[cell]) duet_range_add(&spread, flow->potential[cell]);
    }
    return change <= SETTLED_CHANGE * duet_range_width(spread);
}

static duet_status check_given_dt(const duet_problem *problem, duet_carrying_step step, double dt,
                                  duet_error *err) {
    const double speed = step.peak_speed * dt / (problem->geometry.dx * problem->survey.capacities.low);
    if (speed < REFUSED_SPEED) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT, "%s: the scalar would move %.3g cells a step; the method needs less than %g. %s.",
        duet_case_where(problem->spec, "lattice.dt"), speed, REFUSED_SPEED,
        problem->spec->si ? "Leave lattice.dt out" : "Drive the flow more gently, or give the case in SI");
}

static duet_status solve_from(duet_seepage *seepage, place at, duet_carrying_step *out, duet_error *err) {
    const duet_problem *problem = seepage->flow.volumes.problem;
    const double buoyant = seepage->scalar ? duet_buoyant_interval(seepage) : INFINITY;
    if (duet_chooses_seepage_dt(problem))
        for (; at.dt > buoyant; at.dt /= 2) at.index *= 2;
    const double steps = steps_within(seepage, at, fmin(seepage->longest_interval, buoyant));
    duet_interval_state *next = &seepage->next;
    *next = *seepage->interval;
    next->from = problem->start.time + at.index * at.dt;
    next->length = steps * at.dt;
    DUET_TRY(solve_flow(seepage, err));
    next->end_step = stays_as_it_is(seepage) ? INFINITY : 0;

    const duet_carrying_step allowed = problem->physics.carrying_dt ? duet_longest_carrying_step(seepage)
                                                                    : (duet_carrying_step){INFINITY, 0};
    *out = (duet_carrying_step){at.dt, allowed.peak_speed};
    if (!duet_chooses_seepage_dt(problem)) return check_given_dt(problem, allowed, at.dt, err);
    if (!seepage->varies && at.index == 0) out->dt /= fmax(ceil(at.dt / allowed.dt), 1);
    while (out->dt > allowed.dt * (1 + 1e-12)) out->dt /= 2;
    while (2 * ROOM * out->dt <= allowed.dt && 2 * out->dt <= next->length &&
           duet_keeps_times(problem, 2 * out->dt))
        out->dt *= 2;
    return DUET_OK;
}

/* The potentials are those of the initial pressure. */
static duet_status start_state(duet_problem *problem, duet_error *err) {
    DUET_TRY(duet_open_seepage(problem, err));
    duet_seepage *seepage = problem->seepage;
    const duet_volumes *v = &seepage->flow.volumes;

    *seepage->interval =
        (duet_interval_state){.from = problem->start.time, .length = seepage->longest_interval};
    if (!seepage->end) return DUET_OK;
    const duet_field *pressure = duet_field_named(&problem->physics, "pressure");
    duet_cells cells;
    const duet_status status = pressure->initial(problem, pressure, &cells, err);
    for (size_t cell = 0; status == DUET_OK && cell < (size_t)v->cells; cell++)
        seepage->end[cell] = problem->geometry.solid[cell]
                                 ? 0
                                 : (duet_cells_at(cells, cell) - problem->scales.pressure_offset) /
                                       problem->spec->flow.density;
    free(cells.values);
    seepage->interval->first_stored = duet_volume_held(v, seepage->end);
    return status;
}

static duet_status start_lift(const duet_problem *problem, duet_error *err) {
    duet_seepage *seepage = problem->seepage;
    duet_update_species(problem);
    for (const duet_problem *each = problem; each; each = each->next) {
        const duet_field *field = duet_carried_field(&each->physics);
        duet_cells cells;
        const duet_status status = field->initial(each, field, &cells, err);
        if (status == DUET_OK) duet_add_lift(seepage, each, cells);
        free(cells.values);
        DUET_TRY(status);
    }
    memcpy(seepage->earlier_scalar, seepage->scalar, (size_t)seepage->flow.volumes.cells * sizeof(double));
    return DUET_OK;
}

duet_status duet_start_seepage(duet_problem *problem, duet_carrying_step *out, duet_error *err) {
    DUET_TRY(start_state(problem, err));
    duet_seepage *seepage = problem->seepage;
    double dt = problem->scales.dt;
    if (seepage->scalar) {
        DUET_TRY(start_lift(problem, err));
        /* Nothing tells yet how fast the scalar changes. */
        while (duet_chooses_seepage_dt(problem) &&
               dt > problem->physics.carrying_dt(problem, problem->survey.peak_speed, 0))
            dt /= 2;
        seepage->interval->length = dt / 2;
    }
    return solve_from(seepage, (place){0, 0, dt}, out, err);
}

uint64_t duet_next_interval(const duet_solver *solver) {
    const double step = solver->stage->solves_flow ? solver->problem->seepage->interval->end_step : INFINITY;
    return step < 0x1p62 ? (uint64_t)step : UINT64_MAX;
}

void duet_end_interval_here(duet_solver *solver) {
    solver->problem->seepage->interval->end_step = (double)solver->step;
    solver->problem->seepage->is_solved = false;
}

duet_status duet_solve_interval(duet_solver *solver, duet_carrying_step *out, duet_error *err) {
    const duet_scales *scales = &solver->problem->scales;
    DUET_TRY(duet_read_buoyant_scalar(solver, err));
    const place now = {solver->step, (double)solver->step + scales->skipped_steps, scales->frozen_dt};
    return solve_from(solver->problem->seepage, now, out, err);
}

static void enter_next(duet_solver *solver) {
    duet_seepage *seepage = solver->problem->seepage;
    const size_t bytes = (size_t)seepage->flow.volumes.cells * sizeof(double);
    *seepage->interval = seepage->next;
    seepage->interval->end_step +=
        (double)solver->step + round(seepage->next.length / solver->problem->scales.frozen_dt);
    if (seepage->scalar) memcpy(seepage->earlier_scalar, seepage->scalar, bytes);
    if (!seepage->end) return;
    memcpy(seepage->start, seepage->end, bytes);
    memcpy(seepage->end, seepage->flow.potential, bytes);
}

/* g holds c times each link's flux, so that part is taken off and put back. */
static duet_status change_fluxes(duet_solver *solver, duet_error *err) {
    duet_backend *backend = solver->backend;
    if (solver->step == 0) return duet_send_fluxes(solver, err);
    DUET_TRY(duet_solver_send_held_values(solver, err));
    DUET_TRY(backend->type->run_job(backend, DUET_JOB_SUBTRACT_EQUILIBRIUM, NULL, err));
    DUET_TRY(duet_send_fluxes(solver, err));
    return backend->type->run_job(backend, DUET_JOB_ADD_EQUILIBRIUM, NULL, err);
}

duet_status duet_begin_interval(duet_solver *solver, duet_error *err) {
    enter_next(solver);
    if (solver->mesh.lattice.variant == DUET_FIELDS_ALONE) return DUET_OK;
    duet_update_species(solver->problem);
    for (duet_solver *each = solver; each; each = each->next) DUET_TRY(change_fluxes(each, err));
    return DUET_OK;
}
