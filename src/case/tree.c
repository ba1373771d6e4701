#include "case/tree.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

duet_node *duet_node_add(duet_pool *pool, duet_node *group, const char *name, const char *text,
                         duet_origin origin) {
    duet_node *node = duet_pool_allocate(pool, 1, sizeof *node);
    if (!node) return NULL;
    *node = (duet_node){.kind = text ? DUET_NODE_TEXT : DUET_NODE_GROUP, name, text, origin};
    if (group) duet_node_append(group, node);
    return node;
}

void duet_node_append(duet_node *parent, duet_node *node) {
    duet_node **link = &parent->first;
    while (*link) link = &(*link)->next;
    *link = node;
    node->parent = parent;
    node->next = NULL;
}

void duet_node_remove(duet_node *node) {
    duet_node **link = &node->parent->first;
    while (*link != node) link = &(*link)->next;
    *link = node->next;
}

size_t duet_node_count(const duet_node *parent) {
    size_t count = 0;
    for (const duet_node *node = parent->first; node; node = node->next) count++;
    return count;
}

static duet_node *find_member(const duet_node *group, const char *name, size_t length) {
    duet_node *found =
        length == strlen("scalar") && strncmp(name, "scalar", length) == 0 ? group->as_scalar : NULL;
    for (duet_node *node = group->first; node; node = node->next) {
        if (!node->name || strlen(node->name) != length) continue;
        if (strncmp(node->name, name, length) == 0) return node;
        if (!found && strncasecmp(node->name, name, length) == 0) found = node;
    }
    return found;
}

duet_node *duet_node_find(const duet_node *group, const char *path) {
    const size_t length = strcspn(path, ".");
    duet_node *node = find_member(group, path, length);
    return node && path[length] ? duet_node_find(node, path + length + 1) : node;
}

const duet_node *duet_node_nearest(const duet_node *group, const char *path) {
    const size_t length = strcspn(path, ".");
    const duet_node *node = find_member(group, path, length);
    if (!node) return group;
    return path[length] ? duet_node_nearest(node, path + length + 1) : node;
}

duet_node *duet_node_given(const duet_node *group, const char *path) {
    duet_node *node = duet_node_find(group, path);
    return node && node->origin.author != DUET_FROM_DEFAULT ? node : NULL;
}

bool duet_node_says(const duet_node *node, const char *word) {
    return node && node->kind == DUET_NODE_TEXT && strcasecmp(node->text, word) == 0;
}

static duet_label dotted_path(const duet_node *node) {
    duet_label path = {""};
    for (; node; node = node->parent) {
        if (!node->name) continue;
        const duet_label below = path;
        snprintf(path.text, sizeof path.text, "%.100s%s%.400s", node->name, *below.text ? "." : "",
                 below.text);
    }
    return path;
}

duet_label duet_node_label(const duet_node *node) {
    const duet_label path = dotted_path(node);
    const char *place = node->origin.place;
    const bool place_names_it =
        node->origin.author == DUET_FROM_OVERRIDE && strcasecmp(place + strlen("--set "), path.text) == 0;
    duet_label label;
    if (place_names_it || !*path.text)
        snprintf(label.text, sizeof label.text, "%s", place);
    else
        snprintf(label.text, sizeof label.text, "%.600s: %.400s", place, path.text);
    return label;
}
