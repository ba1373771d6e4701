/* From the scalar's keys to the lattice's coefficients, links and numbers per cell. */
#include "models/scalar/scalar.h"

#include "lattice/conduction.h"
#include "problem/hydrostatics.h"
#include "problem/species.h"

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
                 high = scalar->range.high - problem->scales.scalar_offset,
                 negligible = DUET_NEGLIGIBLE_SHARE * scalar->margin;
    coefficient[DUET_SCALAR_LOW] = fmax(low - rounding * fabs(low) - negligible, -no_end);
    coefficient[DUET_SCALAR_HIGH] = fmin(high + rounding * fabs(high) + negligible, no_end);
    coefficient[DUET_SCALAR_MARGIN] = scalar->margin;
}

/* D = 2 weight (tau- - 1/2), and the magic parameter is (tau+ - 1/2) (tau- - 1/2), as for the flow. */
duet_relaxation_times duet_scalar_times(const duet_problem *problem, const duet_stage *stage) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const double diffusivity = problem->survey.porosities.high * problem->survey.diffusivities.high /
                               duet_units_of(problem, stage).diffusivity;
    const double odd = diffusivity / (2 * resting_weight(problem, stage, true));
    return (duet_relaxation_times){0.5 + scalar->magic / odd, 0.5 + odd};
}

/* The lattice holds the scalar less its offset, whose buoyancy joins the body force. */
static void add_buoyancy(const duet_problem *problem, double *coefficient) {
    const double *buoyancy = problem->physics.buoyancy;
    const double unit = 2 * duet_flow_units(problem).acceleration;
    double excess = 0;
    for (const duet_problem *each = duet_first_species(problem); each; each = each->next)
        excess += each->physics.lift * (each->scales.scalar_offset - each->scales.scalar_reference);
    for (int axis = 0; axis < 2; axis++) {
        coefficient[DUET_HALF_FORCE_X + axis] =
            (duet_net_acceleration(problem, &problem->scales.hydrostatics, axis) + buoyancy[axis] * excess) /
            unit;
        coefficient[DUET_HALF_BUOYANCY_X + axis] = buoyancy[axis] / unit;
    }
}

static const duet_value *property_of(const duet_problem *problem, int coefficient) {
    static const duet_value none;
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    switch (coefficient) {
    case DUET_RETARDATION: return &scalar->retardation;
    case DUET_HALF_DECAY: return &scalar->decay;
    case DUET_MOLECULAR: return &scalar->diffusivity;
    default:
        return problem->physics.dispersivity ? &problem->physics.dispersivity[coefficient - DUET_LONGITUDINAL]
                                             : &none;
    }
}

/* `weight` is the resting one of the axes. */
static double lower_property(int coefficient, double value, const duet_units *units, double weight) {
    switch (coefficient) {
    case DUET_RETARDATION: return value;
    /* With the tanh, the trapezoidal rule decays by exactly exp(-decay dt) a step. */
    case DUET_HALF_DECAY: return tanh(value * units->dt / 2);
    case DUET_MOLECULAR: return value / units->diffusivity / weight;
    default: return value / units->dx / weight;
    }
}

/* One that varies has an array, and its largest value here. */
static void set_properties(const duet_problem *problem, const duet_stage *stage, duet_lattice *lattice) {
    const duet_survey *survey = &problem->survey;
    const duet_units units = duet_units_of(problem, stage);
    const duet_range ranges[DUET_PROPERTIES] = {survey->retardations, survey->decays, survey->diffusivities,
                                                survey->dispersivities[0], survey->dispersivities[1]};
    for (int i = 0; i < DUET_PROPERTIES; i++) {
        lattice->coefficients[DUET_RETARDATION + i] = lower_property(
            DUET_RETARDATION + i, ranges[i].high, &units, resting_weight(problem, stage, true));
        lattice->varied_properties |= (unsigned)(ranges[i].low < ranges[i].high) << i;
    }
}

/* A link's base falls by at most 5.7 times the speed in the pores, which 1/4 + 100 times its square covers
 * with room for the pressure. */
static void set_trt_coefficients(const duet_problem *problem, const duet_stage *stage, double *coefficient) {
    const double porosity = problem->survey.porosities.high, scale = duet_scalar_capacity(problem, stage),
                 half_lost = coefficient[DUET_HALF_DECAY] / (1 + coefficient[DUET_HALF_DECAY]),
                 weight = coefficient[DUET_SCALAR_WEIGHT];
    coefficient[DUET_SCALAR_HALF_LOST] = half_lost;
    coefficient[DUET_SCALAR_KEPT] = 1 - 2 * half_lost;
    coefficient[DUET_SCALAR_HALF_ONE_MINUS_OMEGA_EVEN] =
        (1 - 2 * half_lost) * (1 - coefficient[DUET_SCALAR_OMEGA_EVEN]) / 2;
    coefficient[DUET_SCALAR_POROSITY] = porosity;
    coefficient[DUET_SCALAR_DIFFUSIVITY] = porosity * coefficient[DUET_MOLECULAR];
    coefficient[DUET_SCALAR_SPEED_DAMPING] =
        fmin(1.2 / (scale * weight * coefficient[DUET_SCALAR_DIFFUSIVITY]), 1e20);
    coefficient[DUET_SCALAR_BASE_LOSS] = 2 * weight * 100 / (scale * scale);
}

