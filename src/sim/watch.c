#include "sim/watch.h"

#include "accelerate/correction.h"
#include "lattice/conduction.h"
#include "problem/advice.h"
#include "problem/conductors.h"
#include "problem/species.h"
#include "problem/tight_cells.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double WARNED_COMPRESSION = 0.02, ADVISED_COMPRESSION = 0.005;

double duet_steady_tolerance(const duet_solver *solver) {
    const double asked = solver->problem->spec->run.steady;
    if (!solver->stage->is_preliminary) return asked;
    return asked > 0 ? fmin(asked, DUET_SETTLING_TOLERANCE) : DUET_SETTLING_TOLERANCE;
}

void duet_forget_changes(duet_steadiness *steadiness) {
    for (int what = 0; what < DUET_WATCHED; what++) steadiness->histories[what].count = 0;
    steadiness->has_earlier_fields = false;
    steadiness->verdict = (duet_steady_verdict){DUET_STEADY_NOT_YET, INFINITY};
}

static double epsilon_of(const duet_solver *solver) {
    return solver->mesh.lattice.value_size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
}

/* Over the usual: a conductor's link that follows slowly gathers rounding meanwhile. */
static double noise_of(const duet_solver *solver) {
    return fmax(solver->slowest_port / 10, solver->next ? noise_of(solver->next) : 1);
}

static bool is_watched(const duet_solver *solver, int what) {
    const duet_variant variant = solver->mesh.lattice.variant;
    return what == DUET_WATCH_VELOCITY ? duet_steps_f(variant) || (solver->mesh.lattice.flow_varies &&
                                                                   !solver->problem->physics.is_buoyant)
                                       : duet_steps_g(variant);
}

/* Each species' change counts against its own size, unless it has all but vanished and is not growing. */
static duet_steady_test test_of_species(const duet_solver *solver, double jitter) {
    const double least_share = 10; /* of a range's margin */
    double changes = 0;
    for (const duet_solver *each = solver; each; each = each->next) {
        const double least =
            each->sums.scalar_growth > 0 ? 0 : least_share * each->problem->scales.scalar.margin;
        changes +=
            each->sums.scalar_change /
            fmax(each->sums.scalar_squared, least * least * (double)each->problem->geometry.fluid_cells);
    }
    return (duet_steady_test){sqrt(changes), 1, jitter};
}

static duet_status record_test(duet_simulation *simulation, duet_error *err) {
    const duet_solver *solver = simulation->solver;
    const duet_row_sums *sums = &simulation->totals.sums;
    const double speed = sqrt(sums->speed_squared), scalar = sqrt(sums->scalar_squared),
                 jitter = 100 * epsilon_of(solver);
    /* Weaker corrections make smaller changes, but bring the steady state no nearer. */
    const double strength = duet_correction_strength(solver) > 0 ? duet_correction_strength(solver) : 1;
    /* The velocity is a difference of populations, and so inherits the rounding of the density in them. */
    const duet_steady_test tests[DUET_WATCHED] = {
        {sqrt(sums->velocity_change) / strength, speed,
         jitter * fmax(speed, sqrt(sums->density_squared) / 30) / strength},
        solver->mesh.lattice.leads_species
            ? test_of_species(solver, jitter * noise_of(solver))
            : (duet_steady_test){sqrt(sums->scalar_change), scalar, jitter * noise_of(solver) * scalar},
    };
    for (int what = 0; what < DUET_WATCHED; what++)
        if (is_watched(solver, what))
            DUET_TRY(duet_steady_add(&simulation->steadiness.histories[what], tests[what], err));
    return DUET_OK;
}

/* A solid that stores much has a slow mode, whose change the fluid's faster ones would hide. */
static double slowness_of(const duet_solver *solver) {
    const double own =
        duet_has_ports(solver->mesh.lattice.variant) ? solver->problem->conductors->slowness : 1;
    return solver->next ? fmax(own, slowness_of(solver->next)) : own;
}

/* The steps before a field may be said not to converge. */
static double patience(const duet_simulation *simulation) {
    const duet_solver *solver = simulation->solver;
    double steps = 100 * (double)simulation->schedule.steady_every + 2 * duet_steps_to_open_ports(solver);
    for (const duet_solver *species = solver; species; species = species->next)
        DUET_EACH_MODEL (model, &species->problem->physics)
            if (model->settling_steps && duet_takes_part(model, solver->stage))
                steps += model->settling_steps(species->problem, solver->stage);
    return steps * slowness_of(solver);
}

