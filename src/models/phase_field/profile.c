/* A flat interface at rest, of the energy in kernels/physics/flow/interface.h. With c = sin^2(theta), it has
 * the slope d theta / dx = s k. */
#include "models/phase_field/phase_field.h"

#include "kernels/physics/flow/phase_field_coefficients.h"

#include <math.h>

enum { POINTS = 2000 }; /* between theta = pi / 4, the middle, and the pure fluid */

/* A link's energy falls short of the slope's square by a twelfth of its square, and of the curvature's. */
duet_interface_profile duet_flat_profile(double width) {
    const double tail = DUET_PROFILE_TAIL / width, step = M_PI / 4 / POINTS;
    duet_interface_profile profile = {0, 0, 0};
    double x = 0, of_wall = 0;
    for (int i = 0; i < POINTS; i++) {
        const double theta = M_PI / 4 + (i + 0.5) * step, s = sin(2 * theta) / 2,
                     dip = DUET_PROFILE_DIP * sqrt(2 * s), slope = s * tail * (1 - dip),
                     bend = cos(2 * theta) * tail * (1 - 1.5 * dip);
        x += step / slope / 2;
        profile.energy += 2 * slope * (2 - (slope * slope + bend * bend) / 12) * step;
        of_wall += 4 * slope * step * fmin(s / DUET_WETTING_FRINGE, 1);
        profile.variance += 4 * s * x * x * step;
        x += step / slope / 2;
    }
    profile.wetting = profile.energy / of_wall;
    return profile;
}
