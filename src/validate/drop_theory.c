#include "validate/drop_theory.h"

#include <math.h>

/* The channel's images make a row of drops with the wave number k. In Stokes flow, a row of unit forces along
 * y drives u_y = (Y sinh Y / D - ln(D) / 2) / (4 pi mu), where D = 2 (cosh Y - cos X) and (X, Y) = k (x, y).
 * This is the exact mean of mu u_y between the points of two concentric discs. */
static double mobility_between_discs(double larger, double smaller, double k) {
    const double squares = larger * larger + smaller * smaller;
    return (1 - log(k * larger) - pow(smaller / larger, 2) / 4 + k * k * squares / 48) / (4 * M_PI);
}

/* A diffuse drop's weight is that of a stack of discs, each of which counts by its area and the profile's
 * slope at its rim. Its speed is the mean within its edge. */
double duet_settling_mobility(double radius, double variance, double channel_width) {
    enum { DISCS = 256 };
    double total = 0, sum = 0;
    for (int i = 0; i < DISCS; i++) {
        const double rim = 2 * radius * (i + 0.5) / DISCS,
                     share = rim * rim * exp(-pow(rim - radius, 2) / (2 * variance));
        total += share;
        sum += share * mobility_between_discs(fmax(rim, radius), fmin(rim, radius), 2 * M_PI / channel_width);
    }
    return sum / total;
}

/* A flat interface is symmetric: one fluid's density in cell x is the other's in cell LAST - x. */
enum { CELLS = 64, LAST = CELLS - 1 };

/* F / rho of one fluid, which the other repels. */
static double repulsion(const double *density, int x, double coupling) {
    return x == 0 || x == LAST ? 0 : coupling * (density[LAST - x + 1] - density[LAST - x - 1]) / 6;
}

/* Moves the density half-way to the one that rests in the present force. Under Guo's forcing, no fluid
 * crosses a link if (rho(x + 1) - rho(x)) / 3 = (F(x) + F(x + 1)) / 2. That leaves a factor free, which the
 * pressure (rho_0 + rho_1 + G rho_0 rho_1) / 3 of the bulk sets. */
static void relax_profile(double *density, double coupling, double pressure) {
    double resting[CELLS] = {1};
    for (int x = 0; x < LAST; x++)
        resting[x + 1] = resting[x] * (2 + 3 * repulsion(density, x, coupling)) /
                         (2 - 3 * repulsion(density, x + 1, coupling));
    const double sum = 1 + resting[LAST],
                 factor = 6 * pressure / (sum + sqrt(sum * sum + 12 * coupling * resting[LAST] * pressure));
    for (int x = 0; x < CELLS; x++) density[x] = (density[x] + factor * resting[x]) / 2;
}

/* The sum of P_xx - P_yy across the interface, with the lattice's own pressure tensor: Sbragaglia and
 * Belardinelli, "Interaction pressure tensor for a class of multicomponent lattice Boltzmann models",
 * arXiv:1305.2547. On D2Q9 that is -G / 9 times the sum of the product of the two densities' differences. */
double duet_flat_shan_chen_tension(double coupling, double pressure) {
    enum { ITERATIONS = 2000 }; /* 300 reach rounding at a coupling of 3 */
    double density[CELLS], sum = 0;
    for (int x = 0; x < CELLS; x++) density[x] = x < CELLS / 2;
    for (int i = 0; i < ITERATIONS; i++) relax_profile(density, coupling, pressure);
    for (int x = 0; x < LAST; x++)
        sum += (density[x + 1] - density[x]) * (density[LAST - x - 1] - density[LAST - x]);
    return -coupling / 9 * sum;
}
