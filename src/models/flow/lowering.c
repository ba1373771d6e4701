/* From the flow's keys to its time step, scales and coefficients. */
#include "models/flow/flow.h"

#include "problem/hydrostatics.h"
#include "problem/slow_convection.h"
#include "problem/survey.h"
#include "problem/tight_cells.h"
#include "problem/time_step.h"

#include <math.h>

static const double LEAST_CHOSEN_VISCOSITY = 0.01, MOST_CONVECTING_VISCOSITY = 2.5, LEAST_STEPS = 100;
/* In single precision, a flow that takes T steps to settle can stop 3e-8 T short. */
static const double MOST_SINGLE_SETTLING_STEPS = 1e5, DITHERING_SPEED = 0.01;
static const double MOST_DENSITY_ACROSS_MATRIX = 0.15;

/* A lattice fluid is slightly compressible, so pressure takes time to spread through a long, tight sample,
 * and the longer the more viscous it is. At about this viscosity that time equals the viscous one. */
static double balanced_viscosity(const duet_problem *problem) {
    const duet_survey *survey = &problem->survey;
    const double balanced = survey->pore_width * duet_spreading_length(problem) /
                            (7 * survey->settling_length * problem->geometry.dx);
    if (duet_convects_slowly(problem))
        return fmin(fmax(2 * balanced, LEAST_CHOSEN_VISCOSITY), MOST_CONVECTING_VISCOSITY);
    return fmin(fmax(balanced, LEAST_CHOSEN_VISCOSITY), DUET_MOST_DIFFUSIVITY);
}

/* A matrix keeps the flow slow under any pressure, but not the shock with which that pressure sets in. */
static double shockless_dt(const duet_problem *problem) {
    if (!duet_has_tight_cells(problem)) return INFINITY;
    return problem->geometry.dx * sqrt(MOST_DENSITY_ACROSS_MATRIX * problem->spec->flow.density /
                                       (3 * problem->survey.pressure_difference));
}

double duet_flow_longest_dt(const duet_problem *problem) {
    const double dx = problem->geometry.dx, crossing = dx / problem->survey.peak_speed;
    if (problem->physics.fluid_count > 1)
        return DUET_TARGET_SPEED * crossing; /* their model bounds the viscosities */
    const double duration =
        duet_flow_stage(&problem->physics)->is_preliminary ? 0 : duet_known_duration(problem);
    return fmin(fmin(fmin(DUET_TARGET_SPEED * crossing, shockless_dt(problem)),
                     duration > 0 ? duration / LEAST_STEPS : INFINITY),
                duet_spare_inertia(problem) * balanced_viscosity(problem) * dx * dx /
                    problem->spec->flow.viscosity);
}

static bool is_too_slow_for_single(const duet_problem *problem, double dt) {
    const duet_survey *survey = &problem->survey;
    const double dx = problem->geometry.dx, viscosity = problem->spec->flow.viscosity;
    if (!problem->spec->si || duet_is_darcy_flow(problem) || problem->physics.fluid_count > 1) return false;
    const double area = fmin(survey->pore_width * survey->pore_width / 10, survey->permeabilities.high);
    return viscosity * dt / (dx * dx) < 2 * DUET_LEAST_SINGLE_VISCOSITY ||
           (area / (viscosity * dt) > MOST_SINGLE_SETTLING_STEPS &&
            survey->likely_speed * dt / dx < DITHERING_SPEED);
}

void duet_flow_choose_scales(const duet_problem *problem, duet_scales *scales) {
    scales->pressure_offset = duet_range_nearest_zero(problem->survey.first_pressures);
    if (duet_has_initial_pressure(problem))
        scales->first_pressure = problem->survey.mean_pressure - scales->pressure_offset;
    scales->inertia = duet_spare_inertia(problem);
    if (is_too_slow_for_single(problem, scales->dt) || duet_is_too_tight_for_single(problem))
        scales->precision = DUET_DOUBLE;
}

