#include "validate/check.h"

#include <math.h>

double duet_check_error(const duet_check *check) {
    return (check->measured - check->reference) / fabs(check->scale != 0 ? check->scale : check->reference);
}

bool duet_check_passes(const duet_check *check) {
    if (check->at_least) return isfinite(check->measured) && check->measured >= check->reference;
    if (check->at_most) return isfinite(check->measured) && check->measured <= check->reference;
    return fabs(duet_check_error(check)) <= check->tolerance;
}

void duet_check_keep_worst(duet_check *check, double measured, double reference) {
    duet_check point = *check;
    point.measured = measured;
    point.reference = reference;
    const bool is_first = check->measured == 0 && check->reference == 0;
    const double error = fabs(duet_check_error(&point));
    if (is_first || isnan(error) || error > fabs(duet_check_error(check))) *check = point;
}
