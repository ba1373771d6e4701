/* What to expect of the scalar, and from that its time step and offset. */
#include "models/scalar/scalar.h"

#include "problem/conductors.h"
#include "problem/estimate.h"
#include "problem/inflow.h"
#include "problem/pace.h"
#include "problem/sides.h"
#include "problem/slow_convection.h"
#include "problem/species.h"
#include "problem/survey.h"
#include "problem/time_step.h"

#include <math.h>
#include <stdlib.h>

/* Targets in lattice units. */
static const double TARGET_DENSITY_SPREAD = 0.01, MAX_DECAY = 0.02;

/* A frozen flow's signals are averaged over each step, which may then be this many times longer. */
static const double AVERAGED_SIGNAL_STEPS = 10;

static const double LEAST_STEPS_A_FRAME = 100, LEAST_STEPS_OF_ODD_RUN = 1000;

/* Of the range's width. */
static const double SHARP_JUMP = 0.3, MARGIN = 1e-4, LEAST_MARGIN = 1e-30;

/* A weight that is spread over the whole height changes storage and diffusivity alike, which mostly cancels.
 */
static const double CONVECTING_DENSITY_SPREAD = 0.03;

/* By so much the dispersion at the peak speed may pass its target. */
static const double MOST_LOCAL_DIFFUSION = 3;

/* A frozen flow is stable to 0.3. Its diffusivity along the flow is low by 3 u^2, which the rms bounds. */

static const double FROZEN_PEAK_SPEED = 0.15, FROZEN_RMS_SPEED = 0.04;

static duet_status survey_properties(duet_problem *problem, duet_error *err) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    duet_survey *survey = &problem->survey;
    DUET_TRY(duet_field_range(problem, &scalar->diffusivity, DUET_ABOVE_0, &survey->diffusivities, err));
    DUET_TRY(duet_field_range(problem, &scalar->retardation, DUET_AT_LEAST(1), &survey->retardations, err));
    DUET_TRY(duet_field_range(problem, &scalar->decay, DUET_AT_LEAST(0), &survey->decays, err));
    for (int i = 0; i < 2 && problem->physics.dispersivity; i++)
        DUET_TRY(duet_field_range(problem, &problem->physics.dispersivity[i], DUET_AT_LEAST(0),
                                  &survey->dispersivities[i], err));
    duet_cells cells;
    const duet_status status = duet_capacity_cells(problem, &cells, err);
    if (status == DUET_OK) survey->capacities = duet_cells_range(&problem->geometry, cells, NULL);
    free(cells.values);
    return status;
}

static bool has_jump(const duet_geometry *geometry, const double *values, double least) {
    for (size_t cell = 0; values && cell < geometry->nx * geometry->ny; cell++) {
        for (int axis = 0; axis < 2 && !geometry->solid[cell]; axis++) {
            const size_t next = duet_geometry_neighbour(geometry, cell, !axis, axis);
            if (next != SIZE_MAX && !geometry->solid[next] && fabs(values[next] - values[cell]) > least)
                return true;
        }
    }
    return false;
}

/* An earlier state has had its time to spread. */
static duet_status find_sharp_start(duet_problem *problem, duet_error *err) {
    const double width = duet_range_width(problem->survey.initial_scalars);
    if (width == 0 || problem->spec->run.from || problem->start.is_rebuilt) return DUET_OK;
    duet_cells cells;
    const duet_field *field = duet_carried_field(&problem->physics);
    const duet_status status = field->initial(problem, field, &cells, err);
    problem->survey.has_sharp_start =
        status == DUET_OK && has_jump(&problem->geometry, cells.values, SHARP_JUMP * width);
    free(cells.values);
    return status;
}

duet_status duet_scalar_survey(duet_problem *problem, duet_error *err) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    duet_survey *survey = &problem->survey;
    DUET_TRY(duet_initial_range(problem, duet_own_species_name(problem->spec), &scalar->initial,
                                &survey->scalars, &survey->mean_scalar, err));
    survey->first_scalars = survey->initial_scalars = survey->scalars;
    DUET_TRY(find_sharp_start(problem, err));
    survey->scalar_is_bounded = duet_value_is_zero(&scalar->source);
    duet_range rates;
    DUET_TRY(
        duet_field_range(problem, &scalar->source, DUET_AT_LEAST(-INFINITY), &survey->scalar_gains, err));
    DUET_TRY(duet_field_range(problem, &scalar->wall_reaction, DUET_AT_LEAST(0), &rates, err));
    duet_survey_conductors(problem);
    if (rates.high > 0) survey->slowest_transfer = survey->fastest_transfer = rates.high;
    return survey_properties(problem, err);
}

/* Something draws it to 0. */
static bool is_lost(const duet_problem *problem) {
    const duet_physics *physics = &problem->physics;
    return problem->survey.decays.high > 0 || (physics->solids_react && physics->wall_equilibrium == 0) ||
           physics->sides_react || physics->scalar_reacts;
}

