#include "base/path.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *last_component(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *duet_path_join(const char *folder, const char *name, duet_error *err) {
    return duet_format(err, "%s%s%s", folder, *last_component(folder) ? "/" : "", name);
}

char *duet_path_beside(const char *naming_file, const char *name, duet_error *err) {
    const int folder_length = name[0] == '/' ? 0 : (int)(last_component(naming_file) - naming_file);
    return duet_format(err, "%.*s%s", folder_length, naming_file, name);
}

char *duet_path_stem(const char *path, duet_error *err) {
    const char *name = last_component(path), *dot = strrchr(name, '.');
    return duet_format(err, "%.*s", (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)), name);
}

bool duet_path_exists(const char *path) { return access(path, F_OK) == 0; }

bool duet_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool duet_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool duet_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

duet_status duet_read_file(const char *path, size_t limit, char **bytes, size_t *size, duet_error *err) {
    FILE *file = fopen(path, "rb");
    if (!file) return duet_fail(err, DUET_E_INPUT, "cannot open %s: %s", path, strerror(errno));
    struct stat info;
    const bool too_large =
        fstat(fileno(file), &info) == 0 && S_ISREG(info.st_mode) && (size_t)info.st_size > limit;
    duet_text text = {0};
    char block[1 << 16];
    size_t count;
    while (!too_large && text.length <= limit && !text.failed &&
           (count = fread(block, 1, sizeof block, file)) > 0)
        duet_text_add_bytes(&text, block, count);

    duet_status status = DUET_OK;
    if (ferror(file))
        status = duet_fail(err, errno == EISDIR ? DUET_E_INPUT : DUET_E_IO, "cannot read %s: %s", path,
                           strerror(errno));
    else if (too_large || text.length > limit)
        status = duet_fail(err, DUET_E_INPUT, "%s is larger than the limit of %s", path,
                           duet_byte_count((double)limit).text);
    fclose(file);
    if (status != DUET_OK) {
        free(text.data);
        return status;
    }
    *size = text.length;
    *bytes = duet_text_finish(&text, err);
    return *bytes ? DUET_OK : DUET_E_MEMORY;
}
