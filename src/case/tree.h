/* A case as nested groups, lists and texts, each knowing where it was written. */
#ifndef DUET_CASE_TREE_H
#define DUET_CASE_TREE_H

#include "case/source.h"

typedef enum { DUET_NODE_TEXT, DUET_NODE_LIST, DUET_NODE_GROUP } duet_node_kind;

typedef struct duet_node {
    duet_node_kind kind;
    const char *name; /* NULL for the root and for a list's items */
    const char *text; /* numbers too. A group has one if it was a text until one of its members was set */
    duet_origin origin;
    struct duet_node *parent, *first, *next;
    struct duet_node *as_scalar; /* of the root: the species that is found under the name `scalar` */
    /* Reading fills these in. Equal values have equal meanings, however they were written. */
    const char *meaning;
    bool is_default;
} duet_node;

/* `text` is tidy. */
duet_status duet_tree_parse(duet_pool *pool, const char *path, const char *text, duet_node **root);

/* One value, as in a case file or as a bare word. */
duet_status duet_tree_parse_value(duet_pool *pool, const char *text, duet_origin origin, duet_node **value);

/* Applies one "KEY=VALUE" of --set. With a `blamed` tree it is Duet's own instead: messages name the key's
 * place there, and no value removes the key. */
duet_status duet_tree_override(duet_pool *pool, duet_node *root, const char *override,
                               const duet_node *blamed);

/* Adds a member: a text, or an empty group if `text` is NULL. NULL if memory ran out. */
duet_node *duet_node_add(duet_pool *pool, duet_node *group, const char *name, const char *text,
                         duet_origin origin);
void duet_node_append(duet_node *parent, duet_node *node);
void duet_node_remove(duet_node *node);
size_t duet_node_count(const duet_node *parent);

/* Follows a dotted path in any letter case, though an exact match wins. NULL if there is no such member. */
duet_node *duet_node_find(const duet_node *group, const char *path);

/* The same, but NULL too where the member is only a default. */
duet_node *duet_node_given(const duet_node *group, const char *path);

/* As far along the path as there are members. */
const duet_node *duet_node_nearest(const duet_node *group, const char *path);

bool duet_node_says(const duet_node *node, const char *word);

typedef struct {
    char text[1024];
} duet_label;

/* "case.cfg:12: flow.viscosity" or "--set flow.viscosity". */
duet_label duet_node_label(const duet_node *node);

#endif
