/* Fields and signals. */
#include "case/reader.h"
#include "case/table.h"

static duet_status read_zones(duet_reader *reader, const duet_key *key, duet_node *list, void *destination) {
    (void)key;
    duet_value_draft *draft = destination;
    double *numbers;
    DUET_TRY(duet_read_pairs(reader, list, 1, (const char *[]){NULL, draft->key->range}, &numbers));
    duet_value *value = &draft->value;
    value->zone_count = duet_node_count(list);
    value->zones = duet_pool_allocate(reader->pool, value->zone_count, sizeof *value->zones);
    if (!value->zones) return DUET_E_MEMORY;
    for (size_t i = 0; i < value->zone_count; i++) {
        value->zones[i] = (duet_zone){numbers[2 * i], numbers[2 * i + 1]};
        for (size_t j = 0; j < i; j++)
            if (value->zones[j].pixel == value->zones[i].pixel)
                return duet_refuse(reader, list, "pixel value %g is listed twice; keep one", numbers[2 * i]);
    }
    return DUET_OK;
}

static duet_status read_stored_field(duet_reader *reader, duet_node *group, duet_value_draft *draft) {
    if (duet_node_find(group, "array")) {
        draft->value.kind = DUET_VALUE_ARRAY;
        return duet_read_array(reader, group, &draft->value.array);
    }
    DUET_TRY(duet_read_group(reader, "field", group, draft));
    const bool is_dataset = duet_node_find(group, "file") && draft->value.dataset;
    const bool is_image = duet_node_find(group, "image") && draft->value.zones;
    if (duet_node_count(group) != 2 || !(is_dataset || is_image))
        return duet_refuse(reader, group,
                           "a field from a file is { file = \"k.h5\"; dataset = \"/k\"; } or "
                           "{ image = \"zones.png\"; values = ((0, 1e-9), (255, 1e-12)); }");
    draft->value.kind = is_dataset ? DUET_VALUE_DATASET : DUET_VALUE_IMAGE;
    return DUET_OK;
}

static duet_status read_stored_signal(duet_reader *reader, duet_node *group, duet_value_draft *draft) {
    DUET_TRY(duet_read_group(reader, "signal", group, draft));
    draft->value.kind = DUET_VALUE_TABLE;
    const duet_table_units units = {draft->key->unit, duet_is_in_si(reader)};
    return duet_blame(reader, group,
                      duet_table_read(reader->pool, draft->value.path, units, &draft->value.table));
}

static duet_status list_zone_field(duet_reader *reader, const duet_value *value) {
    duet_zone_field *entry = duet_pool_allocate(reader->pool, 1, sizeof *entry);
    if (!entry) return DUET_E_MEMORY;
    *entry = (duet_zone_field){*value, reader->spec->geometry.zone_fields};
    reader->spec->geometry.zone_fields = entry;
    return DUET_OK;
}

static duet_status read_varying(duet_reader *reader, const duet_key *key, duet_node *node,
                                void *destination) {
    const bool is_signal = key->type == &duet_type_signal;
    const unsigned allowed = DUET_USES_PLACE | (is_signal ? DUET_USES_TIME : 0);
    duet_value_draft draft = {.key = key};
    if (node->kind != DUET_NODE_GROUP)
        DUET_TRY(duet_read_formula(reader, node, key->range, allowed, &draft.value));
    else
        DUET_TRY(is_signal ? read_stored_signal(reader, node, &draft)
                           : read_stored_field(reader, node, &draft));
    duet_value *value = destination;
    *value = draft.value;
    value->given = node->origin.author != DUET_FROM_DEFAULT;
    if (value->given) DUET_TRY(duet_keep_label(reader, node, &value->where));
    return value->kind == DUET_VALUE_IMAGE ? list_zone_field(reader, value) : DUET_OK;
}

static duet_status read_expression(duet_reader *reader, const duet_key *key, duet_node *node,
                                   void *destination) {
    DUET_TRY(duet_expect(reader, node, DUET_NODE_TEXT, "a number, or an expression in x and y"));
    return read_varying(reader, key, node, destination);
}

const duet_type duet_type_expression = {"expression", read_expression, .size = sizeof(duet_value)};
const duet_type duet_type_field = {"field", read_varying, .size = sizeof(duet_value)};
const duet_type duet_type_signal = {"signal", read_varying, .size = sizeof(duet_value)};
const duet_type duet_type_zones = {"list of pairs", .read = read_zones};
