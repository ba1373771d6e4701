#include "case/case.h"

#include "base/c_locale.h"
#include "base/memory.h"
#include "base/path.h"
#include "case/reader.h"
#include "case/record.h"
#include "case/schema.h"
#include "case/species.h"
#include "case/spelling.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct duet_case_storage {
    duet_case spec;
    duet_pool pool;
    duet_node *root;
    const char *file_text, **overrides; /* as they came, for duet_case_vary_with */
    size_t override_count;
    struct {
        const char *group; /* as the model's own table has it */
        const void *values;
    } settings[DUET_MOST_MODELS];
};

static duet_status keep_source(struct duet_case_storage *storage, const char *text,
                               const duet_case_source *source) {
    duet_pool *pool = &storage->pool;
    storage->file_text = duet_pool_format(pool, "%s", text);
    storage->overrides = duet_pool_allocate(pool, source->override_count, sizeof *storage->overrides);
    if (!storage->file_text || !storage->overrides) return DUET_E_MEMORY;
    for (size_t i = 0; i < source->override_count; i++)
        DUET_TRY(duet_allocated(storage->overrides[i] = duet_pool_format(pool, "%s", source->overrides[i])));
    storage->override_count = source->override_count;
    return DUET_OK;
}

static duet_status apply_overrides(struct duet_case_storage *storage, const struct duet_case_storage *from,
                                   const duet_node *blamed) {
    for (size_t i = 0; i < from->override_count; i++)
        DUET_TRY(duet_tree_override(&storage->pool, storage->root, from->overrides[i], blamed));
    return DUET_OK;
}

static duet_status build_tree(struct duet_case_storage *storage, const duet_case_source *source) {
    duet_pool *pool = &storage->pool;
    duet_case *spec = &storage->spec;
    spec->path = duet_pool_format(pool, "%s", source->path ? source->path : "case");
    if (!spec->path) return DUET_E_MEMORY;
    spec->name = duet_pool_keep(pool, duet_path_stem(spec->path, pool->err));
    char *text = source->text ? duet_pool_format(pool, "%s", source->text) : NULL;
    if (!source->text) DUET_TRY(duet_read_text(pool, spec->path, DUET_LARGEST_CASE, &text));
    if (!spec->name || !text) return DUET_E_MEMORY;
    DUET_TRY(keep_source(storage, text, source));
    duet_tidy_text(text);
    DUET_TRY(duet_tree_parse(pool, spec->path, text, &storage->root));
    if (spec->original) DUET_TRY(apply_overrides(storage, spec->original->storage, NULL));
    return apply_overrides(storage, storage, spec->original ? spec->original->storage->root : NULL);
}

static duet_status read_tree(struct duet_case_storage *storage, const duet_schema *schema,
                             const duet_case_source *source, duet_notes *notes) {
    duet_case *spec = &storage->spec;
    duet_reader reader = {
        .pool = &storage->pool, .spec = spec, .root = storage->root, .notes = notes, .source = source};
    reader.keys.schema = schema;
    DUET_TRY(duet_find_species(&reader));
    DUET_TRY(duet_join_keys(schema, &spec->species, reader.pool, &reader.keys));
    size_t count = 0;
    for (const duet_key *key = reader.keys.first; key != reader.keys.end; key++) {
        if (!key->settings) continue;
        storage->settings[count].group = key->name;
        storage->settings[count++].values = key->settings;
    }
    DUET_TRY(duet_read_group(&reader, "", reader.root, spec));
    spec->si = duet_is_in_si(&reader);
    spec->flow.per_density = spec->si && !duet_case_has(spec, "flow.density");
    if (spec->geometry.pixel > 0) spec->lattice.dx = spec->geometry.pixel / (double)spec->geometry.refine;
    DUET_TRY(duet_check_case(&reader));
    spec->text = duet_record_text(reader.pool, reader.root);
    spec->identity = duet_record_identity(reader.pool, reader.keys, reader.root);
    return spec->text && spec->identity ? DUET_OK : DUET_E_MEMORY;
}

static duet_status load_species(const duet_schema *schema, const duet_case *original,
                                const duet_case_source *source, size_t species, duet_notes *notes,
                                duet_case **out, duet_error *err) {
    DUET_IN_C_LOCALE;
    static pthread_mutex_t reading =
        PTHREAD_MUTEX_INITIALIZER; /* muParser's C interface has static buffers */
    if (!source->path && !source->text) return duet_fail(err, DUET_E_INPUT, "a case needs a path or a text.");
    struct duet_case_storage *storage = duet_allocate(1, sizeof *storage, "the case", err);
    if (!storage) return DUET_E_MEMORY;
    storage->spec.storage = storage;
    storage->spec.original = original;
    storage->spec.species.own = species;
    storage->pool.err = err;
    pthread_mutex_lock(&reading);
    duet_status status = build_tree(storage, source);
    if (status == DUET_OK) status = read_tree(storage, schema, source, notes);
    pthread_mutex_unlock(&reading);
    storage->pool.err = NULL;
    if (status == DUET_OK)
        *out = &storage->spec;
    else
        duet_case_free(&storage->spec);
    return status;
}

/* The file is read only once. */
static duet_status load(const duet_schema *schema, const duet_case *original, const duet_case_source *source,
                        duet_notes *notes, duet_case **out, duet_error *err) {
    duet_case *first;
    DUET_TRY(load_species(schema, original, source, 0, notes, &first, err));
    duet_case_source again = *source;
    again.text = first->storage->file_text;
    duet_status status = DUET_OK;
    for (duet_case *last = first; status == DUET_OK && last->species.own + 1 < first->species.count;
         last = last->species.next)
        status =
            load_species(schema, original, &again, last->species.own + 1, notes, &last->species.next, err);
    if (status == DUET_OK)
        *out = first;
    else
        duet_case_free(first);
    return status;
}

duet_status duet_case_load_with(const duet_schema *schema, const duet_case_source *source, duet_notes *notes,
                                duet_case **out, duet_error *err) {
    return load(schema, NULL, source, notes, out, err);
}

duet_status duet_case_vary_with(const duet_schema *schema, const duet_case *original,
                                duet_case_source changes, duet_case **out, duet_error *err) {
    duet_notes repeated = {0};
    changes.path = original->path;
    changes.text = original->storage->file_text;
    return load(schema, original, &changes, &repeated, out, err);
}

void duet_case_free(duet_case *spec) {
    if (!spec) return;
    duet_case_free(spec->species.next);
    duet_pool_free(&spec->storage->pool);
    free(spec->storage);
}

bool duet_case_has(const duet_case *spec, const char *key) {
    return spec->storage && duet_node_given(spec->storage->root, key);
}

const char *duet_case_where(const duet_case *spec, const char *key) {
    return spec->storage ? duet_node_nearest(spec->storage->root, key)->origin.place : spec->path;
}

bool duet_case_uses(const duet_case *spec, const char *group) {
    const duet_node *node = duet_node_given(spec->storage->root, group);
    return node && (node->meaning ? strcmp(node->meaning, "{}") != 0 : node->first != NULL);
}

const void *duet_case_settings(const duet_case *spec, const duet_key *keys) {
    size_t i = 0;
    while (spec->storage->settings[i].group != keys->name) i++;
    return spec->storage->settings[i].values;
}

duet_status duet_case_check_end(const duet_case *spec, duet_error *err) {
    if (duet_case_has(spec, "run.steps") || duet_case_has(spec, "run.time") ||
        duet_case_has(spec, "run.steady"))
        return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s: nothing says where to stop; give run.steps, run.time or run.steady",
                     duet_node_label(duet_node_find(spec->storage->root, "run")).text);
}
