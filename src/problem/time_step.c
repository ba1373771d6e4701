#include "problem/time_step.h"

#include <math.h>

double duet_round_dt_down(double dt) {
    static const double digits[] = {8, 6.25, 5, 4, 3.125, 2.5, 2, 1.6, 1.25, 1};
    const double exponent = floor(log10(dt) + 1e-9), power = pow(10, fabs(exponent));
    const double mantissa = exponent < 0 ? dt * power : dt / power;
    size_t i = 0;
    while (i + 1 < DUET_COUNT(digits) && digits[i] > mantissa * (1 + 1e-9)) i++;
    return exponent < 0 ? digits[i] * 1000 / (power * 1000) : digits[i] * power;
}

bool duet_dt_divides(double dt, double time) { return isinf(time) || fabs(remainder(time, dt)) <= 1e-6 * dt; }