static void complete_survey(duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const duet_scalar_settings *scalar = duet_scalar_of(spec);
    duet_survey *survey = &problem->survey;
    if (is_lost(problem)) duet_range_add(&survey->scalars, 0);
    if (problem->physics.wall_equilibrium != 0)
        duet_range_add(&survey->scalars, problem->physics.wall_equilibrium);
    survey->has_scalar_account = survey->decays.high == 0 && duet_value_is_zero(&scalar->source) &&
                                 (!problem->conductors || survey->scalar_is_bounded) &&
                                 !problem->physics.solids_exchange && !survey->has_permeable_shape &&
                                 !problem->physics.aquifer.recharge && !duet_stores_fluid(problem) &&
                                 !problem->physics.chemistry && duet_species_count(spec) == 1;
    if (problem->physics.lift != 0 && duet_case_has(spec, "scalar.reference") &&
        survey->inflow[0] + survey->inflow[1] > 0)
        duet_range_add(&survey->scalars, scalar->reference);
}

duet_status duet_scalar_survey_species(duet_problem *problem, duet_error *err) {
    (void)err;
    for (duet_problem *each = problem; each; each = each->next) complete_survey(each);
    return DUET_OK;
}

static bool lift_starts_uniform(const duet_problem *problem) {
    for (const duet_problem *each = duet_first_species(problem); each; each = each->next)
        if (each->physics.lift != 0 && duet_range_width(each->survey.initial_scalars) > 0) return false;
    return true;
}

void duet_scalar_estimate(duet_problem *problem) {
    if (!problem->physics.is_buoyant) return;
    const duet_case *spec = problem->spec;
    const double *buoyancy = problem->physics.buoyancy;
    duet_survey *survey = &problem->survey;
    const double lift = hypot(buoyancy[0], buoyancy[1]) * duet_range_width(duet_lift_range(problem));
    const duet_survey before = *survey;
    const double height = duet_estimate_rise(problem, buoyancy, lift, spec->flow.viscosity);
    /* What only the walls heat is buoyant in thin layers, which rise at D sqrt(Ra) / H at a high Prandtl
     * number: Gill (1966), J. Fluid Mech. 26, 515. */
    if (duet_convects_slowly(problem) && lift_starts_uniform(problem) && duet_lift_is_bounded(problem) &&
        duet_is_closed(spec)) {
        const double rise = sqrt(lift * height * duet_highest_diffusivity(problem) / spec->flow.viscosity);
        survey->peak_speed = fmax(before.peak_speed, fmin(survey->peak_speed, rise));
        survey->likely_speed = fmax(before.likely_speed, fmin(survey->likely_speed, rise / 2));
        survey->unpushed_speed = fmax(before.unpushed_speed, fmin(survey->unpushed_speed, rise / 2));
    }
    survey->pressure_spread += spec->flow.density * lift * height / 4;
}

double duet_scalar_capacity(const duet_problem *problem, const duet_stage *stage) {
    const double least = problem->survey.capacities.low;
    return stage->steps_f ? fmin(least, 1) : least;
}

/* The longest step for diffusion and decay. */
static double scalar_dt_limit(const duet_problem *problem, double speed, double capacity) {
    const double dx = problem->geometry.dx, spreading = duet_most_spreading(problem, speed);
    return fmin(DUET_MOST_DIFFUSIVITY * capacity * dx * dx / spreading,
                fmin(MAX_DECAY / problem->survey.decays.high, duet_dt_for_conductors(problem)));
}

static double longest_coupled_dt(const duet_problem *problem, const duet_problem *species) {
    const duet_survey *survey = &problem->survey;
    const double dx = problem->geometry.dx, crossing = dx / survey->peak_speed,
                 capacity = duet_scalar_capacity(species, &duet_coupled_stage);
    /* The most that dt^2 / inertia may be. */
    const double stiffness =
        capacity / 3 * (duet_convects_slowly(problem) ? CONVECTING_DENSITY_SPREAD : TARGET_DENSITY_SPREAD) *
        problem->spec->flow.density * dx * dx / survey->pressure_spread;
    const double incompressible = sqrt(stiffness * duet_spare_inertia(problem));
    return fmin(fmin(incompressible, capacity * DUET_TARGET_SPEED * crossing),
                scalar_dt_limit(species, survey->peak_speed, capacity));
}

double duet_scalar_longest_dt(const duet_problem *problem) {
    double dt = INFINITY;
    if (duet_flow_stage(&problem->physics)->is_preliminary) return dt;
    for (const duet_problem *each = problem; each; each = each->next)
        dt = fmin(dt, longest_coupled_dt(problem, each));
    return dt;
}

/* Where freezing is Duet's idea, frames and the end should come when the flow's short steps would have them.
 */
