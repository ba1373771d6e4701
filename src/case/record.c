#include "case/record.h"

#include "base/utf8.h"
#include "case/spelling.h"

#include <stdlib.h>
#include <string.h>

/* Numbers and expressions stay as they were written, so constants still steer the case that the text gives.
 */
static void add_leaf(duet_text *out, const char *text) {
    const size_t length = strlen(text);
    if (duet_number_length(text) == length || strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        duet_text_add(out, "%s", text);
    else
        duet_text_add_quoted(out, text, length);
}

static void add_value(duet_text *out, const duet_node *node);

/* Defaults stay out of a side or a shape: they would bury it, and a default type would clash with a pressure.
 */
static void add_inline_group(duet_text *out, const duet_node *group) {
    duet_text_add(out, "{ ");
    for (const duet_node *member = group->first; member; member = member->next) {
        if (member->origin.author == DUET_FROM_DEFAULT && group->origin.author != DUET_FROM_DEFAULT) continue;
        duet_text_add(out, "%s = ", member->name);
        add_value(out, member);
        duet_text_add(out, "; ");
    }
    duet_text_add(out, "}");
}

static void add_list(duet_text *out, const duet_node *list) {
    bool is_flat = true;
    for (const duet_node *item = list->first; item; item = item->next)
        is_flat &= item->kind == DUET_NODE_TEXT;
    duet_text_add(out, is_flat ? "[" : "(");
    for (const duet_node *item = list->first; item; item = item->next) {
        const char *gap = item == list->first ? "" : " ";
        duet_text_add(out, "%s", item->kind == DUET_NODE_GROUP ? "\n    " : gap);
        add_value(out, item);
        if (item->next) duet_text_add(out, ",");
    }
    duet_text_add(out, is_flat ? "]" : ")");
}

static void add_value(duet_text *out, const duet_node *node) {
    switch (node->kind) {
    case DUET_NODE_TEXT: add_leaf(out, node->text); break;
    case DUET_NODE_LIST: add_list(out, node); break;
    case DUET_NODE_GROUP: add_inline_group(out, node); break;
    }
}

static void add_settings(duet_text *out, const duet_node *group) {
    for (const duet_node *member = group->first; member; member = member->next) {
        const bool is_section = !group->parent && member->kind == DUET_NODE_GROUP;
        if (is_section && !member->first) continue;
        duet_text_add(out, "%s%s = ", group->parent ? "  " : "", member->name);
        if (is_section) {
            duet_text_add(out, "{\n");
            add_settings(out, member);
            duet_text_add(out, "}");
        } else {
            add_value(out, member);
        }
        duet_text_add(out, ";\n");
    }
}

const char *duet_record_text(duet_pool *pool, const duet_node *root) {
    duet_text text = {0};
    add_settings(&text, root);
    const char *bytes = duet_pool_finish(pool, &text);
    return bytes ? duet_pool_keep(pool, duet_mend_utf8(bytes, DUET_STRAY_ESCAPED, pool->err)) : NULL;
}

static void add_identity(duet_text *out, const char *section, const duet_node *node) {
    const char *dot = *section ? "." : "";
    if (node->is_default) return;
    if (node->meaning) {
        duet_text_add(out, "%s%s%s = %s\n", section, dot, node->name, node->meaning);
        return;
    }
    size_t index = 0;
    for (const duet_node *item = node->first; item; item = item->next)
        duet_text_add(out, "%s%s%s[%zu] = %s\n", section, dot, node->name, index++, item->meaning);
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *sort_lines(duet_pool *pool, char *text) {
    size_t count = 0;
    for (const char *at = text; *at; at++) count += *at == '\n';
    const char **lines = duet_pool_allocate(pool, count, sizeof *lines);
    if (!lines) return NULL;
    for (size_t i = 0; i < count; i++) lines[i] = strsep(&text, "\n");
    qsort(lines, count, sizeof *lines, compare_lines);
    duet_text sorted = {0};
    for (size_t i = 0; i < count; i++) duet_text_add(&sorted, "%s\n", lines[i]);
    return duet_pool_finish(pool, &sorted);
}

const char *duet_record_identity(duet_pool *pool, duet_key_table keys, const duet_node *root) {
    duet_text text = {0};
    for (const duet_key *key = keys.first; key != keys.end; key++) {
        const duet_node *node = duet_key_in(key, "") ? duet_node_find(root, key->name) : NULL;
        if (!node || key->incidental || node == root->as_scalar) continue;
        if (node->kind != DUET_NODE_GROUP)
            add_identity(&text, "", node);
        else
            for (const duet_node *member = node->first; member; member = member->next)
                add_identity(&text, key->name, member);
    }
    char *lines = duet_pool_finish(pool, &text);
    return lines ? sort_lines(pool, lines) : NULL;
}
