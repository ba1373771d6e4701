/* What must hold between the keys of a case, beyond what the key table states. */
#include "case/reader.h"
#include "case/schema.h"
#include "case/spelling.h"

#include <stdlib.h>
#include <string.h>

static duet_node *given(const duet_reader *reader, const char *key) {
    return duet_node_given(reader->root, key);
}

bool duet_is_in_si(const duet_reader *reader) {
    return given(reader, "lattice.dx") || given(reader, "geometry.pixel");
}

static duet_status check_lattice(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    if (!given(reader, "lattice.size") && !spec->geometry.image)
        return duet_refuse(reader, duet_node_find(reader->root, "lattice"),
                           "the domain has no size; give lattice.size = [nx, ny], or geometry.image");
    if (given(reader, "lattice.dx") && given(reader, "geometry.pixel"))
        return duet_refuse(reader, given(reader, "geometry.pixel"),
                           "this and lattice.dx both give the size of a cell; keep one");
    duet_node *dt = given(reader, "lattice.dt");
    if (dt && !spec->si) {
        if (spec->lattice.dt != 1)
            return duet_refuse(reader, dt,
                               "is %s, but without lattice.dx the case is in lattice units, where it is 1; "
                               "give lattice.dx too, or remove lattice.dt",
                               dt->meaning);
        dt->is_default = true;
    }
    /* A result goes on in the precision of its checkpoint, so single and auto are one case. */
    if (spec->lattice.precision == DUET_SINGLE) given(reader, "lattice.precision")->is_default = true;
    const duet_node *crop = given(reader, "geometry.crop");
    if (crop && !(spec->geometry.crop[2] && spec->geometry.crop[3]))
        return duet_refuse(reader, crop, "%s keeps no pixels; write [x, y, width, height]", crop->meaning);
    return DUET_OK;
}

typedef struct {
    const char *name, *where;
    size_t index;
} named;

/* Counts through the shapes, the probes and the wells. */
static named named_item(const duet_case *spec, size_t index) {
    if (index < spec->geometry.shape_count)
        return (named){spec->geometry.shapes[index].name, spec->geometry.shapes[index].where, index};
    const size_t probe = index - spec->geometry.shape_count, well = probe - spec->probe_count;
    return probe < spec->probe_count ? (named){spec->probes[probe].name, spec->probes[probe].where, index}
                                     : (named){spec->wells[well].name, spec->wells[well].where, index};
}

static int by_name(const void *a, const void *b) {
    const named *left = a, *right = b;
    const int order = strcmp(left->name, right->name);
    return order ? order : (left->index > right->index) - (left->index < right->index);
}

static duet_status check_names(const duet_case *spec, duet_pool *pool) {
    const size_t total = spec->geometry.shape_count + spec->probe_count + spec->well_count;
    named *items = duet_pool_allocate(pool, total, sizeof *items);
    if (!items) return DUET_E_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < total; i++)
        if (named_item(spec, i).name) items[count++] = named_item(spec, i);
    qsort(items, count, sizeof *items, by_name);
    for (size_t i = 1; i < count; i++)
        if (strcmp(items[i - 1].name, items[i].name) == 0)
            return duet_fail(pool->err, DUET_E_INPUT, "%s: the name '%s' is already taken (%s); pick another",
                             items[i].where, items[i].name, items[i - 1].where);
    return DUET_OK;
}

void duet_warn_if_idle(const duet_reader *reader, const char *key, bool idle, const char *reason) {
    const duet_node *node = given(reader, key);
    if (idle && node && !node->is_default)
        duet_note(reader->notes, DUET_WARNING, "%s: has no effect, since %s", duet_node_label(node).text,
                  reason);
}

/* Any name is a valid constant, so nothing else would catch a misspelt one in --set. */
static void warn_of_idle_constants(const duet_reader *reader) {
    const duet_node *group = given(reader, "constants");
    const duet_constants *constants = &reader->constants;
    size_t index = 0;
    for (const duet_node *node = group ? group->first : NULL; node; node = node->next, index++) {
        if (node->origin.author != DUET_FROM_OVERRIDE || constants->items[index].used) continue;
        duet_guess guess = {.word = node->name};
        for (size_t i = 0; i < constants->count; i++)
            if (constants->items[i].used) duet_guess_offer(&guess, constants->items[i].name);
        duet_note(reader->notes, DUET_WARNING, "%s: has no effect, since no expression uses %s%s",
                  duet_node_label(node).text, node->name, duet_guess_hint(&guess).text);
    }
}

duet_status duet_check_case(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    DUET_TRY(check_lattice(reader));
    DUET_TRY(reader->keys.schema->check(reader));
    DUET_TRY(check_names(spec, reader->pool));
    duet_warn_if_idle(reader, "geometry.threshold", spec->geometry.solid.kind == DUET_SOLID_LISTED,
                      "geometry.solid lists the solid pixels");
    warn_of_idle_constants(reader);
    return DUET_OK;
}

duet_status duet_refuse_barred(const duet_reader *reader, const duet_barred_key *keys, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (keys[i].present) return duet_refuse(reader, given(reader, keys[i].key), "%s", keys[i].rule);
    return DUET_OK;
}