void duet_scalar_set_coefficients(const duet_problem *problem, const duet_stage *stage,
                                  duet_lattice *lattice) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const duet_units units = duet_units_of(problem, stage);
    const duet_relaxation_times times = duet_scalar_times(problem, stage);
    const double weight = resting_weight(problem, stage, true),
                 diagonal = resting_weight(problem, stage, false);
    double *coefficient = lattice->coefficients;
    coefficient[DUET_SCALAR_WEIGHT] = weight;
    coefficient[DUET_SCALAR_DIAGONAL_WEIGHT] = diagonal;
    coefficient[DUET_SCALAR_PER_WEIGHT] = 1 / weight;
    coefficient[DUET_SCALAR_PER_DIAGONAL_WEIGHT] = 1 / diagonal;
    coefficient[DUET_SCALAR_WEIGHT_RATIO] = weight / diagonal;
    coefficient[DUET_SCALAR_OMEGA_EVEN] = 1 / times.even;
    coefficient[DUET_SCALAR_DIAGONALS_COST] = 2 * diagonal / weight;
    coefficient[DUET_SCALAR_MOST_SHARE] =
        weight / (weight + 2 * diagonal) / (problem->scales.scalar.is_upwind ? 1 : 2);
    set_range(problem, coefficient);
    coefficient[DUET_SCALAR_MAGIC] = scalar->magic;
    set_properties(problem, stage, lattice);
    set_trt_coefficients(problem, stage, coefficient);
    duet_set_port_coefficients(problem, coefficient);
    coefficient[DUET_TAYLOR] = problem->survey.taylor_time / units.dt / weight;
    lattice->disperses = coefficient[DUET_TAYLOR] != 0 || coefficient[DUET_LONGITUDINAL] != 0 ||
                         coefficient[DUET_TRANSVERSE] != 0;
    lattice->has_gains =
        problem->survey.decays.high > 0 || problem->physics.has_source || problem->physics.aquifer.recharge;
    lattice->scalar_offset = problem->scales.scalar_offset;
    if (stage->steps_f) add_buoyancy(problem, coefficient);
}

void duet_scalar_set_links(duet_link_setting *setting) {
    const duet_problem *problem = setting->problem;
    if (problem->physics.lift != 0) setting->default_inflow = problem->scales.scalar_reference;
}

static duet_status write_property(duet_solver *solver, int coefficient, duet_error *err) {
    const duet_problem *problem = solver->problem;
    const duet_conversion array = {DUET_FIRST_FIELD_ARRAY + DUET_PROPERTY + coefficient - DUET_RETARDATION, 1,
                                   0};
    if (!duet_lattice_has_array(&solver->mesh.lattice, array.array)) return DUET_OK;
    const duet_units units = duet_units_of(problem, solver->stage);
    const double weight = resting_weight(problem, solver->stage, true);
    duet_cells cells;
    const duet_status status = duet_cells_of(problem, property_of(problem, coefficient), &cells, err);
    for (size_t cell = 0; status == DUET_OK && cell < problem->geometry.nx * problem->geometry.ny; cell++)
        cells.values[cell] = lower_property(coefficient, cells.values[cell], &units, weight);
    return duet_solver_write_and_free(solver, status, array, &cells, err);
}

duet_status duet_scalar_write_cells(duet_solver *solver, duet_error *err) {
    const duet_problem *problem = solver->problem;
    if (!duet_has_closures(solver->mesh.lattice.variant)) return DUET_OK;
    const duet_conversion porosity = {DUET_FIRST_FIELD_ARRAY + DUET_POROSITY, 1, 0};
    const duet_conversion source = {
        DUET_FIRST_FIELD_ARRAY + (problem->physics.has_reacting_source ? DUET_REACTING_SOURCE : DUET_SOURCE),
        1 / duet_units_of(problem, solver->stage).dt, 0};
    for (int i = 0; i < DUET_PROPERTIES; i++) DUET_TRY(write_property(solver, DUET_RETARDATION + i, err));
    duet_cells cells;
    DUET_TRY(
        duet_solver_write_and_free(solver, duet_porosity_cells(problem, &cells, err), porosity, &cells, err));
    DUET_TRY(duet_write_ports(solver, err));
    duet_status status = duet_cells_of(problem, &duet_scalar_of(problem->spec)->source, &cells, err);
    if (status == DUET_OK) status = duet_add_solid_sources(problem, &cells, err);
    return duet_solver_write_and_free(solver, status, source, &cells, err);
}
