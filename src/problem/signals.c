#include "problem/signals.h"

#include "case/table.h"
#include "problem/sides.h"
#include "problem/survey.h"

#include <math.h>

/* An irrational share, which keeps samples off the zeros of anything periodic. */
static const double GOLDEN = 0.3819660112501051;

bool duet_pushes_fluid(const duet_problem *problem, const duet_signal *signal) {
    return signal->shape == SIZE_MAX ? signal->is_pressure || signal->crosses_side
                                     : problem->permeable_shapes[signal->shape];
}

double duet_signal_at(const duet_signal *signal, double time) {
    return duet_value_dependence(signal->value) == DUET_PRODUCT
               ? duet_value_time_factor(signal->value, time)
               : duet_value_at(signal->value, signal->at[0], signal->at[1], time);
}

double duet_signal_sample_time(const duet_signal *signal, int sample) {
    const double jitter = fmod((double)sample * sample * GOLDEN, 1) / 2;
    return signal->times.low + duet_range_width(signal->times) * (sample + jitter) / DUET_SIGNAL_SAMPLES;
}

static void note_value(duet_signal *signal, double time, double value) {
    if (!isfinite(value) || time < signal->times.low || time > signal->times.high) return;
    if (value < signal->range.low) signal->lowest_at = time;
    if (value > signal->range.high) signal->highest_at = time;
    duet_range_add(&signal->range, value);
}

static void follow(const duet_problem *problem, duet_signal signal, duet_signals *signals) {
    if (!duet_varies_in_time(signal.value) || signals->count == DUET_MOST_FOLLOWED_SIGNALS) return;
    signal.times = (duet_range){problem->start.time, problem->start.time + duet_surveyed_duration(problem)};
    signal.range = duet_empty_range();
    for (int sample = 0; sample < DUET_SIGNAL_SAMPLES; sample++) {
        const double time = duet_signal_sample_time(&signal, sample);
        note_value(&signal, time, duet_signal_at(&signal, time));
    }
    double time, value;
    for (size_t row = 0; signal.value->table && duet_table_row(signal.value->table, row, &time, &value);
         row++)
        note_value(&signal, time, value);
    signals->items[signals->count++] = signal;
}

static void follow_scalar(const duet_problem *problem, const duet_condition *condition, const double at[2],
                          duet_signals *signals) {

    follow(problem, (duet_signal){&condition->scalar, {at[0], at[1]}, .is_scalar = true, .shape = SIZE_MAX},
           signals);
}

static void follow_segment(const duet_problem *problem, int side, const duet_segment *segment,
                           duet_signals *signals) {
    const duet_geometry *geometry = &problem->geometry;
    const int axis = duet_side_axis(side);
    const double from = fmax(segment->from, 0),
                 to = fmin(segment->to, (double)duet_cells_along(geometry, !axis) * geometry->dx);
    duet_signal signal = {&segment->condition.pressure, .is_pressure = true, .shape = SIZE_MAX};
    signal.at[axis] =
        duet_side_inward(side) > 0 ? 0 : (double)duet_cells_along(geometry, axis) * geometry->dx;
    signal.at[!axis] = from + GOLDEN * (to - from);
    follow(problem, signal, signals);
    for (int part = 0; part < 2; part++) {
        signal.value = &segment->condition.velocity[part];
        signal.is_pressure = false;
        signal.crosses_side = part == axis;
        follow(problem, signal, signals);
    }
    follow_scalar(problem, &segment->condition, signal.at, signals);
}

static void follow_aquifer(const duet_problem *problem, duet_signals *signals) {
    const duet_case *spec = problem->spec;
    const duet_aquifer *aquifer = &problem->physics.aquifer;
    for (const duet_well *well = spec->wells; well != spec->wells + spec->well_count; well++) {
        follow(problem, (duet_signal){&well->rate, {well->at[0], well->at[1]}, .shape = SIZE_MAX}, signals);
        follow(problem,
               (duet_signal){&well->scalar, {well->at[0], well->at[1]}, .is_scalar = true, .shape = SIZE_MAX},
               signals);
    }
    if (!aquifer->recharge) return;
    const duet_geometry *geometry = &problem->geometry;
    duet_signal signal = {
        aquifer->recharge,
        {GOLDEN * (double)geometry->nx * geometry->dx, GOLDEN * (double)geometry->ny * geometry->dx},
        .shape = SIZE_MAX};
    follow(problem, signal, signals);
    signal.value = aquifer->recharge_scalar; /* which the host holds for an interval, like the flow */
    follow(problem, signal, signals);
}

