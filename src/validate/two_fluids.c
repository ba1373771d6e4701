/* Benchmarks of two fluids in which wetting plays no part. */
#include "models/phase_field/phase_field.h"
#include "models/shan_chen/shan_chen.h"
#include "validate/benchmarks.h"

#include "validate/drop_theory.h"

#include <math.h>

static duet_status run_drop(duet_trial *trial, int radius, duet_error *err) {
    return duet_trial_run(trial, err, "constants.R=%d; constants.N=%d; run.steps=%d", radius, 3 * radius + 16,
                          12 * radius * radius);
}

/* That of the disc which holds as much of the second fluid, at the two probes' phases. */
static double drop_radius(const duet_trial *trial) {
    const double inside = duet_trial_final(trial, "inside.phase"),
                 outside = duet_trial_final(trial, "outside.phase");
    const double cells = (double)trial->spec->lattice.size[0] * (double)trial->spec->lattice.size[1];
    return sqrt(cells * (duet_trial_final(trial, "saturation") - outside) / (inside - outside) / M_PI);
}

/* The tension rises steeply with the pressure, which differs from box to box. */
duet_status duet_measure_shan_chen_laplace(duet_trial *trial, duet_error *err) {
    static const int radii[] = {25, 32, 40};
    for (size_t i = 0; i < DUET_COUNT(radii); i++) {
        const int radius = radii[i] * (trial->full ? 2 : 1);
        DUET_TRY(run_drop(trial, radius, err));
        const double inside = duet_trial_final(trial, "inside.pressure"),
                     outside = duet_trial_final(trial, "outside.pressure");
        const duet_check check = {.measured = (inside - outside) * drop_radius(trial),
                                  .reference = duet_flat_shan_chen_tension(
                                      duet_shan_chen_of(trial->spec)->coupling, (inside + outside) / 2),
                                  .tolerance = 0.003,
                                  .source = "pressure tensor of a flat interface"};
        duet_trial_check(trial, check, "pressure jump x radius, at radius %d", radius);
    }
    return DUET_OK;
}

duet_status duet_measure_laplace(duet_trial *trial, duet_error *err) {
    static const int radii[] = {25, 32, 40};
    for (size_t i = 0; i < DUET_COUNT(radii); i++) {
        const int radius = radii[i] * (trial->full ? 2 : 1);
        DUET_TRY(run_drop(trial, radius, err));
        const duet_check check = {.measured = duet_trial_final(trial, "capillary_pressure"),
                                  .reference =
                                      duet_phase_field_of(trial->spec)->surface_tension / drop_radius(trial),
                                  .tolerance = 0.001,
                                  .source = "Laplace's law"};
        duet_trial_check(trial, check, "pressure jump at radius %d", radius);
    }
    return DUET_OK;
}

duet_status duet_measure_layered_flow(duet_trial *trial, duet_error *err) {
    static const char *const columns[] = {"relative_permeability0", "relative_permeability1"};
    for (int ratio = 1; ratio <= 10; ratio *= 10) {
        DUET_TRY(duet_trial_run(trial, err, "constants.M=%d; constants.H=%d", ratio, trial->full ? 128 : 64));
        const double core = duet_trial_final(trial, "saturation"), film = 1 - core;
        const double exact[] = {film * film * (3 - film) / 2,
                                core * (1.5 * ratio + core * core * (1 - 1.5 * ratio))};
        for (int fluid = 0; fluid < 2; fluid++) {
            const duet_check check = {.measured = duet_trial_final(trial, columns[fluid]),
                                      .reference = exact[fluid],
                                      .tolerance = 0.03,
                                      .source = "exact: layered Poiseuille flow"};
            duet_trial_check(trial, check, "viscosity ratio %d: kr %s", ratio,
                             fluid ? "in the middle" : "at the walls");
        }
    }
    return DUET_OK;
}

/* Of the cells in which the phase is above 1/2. */
static double centre_height(const duet_snapshot *phase) {
    double moment = 0, cells = 0;
    for (size_t j = 0; j < phase->ny; j++) {
        for (size_t i = 0; i < phase->nx; i++) {
            const bool inside = duet_snapshot_cell(phase, i, j) > 0.5;
            moment += inside * duet_snapshot_centre(phase, j);
            cells += inside;
        }
    }
    return moment / cells;
}

/* Sound ripples the speed, with periods of up to 0.1 s, and a crest must not count as its peak. */
static double smooth_rise_speed(const duet_trial *trial, double time) {
    double sum = 0, weights = 0;
    for (size_t row = 0; row < trial->series.rows; row++) {
        const double weight = fmax(0.12 - fabs(duet_csv_number(&trial->series, row, "time") - time), 0);
        sum += weight * duet_csv_number(&trial->series, row, "mean_uy1") /
               duet_csv_number(&trial->series, row, "saturation");
        weights += weight;
    }
    return sum / weights;
}

static double greatest_rise_speed(const duet_trial *trial) {
    double speed = 0;
    for (size_t row = 0; row < trial->series.rows; row++)
        speed = fmax(speed, smooth_rise_speed(trial, duet_csv_number(&trial->series, row, "time")));
    return speed;
}

