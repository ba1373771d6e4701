#include "case/head.h"

#include "case/reader.h"

#include <math.h>

static const double STANDARD_GRAVITY = 9.80665, LEAST_GRAVITY = 1, MOST_GRAVITY = 30;

static bool has_gravity(const duet_case *spec) {
    const double size = hypot(spec->flow.acceleration[0], spec->flow.acceleration[1]);
    return size >= LEAST_GRAVITY && size <= MOST_GRAVITY;
}

double duet_gravity(const duet_case *spec) {
    return has_gravity(spec) ? hypot(spec->flow.acceleration[0], spec->flow.acceleration[1])
                             : STANDARD_GRAVITY;
}

double duet_elevation(const duet_case *spec, double x, double y) {
    const double *g = spec->flow.acceleration;
    return has_gravity(spec) ? -(g[0] * x + g[1] * y) / duet_gravity(spec) : 0;
}

duet_status duet_take_as_head(const duet_reader *reader, const duet_node *node, duet_value *value) {
    const duet_case *spec = reader->spec;
    if (!duet_is_in_si(reader))
        return duet_refuse(reader, node, "a head is in metres; give lattice.dx, or a pressure instead");
    value->of_head.scale = spec->flow.density * duet_gravity(spec);
    for (int axis = 0; axis < 2; axis++)
        value->of_head.slope[axis] =
            has_gravity(spec) ? spec->flow.density * spec->flow.acceleration[axis] : 0;
    return DUET_OK;
}

bool duet_speaks_of_heads(const duet_case *spec) {
    bool found = duet_case_has(spec, "flow.initial_head") || spec->well_count > 0;
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count; i++)
            found |= side->segments[i].condition.pressure.of_head.scale != 0;
    return found;
}
