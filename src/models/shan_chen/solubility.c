/* Each fluid dissolves in the other, and more so around a small drop. So a drop lasts only if there is enough
 * of its fluid to saturate the whole domain first: Binder (2003), Physica A 319, 99. */
#include "models/shan_chen/shan_chen.h"

#include "problem/cells.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 32, SWEEPS = 8000, ROUNDS = 6 };
static const double SWEEP_RATE = 0.2, LEAST_SEPARATION = 0.3;

/* Of the smallest drops that last, measured at couplings from 2.3 to 4: in cells, and in widths of the
 * interface. */
static const double LEAST_RADIUS = 3, LEAST_RADIUS_IN_WIDTHS = 0.8;

/* Around a drop of radius R, its fluid has the density `dissolved + kelvin / R`. */
typedef struct {
    double own, dissolved, kelvin, least_radius;
} solubility;

/* Across a flat interface, one fluid's densities are the other's in reverse. */
static double slope_of_other(const double *density, int i) {
    const int mirrored = CELLS - 1 - i;
    return (density[mirrored - (mirrored > 0)] - density[mirrored + (mirrored < CELLS - 1)]) / 2;
}

/* On the lattice at rest, the density changes from a cell to the next by 3 times their mean force. */
static void relax_interface(double coupling, double total, double *density) {
    double flux[CELLS + 1] = {0}, force[CELLS];
    for (int i = 0; i < CELLS; i++) force[i] = -coupling * density[i] * slope_of_other(density, i);
    for (int i = 1; i < CELLS; i++) flux[i] = (force[i - 1] + force[i]) / 2 + density[i - 1] - density[i];
    const double scale = total / (density[0] + density[CELLS - 1]);
    for (int i = 0; i < CELLS; i++) density[i] = scale * (density[i] + SWEEP_RATE * (flux[i] - flux[i + 1]));
}

/* Where the two densities add up to `total`. Kelvin's term follows from Laplace's pressure and the chemical
 * potentials, (ln rho_a + G rho_b) / 3. */
static solubility solubility_at(double coupling, double total) {
    double density[CELLS], tension = 0;
    for (int i = 0; i < CELLS; i++) density[i] = total * (2 * i < CELLS ? 0.95 : 0.05);
    for (int sweep = 0; sweep < SWEEPS; sweep++) relax_interface(coupling, total, density);
    for (int i = 0; i < CELLS; i++)
        tension += coupling / 9 * slope_of_other(density, i) * slope_of_other(density, CELLS - 1 - i);
    const double own = density[0], dissolved = density[CELLS - 1],
                 width = (own - dissolved) / (density[CELLS / 2 - 1] - density[CELLS / 2]);
    return (solubility){own, dissolved,
                        3 * tension / ((own - dissolved) * (1 / own + 1 / dissolved - 2 * coupling)),
                        fmax(LEAST_RADIUS, LEAST_RADIUS_IN_WIDTHS * width)};
}

/* The amount of a fluid in a domain of so many cells, with a drop of it in balance. */
static double amount_for(solubility of, double cells, double radius) {
    return cells * (of.dissolved + of.kelvin / radius) + M_PI * radius * radius * (of.own - of.dissolved);
}

/* Where that is least. The balance of a smaller drop is unstable. */
static double least_stable_radius(solubility of, double cells) {
    return fmax(cbrt(cells * of.kelvin / (2 * M_PI * (of.own - of.dissolved))), of.least_radius);
}

/* What is dissolved adds to the total density, which lowers the solubility. */
static double saturating_density(const duet_shan_chen_settings *settings, double radius) {
    double dissolved = settings->dissolved;
    for (int round = 0; round < ROUNDS; round++) {
        const solubility of = solubility_at(settings->coupling, 1 + dissolved);
        dissolved += 0.7 * (of.dissolved + of.kelvin / radius - dissolved);
    }
    return dissolved;
}

static void warn_of_drop(const duet_problem *problem, bool is_second, double area, duet_notes *notes) {
    const duet_shan_chen_settings *settings = duet_shan_chen_of(problem->spec);
    const solubility of = solubility_at(settings->coupling, 1 + settings->dissolved);
    /* Otherwise the coupling has a warning of its own. */
    if (!(of.dissolved > 0 && of.own - of.dissolved > LEAST_SEPARATION)) return;
    const double cells = (double)problem->geometry.fluid_cells, radius = sqrt(area / M_PI),
                 amount = area + (cells - area) * settings->dissolved, least = least_stable_radius(of, cells);
    if (radius >= of.least_radius && amount >= amount_for(of, cells, fmin(radius, least))) return;
    const double safe = ceil(1.5 * least);
    char larger[64] = "";
    if (radius < safe) snprintf(larger, sizeof larger, ", and give the drop a radius of %.0f cells", safe);
    duet_note(notes, DUET_WARNING,
              "%s: the %s fluid is going to dissolve: it would fill a drop of radius %.3g, which is too "
              "little to saturate %.0f cells of the other. Set shan_chen.dissolved = %.3g%s; or use "
              "second_fluid, whose fluids do not mix.",
              duet_case_where(problem->spec, "shan_chen.initial"), is_second ? "second" : "first", radius,
              cells, saturating_density(settings, fmax(radius, safe)), larger);
}

duet_status duet_warn_of_dissolving(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    const duet_range shares = problem->survey.first_phases;
    const bool has_room = fmin((double)geometry->nx, (double)geometry->ny) >= 4 * LEAST_RADIUS;
    const bool is_given =
        duet_given_values(&problem->given, "density0") || duet_given_values(&problem->given, "density1");
    if (!has_room || is_given || shares.low >= 0.5 || shares.high <= 0.5) return DUET_OK;
    duet_cells initial;
    double mean = 0;
    const duet_status status =
        duet_cells_of(problem, &duet_shan_chen_of(problem->spec)->initial, &initial, err);
    if (status == DUET_OK) duet_cells_range(geometry, initial, &mean);
    free(initial.values);
    DUET_TRY(status);
    warn_of_drop(problem, mean < 0.5, fmin(mean, 1 - mean) * (double)geometry->fluid_cells, notes);
    return DUET_OK;
}
