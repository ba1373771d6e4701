#include "store/atomic.h"

#include "base/path.h"
#include "base/text.h"
#include "store/disk.h"
#include "store/h5_driver.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".duet-"
#define TEMPORARY_SUFFIX ".tmp"

/* A file on its way to `path`. */
typedef struct {
    const char *path;
    char *folder;
    char *temporary; /* set while a file of ours has that name */
    int descriptor;
} draft;

/* A handler interrupts the thread that owns this name, so the name cannot be freed under it. */
static _Thread_local const char *_Atomic unfinished;

void duet_abandon_write(void) {
    const char *name = unfinished;
    if (name) unlink(name);
}

static void forget_temporary(draft *file) {
    unfinished = NULL;
    free(file->temporary);
    file->temporary = NULL;
}

bool duet_is_temporary(const char *name) {
    int length = 0;
    sscanf(name, TEMPORARY_PREFIX "%*[0-9]-%*[0-9]" TEMPORARY_SUFFIX "%n", &length);
    return length > 0 && name[length] == '\0';
}

static duet_status begin(draft *file, duet_error *err) {
    struct stat info;
    if (stat(file->path, &info) == 0 && !S_ISREG(info.st_mode))
        return duet_fail(err, DUET_E_IO, "cannot write %s: a folder or a device has that name", file->path);
    if (!(file->folder = duet_path_beside(file->path, ".", err))) return DUET_E_MEMORY;
    for (unsigned attempt = 0;; attempt++) {
        char *name = duet_format(err, "%s/" TEMPORARY_PREFIX "%ld-%u" TEMPORARY_SUFFIX, file->folder,
                                 (long)getpid(), attempt);
        if (!name) return DUET_E_MEMORY;
        file->descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file->descriptor >= 0) {
            unfinished = file->temporary = name;
            return DUET_OK;
        }
        const duet_status status = errno == EEXIST ? DUET_OK : duet_disk_failure("write", file->path, err);
        free(name);
        DUET_TRY(status);
    }
}

static duet_status commit(draft *file, const char *keep_as, duet_error *err) {
    if (fsync(file->descriptor) != 0) return duet_disk_failure("write", file->path, err);
    if (keep_as && rename(file->path, keep_as) != 0) return duet_disk_failure("replace", keep_as, err);
    if (rename(file->temporary, file->path) != 0) return duet_disk_failure("replace", file->path, err);
    forget_temporary(file);
    return duet_sync_folder(file->folder, err);
}

static void end(draft *file) {
    if (file->descriptor >= 0) close(file->descriptor);
    if (file->temporary) unlink(file->temporary);
    forget_temporary(file);
    free(file->folder);
}

duet_status duet_write_atomically(const char *path, const void *bytes, size_t size, duet_error *err) {
    draft file = {.path = path, .descriptor = -1};
    duet_status status = begin(&file, err);
    if (status == DUET_OK && !duet_write_at(file.descriptor, 0, bytes, size))
        status = duet_disk_failure("write", path, err);
    if (status == DUET_OK) status = commit(&file, NULL, err);
    end(&file);
    return status;
}

duet_status duet_write_text_and_free(const char *folder, const char *name, char *text, duet_error *err) {
    char *path = duet_path_join(folder, name, err);
    const duet_status status =
        text && path ? duet_write_atomically(path, text, strlen(text), err) : DUET_E_MEMORY;
    free(text);
    free(path);
    return status;
}

duet_status duet_write_stream_atomically(const char *path, duet_stream_filler fill, void *context,
                                         duet_error *err) {
    draft file = {.path = path, .descriptor = -1};
    FILE *stream = NULL;
    duet_status status = begin(&file, err);
    if (status == DUET_OK && !(stream = fdopen(file.descriptor, "wb")))
        status = duet_disk_failure("write", path, err);
    if (status == DUET_OK) status = fill(stream, context, err);
    if (status == DUET_OK && (fflush(stream) != 0 || ferror(stream)))
        status = duet_disk_failure("write", path, err);
    if (status == DUET_OK) status = commit(&file, NULL, err);
    if (stream) {
        fclose(stream);
        file.descriptor = -1;
    }
    end(&file);
    return status;
}

duet_status duet_write_hdf5_atomically(const char *path, const char *keep_as, duet_h5_filler fill,
                                       const void *context, duet_error *err) {
    draft file = {.path = path, .descriptor = -1};
    duet_status status = begin(&file, err);
    if (status == DUET_OK) status = duet_h5_write_through(file.descriptor, path, fill, context, err);
    if (status == DUET_OK) status = commit(&file, keep_as, err);
    end(&file);
    return status;
}
