/* The phase, and the columns of two fluids. */
#include "models/common/two_fluids.h"

#include "measure/fluids.h"
#include "models/common/darcy_flux.h"

#include <math.h>

duet_conversion duet_phase_conversion(const duet_problem *problem, const duet_field *field) {
    const int carried = duet_carried_fluid(problem);
    return (duet_conversion){DUET_FIRST_FIELD_ARRAY + field->array, carried ? 1 : -1, !carried};
}

const duet_column_kind duet_probed_phase = {"Second fluid at the probes", "\u03c6", "", false};

static double saturation(const duet_gauge *at, int fluid) {
    const double pores = (double)at->problem->geometry.fluid_cells;
    return duet_fluid_share(at->problem, fluid, pores, at->sums->scalar) / pores;
}

static double sample_saturation(const duet_gauge *at, int fluid) {
    const double pores = (double)at->problem->geometry.fluid_cells - at->padding.cells;
    return pores > 0
               ? duet_fluid_share(at->problem, fluid, pores, at->sums->scalar - at->padding.carried) / pores
               : NAN;
}

static double drops(const duet_gauge *at, int unused) {
    (void)unused;
    return at->drops;
}

/* The second fluid's mean pressure less the first's, away from their interface. */
static double capillary_pressure(const duet_gauge *at, int unused) {
    (void)unused;
    const double *bulk = at->sums->fluids + DUET_SUM_BULK,
                 *density = at->sums->fluids + DUET_SUM_BULK_DENSITY;
    const double sign = duet_carried_fluid(at->problem) ? 1 : -1;
    return fmin(bulk[0], bulk[1]) < 1
               ? NAN
               : sign * at->units.pressure * (density[1] / bulk[1] - density[0] / bulk[0]);
}

static double mean_ux(const duet_gauge *at, int fluid) { return duet_darcy_flux(at, 0, fluid); }
static double mean_uy(const duet_gauge *at, int fluid) { return duet_darcy_flux(at, 1, fluid); }

static double flow_rate(const duet_gauge *at, int fluid) {
    return duet_cell_area(at) / at->units.dt *
           duet_fluid_share(at->problem, fluid, duet_passing_volume(at), at->reading->scalar);
}

static const duet_column_kind SATURATION = {"Saturation", "S", "", false};
static const duet_column_kind DROPS = {"Drops of the second fluid", "number", "", false};
static const duet_column_kind PRESSURE = {"Capillary pressure", "p", "Pa", false};
static const duet_column_kind VELOCITY = {"Mean velocity of each fluid", "u", "m/s", false};
static const duet_column_kind PERMEABILITY = {"Relative permeabilities", "kr", "", false};
static const duet_column_kind FLOW_RATE = {"Flow rates of each fluid", "flow rate", "m\u00b2/s", true};

const duet_column duet_two_fluid_columns[] = {
    {"mass0", DUET_OF_DOMAIN, &duet_mass_kind, duet_fluid_mass, .index = 0},
    {"mass1", DUET_OF_DOMAIN, &duet_mass_kind, duet_fluid_mass, .index = 1},
    {"saturation", DUET_OF_DOMAIN, &SATURATION, saturation, .index = 1},
    {"sample_saturation", DUET_OF_DOMAIN, &SATURATION, sample_saturation, .index = 1},
    {"drops", DUET_OF_DOMAIN, &DROPS, .value = drops},
    {"capillary_pressure", DUET_OF_DOMAIN, &PRESSURE, .value = capillary_pressure},
    {"mean_ux0", DUET_OF_DOMAIN, &VELOCITY, mean_ux, .index = 0},
    {"mean_ux1", DUET_OF_DOMAIN, &VELOCITY, mean_ux, .index = 1},
    {"mean_uy0", DUET_OF_DOMAIN, &VELOCITY, mean_uy, .index = 0},
    {"mean_uy1", DUET_OF_DOMAIN, &VELOCITY, mean_uy, .index = 1},
    {"relative_permeability0", DUET_OF_DOMAIN, &PERMEABILITY, duet_relative_permeability, 0,
     .applies = duet_has_relative_permeabilities},
    {"relative_permeability1", DUET_OF_DOMAIN, &PERMEABILITY, duet_relative_permeability, 1,
     .applies = duet_has_relative_permeabilities},
    {"flow_rate0", DUET_OF_PASSAGE, &FLOW_RATE, flow_rate, .index = 0},
    {"flow_rate1", DUET_OF_PASSAGE, &FLOW_RATE, flow_rate, .index = 1},
    {0},
};

void duet_describe_saturation(const duet_problem *problem, const duet_sample *last_row, duet_text *text) {
    const double pressure = duet_sample_value(last_row, "capillary_pressure"),
                 first = duet_sample_value(last_row, "relative_permeability0"),
                 second = duet_sample_value(last_row, "relative_permeability1");
    duet_text_add(text, DUET_LABEL "%.4g", "saturation", duet_sample_value(last_row, "saturation"));
    if (!isnan(pressure))
        duet_text_add(text, "; capillary pressure %.4g%s", pressure, problem->spec->si ? " Pa" : "");
    if (!isnan(first) && !isnan(second))
        duet_text_add(text, "; relative permeabilities %.4g and %.4g", first, second);
    else if (!isnan(first) || !isnan(second))
        duet_text_add(text, "; relative permeability %.4g of fluid %d", fmax(first, second),
                      isnan(first) != 0);
    duet_text_add(text, "\n");
}
