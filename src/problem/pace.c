#include "problem/pace.h"

#include "case/table.h"
#include "problem/survey.h"
#include "problem/time_step.h"
#include "problem/units.h"

#include <math.h>

static const double TARGET_ERROR = 0.005;
static const double MOST_PHASE_A_STEP = 0.02, STEPS_BETWEEN_JUMPS = 200;
/* A change of step has to save this many times the steps. */
static const double LEAST_SAVING = 3;

enum { MOST_HALVINGS = 40 };

typedef struct {
    const duet_problem *problem;
    double longest_dt, shortest_dt;
    duet_range needed[MOST_HALVINGS + 1]; /* the times at which the longest must be halved so often */
    double last_jump, least_gap;          /* of the signal at hand; between any two jumps */
} demands;

static void demand(demands *d, duet_range times, double dt) {
    if (!(dt < d->longest_dt)) return;
    d->shortest_dt = fmin(d->shortest_dt, dt);
    duet_range_join(&d->needed[(int)fmin(ceil(log2(d->longest_dt / dt)), MOST_HALVINGS)], times);
}

/* A change takes time to cross the lattice, which in a channel of N cells puts the flow off by
 *     3/2 N^2 |d2s/dt2 + (nu / k) ds/dt| / s
 * for a signal s, in lattice units. */
static double dt_for(const duet_problem *problem, const duet_signal *signal, double slope, double curvature) {
    const duet_survey *survey = &problem->survey;
    const double least = signal->is_pressure || signal->is_scalar ? 0 : duet_range_largest(signal->range) / 4;
    const double amplitude = fmax(duet_range_width(signal->range) / 2, least),
                 cells = survey->length / problem->geometry.dx;
    const double rate = fabs(slope) / amplitude, rate_squared = fabs(curvature) / amplitude;
    const double resolving = MOST_PHASE_A_STEP / fmax(rate, sqrt(rate_squared));
    if (duet_is_darcy_flow(problem) || !duet_pushes_fluid(problem, signal)) return resolving;
    const double drag = problem->spec->flow.viscosity / (survey->drag_length * survey->drag_length);
    return fmin(resolving, sqrt(TARGET_ERROR / (1.5 * hypot(1.2 * rate_squared, drag * rate))) / cells);
}

/* A jump costs nothing, as the flow is balanced anew there, but the step must resolve what lies between two.
 */
static void note_jump(demands *d, double time) {
    if (time > d->last_jump) {
        demand(d, (duet_range){d->last_jump, time}, (time - d->last_jump) / STEPS_BETWEEN_JUMPS);
        d->least_gap = fmin(d->least_gap, time - d->last_jump);
    }
    d->last_jump = time;
}

static double dt_near(const demands *d, const duet_signal *signal, double time, double h, double *slope) {
    const double before = duet_signal_at(signal, time), at = duet_signal_at(signal, time + h),
                 after = duet_signal_at(signal, time + 2 * h);
    *slope = (after - before) / (2 * h);
    const double dt = dt_for(d->problem, signal, *slope, (before - 2 * at + after) / (h * h));
    return isnan(dt) ? INFINITY : dt;
}

/* Of two stencils side by side, a jump or a kink spoils only one. */
static void scan_expression(demands *d, const duet_signal *signal) {
    const double spacing = duet_range_width(signal->times) / DUET_SIGNAL_SAMPLES, h = spacing / 64;
    double earlier = NAN, earlier_slope = 0;
    for (int sample = 0; sample < DUET_SIGNAL_SAMPLES; sample++) {
        const double time = duet_signal_sample_time(signal, sample), value = duet_signal_at(signal, time);
        double slopes[2];
        const double dt = fmax(dt_near(d, signal, time + h, h, &slopes[0]),
                               dt_near(d, signal, time + 3 * h, h, &slopes[1]));
        demand(d, (duet_range){time - 2 * spacing, time + 2 * spacing}, dt);
        const double slope = fmin(fabs(slopes[0]), fabs(slopes[1]));
        if (fabs(value - earlier) >
            0.1 * duet_range_width(signal->range) + 4 * spacing * fmax(slope, earlier_slope))
            note_jump(d, time);
        earlier = value;
        earlier_slope = slope;
    }
}

