/* What the models add to the keys of a case, and how a case is read with them. */
#ifndef DUET_CASE_SCHEMA_H
#define DUET_CASE_SCHEMA_H

#include "case/keys.h"

enum { DUET_MOST_MODELS = 16, DUET_MAX_FIELDS = 32 };

typedef struct {
    const duet_key *keys; /* the first is the group; keys of sides and shapes come last */
    size_t count;
    size_t size; /* of its settings; 0 if they are members of the case */
} duet_key_group;

/* A field that a case can have. Several groups may give one of the same name. */
typedef struct {
    const char *name, *group;
    bool is_stored;                         /* the others can only be drawn */
    bool (*applies)(const duet_case *spec); /* or NULL, if the group is enough */
    const char *needs;                      /* what does then, for a message */
} duet_field_word;

typedef struct duet_schema {
    duet_key_group groups[DUET_MOST_MODELS];
    duet_field_word fields[DUET_MAX_FIELDS];
    size_t group_count, field_count;
    duet_status (*check)(const duet_reader *reader); /* what must hold between keys, once all are read */
} duet_schema;

/* The table, and each group's settings, are in the pool. */
duet_status duet_join_keys(const duet_schema *schema, const duet_species_list *species, duet_pool *pool,
                           duet_key_table *out);

duet_status duet_case_load_with(const duet_schema *schema, const duet_case_source *source, duet_notes *notes,
                                duet_case **out, duet_error *err);
duet_status duet_case_vary_with(const duet_schema *schema, const duet_case *original,
                                duet_case_source changes, duet_case **out, duet_error *err);

/* The settings of the group whose table this is. They hold its defaults if the case leaves it out. */
const void *duet_case_settings(const duet_case *spec, const duet_key *keys);

/* Whether the case gives the group, with more than its defaults. */
bool duet_case_uses(const duet_case *spec, const char *group);

/* Every key with its type, default, range, unit and meaning, as plain text or Markdown tables. For free(). */
char *duet_key_reference_of(const duet_schema *schema, bool markdown, duet_error *err);

#endif
