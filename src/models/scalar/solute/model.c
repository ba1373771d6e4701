#include "models/scalar/solute/solute.h"

#include <math.h>

double duet_solute_diffusivity(const duet_case *spec, int fluid) {
    const duet_scalar_settings *scalar = duet_scalar_of(spec);
    return fluid && scalar->second_diffusivity > 0 ? scalar->second_diffusivity : scalar->diffusivity.number;
}

double duet_fastest_solute_diffusivity(const duet_case *spec) {
    return fmax(duet_solute_diffusivity(spec, 0),
                duet_solute_diffusivity(spec, duet_solute_capacity(spec, 1) > 0));
}

static duet_conversion conversion(const duet_problem *problem, const duet_field *field) {
    (void)problem;
    return (duet_conversion){DUET_FIRST_FIELD_ARRAY + field->array, 1, 0};
}

/* Pictures and charts know these by their names, from the rows of one fluid's scalar. */
static const duet_column_kind KIND = {0};

static const duet_field fields[] = {
    {"scalar", "1", "scalar", conversion, DUET_SOLUTE, duet_initial_solute, .is_dissolved = true,
     .at_probes = &KIND},
    {0},
};

static double total(const duet_gauge *at, int unused) {
    (void)unused;
    return duet_cell_area(at) * at->sums->fluids[DUET_SUM_SOLUTE];
}

static double extreme(const duet_gauge *at, int upper) {
    return upper ? at->sums->solute_max : at->sums->solute_min;
}

static double flux(const duet_gauge *at, int unused) {
    (void)unused;
    return duet_cell_area(at) / at->units.dt * at->reading->solute;
}

static double mean(const duet_gauge *at, int unused) {
    (void)unused;
    return duet_mean_in_flow(at->reading, at->reading->solute);
}

static double passed(const duet_gauge *at, int unused) {
    (void)unused;
    return duet_cell_area(at) * at->reading->solute_passed;
}

static const duet_column columns[] = {
    {"scalar_total", DUET_OF_DOMAIN, &KIND, .value = total},
    {"scalar_min", DUET_OF_DOMAIN, &KIND, extreme, .index = false},
    {"scalar_max", DUET_OF_DOMAIN, &KIND, extreme, .index = true},
    {"scalar_flux", DUET_OF_PASSAGE | DUET_OF_SHAPE, &KIND, flux, .applies = duet_lets_fluid_through},
    {"scalar_mean", DUET_OF_PASSAGE, &KIND, .value = mean},
    {"scalar_passed", DUET_OF_PASSAGE | DUET_OF_SHAPE, &KIND, passed, .applies = duet_lets_fluid_through,
     .accumulates = true},
    {0},
};

static void declare(const duet_case *spec, duet_physics *physics) {
    (void)spec;
    physics->has_solute = true;
}

static void describe(const duet_problem *problem, duet_text *text) {
    const duet_case *spec = problem->spec;
    const double advection = problem->survey.likely_speed * problem->geometry.dx,
                 partition = duet_solute_capacity(spec, 1);
    duet_text_add(text, DUET_LABEL "cell Peclet %.2g in the first fluid", "solute",
                  advection / duet_solute_diffusivity(spec, 0));
    if (partition > 0)
        duet_text_add(text, " and %.2g in the second; partition %g\n",
                      advection / duet_solute_diffusivity(spec, 1), partition);
    else
        duet_text_add(text, "; it stays out of the second\n");
}

const duet_model duet_solute_model = {
    .keys = {.keys = duet_scalar_keys},
    .fields = fields,
    .columns = columns,
    .check_keys = duet_solute_check_keys,
    .declare = declare,
    .longest_dt = duet_solute_longest_dt,
    .check = duet_solute_check,
    .set_coefficients = duet_solute_set_coefficients,
    .warn = duet_solute_warn,
    .describe = describe,
};
