/* Benchmarks of heat and solute in open fluid. */
#include "models/scalar/scalar.h"
#include "validate/benchmarks.h"
#include "validate/curve.h"

#include <math.h>

static const double TEMPERATURE_DIFFERENCE = 10;

/* The heat that leaves through the cold side, over what conduction alone would carry from the hot one. */
static double nusselt(const duet_trial *trial, const char *flux_column, double length_over_distance) {
    return duet_trial_final(trial, flux_column) /
           (duet_scalar_of(trial->spec)->diffusivity.number * TEMPERATURE_DIFFERENCE * length_over_distance);
}

duet_status duet_measure_heated_cavity(duet_trial *trial, duet_error *err) {
    for (size_t row = 0; row < trial->reference.rows; row++) {
        const double rayleigh = duet_csv_number(&trial->reference, row, "Ra");
        /* Boundary layers thin as the fourth root of Ra. */
        const double cells = fmax(32, 4 * pow(rayleigh, 0.25)) * (trial->full ? 2 : 1);
        DUET_TRY(duet_trial_run(trial, err, "constants.Ra=%g; constants.N=%.0f; constants.dT=%g", rayleigh,
                                cells, TEMPERATURE_DIFFERENCE));
        duet_trial_check(trial,
                         duet_trial_against(trial, row, "Nu", nusselt(trial, "right.scalar_flux", 1), 0.005),
                         "Ra %s: Nusselt number", duet_csv_text(&trial->reference, row, "Ra"));
    }
    return DUET_OK;
}

/* The quick set leaves out the thinnest boundary layers, and all but one porosity. */
duet_status duet_measure_porous_cavity(duet_trial *trial, duet_error *err) {
    const duet_csv *table = &trial->reference;
    for (size_t row = 0; row < table->rows; row++) {
        const double darcy = duet_csv_number(table, row, "Da"),
                     porosity = duet_csv_number(table, row, "porosity"),
                     rayleigh = duet_csv_number(table, row, "Ra");
        if (!trial->full && (porosity > 0.5 || rayleigh > 5e6)) continue;
        const int cells = (darcy > 1e-3 ? 40 : 80) * (trial->full ? 3 : 1);
        DUET_TRY(duet_trial_run(
            trial, err, "constants.Da=%g; constants.e=%g; constants.Ra=%g; constants.N=%d; constants.dT=%g",
            darcy, porosity, rayleigh, cells, TEMPERATURE_DIFFERENCE));
        duet_trial_check(trial,
                         duet_trial_against(trial, row, "Nu", nusselt(trial, "right.scalar_flux", 1), 0.01),
                         "Da %s, porosity %g, Ra %s: Nusselt number", duet_csv_text(table, row, "Da"),
                         porosity, duet_csv_text(table, row, "Ra"));
    }
    return DUET_OK;
}

static double roll_strength(const duet_csv *series, size_t row) {
    return duet_csv_number(series, row, "rising.uy") - duet_csv_number(series, row, "sinking.uy");
}

/* How fast weak rolls grow, in units of the diffusion time, over the later half of a run that long.
 * They change by less in a step than single precision can hold. */
static duet_status measure_growth(duet_trial *trial, double rayleigh, double *rate, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err,
                            "constants.Ra=%g; constants.N=%d; constants.seed=1e-3; lattice.precision=double",
                            rayleigh, trial->full ? 64 : 32));
    const duet_csv *series = &trial->series;
    const size_t middle = series->rows / 2, last = series->rows - 1;
    const double share = 1 - duet_csv_number(series, middle, "time") / trial->outcome.time;
    *rate = log(roll_strength(series, last) / roll_strength(series, middle)) / share;
    return DUET_OK;
}

duet_status duet_measure_rayleigh_benard(duet_trial *trial, duet_error *err) {
    const double below = 1680, above = 1740;
    double decay, growth;
    DUET_TRY(measure_growth(trial, below, &decay, err));
    DUET_TRY(measure_growth(trial, above, &growth, err));
    duet_trial_compare(trial, "Rayleigh number at the onset",
                       below + (above - below) * decay / (decay - growth), 0.005);

    DUET_TRY(duet_trial_run(trial, err, "constants.Ra=1e4; constants.N=%d; constants.dT=%g",
                            trial->full ? 128 : 48, TEMPERATURE_DIFFERENCE));
    const double aspect = (double)trial->spec->lattice.size[0] / (double)trial->spec->lattice.size[1];
    duet_trial_compare(trial, "Ra 1e4: Nusselt number", nusselt(trial, "top.scalar_flux", aspect), 0.01);
    return DUET_OK;
}

