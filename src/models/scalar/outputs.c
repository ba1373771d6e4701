/* The scalar's field and columns. */
#include "models/scalar/scalar.h"

#include <math.h>

static duet_conversion conversion(const duet_problem *problem, const duet_field *field) {
    return (duet_conversion){DUET_FIRST_FIELD_ARRAY + field->array, 1, problem->scales.scalar_offset};
}

static duet_status initial(const duet_problem *problem, const duet_field *field, duet_cells *out,
                           duet_error *err) {
    return duet_initial_cells(problem, field->name, &duet_scalar_of(problem->spec)->initial, out, err);
}

static const duet_column_kind PROBED = {"Scalar at the probes", "c", "", false};

const duet_field duet_scalar_fields[] = {
    {"scalar", "1", "scalar", conversion, DUET_SCALAR, initial, .is_carried = true, .at_probes = &PROBED,
     .heading = "Scalar", .symbol = "c", .map = DUET_MAP_DYE},
    {0},
};

static double total(const duet_gauge *at, int unused) {
    (void)unused;
    const double compressed = duet_counted_compression(at->problem, at->sums);
    return duet_cell_area(at) *
           (at->sums->scalar + compressed + at->problem->scales.scalar_offset * at->sums->capacity);
}

static double extreme(const duet_gauge *at, int upper) {
    return at->problem->scales.scalar_offset + (upper ? at->sums->scalar_max : at->sums->scalar_min);
}

static double flux(const duet_gauge *at, int unused) {
    (void)unused;
    return duet_cell_area(at) / at->units.dt * at->reading->scalar;
}

/* Weighted by the flow, where there is any on balance. */
double duet_mean_in_flow(const duet_reading *reading, double flux) {
    return fabs(reading->volume) > 1e-5 * reading->gross_volume ? flux / reading->volume : NAN;
}

static double mean(const duet_gauge *at, int unused) {
    (void)unused;
    return duet_mean_in_flow(at->reading, at->reading->scalar);
}

static double passed(const duet_gauge *at, int unused) {
    (void)unused;
    return duet_cell_area(at) * at->reading->scalar_passed;
}

static bool reacts_on_walls(const duet_gauge *at) {
    return at->solver->mesh.lattice.has_surface_reactions && at->problem->physics.scalar_reacts;
}

static bool is_not_sealed(const duet_gauge *at) {
    return duet_lets_fluid_through(at) || at->shape->condition.scalar_kind != DUET_SCALAR_UNSET ||
           at->problem->physics.wall_reaction || at->problem->physics.usual_material ||
           at->shape->condition.material.is_given;
}

static double into_walls(const duet_gauge *at, int by_reactions) {
    /* The lattice can tell a reaction's part only where that is in proportion to what it holds. */
    const double equilibrium = at->problem->physics.wall_equilibrium,
                 uptake = equilibrium == 0 || equilibrium == at->problem->scales.scalar_offset
                              ? at->sums->wall_uptake
                              : at->sums->wall_flux;
    return duet_cell_area(at) / at->units.dt *
           (by_reactions ? uptake + at->reading->scalar : at->sums->wall_flux);
}

static bool has_reactions(const duet_gauge *at) {
    return at->problem->physics.solids_react || at->problem->physics.sides_react || reacts_on_walls(at);
}
static bool has_open_solids(const duet_gauge *at) {
    return at->problem->physics.solids_exchange || reacts_on_walls(at);
}

static const duet_column_kind TOTAL = {"Scalar in the domain", "integral of c", "m\u00b2", false};
static const duet_column_kind RANGE = {"Range of the scalar", "c", "", false};
static const duet_column_kind FLUX = {"Scalar fluxes", "flux", "m\u00b2/s", true};
static const duet_column_kind MEAN = {.si_units = ""}, PASSED = {.si_units = "m\u00b2"};

const duet_column duet_scalar_columns[] = {
    {"scalar_total", DUET_OF_DOMAIN, &TOTAL, total, .convergence_scale = "scalar_total"},
    {"scalar_min", DUET_OF_DOMAIN, &RANGE, extreme, .index = false},
    {"scalar_max", DUET_OF_DOMAIN, &RANGE, extreme, true, .convergence_scale = "scalar_max"},
    {"wall_flux", DUET_OF_DOMAIN, &FLUX, into_walls, false, .applies = has_open_solids},
    {"wall_uptake", DUET_OF_DOMAIN, &FLUX, into_walls, true, .applies = has_reactions},
    {"scalar_flux", DUET_OF_PASSAGE | DUET_OF_SHAPE, &FLUX, flux, .applies = is_not_sealed},
    {"scalar_mean", DUET_OF_PASSAGE | DUET_OF_WELL, &MEAN, .value = mean},
    {"scalar_passed", DUET_OF_PASSAGE | DUET_OF_SHAPE | DUET_OF_WELL, &PASSED, passed,
     .applies = is_not_sealed, .accumulates = true},
    {0},
};
