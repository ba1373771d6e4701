/* What a case of two fluids cannot have. */
#include "case/reader.h"

typedef struct {
    bool present;
    const char *key, *rule;
} bar;

static duet_status check_bars(const duet_reader *reader, const bar *bars, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (bars[i].present)
            return duet_refuse(reader, duet_node_given(reader->root, bars[i].key), "%s", bars[i].rule);
    return DUET_OK;
}

static duet_status check_at_rest(const duet_reader *reader, const duet_condition *condition,
                                 const char *where) {
    if (condition->flow == DUET_WALL || condition->flow == DUET_SLIP) return DUET_OK;
    return duet_fail(reader->pool->err, DUET_E_INPUT,
                     "%s: shan_chen takes only walls at rest, slip and periodic sides; drive its flow with "
                     "flow.acceleration, or use second_fluid",
                     where);
}

static duet_status check_shan_chen(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    const duet_value *pressure = &spec->flow.initial_pressure;
    const bar bars[] = {
        {spec->has_scalar, "scalar",
         "the second population is either a scalar or a second fluid; keep one of scalar and shan_chen"},
        {spec->has_second_fluid, "second_fluid",
         "a case has one model of two fluids; keep one of second_fluid and shan_chen"},
        {spec->si, "lattice.dx", "shan_chen works in lattice units; remove lattice.dx, or use second_fluid"},
        {spec->has_medium, "medium", "shan_chen needs the pores resolved; remove medium"},
        {spec->flow.density != 1, "flow.density",
         "both of shan_chen's fluids have a density of 1; remove flow.density, or use second_fluid"},
        {pressure->kind != DUET_VALUE_NUMBER || pressure->number != 0, "flow.initial_pressure",
         "shan_chen's pressure follows from its densities; remove flow.initial_pressure"},
        {spec->flow.collision == DUET_REGULARIZED, "flow.collision", "shan_chen takes \"trt\" or \"bgk\""}};
    DUET_TRY(check_bars(reader, bars, DUET_COUNT(bars)));
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count; i++)
            DUET_TRY(check_at_rest(reader, &side->segments[i].condition, side->segments[i].where));
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        DUET_TRY(check_at_rest(reader, &spec->geometry.shapes[i].condition, spec->geometry.shapes[i].where));
    return DUET_OK;
}

static duet_status check_second_fluid(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    const bar bars[] = {
        {spec->has_scalar, "scalar",
         "the second population is either a scalar or a second fluid; keep one of scalar and second_fluid"},
        {spec->has_medium, "medium", "second_fluid needs the pores resolved; remove medium"},
        {spec->flow.collision != DUET_TRT, "flow.collision",
         "second_fluid has its own form of \"trt\"; remove flow.collision"},
        {spec->flow.magic != 3.0 / 16 && spec->flow.magic != 0.25, "flow.magic",
         "second_fluid needs 1/4 to be stable; remove flow.magic"}};
    return check_bars(reader, bars, DUET_COUNT(bars));
}

duet_status duet_check_two_fluids(const duet_reader *reader) {
    return reader->spec->has_shan_chen ? check_shan_chen(reader) : check_second_fluid(reader);
}
