/* Benchmarks of wells, recharge and convection in Darcy's regime. */
#include "models/medium/medium.h"
#include "models/scalar/scalar.h"
#include "validate/benchmarks.h"
#include "validate/curve.h"

#include <math.h>
#include <stdio.h>

static const double TOLERANCE = 0.02, DAY = 86400, YEAR = 31557600;

static double transmissivity(const duet_case *spec) {
    return duet_medium_of(spec)->conductivity.number * duet_medium_of(spec)->thickness.number;
}

static double storativity(const duet_case *spec) {
    return duet_medium_of(spec)->storage.number * duet_medium_of(spec)->thickness.number;
}

static double distance(const double a[2], const double b[2]) { return hypot(a[0] - b[0], a[1] - b[1]); }

static double head_at(const duet_trial *trial, const char *name, double time) {
    char column[64];
    snprintf(column, sizeof column, "%s.head", name);
    return duet_curve_at(&trial->series, column, time);
}

/* E1(u), by its series (Abramowitz and Stegun 5.1.11). Past 15 it is under 2e-8. */
static double well_function(double u) {
    if (u > 15) return 0;
    double sum = -0.5772156649015329 - log(u), term = -1;
    for (int k = 1; k < 80; k++) {
        term *= -u / k;
        sum += term / k;
    }
    return sum;
}

/* Theis (1935): the drawdown at r, a time t after the pump has started. */
static double theis_drawdown(const duet_case *spec, double rate, double r, double t) {
    const double T = transmissivity(spec);
    return t > 0 ? rate / (4 * M_PI * T) * well_function(r * r * storativity(spec) / (4 * T * t)) : 0;
}

/* Every ten minutes, as a share of the drawdown at the stop. */
static void check_pumping_test(duet_trial *trial, const char *name, double r, double rate, double stop) {
    const double wait = 600;
    duet_check curve = {
        .tolerance = TOLERANCE, .scale = theis_drawdown(trial->spec, rate, r, stop), .source = "Theis 1935"};
    for (int k = 1; k * wait <= 2 * stop; k++) {
        /* A minute early, so that the curve is not interpolated across the stop. */
        const double t = k * wait - 60;
        duet_check_keep_worst(&curve, -head_at(trial, name, t),
                              theis_drawdown(trial->spec, rate, r, t) -
                                  theis_drawdown(trial->spec, rate, r, t - stop));
    }
    duet_trial_check(trial, curve, "drawdown at %.3g m, worst time", r);
}

duet_status duet_measure_theis(duet_trial *trial, duet_error *err) {
    const double rate = 0.01, stop = 7200;
    DUET_TRY(duet_trial_run(trial, err, "constants.Q=%g; constants.stop=%g; constants.cells=%d", rate, stop,
                            trial->full ? 320 : 120));
    const duet_case *spec = trial->spec;
    const duet_well *well = &spec->wells[0];
    check_pumping_test(trial, well->name, well->radius, rate, stop);
    for (size_t i = 0; i < spec->probe_count; i++)
        check_pumping_test(trial, spec->probes[i].name, distance(spec->probes[i].at, well->at), rate, stop);
    return DUET_OK;
}

duet_status duet_measure_thiem(duet_trial *trial, duet_error *err) {
    const double rate = 0.01, side = 1000;
    DUET_TRY(duet_trial_run(trial, err, "constants.Q=%g; constants.L=%g; constants.cells=%d", rate, side,
                            trial->full ? 400 : 100));
    const duet_case *spec = trial->spec;
    const duet_well *well = &spec->wells[0];
    /* The conformal radius of a square: near the well, its heads are those of a circle of this size. */
    const double reach = side * 4 * sqrt(M_PI) / pow(tgamma(0.25), 2);
    const double slope = rate / (2 * M_PI * transmissivity(spec));
    const struct {
        const char *column;
        double r;
    } places[] = {{"pump.head", well->radius},
                  {"near.head", distance(spec->probes[0].at, well->at)},
                  {"far.head", distance(spec->probes[1].at, well->at)}};
    for (size_t i = 0; i < DUET_COUNT(places); i++)
        duet_trial_check(trial,
                         (duet_check){-duet_trial_final(trial, places[i].column),
                                      slope * log(reach / places[i].r), TOLERANCE, .source = "Thiem 1906"},
                         "drawdown at %.3g m", places[i].r);
    return DUET_OK;
}

static const struct { double rate, length, width, angle; } BASIN = {5e-7, 200, 120, M_PI / 6};