/* A stretch that the longest step would pass over is a jump, if those beside it are longer. */
static void scan_table(demands *d, const duet_signal *signal) {
    double time[3] = {0, -INFINITY, -INFINITY}, value[3] = {0}, earlier_slope = 0;
    for (size_t row = 0; duet_table_row(signal->value->table, row, &time[0], &value[0]); row++) {
        const double span = time[0] - time[1], change = row ? value[0] - value[1] : 0;
        const bool jumps = span < d->longest_dt && 100 * span <= time[1] - time[2];
        const double slope = jumps || change == 0 ? 0 : change / span;
        if (time[0] > signal->times.low && time[1] < signal->times.high) {
            if (jumps && fabs(change) > 0.1 * duet_range_width(signal->range)) note_jump(d, time[0]);
            const double curvature = (slope - earlier_slope) / (span + fmin(time[1] - time[2], span)) * 2;
            if (slope != 0)
                demand(d, (duet_range){time[1], time[0]}, dt_for(d->problem, signal, slope, curvature));
        }
        earlier_slope = slope;
        for (int i = 2; i > 0; i--) {
            time[i] = time[i - 1];
            value[i] = value[i - 1];
        }
    }
}

/* The brisk steps go on for as long again, since the flow takes its time to answer. */
static duet_range brisk_times(const demands *d, int calm_halvings, double calm_dt) {
    duet_range times = duet_empty_range();
    for (int k = calm_halvings + 1; k <= MOST_HALVINGS; k++) duet_range_join(&times, d->needed[k]);
    const double start = d->problem->start.time, from = fmax(times.low - start, 0), to = times.high - start;
    return (duet_range){calm_dt * floor(from / calm_dt), calm_dt * ceil((2 * to - from) / calm_dt)};
}

static duet_pace cheapest_pace(const demands *d) {
    const double duration = duet_surveyed_duration(d->problem), dt = duet_round_dt_down(d->shortest_dt);
    duet_pace best = {dt, dt, .grace = 0};
    int most = MOST_HALVINGS;
    while (most > 0 && duet_range_is_empty(d->needed[most])) most--;
    double least_steps = duration / dt / LEAST_SAVING;
    for (int halvings = 0; halvings < most; halvings++) {
        duet_pace pace = {ldexp(d->longest_dt, -halvings), ldexp(d->longest_dt, -most), .grace = 0};
        pace.brisk = brisk_times(d, halvings, pace.calm_dt);
        const double brisk = fmin(pace.brisk.high, duration) - pace.brisk.low;
        const double steps = brisk / pace.brisk_dt + (duration - brisk) / pace.calm_dt;
        if (steps >= least_steps) continue;
        least_steps = steps;
        best = pace;
    }
    return best;
}

static bool seeks_only_steady_state(const duet_case *spec) {
    return spec->run.steady > 0 && !duet_case_has(spec, "run.time");
}

/* A fifth of a passage, or a tenth of the run. A run that only seeks its steady state may ring on the way. */
double duet_first_grace(const duet_problem *problem) {
    if (seeks_only_steady_state(problem->spec)) return INFINITY;
    const duet_survey *survey = &problem->survey;
    const double speed = survey->least_mean_speed > 0
                             ? fmax(survey->least_mean_speed, survey->likely_speed / 4)
                             : survey->likely_speed;
    const double passage = survey->length / speed;
    return fmin(passage / 5, duet_known_duration(problem) / 10);
}

static demands demands_of(const duet_problem *problem, double longest_dt, bool of_flow, bool of_scalar) {
    demands d = {problem, longest_dt, longest_dt, .least_gap = INFINITY};
    for (int k = 0; k <= MOST_HALVINGS; k++) d.needed[k] = duet_empty_range();
    const duet_signals *signals = &problem->survey.signals;
    for (const duet_signal *signal = signals->items; signal != signals->items + signals->count; signal++) {
        d.last_jump = INFINITY;
        if (duet_range_width(signal->range) > 0 && (signal->is_scalar ? of_scalar : of_flow))
            (signal->value->table ? scan_table : scan_expression)(&d, signal);
    }
    return d;
}

double duet_dt_for_scalar_signals(const duet_problem *problem, double longest_dt) {
    return demands_of(problem, longest_dt, false, true).shortest_dt;
}

double duet_dt_for_flow_signals(const duet_problem *problem, double longest_dt) {
    return demands_of(problem, longest_dt, true, false).shortest_dt;
}

duet_pace duet_pace_of_signals(const duet_problem *problem, double longest_dt) {
    const demands d = demands_of(problem, longest_dt, true, duet_flow_stage(&problem->physics)->steps_g);
    duet_pace pace = cheapest_pace(&d);
    pace.grace = duet_first_grace(problem);
    if (d.least_gap / 5 < pace.grace && !seeks_only_steady_state(problem->spec)) pace.grace = d.least_gap / 5;
    return pace;
}

double duet_dt_at(const duet_pace *pace, double time) {
    const double middle = time + pace->brisk_dt / 2;
    return middle > pace->brisk.low && middle < pace->brisk.high ? pace->brisk_dt : pace->calm_dt;
}
