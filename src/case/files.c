/* Paths, and input files, whose bytes are part of a case's identity. */
#include "base/path.h"
#include "case/reader.h"
#include "case/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static duet_status make_absolute(duet_pool *pool, const char *path, const char **absolute) {
    char folder[PATH_MAX];
    if (*path != '/' && !getcwd(folder, sizeof folder))
        return duet_fail(pool->err, DUET_E_IO, "cannot find the working directory: %s", strerror(errno));
    *absolute = *path == '/' ? path : duet_pool_keep(pool, duet_path_join(folder, path, pool->err));
    return duet_allocated(*absolute);
}

/* The node keeps the absolute path, so that the case's text can be read from anywhere. */
static duet_status read_path(duet_reader *reader, const duet_key *key, duet_node *node, void *destination) {
    duet_pool *pool = reader->pool;
    const char *name, **path = destination;
    DUET_TRY(duet_type_text.read(reader, key, node, &name));
    const char *slot = node->origin.author == DUET_FROM_DEFAULT ? strstr(name, "<name>") : NULL;
    *path = slot ? duet_pool_format(pool, "%.*s%s", (int)(slot - name), name, reader->spec->name)
                 : duet_pool_keep(pool, duet_path_beside(node->origin.file, name, pool->err));
    if (!*path) return DUET_E_MEMORY;
    return duet_blame(reader, node, make_absolute(pool, *path, &node->text));
}

static duet_status hash_stream(FILE *file, const char *path, uint64_t *hash, duet_error *err) {
    XXH3_state_t *state = XXH3_createState();
    if (!state) return duet_fail(err, DUET_E_MEMORY, "no memory to hash %s", path);
    XXH3_64bits_reset(state);
    char block[1 << 16];
    while (!feof(file) && !ferror(file))
        XXH3_64bits_update(state, block, fread(block, 1, sizeof block, file));
    *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return ferror(file) ? duet_fail(err, DUET_E_IO, "cannot read %s: %s", path, strerror(errno)) : DUET_OK;
}

static duet_status hash_file(const char *path, uint64_t *hash, duet_error *err) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return duet_fail(err, DUET_E_INPUT, "%s is %s; name a file", path,
                         S_ISDIR(info.st_mode) ? "a folder" : "a pipe or a device");
    FILE *file = fopen(path, "rb");
    const int cause = errno;
    if (!file)
        return duet_fail(err, DUET_E_INPUT,
                         "cannot open %s: %s (a path starts from the file that names it, or with --set from "
                         "the working directory)%s",
                         path, strerror(cause), duet_path_advice(path));
    const duet_status status = hash_stream(file, path, hash, err);
    fclose(file);
    return status;
}

static duet_status read_file(duet_reader *reader, const duet_key *key, duet_node *node, void *path) {
    DUET_TRY(read_path(reader, key, node, path));
    uint64_t hash = 0;
    DUET_TRY(duet_blame(reader, node, hash_file(*(const char **)path, &hash, reader->pool->err)));
    node->meaning = duet_pool_format(reader->pool, "xxh3:%016" PRIx64, hash);
    return duet_allocated(node->meaning);
}

const duet_type duet_type_path = {"path", .read = read_path};
const duet_type duet_type_file = {"file", .read = read_file};
