#include "sweep/table.h"

#include "base/escape.h"
#include "base/path.h"
#include "store/atomic.h"
#include "store/names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_COLUMN "member,"

/* The status comes before the other keys of a summary, and its words after them. */
static const char *const NOT_IN_THE_MIDDLE[] = {"status",   "reason",  "warnings",      "description",
                                                "hardware", "version", "format_version"};

/* A key of the summary, or of a group in it. The names belong to the first summary that has them. */
typedef struct column {
    const char *group, *name;
    struct column *next;
} column;

typedef struct {
    column start;    /* no column itself: its `next` is the first */
    duet_json index; /* by group and name, an object that owns the column as its user data */
} column_list;

static bool is_in_the_middle(const char *key) {
    for (size_t i = 0; i < DUET_COUNT(NOT_IN_THE_MIDDLE); i++)
        if (strcmp(key, NOT_IN_THE_MIDDLE[i]) == 0) return false;
    return true;
}

static json_object *object_in(duet_json *index, json_object *parent, const char *name) {
    json_object *found = json_object_object_get(parent, name);
    return found ? found : duet_json_add(index, parent, name, json_object_new_object());
}

/* Members may differ in their keys. A new one goes after the key that it follows in its own summary. */
static column *include(column_list *list, column *after, const char *group, const char *name) {
    json_object *entry = object_in(&list->index, object_in(&list->index, list->index.root, group), name);
    column *found = json_object_get_userdata(entry);
    if (found) return found;
    column *added = entry ? malloc(sizeof *added) : NULL;
    list->index.failed |= !added;
    if (!added) return after;
    *added = (column){group, name, after->next};
    json_object_set_userdata(entry, added, json_object_free_userdata);
    return after->next = added;
}

static void include_keys(column_list *list, const json_object *summary) {
    column *last = &list->start;
    DUET_JSON_EACH (item, summary) {
        if (!is_in_the_middle(item.name) || json_object_is_type(item.value, json_type_array)) continue;
        if (!json_object_is_type(item.value, json_type_object)) last = include(list, last, "", item.name);
        DUET_JSON_EACH (part, item.value) last = include(list, last, item.name, part.name);
    }
}

static void add_cell(duet_text *table, const char *words) {
    duet_text_add(table, ",");
    duet_text_add_csv_cell(table, words);
}

static void add_header(duet_text *table, const duet_combinations *all, const column_list *columns) {
    duet_text_add(table, FIRST_COLUMN);
    for (size_t i = 0; i < all->variation_count; i++) {
        duet_text_add_csv_cell(table, all->variations[i].key);
        duet_text_add(table, ",");
    }
    duet_text_add(table, "status");
    for (const column *at = columns->start.next; at; at = at->next)
        duet_text_add(table, ",%s%s%s", at->group, *at->group ? "." : "", at->name);
    duet_text_add(table, ",reason,warnings\n");
}

/* As it was typed, less the quotes around a plain text. A negative number must not be marked as text. */
static void add_varied_value(duet_text *table, const char *setting) {
    const char *value = strchr(setting, '=') + 1;
    const size_t length = strlen(value);
    const bool quoted = length > 1 && *value == '"' && strcspn(value + 1, "\"\\") == length - 2;
    duet_text bare = {0};
    duet_text_add(&bare, "%.*s", (int)(quoted ? length - 2 : length), value + quoted);
    double number;
    if (bare.failed)
        table->failed = true;
    else if (duet_parse_numbers(bare.data, &number, 1))
        duet_text_add(table, ",%s", bare.data);
    else
        add_cell(table, bare.data);
    free(bare.data);
}

static void add_item(duet_text *table, json_object *item) {
    const double number = duet_json_as_number(item);
    if (!isnan(number))
        duet_text_add(table, ",%s", duet_exact_number(number).text);
    else if (json_object_is_type(item, json_type_boolean))
        add_cell(table, json_object_get_boolean(item) ? "true" : "false");
    else
        add_cell(table, duet_json_as_text(item, ""));
}

static void add_warnings(duet_text *table, const json_object *warnings) {
    duet_text all = {0};
    for (size_t i = 0; i < duet_json_length(warnings); i++) {
        const char *warning = duet_json_as_text(json_object_array_get_idx(warnings, i), NULL);
        if (warning) duet_text_add(&all, "%s%s", all.length ? " " : "", warning);
    }
    table->failed |= all.failed;
    add_cell(table, all.data ? all.data : "");
    free(all.data);
}

static void add_row(duet_text *table, const duet_combinations *all, size_t member, const json_object *summary,
                    const column_list *columns) {
    duet_text_add(table, "%zu", member);
    for (size_t i = 0; i < all->variation_count; i++)
        add_varied_value(table, duet_member_setting(all, member, i));
    add_cell(table, duet_json_text(summary, "status", "pending"));
    for (const column *at = columns->start.next; at; at = at->next) {
        const json_object *group = *at->group ? json_object_object_get(summary, at->group) : summary;
        add_item(table, json_object_object_get(group, at->name));
    }
    add_cell(table, duet_json_text(summary, "reason", ""));
    add_warnings(table, json_object_object_get(summary, "warnings"));
    duet_text_add(table, "\n");
}

duet_status duet_sweep_table_write(const duet_sweep *sweep, json_object *const *summaries, duet_error *err) {
    const duet_combinations *all = &sweep->combinations;
    column_list columns = {.index = duet_json_start(json_object_new_object())};
    for (size_t i = 0; i < all->member_count; i++) include_keys(&columns, summaries[i]);
    duet_text table = {.failed = columns.index.failed};
    add_header(&table, all, &columns);
    for (size_t i = 0; i < all->member_count; i++) add_row(&table, all, i, summaries[i], &columns);
    json_object_put(columns.index.root);
    return duet_write_text_and_free(sweep->folder, DUET_SWEEP_NAME, duet_text_finish(&table, err), err);
}

duet_status duet_sweep_table_find(const duet_sweep *sweep, bool *found, duet_error *err) {
    char *path = duet_path_join(sweep->folder, DUET_SWEEP_NAME, err), *text = NULL;
    if (!path) return DUET_E_MEMORY;
    size_t size;
    *found = duet_path_exists(path);
    duet_status status = *found ? duet_read_file(path, SIZE_MAX / 2, &text, &size, err) : DUET_OK;
    if (text && strncmp(text, FIRST_COLUMN, strlen(FIRST_COLUMN)) != 0)
        status = duet_fail(
            err, DUET_E_INPUT,
            "%s is not a table that Duet wrote. Move it away, or give --output another folder.", path);
    free(text);
    free(path);
    return status;
}
