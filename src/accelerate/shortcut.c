/* Two things hold a steady flow back: viscosity takes about width^2 / (40 nu) steps to act across a pore, and
 * pressure takes longer to spread the higher nu is. A pore network takes over the second, so nu can be high.
 */
#include "accelerate/shortcut.h"

#include "accelerate/chequerboard.h"
#include "accelerate/correction.h"
#include "accelerate/network.h"
#include "base/memory.h"
#include "problem/collision.h"
#include "problem/sides.h"
#include "problem/tight_cells.h"
#include "problem/units.h"

#include <float.h>
#include <math.h>

/* In lattice units. A higher viscosity gains little, and a sudden pressure starts a shock. */
static const double MOST_VISCOSITY = 1, MOST_DENSITY_SPREAD = 0.15;
static const double MOST_ROUNDING = 5e-4; /* of the mean speed */
/* Pressure must be this many times slower than viscosity. If it is not, it rings, and corrections prolong
 * that. */
static const double LEAST_GAIN = 2;

size_t duet_sample_spacing(const duet_geometry *geometry) {
    const size_t cells =
        geometry->nx * geometry->ny; /* a look costs as much as 15 steps on a large lattice */
    return cells <= 1 << 16 ? 100 : cells <= 1 << 20 ? 200 : 500;
}

size_t duet_crossing_steps(const duet_geometry *geometry) {
    return duet_round_up(duet_size_max(geometry->nx, geometry->ny), duet_sample_spacing(geometry));
}

static bool may_accelerate(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    if (!spec->run.accelerate || duet_varying_flow_signal(spec)) return false;
    if (duet_flow_stage(&problem->physics)->is_preliminary) return true;
    const bool follows_time =
        duet_case_has(spec, "run.time") || spec->output.every || spec->output.interval > 0;
    return !duet_carried_field(&problem->physics) && spec->run.steady > 0 &&
           (!follows_time || duet_case_has(spec, "run.accelerate"));
}

/* The steps that viscosity needs, times the lattice viscosity. */
static double viscous_area(const duet_problem *problem) {
    const double width = problem->survey.pore_width, dx = problem->geometry.dx;
    return fmax(fmin(width * width / 40, problem->survey.permeabilities.high) / (dx * dx),
                duet_has_tight_cells(problem) ? DUET_QUICK_PERMEABILITY : 0);
}

/* The higher the viscosity, the more density it takes to drive a velocity, and the more of the density's
 * rounding that velocity inherits. */
static double precise_viscosity(const duet_problem *problem) {
    const duet_survey *survey = &problem->survey;
    const bool will_be_double =
        problem->spec->lattice.precision == DUET_CHOSEN_PRECISION && duet_is_too_tight_for_single(problem);
    const double epsilon = duet_is_single(problem) && !will_be_double ? FLT_EPSILON : DBL_EPSILON;
    const double density_per_speed =
        6 * survey->settling_length * problem->geometry.dx / (survey->drag_length * survey->drag_length);
    return MOST_ROUNDING / (epsilon * density_per_speed);
}

double duet_longest_settling_dt(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const duet_survey *survey = &problem->survey;
    /* Only with two relaxation times is the steady state the same at any viscosity. */
    if (!may_accelerate(problem) || spec->flow.collision == DUET_BGK || duet_is_regularized(problem))
        return 0;
    const double dx = problem->geometry.dx, area = viscous_area(problem);
    const double quick_enough = 2 * area / (double)duet_sample_spacing(&problem->geometry);
    /* Within a block, pressure still has to spread by itself. */
    const double tightest = duet_has_tight_cells(problem)
                                ? sqrt(DUET_QUICK_PERMEABILITY)
                                : fmin(survey->drag_length, sqrt(survey->permeabilities.low)) / dx;
    const double balanced = sqrt(3 * area) * tightest / (double)duet_network_block(&problem->geometry);
    const double viscosity =
        fmin(fmin(quick_enough, balanced), fmin(precise_viscosity(problem), MOST_VISCOSITY));
    return fmin(viscosity * dx * dx / spec->flow.viscosity,
                dx * sqrt(MOST_DENSITY_SPREAD * spec->flow.density / (3 * survey->pressure_spread)));
}

/* A matrix may enclose pores, which no estimate sees, and which only corrections fill in good time. Single
 * precision would have them answer its rounding. */
static bool corrects_matrix(const duet_problem *problem, const duet_scales *scales) {
    duet_problem planned = *problem;
    planned.scales = *scales;
    return !duet_is_regularized(&planned) &&
           !(duet_is_single(&planned) && duet_is_too_tight_for_single(&planned));
}

void duet_plan_shortcuts(const duet_problem *problem, duet_scales *scales) {
    if (!may_accelerate(problem)) return;
    const double dx = problem->geometry.dx,
                 viscosity = problem->spec->flow.viscosity * scales->dt / (dx * dx);
    const double spacing = (double)duet_sample_spacing(&problem->geometry),
                 crossing = (double)duet_crossing_steps(&problem->geometry);
    const double viscous = fmax(viscous_area(problem) / viscosity, spacing);
    const double slenderness = problem->survey.settling_length / problem->survey.drag_length;
    const double spreading = 12 / (M_PI * M_PI) * viscosity * slenderness * slenderness;
    scales->corrects =
        duet_has_tight_cells(problem) ? corrects_matrix(problem, scales) : spreading > LEAST_GAIN * viscous;
    scales->shortcut_interval =
        scales->corrects ? fmin(spacing * round(viscous / spacing), 2 * crossing) : crossing;
}

uint64_t duet_shortcut_interval(const duet_problem *problem, const duet_stage *stage) {
    return stage->steps_f && may_accelerate(problem) ? (uint64_t)problem->scales.shortcut_interval : 0;
}

duet_status duet_take_shortcuts(duet_solver *solver, duet_error *err) {
    const uint64_t interval = duet_shortcut_interval(solver->problem, solver->stage);
    if (interval == 0) return DUET_OK;
    solver->work = (duet_host_work){.interval = interval, .after = duet_average_steps};
    return solver->problem->scales.corrects ? duet_plan_corrections(solver, err) : DUET_OK;
}
