/* From the scalar's keys to the lattice's coefficients, links and numbers per cell. */
#include "models/scalar/scalar.h"

#include "problem/hydrostatics.h"

#include <float.h>
#include <math.h>

/* TRT is most accurate with 1/6 on the axes, and its diagonals have what keeps their base positive. Carrying
 * upwind needs the flow's own weights, so that each link's flux over its weight is the speed along it. */
static double resting_weight(const duet_problem *problem, const duet_stage *stage, bool on_axes) {
    return duet_scalar_capacity(problem, stage) /
           (problem->scales.scalar.is_upwind ? (on_axes ? 9 : 36) : (on_axes ? 6 : 48));
}

/* The ends are moved out by the rounding, which would otherwise set the limiter off all over a plateau. */
static void set_range(const duet_problem *problem, double *coefficient) {
    const double no_end = 1e30, rounding = 16 * (duet_is_single(problem) ? FLT_EPSILON : DBL_EPSILON);
    const duet_scalar_scales *scalar = &problem->scales.scalar;
    const double low = scalar->range.low - problem->scales.scalar_offset,
                 high = scalar->range.high - problem->scales.scalar_offset;
    coefficient[DUET_SCALAR_LOW] = fmax(low - rounding * fabs(low), -no_end);
    coefficient[DUET_SCALAR_HIGH] = fmin(high + rounding * fabs(high), no_end);
    coefficient[DUET_SCALAR_MARGIN] = scalar->margin;
}

/* D = 2 weight (tau- - 1/2), and the magic parameter is (tau+ - 1/2) (tau- - 1/2), as for the flow. */
duet_relaxation_times duet_scalar_times(const duet_problem *problem, const duet_stage *stage) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const double diffusivity =
        problem->survey.porosities.high * scalar->diffusivity / duet_units_of(problem, stage).diffusivity;
    const double odd = diffusivity / (2 * resting_weight(problem, stage, true));
    return (duet_relaxation_times){0.5 + scalar->magic / odd, 0.5 + odd};
}

/* The lattice holds the scalar less its offset, whose buoyancy joins the body force. */
static void add_buoyancy(const duet_problem *problem, double *coefficient) {
    const double *buoyancy = duet_scalar_of(problem->spec)->buoyancy;
    const double unit = 2 * duet_flow_units(problem).acceleration;
    const double excess = problem->scales.scalar_offset - problem->scales.scalar_reference;
    for (int axis = 0; axis < 2; axis++) {
        coefficient[DUET_HALF_FORCE_X + axis] =
            (duet_net_acceleration(problem, &problem->scales.hydrostatics, axis) + buoyancy[axis] * excess) /
            unit;
        coefficient[DUET_HALF_BUOYANCY_X + axis] = buoyancy[axis] / unit;
    }
}

void duet_scalar_set_coefficients(const duet_problem *problem, const duet_stage *stage,
                                  duet_lattice *lattice) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const duet_units units = duet_units_of(problem, stage);
    const duet_relaxation_times times = duet_scalar_times(problem, stage);
    const double weight = resting_weight(problem, stage, true),
                 diagonal = resting_weight(problem, stage, false);
    double *coefficient = lattice->coefficients;
    coefficient[DUET_SCALAR_HALF_ONE_MINUS_OMEGA_EVEN] = (1 - 1 / times.even) / 2;

    coefficient[DUET_SCALAR_WEIGHT] = weight;
    coefficient[DUET_SCALAR_DIAGONAL_WEIGHT] = diagonal;
    coefficient[DUET_SCALAR_PER_WEIGHT] = 1 / weight;
    coefficient[DUET_SCALAR_PER_DIAGONAL_WEIGHT] = 1 / diagonal;
    coefficient[DUET_SCALAR_WEIGHT_RATIO] = weight / diagonal;
    coefficient[DUET_SCALAR_PER_LEAST_BASE] = 2 / weight; /* a quarter of it, at 0.13 cells a step */
    coefficient[DUET_SCALAR_OMEGA_EVEN] = 1 / times.even;
    coefficient[DUET_SCALAR_DIAGONALS_COST] = 2 * diagonal / weight;
    coefficient[DUET_SCALAR_SPEED_DAMPING] = fmin(1.2 * units.diffusivity / scalar->diffusivity, 1e20);
    coefficient[DUET_SCALAR_MOST_SHARE] =
        weight / (weight + 2 * diagonal) / (problem->scales.scalar.is_upwind ? 1 : 2);
    set_range(problem, coefficient);
    coefficient[DUET_SCALAR_MAGIC] = scalar->magic;
    coefficient[DUET_RETARDATION] = scalar->retardation;
    /* With the tanh, the trapezoidal rule decays by exactly exp(-decay dt) a step. */
    coefficient[DUET_HALF_DECAY] = tanh(scalar->decay * units.dt / 2);
    coefficient[DUET_MOLECULAR] = scalar->diffusivity / units.diffusivity / weight;
    coefficient[DUET_LONGITUDINAL] = problem->physics.dispersivity[0] / units.dx / weight;
    coefficient[DUET_TRANSVERSE] = problem->physics.dispersivity[1] / units.dx / weight;
    coefficient[DUET_TAYLOR] = problem->survey.taylor_time / units.dt / weight;
    lattice->disperses = coefficient[DUET_TAYLOR] != 0 || coefficient[DUET_LONGITUDINAL] != 0 ||
                         coefficient[DUET_TRANSVERSE] != 0;
    lattice->scalar_offset = problem->scales.scalar_offset;
    if (stage->steps_f) add_buoyancy(problem, coefficient);
}

void duet_scalar_set_links(duet_link_setting *setting) {
    const duet_problem *problem = setting->problem;
    if (problem->physics.is_buoyant) setting->default_inflow = problem->scales.scalar_reference;
}

duet_status duet_scalar_write_cells(duet_solver *solver, duet_error *err) {
    const duet_problem *problem = solver->problem;
    if (!duet_has_closures(solver->mesh.lattice.variant)) return DUET_OK;
    const duet_conversion porosity = {DUET_FIRST_FIELD_ARRAY + DUET_POROSITY, 1, 0};
    const duet_conversion source = {DUET_FIRST_FIELD_ARRAY + DUET_SOURCE,
                                    1 / duet_units_of(problem, solver->stage).dt, 0};
    duet_cells cells;
    DUET_TRY(
        duet_solver_write_and_free(solver, duet_porosity_cells(problem, &cells, err), porosity, &cells, err));
    return duet_solver_write_and_free(
        solver, duet_cells_of(problem, &duet_scalar_of(problem->spec)->source, &cells, err), source, &cells,
        err);
}
