/* Dispersion in a square array, from the steady cell problem of Brenner (1980), Phil. Trans. R. Soc. A 297,
 * 81. A plume would need hundreds of periods to reach its final rate of spreading; this needs half of one. */
#include "base/memory.h"
#include "models/scalar/scalar.h"
#include "validate/benchmarks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double diffusivity_of(const duet_trial *trial) {
    return duet_scalar_of(trial->spec)->diffusivity.number;
}

static double fluid_mean(const duet_snapshot *field) {
    double sum = 0, count = 0;
    for (size_t cell = 0; cell < field->nx * field->ny; cell++) {
        if (isnan(field->values[cell])) continue;
        sum += field->values[cell];
        count++;
    }
    return sum / count;
}

/* A unit difference drives the flux through a box twice as long as high. */
static double transverse(const duet_trial *trial) {
    return duet_trial_final(trial, "top.scalar_flux") / (2 * trial->outcome.porosity * diffusivity_of(trial));
}

/* The scalar is the periodic part B of c = x - V t + B. Through a section midway between two cylinders, c's
 * flux per area of fluid is V mean(B) - DL, and the part x of c adds only its diffusion to that of B. */
static double longitudinal(const duet_trial *trial) {
    const duet_snapshot *periodic = duet_trial_last(trial, "scalar");
    const double height = (double)periodic->ny * periodic->dx;
    const double flux = duet_trial_final(trial, "gap.scalar_flux") -
                        duet_trial_final(trial, "gap.flow_rate") * fluid_mean(periodic);
    return (1 - flux / (height * diffusivity_of(trial))) / trial->outcome.porosity;
}

/* Solves for B in the latest run's flow. Its source is V - ux, and the cylinder supplies what keeps c from
 * crossing it. DL grows nearly as Pe^2, so the diffusivity follows the speed that the flow really has. */
static duet_status run_along_flow(duet_trial *trial, const char *layout, double peclet, duet_error *err) {
    const duet_snapshot *ux = duet_trial_last(trial, "ux");
    const double speed = fluid_mean(ux);
    double *source = duet_allocate(ux->nx * ux->ny, sizeof *source, "a source", err);
    if (!source) return DUET_E_MEMORY;
    for (size_t cell = 0; cell < ux->nx * ux->ny; cell++) source[cell] = speed - ux->values[cell];

    trial->array = (duet_array){"lag", source, ux->nx, ux->ny};
    const duet_status status =
        duet_trial_run(trial, err,
                       "%s; constants.D=%.9g * d / %g; scalar.initial=0; scalar.source.array=lag; "
                       "geometry.shapes[0].scalar_supply=D * (2 * x - L) / d; "
                       "boundaries.bottom=slip; boundaries.top=slip",
                       layout, speed, peclet);
    trial->array = (duet_array){0};
    free(source);
    return status;
}

/* The scalar sees a sealed wall as a staircase, which costs up to half a cell of the gap between two
 * cylinders: 3% of the 16 cells that it gets at least, and 1% of 48. */
static duet_status check_row(duet_trial *trial, size_t row, duet_error *err) {
    const double porosity = duet_csv_number(&trial->reference, row, "porosity"),
                 peclet = duet_csv_number(&trial->reference, row, "Pe");
    const double gap = 1 - 2 * sqrt((1 - porosity) / M_PI);
    const double cells = fmax(48, 16 * ceil(1 / gap)) * (trial->full ? 3 : 1),
                 tolerance = trial->full ? 0.01 : 0.03;
    /* Beyond this, the layers need finer cells, and the steps grow in proportion to Pe. */
    if (!trial->full && peclet > 100) return DUET_OK;

    char layout[128];
    snprintf(layout, sizeof layout, "constants.porosity=%g; constants.drag=%g; constants.N=%.0f", porosity,
             duet_csv_number(&trial->reference, row, "drag"), cells);

    DUET_TRY(duet_trial_run(trial, err, "%s; constants.Pe=%g", layout, peclet));
    duet_trial_check(trial, duet_trial_against(trial, row, "DT", transverse(trial), tolerance),
                     "porosity %g, Pe %g: DT / D", porosity, peclet);
    DUET_TRY(run_along_flow(trial, layout, peclet, err));
    duet_trial_check(trial, duet_trial_against(trial, row, "DL", longitudinal(trial), tolerance),
                     "porosity %g, Pe %g: DL / D", porosity, peclet);
    return DUET_OK;
}

duet_status duet_measure_array_dispersion(duet_trial *trial, duet_error *err) {
    for (size_t row = 0; row < trial->reference.rows; row++) DUET_TRY(check_row(trial, row, err));
    return DUET_OK;
}
