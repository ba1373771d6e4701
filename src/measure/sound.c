#include "measure/sound.h"

#include "problem/collision.h"

#include <math.h>

/* Below this share of the expected peak speed, a flow counts as one that has not begun. */
static const double LEAST_SHARE_OF_PEAK = 0.03;

/* Each is scaled so that its rate is the largest false velocity in a channel. */
static void find_moments(const duet_solver *solver, const duet_row_sums *sums, double *moments) {
    const duet_geometry *geometry = &solver->problem->geometry;
    const double cells = (double)geometry->fluid_cells;
    double mass_y = 0;
    for (size_t y = 0; y < geometry->ny; y++) mass_y += solver->row_sums[y].mass * (double)y;
    moments[0] = sums->mass * solver->problem->survey.length / geometry->dx / cells;
    moments[1] = 1.5 * (sums->mass_x - sums->mass * (double)(geometry->nx - 1) / 2) / cells;
    moments[2] = 1.5 * (mass_y - sums->mass * (double)(geometry->ny - 1) / 2) / cells;
}

static void note_scales(duet_sound_memory *memory, const duet_problem *problem, const duet_row_sums *sums) {
    const duet_units units = duet_flow_units(problem);
    const duet_survey *survey = &problem->survey;
    const double cells = (double)problem->geometry.fluid_cells;
    const double speed =
        units.velocity * fmax(hypot(sums->ux, sums->uy) / cells, sqrt(sums->speed_squared / cells) / 2);
    const double expected = fmax(survey->least_mean_speed, LEAST_SHARE_OF_PEAK * survey->likely_speed);
    memory->speed = fmax(memory->speed, fmax(speed, expected));
    const double pressure = units.pressure * sqrt(3 * sums->density_squared / cells);
    memory->pressure = fmax(fmax(memory->pressure, pressure),
                            problem->spec->flow.density *
                                fmax(memory->speed * memory->speed,
                                     units.velocity * units.velocity * sums->max_speed_squared / 2));
}

duet_sound duet_listen(duet_sound_memory *memory, const duet_solver *solver, const duet_totals *totals,
                       double interval) {
    const duet_problem *problem = solver->problem;
    const duet_units units = duet_flow_units(problem);
    double moments[DUET_MASS_MOMENTS], speed = 0, change = 0;
    find_moments(solver, &totals->sums, moments);
    note_scales(memory, problem, &totals->sums);
    for (int i = 0; i < DUET_MASS_MOMENTS; i++) {
        const double rate = (moments[i] - memory->moments[i]) / interval;
        if (memory->looks > 0) speed = fmax(speed, fabs(rate));
        if (memory->looks > 1) change = fmax(change, fabs(rate - memory->rates[i]));
        memory->moments[i] = moments[i];
        memory->rates[i] = rate;
    }
    memory->looks++;
    /* From the lowest note up, a wave's density is at most sqrt(3) times its velocity. */
    const double density = sqrt(3) * fmin(speed, change * fmax(duet_sound_time(problem) / interval, 1));
    const double of_speed = speed > 0 ? speed * units.velocity / memory->speed : 0;
    const double of_pressure =
        density > 0 && !duet_is_darcy_flow(problem) ? density * units.pressure / memory->pressure : 0;
    return memory->speed > 0 ? (duet_sound){of_speed, of_pressure} : (duet_sound){0};
}
