/* --set KEY=VALUE, applied to the tree before any key is read. */
#include "case/spelling.h"
#include "case/tree.h"

#include <stdlib.h>
#include <string.h>

static char *trimmed(duet_pool *pool, const char *start, size_t length) {
    for (; length && *start == ' '; length--) start++;
    while (length && start[length - 1] == ' ') length--;
    return duet_pool_format(pool, "%.*s", (int)length, start);
}

static duet_status enter_item(duet_pool *pool, duet_node **node, const char *step, const char *place) {
    const size_t count = duet_node_count(*node);
    size_t index = step[strspn(step, DUET_DIGITS)] ? count : strtoul(step, NULL, 10);
    for (duet_node *item = (*node)->first; item && index == count; item = item->next) {
        if (!duet_node_says(duet_node_find(item, "name"), step)) continue;
        *node = item;
        return DUET_OK;
    }
    if (index >= count)
        return duet_fail(
            pool->err, DUET_E_INPUT,
            "%s: a list of %zu has no item '%s'; pick one by its name or its number from 0, as in "
            "probes[0].at, or set the whole list",
            place, count, step);
    for (*node = (*node)->first; index; index--) *node = (*node)->next;
    return DUET_OK;
}

static duet_status enter_member(duet_pool *pool, duet_node **node, const char *step, duet_origin origin) {
    if (!duet_is_one_of(*step, DUET_LETTERS))
        return duet_fail(pool->err, DUET_E_INPUT, "%s: '%s' is not a key, and there is no list to pick from",
                         origin.place, step);
    duet_node *group = *node, *member = duet_node_find(group, step);
    if (group->kind == DUET_NODE_TEXT) group->origin = origin;
    group->kind = DUET_NODE_GROUP;
    *node = member ? member : duet_node_add(pool, group, step, NULL, origin);
    return duet_allocated(*node);
}

static void replace_value(duet_node *node, const duet_node *value) {
    node->kind = value->kind;
    node->text = value->text;
    node->origin = value->origin;
    node->first = value->first;
    for (duet_node *child = node->first; child; child = child->next) child->parent = node;
}

duet_status duet_tree_override(duet_pool *pool, duet_node *root, const char *override,
                               const duet_node *blamed) {
    const size_t key_length = strcspn(override, "=");
    const char *after = override + key_length + (override[key_length] == '=');
    char *key = trimmed(pool, override, key_length);
    const char *text = trimmed(pool, after, strlen(after));
    if (!key || !text) return DUET_E_MEMORY;
    if (blamed && !*text) {
        if (duet_node_find(root, key)) duet_node_remove(duet_node_find(root, key));
        return DUET_OK;
    }
    if (!duet_is_one_of(*key, DUET_LETTERS) || !*text)
        return duet_fail(pool->err, DUET_E_INPUT, "--set %s: write KEY=VALUE, as in flow.viscosity=0.1",
                         override);
    const char *place =
        blamed ? duet_node_nearest(blamed, key)->origin.place : duet_pool_format(pool, "--set %s", key);
    const duet_origin origin = {blamed ? DUET_FROM_DUET : DUET_FROM_OVERRIDE, place, ""};
    if (!origin.place) return DUET_E_MEMORY;

    duet_node *value, *node = root;
    DUET_TRY(duet_tree_parse_value(pool, text, origin, &value));
    char *rest;
    for (const char *step = strtok_r(key, ".[]", &rest); step; step = strtok_r(NULL, ".[]", &rest))
        DUET_TRY(node->kind == DUET_NODE_LIST ? enter_item(pool, &node, step, origin.place)
                                              : enter_member(pool, &node, step, origin));
    replace_value(node, value);
    return DUET_OK;
}