/* The links that a wall cuts pass no fluid, which makes a tilted wall slightly rough. So the diagonals give
 * some of its force to the axes, as much as leaves a mean slip of under 0.002 cells in a uniform shear. That
 * share goes as one over the magic parameter, and would grow too large with a small one.
 *
 * A cell beside a wall also has a flow rate that differs a little from the velocity at its centre. Recording
 * the first makes a line of cells add up to what crosses it.
 *
 * A moving shape needs neither: the fluid that it drags does pass behind its staircase. */
static void set_wall_coefficients(const duet_problem *problem, duet_flow_times times, double *coefficient) {
    const double even = 1 / times.even, odd = 1 / times.odd,
                 magic = fmax((times.even - 0.5) * (times.odd - 0.5), 3.0 / 16);
    coefficient[DUET_WALL_MOMENTUM] = even / 2 - 1;
    coefficient[DUET_WALL_DIAGONALS] = (even + odd - 2) / 4;
    if (problem->survey.has_moving_shape) return;
    coefficient[DUET_WALL_DIAGONALS] += (2 - odd) * (2 - even) / (192 * magic);
    coefficient[DUET_WALL_FLOW_RATE] = even / 2;
}

void duet_flow_set_coefficients(const duet_problem *problem, const duet_stage *stage, duet_lattice *lattice) {
    if (!stage->steps_f) return;
    const duet_flow_times times = duet_flow_times_of(problem);
    const double even = 1 / times.even, odd = 1 / times.odd;
    double *coefficient = lattice->coefficients;
    coefficient[DUET_HALF_ONE_MINUS_OMEGA_EVEN] = (1 - even) / 2;
    coefficient[DUET_AXIS_EVEN] = even / 9;
    coefficient[DUET_DIAGONAL_EVEN] = even / 36;
    coefficient[DUET_AXIS_STRESS] = even / 2;
    coefficient[DUET_DIAGONAL_STRESS] = even / 8;
    coefficient[DUET_FORCE_EVEN] = 4 / even - 2;
    coefficient[DUET_QUARTER_ONE_MINUS_OMEGA_ODD] = (1 - odd) / 4;
    coefficient[DUET_DIAGONAL_ODD] = odd / 12;
    coefficient[DUET_FORCE_ODD] = (1 - odd / 2) / 6;
    set_wall_coefficients(problem, times, coefficient);
    for (int axis = 0; axis < 2; axis++)
        coefficient[DUET_HALF_FORCE_X + axis] =
            duet_net_acceleration(problem, &problem->scales.hydrostatics, axis) /
            (2 * duet_flow_units(problem).acceleration);
    coefficient[DUET_SOUND_DAMPING] = 9.0 / 5 * (1 - times.even / times.resting);
    coefficient[DUET_GHOST_SHIFT] = (times.even / times.ghost - 1) / 20;
    coefficient[DUET_FRAME_SHIFT] = lattice->regularized ? (1 - times.even / times.odd) / 8 : 0;
}

static duet_status write_inertial_drag(duet_solver *solver, duet_error *err) {
    const duet_problem *problem = solver->problem;
    if (!solver->mesh.lattice.has_inertial_drag) return DUET_OK;
    const duet_conversion conversion = {DUET_FIRST_FIELD_ARRAY + DUET_HALF_INERTIAL_DRAG,
                                        2 * problem->scales.inertia / problem->geometry.dx, 0};
    duet_cells cells;
    return duet_solver_write_and_free(solver, problem->physics.inertial_resistivity(problem, &cells, err),
                                      conversion, &cells, err);
}

duet_status duet_flow_write_drag(duet_solver *solver, duet_error *err) {
    if (!solver->stage->steps_f || !solver->problem->physics.flow_closures) return DUET_OK;
    const duet_problem *problem = solver->problem;
    const duet_units units = duet_flow_units(problem);
    const double per_half_drag = 2 * units.viscosity / (problem->spec->flow.viscosity * units.dx * units.dx);
    DUET_TRY(write_inertial_drag(solver, err));
    duet_cells cells;
    return duet_solver_write_and_free(
        solver, duet_resistivity_cells(problem, &cells, err),
        (duet_conversion){DUET_FIRST_FIELD_ARRAY + DUET_HALF_DRAG, per_half_drag, 0}, &cells, err);
}
