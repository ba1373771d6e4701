#include "measure/monitor.h"

#include <math.h>

/* No lattice flow means anything at a cell a step, nor a scalar this far outside what the case feeds it. */
static const double RUNAWAY_SPEED = 1, RUNAWAY_SCALAR = 1e3;

static bool scalar_ran_away(const duet_solver *solver, const duet_row_sums *sums) {
    const duet_survey *survey = &solver->problem->survey;
    for (size_t i = 0; i < survey->signals.count; i++) /* whose samples can miss its peak */
        if (survey->signals.items[i].is_scalar) return false;
    const double largest = duet_range_largest(survey->scalars);
    return survey->scalar_is_bounded && largest > 0 &&
           fmax(sums->scalar_max, -sums->scalar_min) > RUNAWAY_SCALAR * largest;
}

duet_status duet_monitor_alone(duet_solver *solver, bool measure_change, duet_totals *out, duet_error *err) {
    DUET_TRY(solver->backend->type->run_job(
        solver->backend, measure_change ? DUET_JOB_MONITOR_CHANGE : DUET_JOB_MONITOR, solver->row_sums, err));
    *out = (duet_totals){.sums = duet_no_sums(), .species = solver->problem->physics.species};
    for (size_t y = 0; y < solver->mesh.lattice.ny; y++) {
        const duet_row_sums *row = &solver->row_sums[y];
        const bool broken = row->broken_x != INT32_MAX;
        if (!out->diverged && (broken || row->max_speed_squared > out->sums.max_speed_squared)) {
            out->worst[0] = (size_t)(broken ? row->broken_x : row->fastest_x);
            out->worst[1] = y;
        }
        out->diverged |= broken;
        duet_merge_sums(&out->sums, row);
    }
    const bool flow_is_sound =
        isfinite(out->sums.speed_squared) &&
        (solver->stage->solves_flow || out->sums.max_speed_squared < RUNAWAY_SPEED * RUNAWAY_SPEED);
    out->diverged |= !flow_is_sound || scalar_ran_away(solver, &out->sums);
    out->g_alone = out->diverged && flow_is_sound && duet_carried_field(&solver->problem->physics) &&
                   solver->problem->physics.fluid_count == 1;
    solver->sums = out->sums;
    return DUET_OK;
}

duet_status duet_solver_monitor(duet_solver *solver, bool measure_change, duet_totals *out, duet_error *err) {
    DUET_TRY(duet_monitor_alone(solver, measure_change, out, err));
    for (duet_solver *each = solver->next; each; each = each->next) {
        duet_totals own;
        DUET_TRY(duet_monitor_alone(each, measure_change, &own, err));
        if (own.diverged && !out->diverged) *out = own;
    }
    return DUET_OK;
}

duet_compression duet_compression_of(const duet_solver *solver,
                                     double (*measure)(const duet_problem *, const duet_row_sums *)) {
    duet_compression held = {{0}};
    for (const duet_solver *each = solver; each; each = each->next)
        held.of_species[each->problem->physics.species] = measure(each->problem, &each->sums);
    return held;
}

duet_status duet_set_compressed_scalar(duet_solver *solver, duet_compression held, duet_error *err) {
    const duet_variant variant = solver->mesh.lattice.variant;
    if (!duet_steps_f(variant) || !duet_has_scalar(variant)) return DUET_OK;
    duet_totals totals;
    DUET_TRY(duet_solver_monitor(solver, false, &totals, err));
    for (duet_solver *each = solver; each; each = each->next)
        each->problem->scales.first_compressed =
            each->sums.compressed_scalar - held.of_species[each->problem->physics.species];
    return DUET_OK;
}
