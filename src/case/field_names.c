/* A choice of fields: a word, words between commas, or a list of words. */
#include "case/reader.h"
#include "case/schema.h"

#include <string.h>

/* The words of the key's range, and which of them were given. */
typedef struct {
    const char **words;
    bool *given;
    size_t count;
} choice;

static duet_status list_words(duet_reader *reader, const duet_key *key, choice *out) {
    char *range = duet_pool_format(reader->pool, "%s", key->range), *rest;
    out->words = duet_pool_allocate(reader->pool, strlen(key->range), sizeof *out->words);
    out->given = duet_pool_allocate(reader->pool, strlen(key->range), sizeof *out->given);
    if (!range || !out->words || !out->given) return DUET_E_MEMORY;
    for (const char *word = strtok_r(range, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest))
        out->words[out->count++] = word;
    return DUET_OK;
}

/* The first that would give the field, if the case has none that does; otherwise NULL. */
static const duet_field_word *case_lacks(const duet_reader *reader, const char *name) {
    const duet_schema *schema = reader->keys.schema;
    const duet_field_word *lacking = NULL;
    for (const duet_field_word *field = schema->fields; field != schema->fields + schema->field_count;
         field++) {
        if (strcmp(field->name, name) != 0) continue;
        if (field->applies ? field->applies(reader->spec)
                           : duet_node_given(reader->root, field->group) != NULL)
            return NULL;
        if (!lacking) lacking = field;
    }
    return lacking;
}

static duet_status mark_words(duet_reader *reader, const duet_key *key, duet_node *node, choice *chosen) {
    DUET_TRY(duet_expect(reader, node, DUET_NODE_TEXT, "the name of a field, or a list of names"));
    const char *whole = node->text;
    char *text = duet_pool_format(reader->pool, "%s", whole), *rest;
    if (!text) return DUET_E_MEMORY;
    for (const char *word = strtok_r(text, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        unsigned index;
        node->text = word;
        DUET_TRY(duet_read_word(reader, node, key->range, &index));
        const duet_field_word *lacking = case_lacks(reader, node->text);
        if (lacking)
            return duet_refuse(reader, node, "the case has no %s; add a %s%s, or remove the word", node->text,
                               lacking->applies ? lacking->needs : lacking->group,
                               lacking->applies ? "" : " group");
        chosen->given[index] = true;
    }
    node->text = node->meaning = whole;
    return DUET_OK;
}

/* "none" and "all" come before the fields in a range. */
static duet_field_names keep_chosen(const duet_reader *reader, const choice *chosen) {
    duet_field_names names = {chosen->words, 0};
    bool all = false;
    for (size_t i = 0; i < chosen->count; i++) {
        const char *word = chosen->words[i];
        if (strcmp(word, "all") == 0)
            all = chosen->given[i];
        else if (strcmp(word, "none") != 0 && (all || chosen->given[i]) && !case_lacks(reader, word))
            names.items[names.count++] = word;
    }
    return names;
}

static duet_status read_field_names(duet_reader *reader, const duet_key *key, duet_node *node,
                                    void *destination) {
    choice chosen = {0};
    DUET_TRY(list_words(reader, key, &chosen));
    if (node->kind == DUET_NODE_LIST) {
        for (duet_node *item = node->first; item; item = item->next)
            DUET_TRY(mark_words(reader, key, item, &chosen));
        DUET_TRY(duet_join_meanings(reader, node));
    } else {
        DUET_TRY(mark_words(reader, key, node, &chosen));
    }
    duet_field_names *names = destination;
    *names = keep_chosen(reader, &chosen);
    if (names->count == 0 && !strstr(key->range, "none"))
        return duet_refuse(reader, node, "names no field; give one or more of %s", key->range);
    return DUET_OK;
}

const duet_type duet_type_field_names = {"word or list of words", .read = read_field_names};
const duet_type duet_type_drawn_field_names = {"word or list of words", .read = read_field_names};