/* From the heat that has passed both plates of a layer twice as wide as deep, after a third of the run. */
static double mean_nusselt(const duet_trial *trial) {
    const duet_csv *series = &trial->series;
    const double from = trial->outcome.time / 3;
    const double top = duet_trial_final(trial, "top.scalar_passed") -
                       duet_curve_at(series, "top.scalar_passed", from),
                 bottom = duet_trial_final(trial, "bottom.scalar_passed") -
                          duet_curve_at(series, "bottom.scalar_passed", from);
    const double flux = (top - bottom) / 2 / (trial->outcome.time - from);
    return flux / (duet_scalar_of(trial->spec)->diffusivity.number * TEMPERATURE_DIFFERENCE * 2);
}

duet_status duet_measure_turbulent_convection(duet_trial *trial, duet_error *err) {
    for (size_t row = 0; row < trial->reference.rows; row++) {
        const double rayleigh = duet_csv_number(&trial->reference, row, "Ra");
        /* About ten cells in a thermal boundary layer. A finer lattice affords fewer free-fall times. */
        const double cells = 512 * exp2(log10(rayleigh / 1e8)), falls = 240 * 512 / cells;
        DUET_TRY(duet_trial_run(trial, err,
                                "constants.Ra=%g; constants.N=%.0f; constants.falls=%g; constants.dT=%g",
                                rayleigh, cells, falls, TEMPERATURE_DIFFERENCE));
        duet_trial_check(trial, duet_trial_against(trial, row, "Nu", mean_nusselt(trial), 0.05),
                         "Ra %s: mean Nusselt number", duet_csv_text(&trial->reference, row, "Ra"));
    }
    return DUET_OK;
}

/* The variance in x of where the scalar is. */
static double variance_along_x(const duet_snapshot *scalar) {
    double moments[3] = {0};
    for (size_t j = 0; j < scalar->ny; j++) {
        for (size_t i = 0; i < scalar->nx; i++) {
            const double amount = duet_snapshot_cell(scalar, i, j), x = duet_snapshot_centre(scalar, i);
            moments[0] += amount;
            moments[1] += amount * x;
            moments[2] += amount * x * x;
        }
    }
    const double mean = moments[1] / moments[0];
    return moments[2] / moments[0] - mean * mean;
}

static duet_status check_dispersion(duet_trial *trial, const char *name, const char *overrides,
                                    duet_error *err) {
    const double peclet = 40;
    double variances[2], times[2];
    for (int i = 0; i < 2; i++) {
        DUET_TRY(duet_trial_run(trial, err, "constants.Pe=%g; constants.N=%d; run.time=%g * H^2 / D; %s",
                                peclet, trial->full ? 48 : 16, 0.3 * (i + 1), overrides));
        variances[i] = variance_along_x(duet_trial_last(trial, "scalar"));
        times[i] = trial->outcome.time;
    }
    const double dispersion = (variances[1] - variances[0]) / (2 * (times[1] - times[0]));
    const duet_check check = {.measured = dispersion / duet_scalar_of(trial->spec)->diffusivity.number,
                              .reference = 1 + peclet * peclet / 210,
                              .tolerance = 0.02,
                              .source = "exact: 1 + Pe^2 / 210"};
    duet_trial_check(trial, check, "%s: dispersion / diffusivity", name);
    return DUET_OK;
}

duet_status duet_measure_taylor_aris(duet_trial *trial, duet_error *err) {
    /* The answer does not depend on the viscosity, and water's would need a far shorter coupled step. */
    DUET_TRY(check_dispersion(trial, "coupled", "scalar.start=together; constants.nu=10 * D", err));
    return check_dispersion(trial, "frozen flow", "scalar.start=steady-flow", err);
}
