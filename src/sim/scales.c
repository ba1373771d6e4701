#include "sim/scales.h"

#include "accelerate/shortcut.h"
#include "darcy/seepage.h"
#include "problem/collision.h"
#include "problem/estimate.h"
#include "problem/pace.h"
#include "problem/slow_convection.h"
#include "problem/species.h"
#include "problem/time_step.h"

#include <math.h>

/* Single precision seldom gets nearer to a steady state. */
static const double LEAST_SINGLE_TOLERANCE = 1e-5;

/* At a relaxation time of 1, a change of step would not find the stress that it has to carry over. */
static bool forgets_stress(const duet_problem *problem, double dt) {
    duet_problem trial = *problem;
    trial.scales.dt = dt;
    trial.scales.inertia = duet_spare_inertia(problem);
    const duet_flow_times times = duet_flow_times_of(&trial);
    return problem->scales.design_reynolds > 0 && fmin(fabs(times.even - 1), fabs(times.odd - 1)) < 0.005;
}

double duet_longest_dt(const duet_problem *problem) {
    double dt = INFINITY;
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->longest_dt) dt = fmin(dt, model->longest_dt(problem));
    return isfinite(dt) ? dt : problem->geometry.dx * problem->geometry.dx / problem->spec->flow.viscosity;
}

static double best_dt(const duet_problem *problem) {
    const double dt = duet_round_dt_down(duet_longest_dt(problem));
    return forgets_stress(problem, dt) ? duet_round_dt_down(0.99 * dt) : dt;
}

/* A step that is only a little longer is not worth a softened boundary. */
static double accelerated_dt(const duet_problem *problem, double dt) {
    const double longest = fmin(duet_longest_settling_dt(problem),
                                DUET_TARGET_SPEED * problem->geometry.dx / problem->survey.peak_speed);
    return longest >= 2 * dt ? duet_round_dt_down(longest) : dt;
}

/* What a later species has of its own is chosen once. */
static void complete_species(duet_problem *problem) {
    duet_update_species(problem);
    for (duet_problem *species = problem->next; species; species = species->next) {
        duet_scales scales = species->scales;
        if (scales.scalar.margin > 0) continue;
        DUET_EACH_MODEL (model, &species->physics)
            if (model->choose_scales && model->is_of_species) model->choose_scales(species, &scales);
        species->scales = scales;
    }
    duet_update_species(problem);
}

/* The rest of the scales follow from these. */
static void complete(duet_problem *problem, duet_scale_change change, double dt, double dt_ratio) {
    duet_scales scales = {.dt = dt,
                          .dt_ratio = dt_ratio,
                          .frozen_dt = duet_is_darcy_flow(problem) ? change.frozen_dt : 0,
                          .precision = change.precision,
                          .design_reynolds = change.design_reynolds,
                          .hydrostatics = problem->survey.hydrostatics,
                          .pace = change.pace,
                          .scalar = change.scalar,
                          .outlets = change.design_reynolds > 0 ? duet_find_outlets(problem) : 0};
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->choose_scales) model->choose_scales(problem, &scales);
    if (duet_is_darcy_flow(problem)) /* the lattice's density is then the pressure over the fluid's */
        scales.inertia = 3 * pow(dt / problem->geometry.dx, 2);
    else
        duet_plan_shortcuts(problem, &scales);
    problem->scales = scales;
    complete_species(problem);
}

/* The scalar's step is an estimate until the flow is solved. */
static void choose_darcy_scales(duet_problem *problem, duet_precision precision) {
    const duet_physics *physics = &problem->physics;
    const bool carries_freely = physics->carrying_dt && duet_chooses_seepage_dt(problem);
    const double dt = duet_chooses_seepage_dt(problem) ? duet_longest_seepage_dt(problem)
                      : problem->spec->si              ? problem->spec->lattice.dt
                                                       : 1;
    const double expected =
        carries_freely ? dt / ceil(dt / physics->carrying_dt(problem, problem->survey.likely_speed, 0)) : dt;
    complete(problem, (duet_scale_change){.precision = precision, .frozen_dt = expected}, dt, 1);
}