static double dt_that_keeps_times(const duet_problem *problem, double longest) {
    const double duration = duet_known_duration(problem), interval = problem->spec->output.interval;
    if (duration > 0) longest = fmin(longest, duet_time_to_first_result(problem) / LEAST_STEPS_A_FRAME);
    double dt = duet_round_dt_down(longest);
    while (dt > longest / 4) {
        if (duet_dt_divides(dt, interval) && duet_dt_divides(dt, duration)) return dt;
        dt = duet_round_dt_down(0.99 * dt);
    }
    return duet_round_dt_down(fmin(longest, duration > 0 ? duration / LEAST_STEPS_OF_ODD_RUN : INFINITY));
}

double duet_carrying_dt(const duet_problem *problem, double max_speed, double rms_speed) {
    const double capacity = duet_scalar_capacity(problem, &duet_frozen_stage),
                 unit_distance = capacity * problem->geometry.dx;
    const double advective =
        unit_distance * fmin(FROZEN_PEAK_SPEED / max_speed, FROZEN_RMS_SPEED / rms_speed);
    /* Near a well the flow is far faster than elsewhere, and the scalar follows it at once. */
    const double speed = duet_is_darcy_flow(problem) && rms_speed > 0
                             ? fmin(max_speed, fmax(2 * rms_speed, max_speed / MOST_LOCAL_DIFFUSION))
                             : max_speed;
    const double dt = fmin(advective, scalar_dt_limit(problem, speed, capacity));
    return problem->next ? fmin(dt, duet_carrying_dt(problem->next, max_speed, rms_speed)) : dt;
}

double duet_frozen_dt(const duet_problem *problem, double max_speed, double rms_speed) {
    double dt = duet_carrying_dt(problem, max_speed, rms_speed);
    if (!problem->spec->si) return duet_round_dt_down(dt);
    dt = fmin(dt, AVERAGED_SIGNAL_STEPS * duet_dt_for_scalar_signals(problem, dt));
    return problem->physics.freezing == DUET_STAYS_AS_IT_IS ? duet_round_dt_down(dt)
                                                            : dt_that_keeps_times(problem, dt);
}

static bool is_too_slow_for_single(const duet_problem *problem, double dt) {
    const duet_range decays = problem->survey.decays;
    const double decay = decays.low > 0 ? decays.low : decays.high;
    return dt * fmin(problem->survey.slowest_transfer / problem->geometry.dx, decay > 0 ? decay : INFINITY) <
               DUET_LEAST_SINGLE_CHANGE ||
           duet_conductors_need_double(problem) ||
           (problem->next && is_too_slow_for_single(problem->next, dt));
}

static bool takes_ambient_fluid(const duet_problem *problem) {
    if (problem->survey.well_rates.high > 0 || problem->survey.recharges.high > 0) return true;
    for (int side = 0; side < DUET_SIDES; side++) {
        for (size_t i = 0; i < problem->spec->sides[side].segment_count; i++) {
            const duet_condition *condition = &problem->spec->sides[side].segments[i].condition;
            if (duet_omits_inflow(condition) &&
                (duet_holds_pressure(condition) || duet_is_inlet(problem, condition, side)))
                return true;
        }
    }
    return false;
}

/* Adds what the case gives the scalar to any range that it has. */
static void choose_range(const duet_problem *problem, double dt, duet_scalar_scales *scalar) {
    const duet_survey *survey = &problem->survey;
    const duet_range gains = survey->scalar_gains;
    if (scalar->margin == 0) scalar->range = duet_empty_range();
    duet_range_join(&scalar->range, survey->scalars);
    duet_range_join(&scalar->range, duet_ends_fed_by(gains));
    if (problem->physics.scalar_is_produced) scalar->range.high = INFINITY;
    scalar->margin =
        fmax(MARGIN * fmax(duet_range_width(survey->scalars), dt * duet_range_largest(gains)), LEAST_MARGIN);
}

/* The offset is from values at the start alone, so that the length of the run cannot change its bits. */
void duet_scalar_choose_scales(const duet_problem *problem, duet_scales *scales) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const duet_range range = problem->survey.first_scalars;
    if (!is_lost(problem))
        scales->scalar_offset = problem->physics.wall_equilibrium != 0 ? problem->physics.wall_equilibrium
                                : problem->physics.lift != 0           ? (range.low + range.high) / 2
                                                                       : duet_range_nearest_zero(range);
    if (is_too_slow_for_single(problem, duet_expected_scalar_dt(problem, scales)))
        scales->precision = DUET_DOUBLE;
    const double earlier = problem->start.scalar_references[problem->physics.species];
    const bool has_one = problem->start.is_rebuilt && !isnan(earlier);
    choose_range(problem, scales->dt, &scales->scalar);
    if (!duet_flow_stage(&problem->physics)->is_preliminary)
        scales->scalar.is_upwind |=
            duet_highest_peclet(problem, problem->survey.likely_speed) > DUET_EXPECTED_TRT_PECLET;
    scales->scalar_reference = duet_case_has(problem->spec, "scalar.reference") ? scalar->reference
                               : has_one                                        ? earlier
                                                                                : problem->survey.mean_scalar;
    if (problem->physics.lift != 0 && takes_ambient_fluid(problem))
        duet_range_add(&scales->scalar.range, scales->scalar_reference);
}
