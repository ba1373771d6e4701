#include "case/case.h"

#include "base/memory.h"
#include "base/path.h"
#include "case/reader.h"
#include "case/record.h"
#include "case/spelling.h"

#include <stdlib.h>
#include <string.h>

struct duet_case_storage {
    duet_case spec;
    duet_pool pool;
    duet_node *root;
};

static duet_status build_tree(struct duet_case_storage *storage, const char *path, const char *text,
                              const char *const *overrides, size_t override_count) {
    duet_pool *pool = &storage->pool;
    duet_case *spec = &storage->spec;
    spec->path = duet_pool_format(pool, "%s", path);
    spec->name = duet_pool_keep(pool, duet_path_stem(path, pool->err));
    char *tidy = duet_pool_format(pool, "%s", text);
    if (!spec->path || !spec->name || !tidy) return DUET_E_MEMORY;
    duet_tidy_text(tidy);
    DUET_TRY(duet_tree_parse(pool, spec->path, tidy, &storage->root));
    for (size_t i = 0; i < override_count; i++)
        DUET_TRY(duet_tree_override(pool, storage->root, overrides[i]));
    return DUET_OK;
}

static duet_status read_tree(struct duet_case_storage *storage, duet_notes *notes) {
    duet_case *spec = &storage->spec;
    duet_reader reader = {.pool = &storage->pool, .spec = spec, .root = storage->root, .notes = notes};
    DUET_TRY(duet_read_group(&reader, "", reader.root, spec));
    const duet_node *medium = duet_node_given(reader.root, "medium");
    spec->si = duet_case_has(spec, "lattice.dx");
    spec->has_scalar = duet_case_has(spec, "scalar");
    spec->has_shan_chen = duet_case_has(spec, "shan_chen");
    spec->has_second_fluid = duet_case_has(spec, "second_fluid");
    spec->geometry.stepped = spec->has_two_fluids = spec->has_second_fluid || spec->has_shan_chen;
    spec->has_medium = medium && strcmp(medium->meaning, "{}") != 0; /* all defaults is open fluid */
    DUET_TRY(duet_check_case(&reader));
    spec->text = duet_record_text(reader.pool, reader.root);
    spec->identity = duet_record_identity(reader.pool, reader.root);
    return spec->text && spec->identity ? DUET_OK : DUET_E_MEMORY;
}

duet_status duet_case_parse(const char *path, const char *text, const char *const *overrides,
                            size_t override_count, duet_case **out, duet_notes *notes, duet_error *err) {
    struct duet_case_storage *storage = duet_allocate(1, sizeof *storage, "the case", err);
    if (!storage) return DUET_E_MEMORY;
    storage->spec.storage = storage;
    storage->pool.err = err;
    duet_status status = build_tree(storage, path, text, overrides, override_count);
    if (status == DUET_OK) status = read_tree(storage, notes);
    storage->pool.err = NULL;
    if (status == DUET_OK)
        *out = &storage->spec;
    else
        duet_case_free(&storage->spec);
    return status;
}

duet_status duet_case_read(const char *path, const char *const *overrides, size_t override_count,
                           duet_case **out, duet_notes *notes, duet_error *err) {
    duet_pool pool = {.err = err};
    char *text;
    duet_status status = duet_read_text(&pool, path, DUET_LARGEST_CASE, &text);
    if (status == DUET_OK) status = duet_case_parse(path, text, overrides, override_count, out, notes, err);
    duet_pool_free(&pool);
    return status;
}

void duet_case_free(duet_case *spec) {
    if (!spec) return;
    duet_pool_free(&spec->storage->pool);
    free(spec->storage);
}

bool duet_case_has(const duet_case *spec, const char *key) {
    return spec->storage && duet_node_given(spec->storage->root, key);
}

const char *duet_case_where(const duet_case *spec, const char *key) {
    return spec->storage ? duet_node_nearest(spec->storage->root, key)->origin.place : spec->path;
}