void duet_choose_scales(duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const bool is_controlled = problem->physics.fluid_count == 1;
    duet_scale_change first = {
        .design_reynolds = is_controlled ? duet_design_reynolds(problem, problem->survey.unpushed_speed) : 0,
        .precision =
            spec->run.steady > 0 && spec->run.steady < LEAST_SINGLE_TOLERANCE ? DUET_DOUBLE : DUET_SINGLE};
    if (duet_is_darcy_flow(problem)) {
        choose_darcy_scales(problem, first.precision);
        return;
    }
    problem->scales = (duet_scales){.design_reynolds = first.design_reynolds, .precision = first.precision};
    if (!duet_chooses_dt(spec)) {
        if (is_controlled && spec->si)
            first.pace.grace = duet_pace_of_signals(problem, spec->lattice.dt).grace;
        complete(problem, first, spec->si ? spec->lattice.dt : 1, 1);
        return;
    }
    const double plain_dt = best_dt(problem), dt = accelerated_dt(problem, plain_dt);
    if (is_controlled) first.pace = duet_pace_of_signals(problem, dt);
    complete(problem, first, is_controlled ? duet_dt_at(&first.pace, 0) : dt, dt / plain_dt);
}

void duet_resume_scales(duet_problem *problem, const duet_scales *saved) {
    duet_scalar_scales scalar = saved->scalar;
    if (scalar.margin == 0) {
        duet_choose_scales(problem);
        scalar = problem->scales.scalar;
    }
    const duet_range gains = problem->survey.scalar_gains;
    duet_range_join(&scalar.range, problem->survey.fed_scalars);
    duet_range_join(&scalar.range, duet_ends_fed_by(gains));
    problem->scales = *saved;
    problem->scales.scalar = scalar;
    if (duet_is_darcy_flow(problem) && saved->frozen_dt == 0) problem->scales.frozen_dt = saved->dt;
    problem->is_resumed = true;
    complete_species(problem);
}

static void change_at(duet_problem *problem, duet_scale_change change, double time) {
    const duet_scales *old = &problem->scales;
    const double dt = change.pace.calm_dt > 0 ? duet_dt_at(&change.pace, time) : old->dt;
    complete(problem, change, dt, old->dt_ratio > 1 ? fmax(old->dt_ratio * dt / old->dt, 1) : 1);
}

void duet_change_first_scales(duet_problem *problem, duet_scale_change change) {
    change.scalar.is_upwind = false; /* until the flow is that fast again */
    change_at(problem, change, 0);
}

void duet_change_scales(duet_problem *problem, duet_scale_change change, const duet_stage *stage,
                        uint64_t step) {
    const duet_scales old = problem->scales;
    const bool was_single = duet_is_single(problem);
    const double steps = (double)step + old.skipped_steps;
    duet_scales *scales = &problem->scales;
    change_at(problem, change, steps * old.dt);
    const duet_scales fitted = *scales;
    *scales = old;
    scales->pace = fitted.pace;
    scales->scalar = change.scalar;
    if (stage->steps_f) scales->freezing = (duet_freezing){0};
    scales->design_reynolds = fitted.design_reynolds;
    scales->precision = fitted.precision;
    scales->was_promoted |= !stage->is_preliminary && step > 0 && was_single && !duet_is_single(problem);
    if (stage->solves_flow) {
        scales->frozen_dt = change.frozen_dt;
        scales->skipped_steps = steps * (old.frozen_dt / change.frozen_dt) - (double)step;
    }
    if (fitted.dt == old.dt) return;
    scales->dt = fitted.dt;
    scales->inertia = fitted.inertia;
    scales->dt_ratio = fitted.dt_ratio;
    scales->shortcut_interval = fitted.shortcut_interval;
    scales->corrects = fitted.corrects;
    if (!stage->is_preliminary) scales->skipped_steps = steps * (old.dt / fitted.dt) - (double)step;
}
