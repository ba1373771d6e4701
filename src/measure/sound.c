#include "measure/sound.h"

#include "problem/collision.h"

#include <math.h>

/* Below this share of the expected peak speed, a flow counts as one that has not begun. */
static const double LEAST_SHARE_OF_PEAK = 0.03;
/* The rounding of a gauge or hydrostatic pressure stirs still water by under 1% of this. */
static const double LEAST_SHARE_OF_LEVEL = 1e-12;

/* The rate at which the damping takes the higher notes, times duet_sound_time. */
static const double FASTEST_FADING = 0.4;

/* Of the Legendre polynomials up to the second degree. Each is scaled so that its rate is the largest false
 * velocity. */
static void find_moments(const duet_solver *solver, double *moments) {
    const duet_geometry *geometry = &solver->problem->geometry;
    const double half[2] = {(double)geometry->nx / 2, (double)geometry->ny / 2}, middle = half[0] - 0.5;
    for (size_t row = 0; row < geometry->ny; row++) {
        const duet_row_sums *sums = &solver->row_sums[row];
        const double y = ((double)row + 0.5) / half[1] - 1,
                     mass_x = (sums->mass_x - middle * sums->mass) / half[0];
        const double mass_xx =
            (sums->mass_xx - middle * (2 * sums->mass_x - middle * sums->mass)) / (half[0] * half[0]);
        const double own[DUET_MASS_MOMENTS] = {sums->mass * solver->problem->survey.length / geometry->dx,
                                               1.5 * half[0] * mass_x,
                                               1.5 * half[1] * y * sums->mass,
                                               half[0] * (3 * mass_xx - sums->mass) / 2,
                                               half[1] * (3 * y * y - 1) / 2 * sums->mass,
                                               2 * fmin(half[0], half[1]) * y * mass_x};
        for (int i = 0; i < DUET_MASS_MOMENTS; i++) moments[i] += own[i] / (double)geometry->fluid_cells;
    }
}

static void note_scales(duet_sound_memory *memory, const duet_problem *problem, const duet_row_sums *sums,
                        bool is_typical) {
    const duet_units units = duet_flow_units(problem);
    const duet_survey *survey = &problem->survey;
    const double cells = (double)problem->geometry.fluid_cells;
    const double speed =
        units.velocity * fmax(hypot(sums->ux, sums->uy) / cells, sqrt(sums->speed_squared / cells) / 2);
    const double expected = fmax(survey->least_mean_speed, LEAST_SHARE_OF_PEAK * survey->likely_speed);
    const double *slope = problem->scales.hydrostatics.slope, density = problem->spec->flow.density;
    const double rounding = LEAST_SHARE_OF_LEVEL * (fabs(problem->scales.pressure_offset) +
                                                    hypot(slope[0], slope[1]) * survey->length);
    memory->speed = fmax(fmax(memory->speed, rounding / (density * units.velocity)), fmax(speed, expected));
    const double shear = density * problem->spec->flow.viscosity * memory->speed / survey->pore_width;
    memory->pressure = fmax(memory->pressure, fmax(rounding, shear));
    const double pressure = is_typical ? duet_pressure_spread(problem, sums) : 0;
    memory->pressure = fmax(fmax(memory->pressure, pressure),
                            density * fmax(memory->speed * memory->speed,
                                           units.velocity * units.velocity * sums->max_speed_squared / 2));
}

uint64_t duet_listening_interval(const duet_problem *problem, uint64_t longest) {
    const double time = duet_sound_time(problem);
    return time < 20 ? 20 : time < 50 ? 50 : longest;
}

duet_sound duet_listen(duet_sound_memory *memory, const duet_solver *solver, const duet_totals *totals,
                       double interval, bool is_typical) {
    const duet_problem *problem = solver->problem;
    const duet_units units = duet_flow_units(problem);
    const double time = duet_sound_time(problem);
    double moments[DUET_MASS_MOMENTS] = {0}, speed = 0, density = 0;
    find_moments(solver, moments);
    note_scales(memory, problem, &totals->sums, is_typical);
    for (int i = 0; i < DUET_MASS_MOMENTS; i++) {
        const double rate = (moments[i] - memory->moments[i]) / interval;
        /* From the lowest note up, a wave's density is at most sqrt(3) times its velocity. */
        const double change = fmin(fabs(rate - memory->rates[i]) * fmax(time / interval, 1),
                                   fmax(fabs(rate), fabs(memory->rates[i])));
        if (memory->looks > 0) speed = fmax(speed, fabs(rate));
        if (memory->looks > 1) density = fmax(density, sqrt(3) * change);
        memory->moments[i] = moments[i];
        memory->rates[i] = rate;
    }
    memory->looks++;
    if (memory->speed == 0) return (duet_sound){0};
    const double per_density = units.pressure / memory->pressure;
    /* A look may fall on a wave's zero, so what was heard before counts until it can have died away. */
    memory->echo = fmax(memory->echo * exp(-FASTEST_FADING * interval / time), density * units.pressure);
    memory->last = (duet_sound){speed * units.velocity / memory->speed,
                                memory->echo / units.pressure * per_density, sqrt(3) * speed * per_density};
    return memory->last;
}

double duet_error_of_lengthening(const duet_sound_memory *memory, double factor) {
    return fmax(memory->last.of_speed * factor * factor, memory->last.as_wave * factor);
}
