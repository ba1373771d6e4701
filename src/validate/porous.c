/* Benchmarks of flow and transport in a porous medium. */
#include "models/medium/medium.h"
#include "models/scalar/scalar.h"
#include "validate/benchmarks.h"

#include <math.h>
#include <string.h>

/* The constants of a medium that is the same everywhere, for a Darcy flux q. */
typedef struct {
    double speed, along, across; /* of the solute, and its dispersion coefficients */
} solute;

static solute solute_of(const duet_case *spec, double q) {
    const double v = q / duet_medium_of(spec)->porosity.number,
                 retardation = duet_scalar_of(spec)->retardation.number;
    return (solute){
        v / retardation,
        (duet_scalar_of(spec)->diffusivity.number + duet_medium_of(spec)->dispersivity[0].number * v) /
            retardation,
        (duet_scalar_of(spec)->diffusivity.number + duet_medium_of(spec)->dispersivity[1].number * v) /
            retardation};
}

duet_status duet_measure_darcy_layers(duet_trial *trial, duet_error *err) {
    const double coarse = 1e-10, fine = 1e-12;
    const double exact[] = {(coarse + fine) / 2, 2 / (1 / coarse + 1 / fine)};
    for (int across = 0; across < 2; across++) {
        DUET_TRY(duet_trial_run(
            trial, err, "constants.across=%d; constants.coarse=%g; constants.fine=%g; constants.cells=%d",
            across, coarse, fine, trial->full ? 120 : 40));
        duet_trial_check(trial,
                         (duet_check){trial->outcome.permeability, exact[across], 0.01,
                                      .source = across ? "harmonic mean" : "arithmetic mean"},
                         "in %s: permeability, m^2", across ? "series" : "parallel");
    }
    return DUET_OK;
}

duet_status duet_measure_brinkman_channel(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.cells=%d", trial->full ? 200 : 50));
    const duet_snapshot *ux = duet_trial_last(trial, "ux");
    const double k = duet_medium_of(trial->spec)->permeability.number, screening = sqrt(k),
                 half = (double)ux->ny * ux->dx / 2;
    const double darcy_speed = trial->spec->flow.acceleration[0] * k / trial->spec->flow.viscosity;
    duet_check profile = {.tolerance = 0.01, .scale = 1, .source = "exact"};
    for (size_t j = 0; j < ux->ny; j++)
        duet_check_keep_worst(&profile, duet_snapshot_cell(ux, 0, j) / darcy_speed,
                              1 - cosh((duet_snapshot_centre(ux, j) - half) / screening) /
                                      cosh(half / screening));
    duet_trial_check(trial, profile, "u / Darcy speed, worst point");
    duet_trial_check(trial,
                     (duet_check){trial->outcome.permeability,
                                  k * (1 - tanh(half / screening) * screening / half), 0.01,
                                  .source = "exact"},
                     "permeability, m^2");
    return DUET_OK;
}

/* A half-infinite column, clean at first, whose inflow carries 1. */
static double column_solution(solute s, double decay, double x, double t) {
    const double v = s.speed, d = s.along, u = sqrt(v * v + 4 * decay * d), width = 2 * sqrt(d * t);
    return v / (v + u) * exp((v - u) * x / (2 * d)) * erfc((x - u * t) / width) +
           v / (v - u) * exp((v + u) * x / (2 * d)) * erfc((x + u * t) / width) +
           v * v / (2 * decay * d) * exp(v * x / d - decay * t) * erfc((x + v * t) / width);
}

duet_status duet_measure_sorbing_column(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.cells=%d", trial->full ? 800 : 200));
    const duet_case *spec = trial->spec;
    const duet_snapshot *c = duet_trial_last(trial, "scalar");
    const solute s = solute_of(spec, spec->sides[DUET_LEFT].segments[0].condition.velocity[0].number);
    duet_check profile = {.tolerance = 0.01, .scale = 1, .source = "exact"}, curve = profile;
    for (size_t i = 0; i < c->nx; i++)
        duet_check_keep_worst(
            &profile, duet_snapshot_cell(c, i, 0),
            column_solution(s, duet_scalar_of(spec)->decay.number, duet_snapshot_centre(c, i), c->time));
    for (size_t row = 1; row < trial->series.rows; row++)
        duet_check_keep_worst(&curve, duet_csv_number(&trial->series, row, "port.scalar"),
                              column_solution(s, duet_scalar_of(spec)->decay.number, spec->probes[0].at[0],
                                              duet_csv_number(&trial->series, row, "time")));
    duet_trial_check(trial, profile, "last profile, worst point");
    duet_trial_check(trial, curve, "breakthrough at the port, worst time");
    return DUET_OK;
}