/* The share of a strip's water that has diffused to x, from its middle. */
static double spread_of_strip(double width, double x, double reach) {
    return (erf((width / 2 + x) / reach) + erf((width / 2 - x) / reach)) / 2;
}

/* Hantush (1967), for a low mound: the rise at (x, y) from the basin's centre. The midpoint rule sums over
 * the water's age. */
static double mound_height(const duet_case *spec, double x, double y, double t) {
    enum { AGES = 100 };
    const double along = x * cos(BASIN.angle) + y * sin(BASIN.angle),
                 across = y * cos(BASIN.angle) - x * sin(BASIN.angle);
    double sum = 0;
    for (int k = 0; k < AGES; k++) {
        const double reach = sqrt(4 * transmissivity(spec) / storativity(spec) * t * (k + 0.5) / AGES);
        sum += spread_of_strip(BASIN.length, along, reach) * spread_of_strip(BASIN.width, across, reach);
    }
    return BASIN.rate * t / storativity(spec) * sum / AGES;
}

duet_status duet_measure_recharge_mound(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(
        trial, err,
        "constants.w=%g; constants.length=%g; constants.width=%g; constants.angle=%.17g; constants.cells=%d",
        BASIN.rate, BASIN.length, BASIN.width, BASIN.angle, trial->full ? 300 : 80));
    const duet_case *spec = trial->spec;
    const duet_snapshot *head = duet_trial_last(trial, "head");
    const double *centre = spec->probes[0].at;
    duet_check rise = {.tolerance = TOLERANCE, .source = "Hantush 1967"}, shape = rise;
    for (int day = 1; day * DAY < head->time; day++)
        duet_check_keep_worst(&rise, head_at(trial, "centre", day * DAY),
                              mound_height(spec, 0, 0, day * DAY));
    shape.scale = mound_height(spec, 0, 0, head->time);
    for (size_t j = 0; j < head->ny; j++)
        for (size_t i = 0; i < head->nx; i++)
            duet_check_keep_worst(&shape, duet_snapshot_cell(head, i, j),
                                  mound_height(spec, duet_snapshot_centre(head, i) - centre[0],
                                               duet_snapshot_centre(head, j) - centre[1], head->time));
    duet_trial_check(trial, rise, "rise at the centre, m, worst day");
    duet_trial_check(trial, shape, "last mound, m, worst point");
    return DUET_OK;
}

duet_status duet_measure_doublet(duet_trial *trial, duet_error *err) {
    const double rate = 5e-3;
    DUET_TRY(duet_trial_run(trial, err, "constants.Q=%g; constants.cells=%d", rate, trial->full ? 160 : 80));
    const duet_case *spec = trial->spec;
    const double d = distance(spec->wells[0].at, spec->wells[1].at);
    duet_trial_check(trial,
                     (duet_check){duet_trial_final(trial, "in.head") - duet_trial_final(trial, "out.head"),
                                  rate / (M_PI * transmissivity(spec)) * log(d / spec->wells[0].radius),
                                  TOLERANCE, .source = "exact"},
                     "head between the bores, m");

    /* Without dispersion, a share a / pi has arrived once the streamline that leaves at an angle a has.
     * Dispersion rounds the curve's sharp start, so the comparison begins a fifth of the way up. */
    const double pore_volume =
        M_PI * d * d * duet_medium_of(spec)->thickness.number * duet_medium_of(spec)->porosity.number;
    duet_check curve = {.tolerance = TOLERANCE, .scale = 1, .source = "Hoopes & Harleman 1967"};
    for (int percent = 20; percent <= 50; percent++) {
        const double share = percent / 100.0, a = M_PI * share;
        const double time = pore_volume / rate * (1 - a / tan(a)) / (sin(a) * sin(a));
        duet_check_keep_worst(&curve, duet_curve_at(&trial->series, "out.scalar_mean", time), share);
    }
    duet_trial_check(trial, curve, "breakthrough, worst time");
    return DUET_OK;
}

/* The log of how much a weak roll grows in the later half of a short run. */
static duet_status measure_growth(duet_trial *trial, double rayleigh, double *growth, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.Ra=%g; constants.cells=%d; constants.spans=0.2", rayleigh,
                            trial->full ? 64 : 32));
    *growth = log(duet_trial_final(trial, "rising.uy") /
                  duet_curve_at(&trial->series, "rising.uy", trial->outcome.time / 2));
    return DUET_OK;
}

