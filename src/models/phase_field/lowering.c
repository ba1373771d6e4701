/* From the keys of second_fluid to the lattice's coefficients. */
#include "models/phase_field/phase_field.h"

#include "kernels/physics/flow/phase_field_coefficients.h"
#include "problem/sides.h"

#include <math.h>

/* The kinematic viscosity within an interface may fall this far below that of both fluids. */
static const double DEEPEST_DIP = 4;

double duet_lattice_tension(const duet_problem *problem) {
    const duet_phase_field_settings *second = duet_phase_field_of(problem->spec);
    const duet_units units = duet_flow_units(problem);
    return second->surface_tension / (3 * units.pressure * units.dx);
}

/* The next cell's phase in a flat interface at rest, where g's fluxes along each link cancel:
 *     c' - c = 2 (c (1 - c) + c' (1 - c')) / W. */
static double next_phase(double c, double width) {
    const double k = 2 / width, known = c + k * c * (1 - c);
    return 2 * known / (1 - k + sqrt((1 - k) * (1 - k) + 4 * k * known));
}

/* The share of its tension that an interface has on the lattice, whose differences fall short of the slopes:
 * 3/2 W times the sum of their squares. That is about 1 - 4 / (3 W^2). */
static double discrete_tension(double width) {
    const double tail = 1e-9;
    double before = 0, c = tail, sum = 0;
    while (before < 1 - tail) {
        const double next = next_phase(c, width);
        sum += (next - before) * (next - before) / 4;
        before = c;
        c = next;
    }
    return 1.5 * width * sum;
}

/* What release 0.1.0 took for it. */
static double first_discrete_tension(double width) {
    return 1 - (4.0 / 3 - 3 / (width * width)) / (width * width);
}

void duet_phase_field_set_coefficients(const duet_problem *problem, const duet_stage *stage,
                                       duet_lattice *lattice) {
    (void)stage;
    const duet_case *spec = problem->spec;
    const duet_phase_field_settings *second = duet_phase_field_of(spec);
    const int heavy = duet_carried_fluid(problem);
    const double unit = duet_flow_units(problem).viscosity;
    const double light_density = duet_fluid_density(problem, !heavy) / duet_fluid_density(problem, heavy);
    const double of_light = unit / (6 * duet_fluid_viscosity(problem, !heavy)),
                 of_heavy = unit / (6 * duet_fluid_viscosity(problem, heavy));
    double *coefficient = lattice->coefficients;
    coefficient[DUET_LIGHT_DENSITY] = light_density;
    coefficient[DUET_HALF_DENSITY_DIFFERENCE] = (1 - light_density) / 2;
    coefficient[DUET_FLUIDITY] = of_light / light_density;
    coefficient[DUET_FLUIDITY_DIFFERENCE] = of_heavy - coefficient[DUET_FLUIDITY];
    coefficient[DUET_FLUIDITY_STEEPNESS] = problem->has_first_interface ? 1 : DUET_SIDE_STEEPNESS;
    coefficient[DUET_MOST_FLUIDITY] = DEEPEST_DIP * fmax(of_light, of_heavy);

    const double width = second->width, mobility = second->mobility;
    const double tension = duet_lattice_tension(problem) /
                           (problem->has_first_interface ? first_discrete_tension : discrete_tension)(width),
                 odd_rate = 1 / (3 * mobility + 0.5);
    coefficient[DUET_SCALED_BETA] = 2 * tension / width;
    coefficient[DUET_SCALED_KAPPA] = tension * width / 96;
    coefficient[DUET_PHASE_ONE_MINUS_OMEGA] = odd_rate - 1;
    coefficient[DUET_PHASE_REST] = (2 - odd_rate) / 36;
    coefficient[DUET_SHARPENING] = odd_rate * mobility / (3 * width);
    lattice->records_amount = duet_is_closed(spec);
}
