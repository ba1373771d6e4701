/* From the scalar's keys to the lattice's coefficients, links and numbers per cell. */
#include "models/scalar/scalar.h"

#include "problem/hydrostatics.h"

#include <math.h>

/* D = 2 weight (tau- - 1/2), and the magic parameter is (tau+ - 1/2) (tau- - 1/2), as for the flow. */
duet_relaxation_times duet_scalar_times(const duet_problem *problem, const duet_stage *stage) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const double diffusivity =
        problem->survey.porosities.high * scalar->diffusivity / duet_units_of(problem, stage).diffusivity;
    const double odd = diffusivity / (2 * duet_scalar_weight(problem, stage));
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
    const double weight = duet_scalar_weight(problem, stage);
    double *coefficient = lattice->coefficients;
    coefficient[DUET_SCALAR_HALF_ONE_MINUS_OMEGA_EVEN] = (1 - 1 / times.even) / 2;
    coefficient[DUET_SCALAR_HALF_ONE_MINUS_OMEGA_ODD] = (1 - 1 / times.odd) / 2;
    coefficient[DUET_SCALAR_WEIGHT] = weight;
    coefficient[DUET_SCALAR_RELAXED_REST] = weight / times.even;
    coefficient[DUET_SCALAR_MAGIC] = scalar->magic;
    coefficient[DUET_RETARDATION] = scalar->retardation;
    /* With the tanh, the trapezoidal rule decays by exactly exp(-decay dt) a step. */
    coefficient[DUET_HALF_DECAY] = tanh(scalar->decay * units.dt / 2);
    coefficient[DUET_MOLECULAR] = scalar->diffusivity / units.diffusivity / weight;
    coefficient[DUET_LONGITUDINAL] = problem->physics.dispersivity[0] / units.dx / weight;
    coefficient[DUET_TRANSVERSE] = problem->physics.dispersivity[1] / units.dx / weight;
    lattice->disperses = coefficient[DUET_LONGITUDINAL] != 0 || coefficient[DUET_TRANSVERSE] != 0;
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