void duet_follow_signals(const duet_problem *problem, duet_signals *out) {
    const duet_case *spec = problem->spec;
    out->count = 0;
    follow_aquifer(problem, out);
    for (int side = 0; side < DUET_SIDES; side++)
        for (size_t i = 0; i < spec->sides[side].segment_count; i++)
            follow_segment(problem, side, &spec->sides[side].segments[i], out);
    for (size_t i = 0; i < spec->geometry.shape_count; i++) {
        const duet_shape *shape = &spec->geometry.shapes[i];
        duet_signal signal = {.shape = i};
        duet_surface_point(shape, 1, 7, signal.at);
        for (int part = 0; part < 2; part++) {
            signal.value = &shape->condition.velocity[part];
            follow(problem, signal, out);
        }
        follow_scalar(problem, &shape->condition, signal.at, out);
    }
}

static bool differs(double now, double later, double share) {
    return fabs(later - now) > share * fmax(fabs(now), fabs(later));
}

/* An expression is sampled ever more sparsely, up to a million times the present time. */
static bool will_change(const duet_signal *signal, duet_range times, double share) {
    const double now = duet_signal_at(signal, times.low), last = fmin(times.high, 1e6 * times.low);
    for (int sample = 1; sample <= DUET_SIGNAL_SAMPLES; sample++)
        if (differs(now,
                    duet_signal_at(signal,
                                   times.low * pow(last / times.low, (double)sample / DUET_SIGNAL_SAMPLES)),
                    share))
            return true;
    double time, value;
    for (size_t row = 0; signal->value->table && duet_table_row(signal->value->table, row, &time, &value);
         row++)
        if (time > times.low && time < times.high && differs(now, value, share)) return true;
    return false;
}

bool duet_signals_will_change(const duet_problem *problem, double now, double share) {
    const duet_signals *signals = &problem->survey.signals;
    const duet_range times = {now, problem->start.time + duet_known_duration(problem)};
    for (size_t i = 0; i < signals->count && now > 0 && now < times.high; i++)
        if (will_change(&signals->items[i], times, share)) return true;
    return false;
}

static bool has_left(const duet_signal *signal, double value, double time, double share) {
    return !(fabs(duet_signal_at(signal, time) - value) <= share * duet_range_largest(signal->range));
}

static double end_of_calm(const duet_signal *signal, duet_range times, double spacing, double share) {
    const double now = duet_signal_at(signal, times.low);
    double time, value;
    for (size_t row = 0; signal->value->table && duet_table_row(signal->value->table, row, &time, &value);
         row++)
        if (time > times.low && time < times.high && has_left(signal, now, time, share)) times.high = time;
    const int samples = (int)fmin(ceil(duet_range_width(times) / spacing),
                                  signal->value->table ? DUET_SIGNAL_SAMPLES : 1 << 20);
    const double step = duet_range_width(times) / samples;
    int calm = 0;
    while (calm < samples && !has_left(signal, now, times.low + (calm + 1) * step, share)) calm++;
    if (calm == samples) return times.high;
    times = (duet_range){times.low + calm * step, times.low + (calm + 1) * step};
    while (duet_range_width(times) > fmax(spacing, 1e-12 * times.high)) {
        const double middle = (times.low + times.high) / 2;
        if (has_left(signal, now, middle, share))
            times.high = middle;
        else
            times.low = middle;
    }
    return times.low;
}

double duet_end_of_calm(const duet_signals *signals, duet_range times, double spacing, double share) {
    for (size_t i = 0; i < signals->count; i++)
        times.high = end_of_calm(&signals->items[i], times, spacing, share);
    return times.high;
}

const duet_value *duet_varying_darcy_signal(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const duet_value *recharge = problem->physics.aquifer.recharge;
    for (size_t i = 0; i < spec->well_count; i++)
        if (duet_varies_in_time(&spec->wells[i].rate)) return &spec->wells[i].rate;
    return recharge && duet_varies_in_time(recharge) ? recharge : duet_varying_flow_signal(spec);
}
