/* How long the steps and the intervals of a Darcy flow may be. */
#include "darcy/state.h"

#include "case/head.h"
#include "problem/pace.h"
#include "problem/sides.h"
#include "problem/species.h"
#include "problem/survey.h"
#include "problem/time_step.h"

#include <math.h>

/* The first two are for a flow that varies and carries nothing, each of whose steps is a solve. */
static const double LEAST_STEPS = 200, LEAST_SOLVES_A_FRAME = 4, LEAST_STEPS_A_FRAME = 100,
                    LEAST_STEPS_OF_ODD_RUN = 1000;

/* Signals are averaged over a step or an interval, which may then be so many times longer than they need. */
static const double SIGNAL_STEPS = 5, CARRYING_SIGNAL_STEPS = 2, SCALAR_SIGNAL_STEPS = 10;

/* In an interval: the decay of the quickest buoyant mode, which the extrapolation takes stably up to 1, and
 * the change of the scalar, as a share of its range. */
static const double MOST_BUOYANT_DECAY = 0.4, MOST_SCALAR_CHANGE = 0.1;

bool duet_seepage_varies(const duet_problem *problem) {
    const duet_aquifer *aquifer = &problem->physics.aquifer;
    return duet_stores_fluid(problem) || problem->physics.is_buoyant || duet_varying_darcy_signal(problem) ||
           (aquifer->recharge && duet_varies_in_time(aquifer->recharge_scalar)) ||
           (problem->next && duet_seepage_varies(problem->next));
}

bool duet_chooses_seepage_dt(const duet_problem *problem) {
    return duet_chooses_dt(problem->spec) || (problem->physics.starts_steady && problem->physics.carrying_dt);
}

/* For a run with no end in time: a thousandth of the time that a head takes to spread, or a cell's crossing.
 */
static double natural_dt(const duet_problem *problem) {
    const duet_survey *survey = &problem->survey;
    const double conductivity =
        survey->permeabilities.high * duet_gravity(problem->spec) / problem->spec->flow.viscosity;
    const double dt = duet_stores_fluid(problem)
                          ? survey->storages.high * survey->length * survey->length / conductivity / 1000
                      : problem->physics.carrying_dt ? problem->physics.carrying_dt(problem, 0, 0)
                                                     : problem->geometry.dx / survey->peak_speed;
    return isfinite(dt) ? dt : 1;
}

bool duet_keeps_times(const duet_problem *problem, double dt) {
    const double duration = duet_known_duration(problem);
    return duet_dt_divides(dt, problem->spec->output.interval) &&
           (duet_dt_divides(dt, duration) || dt <= duration / LEAST_STEPS_OF_ODD_RUN);
}

static double fit_to_times(const duet_problem *problem, double longest) {
    const double first = duet_time_to_first_result(problem), duration = duet_known_duration(problem);
    if (isinf(first) || first == 0) return duet_round_dt_down(longest);
    const double least = ceil(first / longest * (1 - 1e-12));
    for (int more = 0; more < 1000; more++)
        if (duet_dt_divides(first / (least + more), duration)) return first / (least + more);
    return first / ceil(first / fmin(longest, duration / LEAST_STEPS_OF_ODD_RUN));
}

double duet_longest_seepage_dt(const duet_problem *problem) {
    const double first = duet_time_to_first_result(problem), duration = duet_known_duration(problem);
    const bool carries = problem->physics.carrying_dt, varies = duet_seepage_varies(problem);
    double dt = first / (varies && !carries ? LEAST_SOLVES_A_FRAME : LEAST_STEPS_A_FRAME);
    if (varies) dt = fmin(dt, duration / LEAST_STEPS);
    if (!(dt > 0) || isinf(dt)) dt = natural_dt(problem);
    if (carries) dt = fmin(dt, SCALAR_SIGNAL_STEPS * duet_dt_for_scalar_signals(problem, dt));
    dt = fmin(dt, (carries ? CARRYING_SIGNAL_STEPS : SIGNAL_STEPS) * duet_dt_for_flow_signals(problem, dt));
    return fit_to_times(problem, dt);
}

/* A layer that lies stably relaxes at the buoyant flux of its steepest step, over a cell's volume. */
double duet_buoyant_interval(const duet_seepage *seepage) {
    const duet_volumes *v = &seepage->flow.volumes;
    const duet_problem *problem = v->problem;
    const double *scalar = seepage->scalar, *buoyancy = problem->physics.buoyancy;
    double steepest = 0, change = 0;
    for (int face = 0; face < duet_first_opening(v); face++) {
        const double step =
            v->beyond[face] < 0 ? 0 : v->conductance[face] * fabs(scalar[v->beyond[face]] - scalar[face / 2]);
        if (step > steepest) steepest = step;
    }
    duet_range range = duet_lift_range(problem);
    for (int cell = 0; cell < v->cells; cell++) {
        if (problem->geometry.solid[cell]) continue;
        const double own = fabs(scalar[cell] - seepage->earlier_scalar[cell]);
        if (own > change) change = own;
        duet_range_add(&range, scalar[cell]);
    }
    const double rate =
        steepest * hypot(buoyancy[0], buoyancy[1]) / (problem->survey.capacities.low * problem->geometry.dx);
    const double last = seepage->interval->length;
    const double following =
        change > 0 ? last * MOST_SCALAR_CHANGE * duet_range_width(range) / change : INFINITY;
    const double stable = MOST_BUOYANT_DECAY / rate;
    /* A sharp edge rings on the lattice from step to step, however short they are. */
    const double least =
        fmin(stable, problem->physics.carrying_dt(problem, problem->survey.peak_speed, 0)) / 4;
    return fmin(stable, fmin(2 * last, fmax(following, least)));
}

/* On the lattice, two thirds of a uniform flow pass along the axes; but all of it does through an opening. */
duet_carrying_step duet_longest_carrying_step(duet_seepage *seepage) {
    const duet_darcy_flow *flow = &seepage->flow;
    const duet_volumes *v = &flow->volumes;
    const duet_problem *problem = v->problem;
    double largest = 0, squares = 0;
    for (int face = 0; face < v->faces; face++) {
        if (fabs(flow->flux[face]) > largest) largest = fabs(flow->flux[face]);
        if (v->beyond[face] >= 0) squares += flow->flux[face] * flow->flux[face];
    }
    for (size_t i = 0; i < v->well_count; i++)
        largest = fmax(largest, fabs(flow->forcing.wells[i]) / v->wells[i].weight / 4);
    for (int cell = 0; flow->forcing.recharge && cell < v->cells; cell++)
        largest = fmax(largest, fabs(flow->forcing.recharge[cell]));
    const double dx = problem->geometry.dx, peak = largest / dx,
                 rms = sqrt(squares / (double)problem->geometry.fluid_cells) / dx;
    return (duet_carrying_step){problem->physics.carrying_dt(problem, 1.5 * peak, rms), peak};
}