duet_status duet_measure_horton_rogers_lapwood(duet_trial *trial, duet_error *err) {
    const double below = 38, above = 41, kappa = 5e-7, difference = 10;
    double decay, growth;
    DUET_TRY(measure_growth(trial, below, &decay, err));
    DUET_TRY(measure_growth(trial, above, &growth, err));
    duet_trial_check(trial,
                     (duet_check){below + (above - below) * decay / (decay - growth), 4 * M_PI * M_PI, 0.005,
                                  .source = "exact"},
                     "Rayleigh number at the onset");
    for (size_t row = 0; row < trial->reference.rows; row++) {
        const double rayleigh = duet_csv_number(&trial->reference, row, "Ra");
        /* The roll grows at Ra / 2 - 2 pi^2, so it takes longest near the onset. */
        const double spans = fmax(0.4, 10 / (rayleigh / 2 - 2 * M_PI * M_PI));
        const double cells = fmax(32, 2.8 * sqrt(rayleigh)) * (trial->full ? 2 : 1);
        DUET_TRY(duet_trial_run(
            trial, err,
            "constants.Ra=%g; constants.cells=%.0f; constants.spans=%g; constants.kappa=%g; constants.dT=%g",
            rayleigh, cells, spans, kappa, difference));
        const double nusselt = duet_trial_final(trial, "top.scalar_flux") / (kappa * difference);
        duet_trial_check(trial, duet_trial_against(trial, row, "Nu", nusselt, 0.01), "Ra %g: Nusselt number",
                         rayleigh);
    }
    return DUET_OK;
}

/* At Ra 60 there is one steady state (van Reeuwijk et al. 2009, Water Resour. Res. 45, W04416). */
static duet_status check_weak_elder(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.Ra=60; constants.years=100; constants.cells=%d",
                            trial->full ? 64 : 32));
    const double depth = 150, width = 600, porosity = duet_medium_of(trial->spec)->porosity.number;
    const double conducted = porosity * duet_scalar_of(trial->spec)->diffusivity.number * width / depth;
    duet_check mean = {.tolerance = TOLERANCE, .source = "own finite differences"};
    for (size_t row = 0; row < trial->reference.rows; row++) {
        const double time =
            fmin(duet_csv_number(&trial->reference, row, "years") * YEAR, trial->outcome.time);
        duet_check_keep_worst(
            &mean, duet_curve_at(&trial->series, "scalar_total", time) / (porosity * depth * width),
            duet_csv_number(&trial->reference, row, "mean"));
    }
    duet_trial_check(trial, mean, "Ra 60: mean brine, worst time");
    duet_trial_check(trial,
                     (duet_check){duet_trial_final(trial, "bottom.scalar_flux") / conducted,
                                  duet_csv_number(&trial->reference, trial->reference.rows - 1, "sherwood"),
                                  TOLERANCE, .source = mean.source},
                     "Ra 60: last Sherwood number");
    return DUET_OK;
}

/* At Ra 400 the fingers depend on the grid, so only what holds for any pattern is checked. They grow from
 * rounding too, which in single precision spoils the symmetry by 1e-3. */
static duet_status check_strong_elder(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.Ra=400; constants.cells=%d; lattice.precision=double",
                            trial->full ? 64 : 32));
    const duet_snapshot *c = duet_trial_last(trial, "scalar");
    duet_check range = {.tolerance = 1e-5, .scale = 1, .source = "maximum principle"},
               mirror = {.tolerance = 1e-6, .scale = 1, .source = "symmetry"};
    for (size_t j = 0; j < c->ny; j++) {
        for (size_t i = 0; i < c->nx; i++) {
            const double value = duet_snapshot_cell(c, i, j);
            duet_check_keep_worst(&range, value, fmin(fmax(value, 0), 1));
            duet_check_keep_worst(&mirror, value, duet_snapshot_cell(c, c->nx - 1 - i, j));
        }
    }
    duet_trial_check(trial, range, "Ra 400: brine beside its range");
    duet_trial_check(trial, mirror, "Ra 400: brine beside its mirror image");
    const double entered =
        -duet_trial_final(trial, "top.scalar_passed") - duet_trial_final(trial, "bottom.scalar_passed");
    duet_trial_check(
        trial, (duet_check){duet_trial_final(trial, "scalar_total"), entered, 1e-3, .source = "conservation"},
        "Ra 400: brine held, m^2");
    return DUET_OK;
}

duet_status duet_measure_elder(duet_trial *trial, duet_error *err) {
    DUET_TRY(check_weak_elder(trial, err));
    return check_strong_elder(trial, err);
}