duet_steady_verdict duet_judge_flow(const duet_simulation *simulation, double tolerance) {
    const duet_steady_goal goal = {tolerance,
                                   epsilon_of(simulation->solver),
                                   (double)simulation->schedule.steady_every,
                                   INFINITY,
                                   0,
                                   duet_matrix_contrast(simulation->solver->problem)};
    return duet_steady_judge(&simulation->steadiness.histories[DUET_WATCH_VELOCITY], goal);
}

static duet_steady_verdict judge(const duet_simulation *simulation) {
    const duet_solver *solver = simulation->solver;
    duet_steady_goal goal = {duet_steady_tolerance(solver),
                             epsilon_of(solver),
                             (double)simulation->schedule.steady_every,
                             simulation->schedule.end == DUET_NEVER ? patience(simulation) : INFINITY,
                             duet_correction_strength(solver),
                             0};
    duet_steady_verdict worst = {DUET_STEADY_REACHED, 0};
    for (int what = 0; what < DUET_WATCHED; what++) {
        if (!is_watched(solver, what)) continue;
        goal.contrast = what == DUET_WATCH_VELOCITY ? duet_matrix_contrast(solver->problem) : 0;
        duet_steady_goal own = goal;
        if (what == DUET_WATCH_SCALAR) own.tolerance /= slowness_of(solver);
        const duet_steady_verdict verdict = duet_steady_judge(&simulation->steadiness.histories[what], own);
        if (verdict.state > worst.state) worst.state = verdict.state;
        worst.distance = fmax(worst.distance, verdict.distance);
    }
    return (double)solver->step < duet_steps_to_open_ports(solver)
               ? (duet_steady_verdict){DUET_STEADY_NOT_YET, INFINITY}
               : worst;
}

/* A state that is steady only until a signal changes is not the one that was asked for. */
static bool awaits_signal(const duet_solver *solver) {
    return !solver->stage->is_preliminary &&
           duet_signals_will_change(solver->problem, duet_solver_time(solver), duet_steady_tolerance(solver));
}

duet_status duet_examine_step(duet_simulation *simulation, duet_error *err) {
    duet_steadiness *steadiness = &simulation->steadiness;
    const bool restored = simulation->is_restored,
               on_test = duet_is_due(simulation->schedule.steady_every, simulation->solver->step);
    const bool measures = on_test && !(restored && steadiness->has_earlier_fields);
    DUET_TRY(duet_solver_monitor(simulation->solver, measures, &simulation->totals, err));
    simulation->is_examined = true;
    simulation->is_restored = simulation->row_is_current = false;
    if (simulation->totals.diverged) return DUET_OK;
    if (measures && steadiness->has_earlier_fields) DUET_TRY(record_test(simulation, err));
    steadiness->has_earlier_fields |= measures;
    if (simulation->schedule.seeks_steady && (on_test || restored)) steadiness->verdict = judge(simulation);
    if (!on_test) steadiness->verdict.state = DUET_STEADY_NOT_YET;
    if (steadiness->verdict.state <= DUET_STEADY_ROUNDED && awaits_signal(simulation->solver))
        duet_forget_changes(steadiness);
    return DUET_OK;
}

static void warn_of(const duet_problem *problem, duet_flow_extremes extremes, duet_notes *notes) {
    duet_update_species(problem);
    for (const duet_problem *species = problem; species; species = species->next)
        DUET_EACH_MODEL (model, &species->physics)
            if (model->warn) model->warn(species, extremes, notes);
}

void duet_warn_ahead(const duet_problem *problem, duet_notes *notes) {
    warn_of(problem,
            (duet_flow_extremes){problem->survey.likely_speed, problem->survey.pressure_spread,
                                 "will reach about"},
            notes);
}

static void note_extremes(duet_simulation *simulation) {
    const duet_problem *problem = simulation->problem;
    const duet_row_sums *sums = &simulation->totals.sums;
    duet_worst_values *worst = &simulation->course.worst;
    worst->speed = fmax(worst->speed, duet_peak_speed(problem, sums));
    worst->pressure_spread = fmax(worst->pressure_spread, duet_pressure_spread(problem, sums));
}

static void warn_of_compression(const duet_simulation *simulation) {
    const double error = simulation->course.worst.compression;
    if (error > WARNED_COMPRESSION && duet_is_worse(error, simulation->quoted.compression))
        duet_note(simulation->notes, DUET_WARNING,
                  "the lattice fluid's compression has put the flow off by up to %.2g%%. %s.", 100 * error,
                  duet_slower(simulation->problem, sqrt(error / ADVISED_COMPRESSION)).text);
}

