/* Benchmarks of two fluids. */
#include "validate/benchmarks.h"

#include <math.h>

/* That of the disc which holds as much of the second fluid, at the two probes' phases. */
static double drop_radius(const duet_trial *trial) {
    const double inside = duet_trial_final(trial, "inside.phase"),
                 outside = duet_trial_final(trial, "outside.phase");
    const double cells = (double)trial->spec->lattice.size[0] * (double)trial->spec->lattice.size[1];
    return sqrt(cells * (duet_trial_final(trial, "saturation") - outside) / (inside - outside) / M_PI);
}

/* The model gives no tension in advance, so the largest drop's is the reference. */
duet_status duet_measure_shan_chen_laplace(duet_trial *trial, duet_error *err) {
    static const int radii[] = {40, 32, 25};
    double tension = NAN;
    for (size_t i = 0; i < DUET_COUNT(radii); i++) {
        const int radius = radii[i] * (trial->full ? 2 : 1);
        DUET_TRY(duet_trial_run(trial, err, "constants.R=%d; constants.N=%d; run.steps=%d", radius,
                                3 * radius + 16, 12 * radius * radius));
        const double jump =
            duet_trial_final(trial, "inside.pressure") - duet_trial_final(trial, "outside.pressure");
        const duet_check check = {.measured = jump * drop_radius(trial),
                                  .reference = tension,
                                  .tolerance = 0.04,
                                  .source = "Laplace's law"};
        if (i == 0)
            tension = check.measured;
        else
            duet_trial_check(trial, check, "pressure jump x radius, at radius %d", radius);
    }
    return DUET_OK;
}
