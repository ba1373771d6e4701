#include "sim/schedule.h"

#include "accelerate/shortcut.h"
#include "base/memory.h"
#include "darcy/seepage.h"
#include "measure/sound.h"
#include "problem/conductors.h"
#include "problem/species.h"
#include "problem/wall_growth.h"

#include <math.h>

static const double MOST_STEPS = 0x1p62;

uint64_t duet_step_at(const duet_problem *problem, double dt, double time) {
    const double steps = time / dt * (1 - 1e-12) - problem->start.time / dt - problem->scales.skipped_steps;
    return (uint64_t)fmin(fmax(ceil(steps), 0), MOST_STEPS);
}

static uint64_t last_step(const duet_problem *problem, double dt) {
    const duet_case *spec = problem->spec;
    if (duet_case_has(spec, "run.steps"))
        return spec->run.steps - duet_size_min(problem->start.step, spec->run.steps);
    return duet_case_has(spec, "run.time") ? duet_step_at(problem, dt, spec->run.time) : DUET_NEVER;
}

static uint64_t next_change_of_pace(const duet_scales *scales, uint64_t step) {
    const duet_pace *pace = &scales->pace;
    const double from = round(pace->brisk.low / scales->dt - scales->skipped_steps),
                 to = round(pace->brisk.high / scales->dt - scales->skipped_steps);
    const double next = scales->dt == pace->brisk_dt ? to : from;
    return pace->brisk_dt < pace->calm_dt && next >= (double)step && next < MOST_STEPS ? (uint64_t)next
                                                                                       : DUET_NEVER;
}

/* A Darcy flow that varies and carries nothing takes few steps, if Duet chooses them. */
static uint64_t row_spacing(const duet_problem *problem, const duet_stage *stage, uint64_t end) {
    enum { MOST_ROWS = 2000, MOST_CHOSEN_ROWS = 100000 };
    const uint64_t spacing = duet_sample_spacing(&problem->geometry);
    if (!stage->solves_flow) return spacing;
    const bool is_chosen = duet_chooses_dt(problem->spec) && (end <= MOST_CHOSEN_ROWS || end == DUET_NEVER);
    const bool has_few =
        !problem->physics.carrying_dt && duet_seepage_varies(problem) && (is_chosen || end <= MOST_ROWS);
    return has_few                      ? 1
           : duet_stores_fluid(problem) ? duet_round_up(spacing, DUET_SEEPAGE_ROW_STEPS)
                                        : spacing;
}

duet_schedule duet_schedule_of(const duet_problem *problem, const duet_stage *stage, uint64_t step) {
    const duet_case *spec = problem->spec;
    const uint64_t spacing = duet_sample_spacing(&problem->geometry);
    duet_schedule schedule = {
        .end = DUET_NEVER, .change_of_pace = DUET_NEVER, .freezing = DUET_NEVER, .watch_every = 10 * spacing};
    if (stage->steps_f && problem->scales.design_reynolds > 0)
        schedule.control_every =
            problem->scales.pace.calm_dt > 0 ? duet_listening_interval(problem, spacing) : spacing;
    schedule.seeks_steady = stage->is_preliminary || spec->run.steady > 0;
    if (schedule.seeks_steady || problem->physics.freezing == DUET_MAY_FREEZE) {
        const uint64_t interval = duet_shortcut_interval(problem, stage);
        schedule.steady_every = interval ? interval
                                : stage->solves_flow && !problem->physics.carrying_dt
                                    ? 1
                                    : duet_crossing_steps(&problem->geometry);
    }
    if (stage->is_preliminary) return schedule;

    const double dt = duet_units_of(problem, stage).dt;
    const int coupling = duet_coupling_interval(problem, &problem->scales, dt);
    if (coupling) schedule.steady_every = duet_round_up(schedule.steady_every, (size_t)coupling);
    if (problem->growth) schedule.steady_every = duet_look_spacing(problem, dt, spacing);
    schedule.end = problem->growth && problem->growth->memory.has_ended != 0 ? step : last_step(problem, dt);
    schedule.change_of_pace = next_change_of_pace(&problem->scales, step);
    const double freezing = round(problem->scales.freezing.time / dt - problem->scales.skipped_steps) - 1;
    if (stage->steps_f && problem->scales.freezing.dt > 0 && freezing + 1 < (double)schedule.end)
        schedule.freezing = (uint64_t)freezing;
    schedule.steps_before = problem->start.step;
    if (!spec->output.series_every) schedule.first_row = (uint64_t)duet_steps_of_lag(problem, dt);
    schedule.series_every =
        spec->output.series_every ? spec->output.series_every : row_spacing(problem, stage, schedule.end);
    return schedule;
}

bool duet_is_due(uint64_t every, uint64_t step) { return every != 0 && step % every == 0; }

bool duet_is_row(const duet_schedule *schedule, uint64_t step) {
    step += schedule->steps_before;
    return duet_is_due(schedule->series_every, step) && (step == 0 || step >= schedule->first_row);
}

uint64_t duet_next_multiple(uint64_t every, uint64_t step) {
    return every ? (step / every + 1) * every : DUET_NEVER;
}

uint64_t duet_next_due(const duet_schedule *schedule, uint64_t step) {
    const uint64_t periods[] = {schedule->watch_every, schedule->control_every, schedule->steady_every};
    uint64_t next = schedule->end > step ? schedule->end : DUET_NEVER;
    if (schedule->change_of_pace > step) next = duet_size_min(next, schedule->change_of_pace);
    if (schedule->freezing > step) next = duet_size_min(next, schedule->freezing);
    for (size_t i = 0; i < DUET_COUNT(periods); i++)
        next = duet_size_min(next, duet_next_multiple(periods[i], step));
    if (!schedule->series_every) return next;
    const uint64_t before = schedule->steps_before;
    return duet_size_min(next, duet_next_multiple(schedule->series_every, before + step) - before);
}