/* A warning comes again only with a worse number. */
static void warn_of_extremes(duet_simulation *simulation) {
    const duet_worst_values *worst = &simulation->course.worst;
    duet_worst_values *quoted = &simulation->quoted;
    warn_of_compression(simulation);
    if (duet_is_worse(worst->compression, quoted->compression)) quoted->compression = worst->compression;
    if (!duet_is_worse(worst->speed, quoted->speed) &&
        !duet_is_worse(worst->pressure_spread, quoted->pressure_spread))
        return;
    warn_of(simulation->problem, (duet_flow_extremes){worst->speed, worst->pressure_spread, "has reached"},
            simulation->notes);
    quoted->speed = worst->speed;
    quoted->pressure_spread = worst->pressure_spread;
}

void duet_watch_step(duet_simulation *simulation, bool call_ends, bool case_ends) {
    note_extremes(simulation);
    if (call_ends && !simulation->holds_warnings) warn_of_extremes(simulation);
    duet_watch watch = {simulation->solver,   &simulation->totals.sums, &simulation->row, case_ends,

                        simulation->memories, simulation->notes};
    DUET_EACH_MODEL (model, &simulation->problem->physics) {
        if (model->watch) model->watch(&watch);
        watch.memory++;
    }
}

void duet_explain_divergence(const duet_simulation *simulation, duet_error *err) {
    const duet_totals *totals = &simulation->totals;
    const duet_problem *problem = simulation->solver->problem;
    duet_text cure = {0};
    DUET_EACH_MODEL (model, &problem->physics) {
        duet_text own = {0};
        if (model->cure) model->cure(problem, totals->g_alone, &own);
        if (!own.data) continue;
        free(cure.data);
        cure = own;
    }
    const double dx = problem->geometry.dx;
    char place[120] = "";
    if (!totals->g_alone || totals->sums.broken_x != INT32_MAX)
        snprintf(place, sizeof place, ", near x = %g, y = %g", ((double)totals->worst[0] + 0.5) * dx,
                 ((double)totals->worst[1] + 0.5) * dx);
    duet_error_set(err, "the %s%s diverged by step %llu%s. %s.",
                   totals->g_alone && problem->spec->species.count ? "species " : "",
                   totals->g_alone ? duet_carried_field(&problem->physics)[totals->species].name : "flow",
                   (unsigned long long)duet_solver_step(simulation->solver), place,
                   cure.data ? cure.data : "");
    free(cure.data);
}

void duet_explain_unsteadiness(const duet_simulation *simulation, duet_error *err) {
    const duet_solver *solver = simulation->solver;
    const duet_case *spec = solver->problem->spec;
    const duet_steady_verdict verdict = simulation->steadiness.verdict;
    const double tolerance = duet_steady_tolerance(solver);
    const unsigned long long step = duet_solver_step(solver);
    const char *end = duet_case_has(spec, "run.time") ? "time" : "steps",
               *cure = solver->stage->unsteady_cure;
    char nearer[60] = "Set lattice.precision = \"double\" to get nearer";
    if (!duet_is_single(simulation->problem))
        snprintf(nearer, sizeof nearer, "Raise run.steady to %.1g", 10 * verdict.distance);
    if (verdict.state == DUET_STEADY_ROUNDED)
        duet_error_set(
            err, "rounding stalls this case about %.1g from its steady state, so %g is out of reach. %s.",
            verdict.distance, tolerance, nearer);
    else if (verdict.state == DUET_STEADY_NOT_CONVERGING)
        duet_error_set(err,
                       "after %llu steps the changes have stopped shrinking: the %s has no steady state, or "
                       "swings about it undamped. %s.",
                       step, solver->stage->is_preliminary ? "flow" : "case",
                       cure ? cure : "Replace run.steady by run.time or run.steps to follow it in time");
    else if (isfinite(verdict.distance))
        duet_error_set(err,
                       "after %llu steps the run is still about %.2g from its steady state, against "
                       "run.steady = %g. Raise run.%s to go on.",
                       step, verdict.distance, tolerance, end);
    else
        duet_error_set(err,
                       "after %llu steps the run shows no steady decay yet, so run.steady = %g is not met. "
                       "Raise run.%s to go on.",
                       step, tolerance, end);
}
