/* The key table, for people. */
#include "case/schema.h"

#include <string.h>

enum { PAGE_WIDTH = 100 };

#define INTRODUCTION                                                                                         \
    "Units are those of a case that gives `lattice.dx` or `geometry.pixel`. Without them, every quantity "   \
    "is in lattice units "                                                                                   \
    "(dx = dt = 1). A number may be a constant expression in quotes, such as `\"1/6\"`."

typedef struct {
    duet_text text;
    bool markdown;
    duet_key_table keys;
} page;

/* Wraps the words and drops Markdown's backticks. */
static void add_plain(duet_text *out, const char *words, int indent) {
    size_t column = 0;
    for (; *words; words += strspn(words, " ")) {
        const char *end = words + strcspn(words, " ");
        if (column && column + (size_t)(end - words) + (size_t)indent >= PAGE_WIDTH) {
            duet_text_add(out, "\n");
            column = 0;
        }
        duet_text_add(out, "%*s", column ? 1 : indent, "");
        for (column++; words < end; words++, column++)
            if (*words != '`') duet_text_add_bytes(out, words, 1);
    }
    duet_text_add(out, "\n");
}

static void add_heading(page *out, const char *title, const char *help) {
    if (out->markdown) {
        duet_text_add(&out->text,
                      "\n## %s\n\n%s.\n\n| Key | Type | Default | Range | Unit | Meaning |\n"
                      "|---|---|---|---|---|---|\n",
                      title, help);
        return;
    }
    duet_text_add(&out->text, "\n%s\n", title);
    add_plain(&out->text, help, 2);
    duet_text_add(&out->text, "\n");
}

static void add_type(duet_text *out, const duet_key *key) {
    if (key->length)
        duet_text_add(out, "%zu %ss", key->length, key->type->name);
    else
        duet_text_add(out, "%s", key->type->name);
}

static void add_markdown_row(duet_text *out, const char *name, const duet_key *key) {
    duet_text_add(out, "| `%s` | ", name);
    add_type(out, key);
    duet_text_add(out, " | %s", key->required ? "required" : "");
    if (key->fallback) duet_text_add(out, "`%s`", key->fallback);
    duet_text_add(out, " | %s | %s | %s |\n", key->range ? key->range : "", key->unit, key->help);
}

static void add_plain_row(duet_text *out, const char *name, const duet_key *key) {
    duet_text_add(out, "  %-22s ", name);
    add_type(out, key);
    if (*key->unit) duet_text_add(out, "; %s", key->unit);
    if (key->range) duet_text_add(out, "; %s", key->range);
    if (key->required) duet_text_add(out, "; required");
    if (key->fallback) duet_text_add(out, "; default %s", key->fallback);
    duet_text_add(out, "\n");
    add_plain(out, key->help, 6);
}

static void add_row(page *out, const char *name, const duet_key *key) {
    (out->markdown ? add_markdown_row : add_plain_row)(&out->text, name, key);
}

static void add_section(page *out, const duet_key *heading) {
    add_heading(out, heading->name, heading->help);
    const size_t length = strlen(heading->name);
    const size_t hidden = heading->type == &duet_type_item ? length + 1 : 0; /* no one types "side." */
    for (const duet_key *key = out->keys.first; key != out->keys.end; key++)
        if (strncmp(key->name, heading->name, length) == 0 && key->name[length] == '.')
            add_row(out, key->name + hidden, key);
}

static void add_all(page *out) {
    if (out->markdown)
        duet_text_add(&out->text, "# Keys\n\n" INTRODUCTION "\n");
    else
        add_plain(&out->text, INTRODUCTION, 0);
    add_heading(out, "top level", "The keys that stand beside the groups below");
    for (const duet_key *key = out->keys.first; key != out->keys.end; key++)
        if (!key->type->is_heading && duet_key_in(key, "")) add_row(out, key->name, key);
    for (const duet_key *key = out->keys.first; key != out->keys.end; key++)
        if (key->type->is_heading) add_section(out, key);
}

char *duet_key_reference_of(const duet_schema *schema, bool markdown, duet_error *err) {
    duet_pool pool = {.err = err};
    page out = {.markdown = markdown};
    const bool joined = duet_join_keys(schema, &(duet_species_list){0}, &pool, &out.keys) == DUET_OK;
    if (joined) add_all(&out);
    duet_pool_free(&pool);
    return joined ? duet_text_finish(&out.text, err) : NULL;
}
