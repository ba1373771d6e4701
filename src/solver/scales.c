#include "solver/scales.h"

#include "solver/fields.h"
#include "solver/units.h"

#include <math.h>

/* Targets in lattice units. Errors from compressibility go as the square of the speed. */
static const double TARGET_SPEED = 0.05, TARGET_DENSITY_SPREAD = 0.01, MAX_DIFFUSIVITY = 1.0 / 6,
                    MAX_DECAY = 0.02;
static const double LEAST_CHOSEN_VISCOSITY = 0.01;
/* A frozen flow is stable to 0.3. Its diffusivity along the flow is low by 3 u^2, which the rms bounds. */
static const double FROZEN_PEAK_SPEED = 0.15, FROZEN_RMS_SPEED = 0.04;

/* Down to a step that divides round times, so that frames fall where they are asked for. */
static double round_down(double dt) {
    static const double digits[] = {8, 6.25, 5, 4, 3.125, 2.5, 2, 1.6, 1.25, 1};
    const double exponent = floor(log10(dt) + 1e-9), power = pow(10, fabs(exponent));
    const double mantissa = exponent < 0 ? dt * power : dt / power;
    size_t i = 0;
    while (i + 1 < DUET_COUNT(digits) && digits[i] > mantissa * (1 + 1e-9)) i++;
    return exponent < 0 ? digits[i] * 1000 / (power * 1000) : digits[i] * power;
}

/* The longest step for diffusion and decay. `weight` is the scalar's resting weight on an axis. */
static double scalar_dt_limit(const duet_problem *problem, double speed, double weight) {
    const duet_case *spec = problem->spec;
    const double dx = problem->geometry.dx;
    const double spreading =
        problem->survey.porosities.high * spec->scalar.diffusivity + spec->medium.dispersivity[0] * speed;
    return fmin(MAX_DIFFUSIVITY * 6 * weight * dx * dx / spreading, MAX_DECAY / spec->scalar.decay);
}

/* A lattice fluid is slightly compressible, so pressure takes time to spread through a long, tight sample,
 * and the longer the more viscous it is. At about this viscosity that time equals the viscous one. */
static double balanced_viscosity(const duet_problem *problem) {
    const duet_survey *survey = &problem->survey;
    const double balanced =
        survey->pore_width * survey->drag_length / (7 * survey->settling_length * problem->geometry.dx);
    return fmin(fmax(balanced, LEAST_CHOSEN_VISCOSITY), MAX_DIFFUSIVITY);
}

double duet_best_dt(const duet_problem *problem, double inertia) {
    const duet_case *spec = problem->spec;
    const duet_survey *survey = &problem->survey;
    const double dx = problem->geometry.dx;
    double dt = fmin(TARGET_SPEED * dx / survey->peak_speed,
                     balanced_viscosity(problem) * inertia * dx * dx / spec->flow.viscosity);
    if (spec->has_scalar && duet_first_stage(spec) == DUET_STAGE_TOGETHER) {
        const double weight = duet_scalar_weight(problem, DUET_STAGE_TOGETHER);
        dt = fmin(dt, 6 * weight * TARGET_SPEED * dx / survey->peak_speed);
        dt = fmin(dt, scalar_dt_limit(problem, survey->peak_speed, weight));
        dt = fmin(dt, dx * sqrt(2 * weight * TARGET_DENSITY_SPREAD * inertia * spec->flow.density /
                                survey->pressure_spread));
    }
    return round_down(dt);
}

double duet_frozen_dt(const duet_problem *problem, double max_speed, double rms_speed) {
    const double weight = duet_scalar_weight(problem, DUET_STAGE_FROZEN),
                 reach = 6 * weight * problem->geometry.dx;
    const double advective = reach * fmin(FROZEN_PEAK_SPEED / max_speed, FROZEN_RMS_SPEED / rms_speed);
    return round_down(fmin(advective, scalar_dt_limit(problem, max_speed, weight)));
}

static double nearest_to_zero(duet_range range) {
    return range.low > range.high ? 0 : fmin(fmax(range.low, 0), range.high);
}

/* From values at t = 0 alone, so that the length of the run cannot change its bits. */
static double scalar_offset(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const duet_range range = problem->survey.first_scalars;
    if (!spec->has_scalar || spec->scalar.decay != 0 || spec->scalar.wall_reaction != 0) return 0;
    return duet_is_buoyant(spec) ? (range.low + range.high) / 2 : nearest_to_zero(range);
}

duet_scales duet_choose_scales(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    duet_scales scales = {
        .pressure_offset = nearest_to_zero(problem->survey.first_pressures),
        .scalar_offset = scalar_offset(problem),
        .scalar_reference = duet_case_has(spec, "scalar.reference") ? spec->scalar.reference
                                                                    : problem->survey.mean_initial_scalar,
        .inertia = 1,
    };
    scales.dt = !spec->si              ? 1
                : spec->lattice.dt > 0 ? spec->lattice.dt
                                       : duet_best_dt(problem, scales.inertia);
    return scales;
}
