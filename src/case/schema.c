#include "case/schema.h"

#include <string.h>

static bool is_in_group(const duet_key *key, const duet_key *group) {
    const size_t length = strlen(group->name);
    return strncmp(key->name, group->name, length) == 0 && (key->name[length] == '.' || key == group);
}

static duet_key *append(duet_key *end, const duet_key *keys, size_t count) {
    memcpy(end, keys, count * sizeof *keys);
    return end + count;
}

/* How many of its keys lie in the group itself. */
static size_t own_count(const duet_key_group *group) {
    size_t count = 0;
    while (count < group->count && is_in_group(&group->keys[count], group->keys)) count++;
    return count;
}

static void add_fields(duet_text *range, const duet_schema *schema, const duet_species_list *species,
                       bool stored) {
    for (const duet_field_word *field = schema->fields; field != schema->fields + schema->field_count;
         field++) {
        const duet_field_word *first = schema->fields;
        while (strcmp(first->name, field->name) != 0) first++;
        if (first != field || field->is_stored != stored) continue;
        const size_t count = strcmp(field->name, "scalar") == 0 ? species->count : 0;
        for (size_t i = 0; i < count; i++) duet_text_add(range, ", %s", species->names[i]);
        if (count == 0) duet_text_add(range, ", %s", field->name);
    }
}

static duet_status complete_range(const duet_schema *schema, const duet_species_list *species,
                                  duet_pool *pool, duet_key *key) {
    const bool drawn = key->type == &duet_type_drawn_field_names;
    if (!drawn && key->type != &duet_type_field_names) return DUET_OK;
    duet_text range = {0};
    duet_text_add(&range, "%s", key->range);
    add_fields(&range, schema, species, true);
    if (drawn) add_fields(&range, schema, species, false);
    return duet_allocated(key->range = duet_pool_finish(pool, &range));
}

/* The order is that of a case's identity, and so part of the file format. */
duet_status duet_join_keys(const duet_schema *schema, const duet_species_list *species, duet_pool *pool,
                           duet_key_table *out) {
    const duet_key_group *const groups_end = schema->groups + schema->group_count;
    size_t count = duet_leading_key_count + duet_trailing_key_count;
    for (const duet_key_group *group = schema->groups; group != groups_end; group++) count += group->count;
    duet_key *keys = duet_pool_allocate(pool, count, sizeof *keys);
    if (!keys) return DUET_E_MEMORY;

    duet_key *end = append(keys, duet_leading_keys, duet_leading_key_count);
    for (const duet_key_group *group = schema->groups; group != groups_end; group++) {
        duet_key *heading = end;
        end = append(end, group->keys, own_count(group));
        if (group->size)
            DUET_TRY(duet_allocated(heading->settings = duet_pool_allocate(pool, 1, group->size)));
    }
    end = append(end, duet_trailing_keys, duet_trailing_key_count);
    for (const duet_key_group *group = schema->groups; group != groups_end; group++)
        end = append(end, group->keys + own_count(group), group->count - own_count(group));

    for (duet_key *key = keys; key != end; key++) DUET_TRY(complete_range(schema, species, pool, key));
    *out = (duet_key_table){keys, end, schema};
    return DUET_OK;
}
