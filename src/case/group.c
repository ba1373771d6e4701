/* Reads a group by walking the key table. */
#include "case/species.h"

#include <string.h>

duet_status duet_expect(const duet_reader *reader, const duet_node *node, duet_node_kind kind,
                        const char *wanted) {
    if (node->kind == kind) return DUET_OK;
    if (node->kind == DUET_NODE_TEXT)
        return duet_refuse(reader, node, "expected %s, not '%.200s'", wanted, node->text);
    return duet_refuse(reader, node, "expected %s, not a %s", wanted,
                       node->kind == DUET_NODE_LIST ? "list" : "group");
}

duet_status duet_keep_label(const duet_reader *reader, const duet_node *node, const char **label) {
    *label = duet_pool_format(reader->pool, "%s", duet_node_label(node).text);
    return duet_allocated(*label);
}

duet_status duet_join_meanings(const duet_reader *reader, duet_node *node) {
    const char *brackets = node->kind == DUET_NODE_GROUP ? "{}" : "[]", *separator = "";
    duet_text text = {0};
    duet_text_add(&text, "%c", brackets[0]);
    for (const duet_node *member = node->first; member; member = member->next) {
        if (member->is_default || !member->meaning) continue;
        duet_text_add(&text, "%s", separator);
        if (member->name) duet_text_add(&text, "%s = ", member->name);
        duet_text_add(&text, "%s", member->meaning);
        separator = ", ";
    }
    duet_text_add(&text, "%c", brackets[1]);
    node->meaning = duet_pool_finish(reader->pool, &text);
    return duet_allocated(node->meaning);
}

duet_status duet_read_value(duet_reader *reader, const duet_key *key, duet_node *node, void *destination) {
    if (!key->length) return key->type->read(reader, key, node, destination);
    const size_t count = node->kind == DUET_NODE_LIST ? duet_node_count(node) : 1;
    if (count != key->length)
        return duet_refuse(reader, node, "expected %zu values in [ ], found %zu%s", key->length, count,
                           count > key->length ? "; decimals take a point, not a comma" : "");
    char *next = destination;
    for (duet_node *item = node->first; item; item = item->next, next += key->type->size)
        DUET_TRY(key->type->read(reader, key, item, next));
    return duet_join_meanings(reader, node);
}

static bool has_what_it_needs(const duet_reader *reader, const duet_key *key) {
    return !key->needs || duet_node_given(reader->root, key->needs);
}

static duet_status read_default(duet_reader *reader, const duet_key *key, const char *name, duet_node *group,
                                void *destination, duet_node **node) {
    const duet_origin origin = {DUET_FROM_DEFAULT, group->origin.place, ""};
    DUET_TRY(duet_tree_parse_value(reader->pool, key->fallback, origin, node));
    (*node)->name = name;
    (*node)->parent = group;
    (*node)->is_default = true;
    return duet_read_value(reader, key, *node, destination);
}

static duet_status read_given(duet_reader *reader, const duet_key *key, duet_node *node, void *destination) {
    duet_node *fallback = NULL;
    if (key->fallback && !key->type->is_heading && !key->giving_matters)
        DUET_TRY(read_default(reader, key, node->name, node->parent, destination, &fallback));
    DUET_TRY((duet_is_by_species(reader, key, node) ? duet_read_by_species
                                                    : duet_read_value)(reader, key, node, destination));
    node->is_default = fallback && node->meaning && strcmp(node->meaning, fallback->meaning) == 0;
    if (node->is_default || has_what_it_needs(reader, key)) return DUET_OK;
    return duet_refuse(reader, node, "needs %s, which the case does not give; add that, or remove %s",
                       key->needs, node->name);
}

/* Leaves the member last in its group, under the table's spelling, and adds one for a default. */
static duet_status read_key(duet_reader *reader, const duet_key *key, const char *name, duet_node *group,
                            void *destination) {
    duet_node *node = duet_node_find(group, name);
    if (node && node == group->as_scalar) return DUET_OK; /* it is read with the other species */
    if (node) {
        node->name = name;
        duet_node_remove(node);
        duet_node_append(group, node);
        return read_given(reader, key, node, destination);
    }
    if (key->required && has_what_it_needs(reader, key))
        return duet_refuse(reader, group, "%s is required; add it", key->name);
    if (!key->fallback) return DUET_OK;
    DUET_TRY(read_default(reader, key, name, group, destination, &node));
    if (has_what_it_needs(reader, key) && !key->giving_matters) duet_node_append(group, node);
    return DUET_OK;
}

static duet_node *chosen_member(const duet_reader *reader, const duet_key *key, const char *scope,
                                const duet_node *group) {
    const char *name = key->choice ? duet_key_in(key, scope) : NULL;
    duet_node *node = name ? duet_node_find(group, name) : NULL;
    const bool is_for_others = node && duet_is_by_species(reader, key, node) &&
                               !duet_node_find(node, duet_own_species_name(reader->spec));
    return is_for_others ? NULL : node;
}

/* An override displaces the file's choice; two from the same author conflict. */
static duet_status settle_choice(const duet_reader *reader, const char *scope, duet_node *group,
                                 const duet_key *key) {
    for (const duet_key *earlier = reader->keys.first; earlier < key; earlier++) {
        duet_node *node = chosen_member(reader, key, scope, group);
        if (!node) break;
        duet_node *rival = chosen_member(reader, earlier, scope, group);
        if (!rival || strcmp(earlier->choice, key->choice) != 0) continue;
        if (duet_is_by_species(reader, key, node) || duet_is_by_species(reader, earlier, rival))
            return duet_refuse(reader, node,
                               "%s and %s both give %s a condition; name each species in one of them",
                               rival->name, node->name, duet_own_species_name(reader->spec));
        if (rival->origin.author == node->origin.author)
            return duet_refuse(reader, node, "%s and %s both give the %s; keep one", rival->name, node->name,
                               key->choice);
        duet_node_remove(node->origin.author == DUET_FROM_OVERRIDE ? rival : node);
    }
    return DUET_OK;
}

duet_status duet_read_group(duet_reader *reader, const char *scope, duet_node *group, void *base) {
    DUET_TRY(duet_expect(reader, group, DUET_NODE_GROUP, "a group of keys in { }"));
    DUET_TRY(duet_check_members(reader, scope, group));
    for (const duet_key *key = reader->keys.first; key != reader->keys.end; key++)
        DUET_TRY(settle_choice(reader, scope, group, key));
    for (const duet_key *key = reader->keys.first; key != reader->keys.end; key++) {
        const char *name = duet_key_in(key, scope);
        if (name) DUET_TRY(read_key(reader, key, name, group, (char *)base + key->offset));
    }
    return duet_join_meanings(reader, group);
}

static duet_status read_section(duet_reader *reader, const duet_key *key, duet_node *node, void *spec) {
    return duet_read_group(reader, key->name, node, key->settings ? key->settings : spec);
}

const duet_type duet_type_group = {"group", read_section, .is_heading = true};
const duet_type duet_type_item = {"item", .is_heading = true};