duet_status duet_measure_plume(duet_trial *trial, duet_error *err) {
    const double q = 3e-6, angle = M_PI / 6, x0 = 25, y0 = 20, sigma = 2.5;
    DUET_TRY(duet_trial_run(trial, err,
                            "constants.q=%g; constants.angle=%.17g; constants.x0=%g; constants.y0=%g; "
                            "constants.sigma=%g; constants.cell=%g",
                            q, angle, x0, y0, sigma, trial->full ? 0.125 : 0.5));
    const duet_snapshot *c = duet_trial_last(trial, "scalar");
    const solute s = solute_of(trial->spec, q);
    const double along = sigma * sigma + 2 * s.along * c->time,
                 across = sigma * sigma + 2 * s.across * c->time;
    const double peak = sigma * sigma / sqrt(along * across);
    duet_check field = {.tolerance = 0.03, .scale = 1, .source = "exact"};
    for (size_t j = 0; j < c->ny; j++) {
        for (size_t i = 0; i < c->nx; i++) {
            const double x = duet_snapshot_centre(c, i) - x0, y = duet_snapshot_centre(c, j) - y0;
            const double down = x * cos(angle) + y * sin(angle) - s.speed * c->time,
                         aside = y * cos(angle) - x * sin(angle);
            duet_check_keep_worst(&field, duet_snapshot_cell(c, i, j) / peak,
                                  exp(-down * down / (2 * along) - aside * aside / (2 * across)));
        }
    }
    duet_trial_check(trial, field, "c / peak, worst point");
    return DUET_OK;
}

/* The x at which the scalar first rises through `level`, at height y. The sea, on the right edge, is 1. */
static double isochlor(const duet_snapshot *c, double level, double y) {
    double x_before = 0, before = 0;
    for (size_t i = 0; i <= c->nx; i++) {
        const double x = i < c->nx ? duet_snapshot_centre(c, i) : (double)c->nx * c->dx,
                     here = i < c->nx ? duet_snapshot_at(c, x, y) : 1;
        if (!(here < level)) return x_before + (x - x_before) * (level - before) / (here - before);
        x_before = x;
        before = here;
    }
    return NAN;
}

static void check_isochlors(duet_trial *trial, const char *problem) {
    static const struct {
        const char *column;
        double level;
    } isochlors[] = {{"x_25", 0.25}, {"x_50", 0.5}, {"x_75", 0.75}};
    const duet_csv *table = &trial->reference;
    const duet_snapshot *c = duet_trial_last(trial, "scalar");
    const size_t first = duet_csv_find(table, "problem", problem);
    for (size_t k = 0; k < DUET_COUNT(isochlors); k++) {
        duet_check check =
            duet_trial_against(trial, first, isochlors[k].column,
                               isochlor(c, isochlors[k].level, duet_csv_number(table, first, "y")), 0.02);
        check.scale = (double)c->nx * c->dx;
        for (size_t row = first + 1; strcmp(duet_csv_text(table, row, "problem"), problem) == 0; row++)
            duet_check_keep_worst(&check, isochlor(c, isochlors[k].level, duet_csv_number(table, row, "y")),
                                  duet_csv_number(table, row, isochlors[k].column));
        duet_trial_check(trial, check, "%s: x of c = %g, m, worst height", problem, isochlors[k].level);
    }
}

duet_status duet_measure_henry(duet_trial *trial, duet_error *err) {
    const int cells = trial->full ? 80 : 30;
    DUET_TRY(duet_trial_run(trial, err, "constants.cells=%d", cells));
    check_isochlors(trial, "standard");
    /* With half the inflow, the wedge depends more on buoyancy (Simpson and Clement 2004). */
    DUET_TRY(duet_trial_run(trial, err, "constants.cells=%d; constants.Q=3.3e-5", cells));
    check_isochlors(trial, "modified");
    return DUET_OK;
}
