/* From the solute's keys to the lattice's coefficients.
 *
 * Its conductivity P is the diffusivity times the capacity, and jumps from one fluid's to the other's. A
 * smooth mean would move the interface by several cells at a contrast of 1000. But the capacity is smooth, so
 * the tail of the rich fluid, which may hold more than the poor fluid does, must not be cut off from its
 * bulk. Where the rich fluid conducts better, by a share t = 1 - P_poor / P_rich, the jump moves out into
 * that tail. Before it P falls with the capacity, and beyond it 1 / P does, as if the poor fluid's cells were
 * wider: P = P_rich (1 - t + t capacity / capacity_rich),   1 / P = (1 - t + t capacity / capacity_poor) /
 * P_poor. The jump lies where a flat interface has the resistance of a sharp one. */
#include "models/scalar/solute/solute.h"

#include "kernels/backend.h"
#include "kernels/physics/flow/phase_field_coefficients.h"
#include "problem/units.h"

#include <math.h>

/* The kernels' coefficients, with the capacities of the pure fluids. */
typedef struct {
    double rich_conductivity[2], poor_resistivity[2];
    double rich, poor;
} conduction;

static double resistivity(const conduction *law, double capacity, bool is_poor) {
    return is_poor ? law->poor_resistivity[0] + law->poor_resistivity[1] * capacity
                   : 1 / (law->rich_conductivity[0] + law->rich_conductivity[1] * capacity);
}

/* Of a flat interface over a sharp one, up to a factor. Both logits are of the poor fluid's share. */
static double excess_resistance(const conduction *law, double crossing) {
    enum { POINTS = 4000 };
    const double reach = 40, step = 2 * reach / POINTS;
    double excess = 0;
    for (int i = 0; i < POINTS; i++) {
        const double logit = (i + 0.5) * step - reach, rich_share = 1 / (1 + exp(logit)),
                     capacity = law->poor + (law->rich - law->poor) * rich_share,
                     length = 1 / (1 - DUET_PROFILE_DIP * sqrt(1 / cosh(logit / 2))),
                     beyond = fmin(fmax((logit - crossing) / step + 0.5, 0), 1);
        excess += length * (beyond * resistivity(law, capacity, true) +
                            (1 - beyond) * resistivity(law, capacity, false) -
                            resistivity(law, logit > 0 ? law->poor : law->rich, logit > 0));
    }
    return excess;
}

static double crossing_logit(const conduction *law) {
    double low = 0, high = 30;
    while (high - low > 1e-3)
        *(excess_resistance(law, (low + high) / 2) > 0 ? &low : &high) = (low + high) / 2;
    return low;
}

static void set_conduction(const duet_problem *problem, double *coefficient) {
    const duet_case *spec = problem->spec;
    const int rich = duet_solute_capacity(spec, 1) > 1, heavy = duet_carried_fluid(problem);
    conduction law = {.rich = duet_solute_capacity(spec, rich), .poor = duet_solute_capacity(spec, !rich)};
    const double unit = duet_solute_diffusivity(spec, rich) * law.rich,
                 of_poor = duet_solute_diffusivity(spec, !rich) * law.poor / unit, t = fmax(1 - of_poor, 0);
    law.rich_conductivity[0] = 1 - t;
    law.rich_conductivity[1] = t / law.rich;
    coefficient[DUET_CROSSING] = coefficient[DUET_CROSSING + 1] = -1;
    if (law.poor > 0) {
        law.poor_resistivity[0] = (1 - t) / of_poor;
        law.poor_resistivity[1] = t / (law.poor * of_poor);
        coefficient[DUET_CROSSING + (rich == heavy)] = t > 0 ? exp(-crossing_logit(&law) / 2) : 1;
    }
    for (int i = 0; i < 2; i++) {
        coefficient[DUET_RICH_CONDUCTIVITY + i] = law.rich_conductivity[i];
        coefficient[DUET_POOR_RESISTIVITY + i] = law.poor_resistivity[i];
    }
    coefficient[DUET_CONDUCTIVITY_UNIT] = unit / duet_flow_units(problem).diffusivity;
}

void duet_solute_set_coefficients(const duet_problem *problem, const duet_stage *stage,
                                  duet_lattice *lattice) {
    (void)stage;
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const int heavy = duet_carried_fluid(problem);
    const double slope = duet_capacity_slope(problem->spec), dt = problem->scales.dt,
                 rate = scalar->decay.number, lost = -expm1(-rate * dt);
    double *coefficient = lattice->coefficients;
    coefficient[DUET_LIGHT_CAPACITY] = heavy ? 1 : 1 + slope;
    coefficient[DUET_CAPACITY_DIFFERENCE] = heavy ? slope : -slope;
    coefficient[DUET_PER_CAPACITY + !heavy] = 1;
    coefficient[DUET_PER_CAPACITY + heavy] = scalar->partition > 0 ? 1 / scalar->partition : 1;
    coefficient[DUET_SOLUTE_DECAY] = lost;
    coefficient[DUET_SOLUTE_SOURCE] = scalar->source.number * (rate > 0 ? lost / rate : dt);
    coefficient[DUET_SOLUTE_IS_EXCLUDED] = scalar->partition == 0;
    set_conduction(problem, coefficient);
}
