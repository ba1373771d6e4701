#include "sim/scalar_control.h"

#include "base/memory.h"
#include "problem/peclet.h"
#include "problem/species.h"
#include "sim/replan.h"

#include <math.h>
#include <stdlib.h>

/* Of a scalar's budget: in all, and in a step where it cannot be measured. */
static const double MOST_DRIFT = 3e-4, USUAL_DRIFT = 1e-9;

/* Only a write renews a field's copies across seams and cuts, which the job reads. */
static duet_status write_scalar_again(duet_solver *solver, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    const int array = DUET_FIRST_FIELD_ARRAY + DUET_SCALAR;
    const duet_cells cells = {
        .values = duet_allocate(lattice->nx * lattice->ny, sizeof(double), "the scalar", err)};
    const duet_status status =
        cells.values
            ? duet_solver_read_rows(solver, array, (duet_interval){0, lattice->ny}, cells.values, err)
            : DUET_E_MEMORY;
    return duet_solver_write_and_free(solver, status, (duet_conversion){array, 1, 0}, &cells, err);
}

duet_status duet_seed_scalar_anew(duet_simulation *simulation, duet_error *err) {
    duet_solver *solver = simulation->solver;
    solver->reacted_until = duet_solver_time(solver);
    for (duet_solver *each = solver; each; each = each->next) DUET_TRY(write_scalar_again(each, err));
    return duet_solver_run_job(solver, DUET_JOB_SEED_SCALAR, err);
}

duet_status duet_make_room_for(duet_simulation *simulation, duet_range values, duet_error *err) {
    duet_scale_change change = duet_no_change(simulation->problem);
    const duet_range held = change.scalar.range;
    if (values.low >= held.low && values.high <= held.high) return DUET_OK;
    duet_range_join(&change.scalar.range, values);
    return duet_go_on_with(simulation, change, err);
}

duet_status duet_adopt_scalar(duet_simulation *simulation, duet_error *err) {
    const duet_problem *problem = simulation->problem;
    duet_totals totals;
    DUET_TRY(duet_solver_monitor(simulation->solver, false, &totals, err));
    duet_scale_change change = duet_no_change(problem);
    duet_range_join(&change.scalar.range,
                    (duet_range){problem->scales.scalar_offset + totals.sums.scalar_min,
                                 problem->scales.scalar_offset + totals.sums.scalar_max});
    change.scalar.is_upwind =
        duet_cell_peclet(problem, duet_peak_speed(problem, &totals.sums)) > DUET_EXPECTED_TRT_PECLET;
    DUET_TRY(duet_go_on_with(simulation, change, err));
    DUET_TRY(duet_seed_scalar_anew(simulation, err));
    return duet_set_compressed_scalar(simulation->solver, (duet_compression){{0}}, err);
}

/* The survey only samples signals, and cannot know how long a run without an end will be. */
static bool frees_an_end(const duet_simulation *simulation, const duet_solver *species,
                         duet_scalar_scales *scalar) {
    const double offset = species->problem->scales.scalar_offset;
    const duet_row_sums *sums = &species->sums;
    const bool is_below = offset + sums->scalar_min < scalar->range.low - 2 * scalar->margin;
    const bool is_above = offset + sums->scalar_max > scalar->range.high + 2 * scalar->margin;
    if (!is_below && !is_above) return false;
    duet_note(simulation->notes, DUET_NOTE,
              "by step %llu %s has reached %g, past the %g that its values were expected to end at, so "
              "that end is no longer held.",
              (unsigned long long)duet_solver_step(simulation->solver),
              species->problem->spec->species.count ? duet_own_species_name(species->problem->spec)
                                                    : "the scalar",
              offset + (is_below ? sums->scalar_min : sums->scalar_max),
              is_below ? scalar->range.low : scalar->range.high);
    if (is_below) scalar->range.low = -INFINITY;
    if (is_above) scalar->range.high = INFINITY;
    return true;
}

static bool rounds_gains_away(const duet_solver *solver) {
    const duet_problem *problem = solver->problem;
    const duet_row_sums *sums = &solver->sums;
    const double gain =
        duet_range_largest(problem->survey.scalar_gains) * duet_units_of(problem, solver->stage).dt;
    return (gain > 0 && gain < DUET_LEAST_SINGLE_CHANGE * fmax(sums->scalar_max, -sums->scalar_min)) ||
           (solver->next && rounds_gains_away(solver->next));
}

static duet_status find_drift(duet_simulation *simulation, double *drift, duet_error *err) {
    duet_course_memory *memory = &simulation->course;
    duet_sample row = {0};
    const duet_status status = duet_sample_take(&row, simulation->solver, &simulation->totals, err);
    if (memory->has_account == 0) memory->account = row.scalar_account;
    memory->has_account = 1;
    *drift = fabs(row.scalar_account - memory->account) / row.scalar_turnover;
    duet_sample_free(&row);
    return status;
}

/* Rounding drops what a step changes by less than 3e-8 of a cell's value. */
static duet_status control_precision(duet_simulation *simulation, duet_control_outcome *outcome,
                                     duet_error *err) {
    const duet_problem *problem = simulation->problem;
    const uint64_t step = simulation->solver->step;
    if (problem->spec->lattice.precision != DUET_CHOSEN_PRECISION || !duet_is_single(problem)) return DUET_OK;
    if (rounds_gains_away(simulation->solver))
        return duet_go_on_in_double(simulation, "would round part of the scalar's gain away", outcome, err);
    double drift = (double)step * USUAL_DRIFT;
    if (problem->survey.has_scalar_account && duet_is_due(simulation->schedule.watch_every, step))
        DUET_TRY(find_drift(simulation, &drift, err));
    else if (problem->survey.has_scalar_account)
        return DUET_OK;
    return drift > MOST_DRIFT
               ? duet_go_on_in_double(simulation, "would let the scalar's budget drift", outcome, err)
               : DUET_OK;
}

duet_status duet_control_scalar(duet_simulation *simulation, duet_control_outcome *outcome, duet_error *err) {
    const duet_problem *problem = simulation->problem;
    if (!duet_has_scalar(simulation->solver->mesh.lattice.variant)) return DUET_OK;
    duet_scale_change change = duet_no_change(problem);
    const double speed = duet_peak_speed(problem, &simulation->totals.sums);
    const bool outgrows =
        !change.scalar.is_upwind && duet_highest_peclet(problem, speed) > DUET_MOST_TRT_PECLET;
    bool frees = frees_an_end(simulation, simulation->solver, &change.scalar);
    for (const duet_solver *each = simulation->solver->next; each; each = each->next)
        frees |= frees_an_end(simulation, each, &each->problem->scales.scalar);
    if (!frees && !outgrows) return control_precision(simulation, outcome, err);
    change.scalar.is_upwind |= outgrows;
    *outcome = DUET_CHANGED;
    return duet_go_on_with(simulation, change, err);
}
