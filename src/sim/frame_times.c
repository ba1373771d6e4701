#include "sim/frame_times.h"

#include "problem/units.h"

#include <math.h>

static const double MOST_STEPS = 0x1p62;

duet_frame_times duet_frame_times_of(const duet_problem *problem, const duet_stage *stage) {
    const duet_case *spec = problem->spec;
    if (stage->is_preliminary) return (duet_frame_times){0};
    if (spec->output.interval == 0) return (duet_frame_times){(double)spec->output.every, 0};
    return (duet_frame_times){fmax(spec->output.interval / duet_units_of(problem, stage).dt, 1),
                              problem->scales.skipped_steps};
}

uint64_t duet_next_frame(duet_frame_times times, uint64_t step) {
    if (times.spacing == 0) return DUET_NEVER;
    const double k = floor(((double)step + times.shift) / times.spacing);
    double next = 0;
    for (int ahead = 0; next <= (double)step; ahead++)
        next = round((k + ahead) * times.spacing) - times.shift;
    return next < MOST_STEPS ? (uint64_t)next : DUET_NEVER;
}

bool duet_frame_is_due(duet_frame_times times, uint64_t step) {
    return step == 0 || duet_next_frame(times, step - 1) == step;
}
