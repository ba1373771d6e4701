#include "case/species.h"

#include "base/memory.h"
#include "case/schema.h"
#include "case/spelling.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 20 };

/* Besides the fields: what results and groups by species already use. */
static const char *const RESERVED[] = {"x",     "y",    "time",     "step",        "solid", "series",
                                       "table", "none", "all",      "wall",        "mass",  "drops",
                                       "case",  "mean", "porosity", "permeability"};

static bool is_reserved(const duet_reader *reader, const char *name) {
    const duet_schema *schema = reader->keys.schema;
    for (size_t i = 0; i < DUET_COUNT(RESERVED); i++)
        if (strcasecmp(name, RESERVED[i]) == 0 && (name[1] || name[0] == RESERVED[i][0])) return true;
    for (size_t i = 0; i < schema->field_count; i++)
        if (strcasecmp(name, schema->fields[i].name) == 0) return strcmp(name, "scalar") != 0;
    return false;
}

static duet_status add_name(duet_reader *reader, const duet_node *item) {
    DUET_TRY(duet_expect(reader, item, DUET_NODE_GROUP, "a group with a name and a diffusivity"));
    const duet_node *node = duet_node_find(item, "name");
    if (!node) return duet_refuse(reader, item, "a species needs a name; add it");
    DUET_TRY(duet_expect(reader, node, DUET_NODE_TEXT, "a name"));
    const size_t length = strspn(node->text, DUET_NAME_CHARACTERS);
    if (node->text[length] || length > LONGEST_NAME || !duet_is_one_of(*node->text, DUET_LETTERS))
        return duet_refuse(
            reader, node,
            "'%.200s' cannot name a species; use up to %d letters, digits and _, with a letter "
            "first, as in Ca2 or H_plus",
            node->text, LONGEST_NAME);
    if (is_reserved(reader, node->text))
        return duet_refuse(reader, node, "'%s' already means something in results; pick another name",
                           node->text);
    duet_species_list *species = &reader->spec->species;
    for (size_t i = 0; i < species->count; i++)
        if (strcasecmp(species->names[i], node->text) == 0)
            return duet_refuse(reader, node,
                               "there is already a species '%s'; names must differ in more than their case",
                               species->names[i]);
    species->names[species->count++] = node->text;
    return DUET_OK;
}

/* They share the flow, so one's `start` is every one's. */
static duet_status share_start(duet_reader *reader, duet_node *list) {
    const duet_node *start = NULL;
    for (const duet_node *item = list->first; item && !start; item = item->next)
        start = duet_node_find(item, "start");
    for (duet_node *item = list->first; item && start && start->kind == DUET_NODE_TEXT; item = item->next) {
        const duet_node *own = duet_node_find(item, "start");
        if (own && !duet_node_says(own, start->text))
            return duet_refuse(reader, own,
                               "all species start alike, and another has \"%.100s\"; give it once",
                               start->text);
        if (!own)
            DUET_TRY(duet_allocated(duet_node_add(reader->pool, item, "start", start->text, start->origin)));
    }
    return DUET_OK;
}

duet_status duet_find_species(duet_reader *reader) {
    duet_node *list = duet_node_find(reader->root, "species");
    if (!list) return DUET_OK;
    DUET_TRY(duet_expect(reader, list, DUET_NODE_LIST, "a list of groups, ( { ... }, { ... } )"));
    if (duet_node_find(reader->root, "scalar"))
        return duet_refuse(reader, duet_node_find(reader->root, "scalar"),
                           "the case has species too; make this one of them, with a name");
    const size_t count = duet_node_count(list);
    if (count < 1 || count > DUET_MOST_LISTED_SPECIES)
        return duet_refuse(reader, list, "has %zu species; give 1 to %d", count, DUET_MOST_LISTED_SPECIES);
    for (duet_node *item = list->first; item; item = item->next) {
        if (reader->spec->species.count == reader->spec->species.own) reader->root->as_scalar = item;
        DUET_TRY(add_name(reader, item));
    }
    return share_start(reader, list);
}

duet_status duet_species_named(const duet_reader *reader, const duet_node *node, const char *name,
                               size_t *index) {
    const duet_case *spec = reader->spec;
    duet_guess guess = {.word = name};
    duet_text names = {0};
    for (*index = 0; *index < duet_species_count(spec); ++*index)
        if (strcasecmp(duet_species_name(spec, *index), name) == 0) return DUET_OK;
    for (size_t i = 0; i < duet_species_count(spec); i++) {
        duet_guess_offer(&guess, duet_species_name(spec, i));
        duet_text_add(&names, "%s%s", i ? ", " : "", duet_species_name(spec, i));
    }
    const char *list = duet_pool_finish(reader->pool, &names);
    if (!list) return DUET_E_MEMORY;
    return duet_refuse(reader, node, "there is no species '%.100s'%s; the case has %s", name,
                       strlen(name) > 2 ? duet_guess_hint(&guess).text : "", list);
}

bool duet_is_by_species(const duet_reader *reader, const duet_key *key, const duet_node *node) {
    return key->by_species && reader->spec->species.count > 0 && node->kind == DUET_NODE_GROUP &&
           !duet_node_find(node, "table") && !duet_node_find(node, "conductivity");
}

duet_status duet_read_by_species(duet_reader *reader, const duet_key *key, duet_node *group,
                                 void *destination) {
    const duet_species_list *species = &reader->spec->species;
    duet_node *members[DUET_MOST_LISTED_SPECIES] = {0};
    for (duet_node *node = group->first; node; node = node->next) {
        size_t index;
        DUET_TRY(duet_species_named(reader, node, node->name, &index));
        if (members[index])
            return duet_refuse(reader, node, "given twice, first at %s; keep one",
                               members[index]->origin.place);
        members[index] = node;
    }
    for (size_t i = 0; i < species->count; i++) {
        if (!members[i]) continue;
        duet_condition another = {0};
        members[i]->name = species->names[i];
        duet_node_remove(members[i]);
        duet_node_append(group, members[i]);
        DUET_TRY(duet_read_value(reader, key, members[i], i == species->own ? destination : &another));
    }
    return duet_join_meanings(reader, group);
}

static duet_status read_one(duet_reader *reader, duet_node *item, void *settings) {
    duet_node *name = duet_node_find(item, "name");
    duet_node_remove(name);
    DUET_TRY(duet_read_group(reader, "scalar", item, settings));
    name->name = "name";
    name->meaning = name->text;
    name->next = item->first;
    item->first = name;
    return duet_join_meanings(reader, item);
}

static duet_status read_species(duet_reader *reader, const duet_key *key, duet_node *list,
                                void *destination) {
    (void)key, (void)destination;
    const duet_key *scalar = reader->keys.first;
    const duet_key_group *group = reader->keys.schema->groups;
    while (strcmp(scalar->name, "scalar") != 0) scalar++;
    while (strcmp(group->keys->name, "scalar") != 0) group++;
    duet_species_list *species = &reader->spec->species;
    size_t i = 0;
    for (duet_node *item = list->first; item; item = item->next, i++) {
        void *settings =
            i == species->own ? scalar->settings : duet_pool_allocate(reader->pool, 1, group->size);
        DUET_TRY(duet_allocated(species->settings[i] = settings));
        DUET_TRY(read_one(reader, item, settings));
    }
    return DUET_OK;
}

const duet_type duet_type_species = {"list of species", .read = read_species};