/* In case 2 the codes agree only until the bubble's skirt tears, so it ends after the first peak. */
duet_status duet_measure_rising_bubble(duet_trial *trial, duet_error *err) {
    DUET_TRY(duet_trial_run(trial, err, "constants.N=%d; output.series_every=50", trial->full ? 256 : 128));
    duet_trial_compare(trial, "greatest rise speed", greatest_rise_speed(trial), 0.03);
    duet_trial_compare(trial, "centre of mass at t = 3", centre_height(duet_trial_last(trial, "phase")),
                       0.03);
    DUET_TRY(duet_trial_run(trial, err,
                            "constants.N=%d; output.series_every=50; run.time=0.9; second_fluid.density=1;"
                            "second_fluid.viscosity=0.1; second_fluid.surface_tension=1.96",
                            trial->full ? 192 : 96));
    duet_trial_compare(trial, "case 2: first peak of the speed", greatest_rise_speed(trial), 0.03);
    return DUET_OK;
}

/* Over the last quarter of the run, since sound ripples it. */
static double late_settling_speed(const duet_trial *trial) {
    const size_t rows = trial->series.rows, late = rows / 4;
    double sum = 0;
    for (size_t row = rows - late; row < rows; row++)
        sum -= duet_csv_number(&trial->series, row, "mean_uy1") /
               duet_csv_number(&trial->series, row, "saturation");
    return sum / (double)late;
}

/* The drop is twice as dense, with the same dynamic viscosity, and moves by a quarter of its radius. Its
 * tension is slight, because an interface resists being stretched: see docs/phase_field.md. */
static duet_status check_settling(duet_trial *trial, duet_error *err) {
    const int radius = trial->full ? 32 : 16, nx = 5 * radius, ny = 8 * radius;
    const double viscosity = 0.2, gravity = 0.016 / pow(radius, 3);
    DUET_TRY(duet_trial_run(trial, err,
                            "lattice.size=[%d, %d]; geometry.shapes=(); boundaries.left=slip;"
                            "boundaries.right=slip; boundaries.bottom=slip; boundaries.top=slip;"
                            "flow.viscosity=%g; flow.acceleration=[0, %.17g]; second_fluid.density=2;"
                            "second_fluid.viscosity=%g; second_fluid.surface_tension=1e-4;"
                            "second_fluid.initial=(x - %d / 2)^2 + (y - %d / 2 - 2)^2 < %d^2;"
                            "run.steps=%d; output.every=1000000; output.series_every=20",
                            nx, ny, viscosity, -gravity, viscosity / 2, nx, ny, radius,
                            32 * radius * radius));
    const double weight = gravity * duet_trial_final(trial, "saturation") * nx * ny;
    const duet_check check = {
        .measured = late_settling_speed(trial),
        .reference = weight / viscosity *
                     duet_settling_mobility(
                         radius, duet_flat_profile(duet_phase_field_of(trial->spec)->width).variance, nx),
        .tolerance = 0.015,
        .source = "exact: Stokes flow"};
    duet_trial_check(trial, check, "settling speed between slip sides");
    return DUET_OK;
}

/* Masses would also stay as they were if nothing moved. No puddle is deeper than 2 l sin(angle / 2), where l
 * is the capillary length. */
static void check_puddle(duet_trial *trial, const char *precision) {
    const duet_case *spec = trial->spec;
    const double weight =
        (spec->flow.density - duet_phase_field_of(spec)->density) * spec->flow.acceleration[1];
    const duet_check check = {.measured = centre_height(duet_trial_last(trial, "phase")),
                              .reference = 2 * sqrt(duet_phase_field_of(spec)->surface_tension / weight) *
                                           sin(duet_phase_field_of(spec)->contact_angle.number * M_PI / 360),
                              .at_most = true,
                              .source = "the depth of a wide puddle"};
    duet_trial_check(trial, check, "%s: last height of its centre", precision);
}

duet_status duet_measure_falling_drop(duet_trial *trial, duet_error *err) {
    static const struct {
        const char *precision;
        double drift;
    } runs[] = {{"single", 1e-8}, {"double", 1e-14}}; /* rounding alone, with a margin */
    for (size_t i = 0; i < DUET_COUNT(runs); i++) {
        DUET_TRY(duet_trial_run(trial, err, "lattice.precision=%s; run.steps=100000; output.every=20000",
                                runs[i].precision));
        for (int fluid = 0; fluid < 2; fluid++) {
            const char *column = fluid ? "mass1" : "mass0";
            const duet_check check = {
                .measured =
                    fabs(duet_trial_final(trial, column) / duet_csv_number(&trial->series, 0, column) - 1),
                .reference = runs[i].drift,
                .at_most = true,
                .source = "conservation"};
            duet_trial_check(trial, check, "%s: drift of %s in 1e5 steps", runs[i].precision, column);
        }
        check_puddle(trial, runs[i].precision);
    }
    return check_settling(trial, err);
}
