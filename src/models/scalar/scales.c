/* What to expect of the scalar, and from that its time step and offset. */
#include "models/scalar/scalar.h"

#include "problem/estimate.h"
#include "problem/time_step.h"

#include <math.h>
#include <stdlib.h>

/* Targets in lattice units. */
static const double TARGET_DENSITY_SPREAD = 0.01, MAX_DECAY = 0.02;

/* The share of a cell's scalar that a step must take, for rounding to leave that within 1%. */
static const double LEAST_SINGLE_LOSS = 6e-6;

/* A frozen flow is stable to 0.3. Its diffusivity along the flow is low by 3 u^2, which the rms bounds. */
static const double FROZEN_PEAK_SPEED = 0.15, FROZEN_RMS_SPEED = 0.04;

static duet_status range_of(const duet_problem *problem, const duet_value *field, duet_range *range,
                            duet_error *err) {
    duet_cells cells;
    const duet_status status = duet_cells_of(problem, field, &cells, err);
    if (status == DUET_OK) *range = duet_cells_range(&problem->geometry, cells, NULL);
    free(cells.values);
    return status;
}

duet_status duet_scalar_survey(duet_problem *problem, duet_error *err) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    duet_survey *survey = &problem->survey;
    DUET_TRY(duet_initial_range(problem, duet_scalar_fields->name, &scalar->initial, &survey->scalars,
                                &survey->mean_scalar, err));
    survey->first_scalars = survey->scalars;
    survey->scalar_is_bounded = duet_value_is_zero(&scalar->source);
    duet_range sources, rates; /* the first only to refuse one that is undefined */
    DUET_TRY(range_of(problem, &scalar->source, &sources, err));
    DUET_TRY(range_of(problem, &scalar->wall_reaction, &rates, err));
    if (rates.low < 0)
        return duet_fail(err, DUET_E_INPUT, "%s falls to %g, but must be at least 0.",
                         scalar->wall_reaction.where, rates.low);
    if (rates.high > 0) survey->slowest_transfer = rates.high;
    return DUET_OK;
}

static bool is_lost(const duet_problem *problem) {
    return duet_scalar_of(problem->spec)->decay != 0 || problem->physics.solids_react ||
           problem->physics.sides_react;
}

void duet_scalar_estimate(duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const duet_scalar_settings *scalar = duet_scalar_of(spec);
    duet_survey *survey = &problem->survey;
    if (is_lost(problem)) duet_range_add(&survey->scalars, 0);
    if (!problem->physics.is_buoyant) return;
    if (duet_case_has(spec, "scalar.reference") && survey->inflow[0] + survey->inflow[1] > 0)
        duet_range_add(&survey->scalars, scalar->reference);
    const double lift = hypot(scalar->buoyancy[0], scalar->buoyancy[1]) * duet_range_width(survey->scalars);
    const double height = duet_estimate_rise(problem, scalar->buoyancy, lift, spec->flow.viscosity);
    survey->pressure_spread += spec->flow.density * lift * height / 4;
}

double duet_scalar_weight(const duet_problem *problem, const duet_stage *stage) {
    const double least_capacity = problem->survey.porosities.low * duet_scalar_of(problem->spec)->retardation;
    return (stage->steps_f ? fmin(least_capacity, 1) : least_capacity) / 6;
}

/* The longest step for diffusion and decay. `weight` is the scalar's resting weight on an axis. */
static double scalar_dt_limit(const duet_problem *problem, double speed, double weight) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const double dx = problem->geometry.dx;
    const double spreading =
        problem->survey.porosities.high * scalar->diffusivity + problem->physics.dispersivity[0] * speed;
    return fmin(DUET_MOST_DIFFUSIVITY * 6 * weight * dx * dx / spreading, MAX_DECAY / scalar->decay);
}

double duet_scalar_longest_dt(const duet_problem *problem) {
    if (duet_flow_stage(&problem->physics)->is_preliminary) return INFINITY;
    const duet_survey *survey = &problem->survey;
    const double dx = problem->geometry.dx, crossing = dx / survey->peak_speed,
                 weight = duet_scalar_weight(problem, &duet_coupled_stage);
    /* The most that dt^2 / inertia may be. In Darcy flow the inertia grows with dt. */
    const double stiffness =
        2 * weight * TARGET_DENSITY_SPREAD * problem->spec->flow.density * dx * dx / survey->pressure_spread;
    const double incompressible = duet_is_darcy_flow(problem)
                                      ? stiffness * duet_darcy_inertia(problem, 1, duet_darcy_drag(problem))
                                      : sqrt(stiffness);
    return fmin(fmin(incompressible, 6 * weight * DUET_TARGET_SPEED * crossing),
                scalar_dt_limit(problem, survey->peak_speed, weight));
}

double duet_frozen_dt(const duet_problem *problem, double max_speed, double rms_speed) {
    const double weight = duet_scalar_weight(problem, &duet_frozen_stage),
                 unit_distance = 6 * weight * problem->geometry.dx;
    const double advective =
        unit_distance * fmin(FROZEN_PEAK_SPEED / max_speed, FROZEN_RMS_SPEED / rms_speed);
    return duet_round_dt_down(fmin(advective, scalar_dt_limit(problem, max_speed, weight)));
}

static bool is_too_slow_for_single(const duet_problem *problem, double flow_dt) {
    const duet_stage *stage = duet_last_stage(&problem->physics);
    const double decay = duet_scalar_of(problem->spec)->decay,
                 dt = stage->expected_dt ? stage->expected_dt(problem) : flow_dt;
    return dt * fmin(problem->survey.slowest_transfer / problem->geometry.dx, decay > 0 ? decay : INFINITY) <
           LEAST_SINGLE_LOSS;
}

/* From values at the start alone, so that the length of the run cannot change its bits. */
void duet_scalar_choose_scales(const duet_problem *problem, duet_scales *scales) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const duet_range range = problem->survey.first_scalars;
    if (!is_lost(problem))
        scales->scalar_offset =
            problem->physics.is_buoyant ? (range.low + range.high) / 2 : duet_range_nearest_zero(range);
    if (is_too_slow_for_single(problem, scales->dt)) scales->precision = DUET_DOUBLE;
    const bool has_one = problem->start.is_rebuilt && !isnan(problem->start.scalar_reference);
    scales->scalar_reference = duet_case_has(problem->spec, "scalar.reference") ? scalar->reference
                               : has_one ? problem->start.scalar_reference
                                         : problem->survey.mean_scalar;
}
