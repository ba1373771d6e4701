#include "case/density.h"

#include "base/memory.h"
#include "case/reader.h"

#include <string.h>

duet_status duet_ask_for_density(const char *what, duet_error *err) {
    return duet_fail(
        err, DUET_E_INPUT,
        "%s needs flow.density, which the case does not give. Add it in kg/m^3, such as 1000 for water or "
        "1.2 for air.",
        what);
}

/* Even the same one on every side: it drives nothing, but a pressure per density cannot be added to it. */
static duet_status check_pressure(const duet_value *pressure, duet_error *err) {
    if (duet_value_is_zero(pressure) || pressure->of_head.scale != 0) return DUET_OK;
    const duet_status status = duet_ask_for_density("a pressure other than 0", err);
    duet_error_prefix(err, "%s: ", pressure->where);
    return status;
}

duet_status duet_check_density(const duet_reader *reader, const char *fluid_group) {
    const duet_case *spec = reader->spec;
    duet_error *err = reader->pool->err;
    if (!spec->flow.per_density) return DUET_OK;
    if (fluid_group)
        return duet_blame(reader, duet_node_given(reader->root, fluid_group),
                          duet_ask_for_density("a flow of two fluids", err));
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count; i++)
            DUET_TRY(check_pressure(&side->segments[i].condition.pressure, err));
    return check_pressure(&spec->flow.initial_pressure, err);
}

const char *duet_units_per_density(const char *si_units) {
    static const char *const pairs[][2] = {{"Pa", DUET_PRESSURE_PER_DENSITY},
                                           {"N/m", "m^3/s^2"},
                                           {"N", "m^4/s^2"},
                                           {"kg/m", "m^2"},
                                           {"W/m", "m^4/s^3"}};
    for (size_t i = 0; i < DUET_COUNT(pairs); i++)
        if (strcmp(si_units, pairs[i][0]) == 0) return pairs[i][1];
    return NULL;
}
