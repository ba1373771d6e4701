#include "models/common/relative_permeability.h"

#include "models/common/darcy_flux.h"
#include "models/common/one_fluid.h"
#include "problem/advice.h"
#include "problem/estimate.h"

#include <math.h>

/* By so much the false flow may change a relative permeability. */
static const double MOST_ERROR = 0.05;

/* Along straight layers the false flow is only rounding, which is this much smaller. */
static const double SHARE_IN_LAYERS = 1e-3;

/* Of the speed that the drive alone could give. Interfaces that move the fluids faster have yet to settle. */
static const double MOST_SPEED = 2;

/* In cells. Less of a fluid makes no interface. */
static const double LEAST_VOLUME = 0.5;

static int driven_axis(const duet_problem *problem) { return duet_is_driven(problem, 1); }

/* The pressure gradient that the acceleration amounts to, times the permeability: viscosity x Darcy flux of
 * that fluid alone. */
static double drive_of(const duet_problem *problem, int fluid) {
    return duet_one_fluid_box_permeability(problem) * duet_fluid_density(problem, fluid) *
           problem->spec->flow.acceleration[driven_axis(problem)];
}

static bool is_uniform(const duet_row_sums *row, size_t cells) {
    return row->scalar_min > row->scalar_max ||
           (row->capacity == (double)cells && row->scalar_min == row->scalar_max);
}

static bool are_alike(const duet_row_sums *a, const duet_row_sums *b) {
    return a->scalar == b->scalar && a->scalar_squared == b->scalar_squared && a->mass_x == b->mass_x;
}

/* Where nothing varies along the flow, all cells along it take the same steps, to the bit. */
static bool lies_in_layers(const duet_solver *solver) {
    const duet_geometry *geometry = &solver->problem->geometry;
    const duet_row_sums *rows = solver->row_sums;
    const int axis = driven_axis(solver->problem);
    for (size_t y = 0; y < geometry->ny; y++)
        if (axis ? !are_alike(&rows[y], &rows[0]) : !is_uniform(&rows[y], geometry->nx)) return false;
    return true;
}

/* How many times stronger the drive would have to be. A thinner fluid beside it lets more of the false flow
 * through. */
static double shortfall(const duet_solver *solver, const duet_row_sums *sums, int fluid) {
    const duet_problem *problem = solver->problem;
    const double carried = sums->fluids[DUET_SUM_SIDE];
    if (fmin(carried, (double)problem->geometry.fluid_cells - carried) < LEAST_VOLUME) return 0;
    const double ratio = duet_dynamic_viscosity(problem, fluid) / duet_dynamic_viscosity(problem, !fluid);
    return problem->physics.false_flow[duet_is_single(problem)] * sqrt(fmax(ratio, 1)) *
           (lies_in_layers(solver) ? SHARE_IN_LAYERS : 1) / (MOST_ERROR * fabs(drive_of(problem, fluid)));
}

/* How many times faster the fluids move than the thinner one would alone, with the heavier one's weight. */
static double excess_speed(const duet_problem *problem, const duet_row_sums *sums) {
    const double driven = duet_one_fluid_rms_permeability(problem) *
                          duet_fluid_density(problem, duet_carried_fluid(problem)) *
                          fabs(problem->spec->flow.acceleration[driven_axis(problem)]) /
                          fmin(duet_dynamic_viscosity(problem, 0), duet_dynamic_viscosity(problem, 1));
    const double rms =
        duet_flow_units(problem).velocity * sqrt(sums->speed_squared / (double)problem->geometry.fluid_cells);
    return driven > 0 ? rms / driven : 0;
}

/* Shan-Chen's fluids never come to rest. */
static bool is_unsettled(const duet_solver *solver, const duet_row_sums *sums) {
    return solver->problem->physics.has_surface_tension && excess_speed(solver->problem, sums) > MOST_SPEED &&
           !lies_in_layers(solver);
}

bool duet_has_relative_permeabilities(const duet_gauge *at) {
    return duet_one_fluid_box_permeability(at->problem) != 0;
}

double duet_relative_permeability(const duet_gauge *at, int fluid) {
    const duet_problem *problem = at->problem;
    if (shortfall(at->solver, at->sums, fluid) > 1 || is_unsettled(at->solver, at->sums)) return NAN;
    return duet_dynamic_viscosity(problem, fluid) * duet_darcy_flux(at, driven_axis(problem), fluid) /
           drive_of(problem, fluid);
}

void duet_watch_relative_permeabilities(const duet_watch *watch) {
    const duet_problem *problem = watch->solver->problem;
    if (duet_one_fluid_box_permeability(problem) == 0) return;
    const double shortfalls[] = {shortfall(watch->solver, watch->sums, 0),
                                 shortfall(watch->solver, watch->sums, 1)},
                 worse = fmax(shortfalls[0], shortfalls[1]);
    if (worse <= 1 && watch->is_last && is_unsettled(watch->solver, watch->sums))
        duet_note(watch->notes, DUET_WARNING,
                  "%s: the relative permeabilities are withheld. The interfaces have not settled: they still "
                  "move the fluids %.2g times as fast as flow.acceleration could. Run for longer.",
                  duet_case_where(problem->spec, "run"), excess_speed(problem, watch->sums));
    if (worse <= 1) return;
    const char *which = shortfalls[0] <= 1   ? "relative_permeability1 is"
                        : shortfalls[1] <= 1 ? "relative_permeability0 is"
                                             : "the relative permeabilities are";
    duet_note(watch->notes, DUET_WARNING,
              "%s: %s withheld. Interfaces at rest keep up a false flow, here of up to %.2g times a single "
              "fluid's, which the mean velocities hold too. Make flow.acceleration %g times larger.",
              duet_case_where(problem->spec, "flow.acceleration"), which, MOST_ERROR * worse,
              duet_quote_at_least(worse));
}
