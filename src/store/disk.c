#include "store/disk.h"

#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

duet_status duet_disk_failure(const char *verb, const char *path, duet_error *err) {
    return duet_fail(err, DUET_E_IO, "cannot %s %s: %s", verb, path, strerror(errno));
}

bool duet_write_at(int descriptor, off_t offset, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pwrite(descriptor, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

duet_status duet_sync_folder(const char *folder, duet_error *err) {
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return duet_disk_failure("open", folder, err);
    const bool synced =
        fsync(descriptor) == 0 || errno == EINVAL; /* some file systems cannot sync a folder */
    const duet_status status = synced ? DUET_OK : duet_disk_failure("sync", folder, err);
    close(descriptor);
    return status;
}

static duet_status make_one_folder(const char *folder, duet_error *err) {
    struct stat info;
    if (mkdir(folder, 0777) == 0) return DUET_OK;
    const int cause = errno;
    if (stat(folder, &info) == 0 && S_ISDIR(info.st_mode)) return DUET_OK;
    return duet_fail(err, DUET_E_IO, "cannot create the folder %s: %s", folder,
                     cause == EEXIST ? "a file has that name" : strerror(cause));
}

duet_status duet_make_folder(const char *folder, duet_error *err) {
    char *path = duet_format(err, "%s", folder);
    if (!path) return DUET_E_MEMORY;
    duet_status status = DUET_OK;
    for (char *at = path; *at && status == DUET_OK; at++) {
        if (*at != '/' || at == path) continue;
        *at = '\0';
        status = make_one_folder(path, err);
        *at = '/';
    }
    free(path);
    return status == DUET_OK ? make_one_folder(folder, err) : status;
}

duet_status duet_make_temporary_folder(const char *stem, char **folder, duet_error *err) {
    const char *variable = getenv("TMPDIR"), *parent = variable && *variable ? variable : "/tmp";
    *folder = duet_format(err, "%s/%s-XXXXXX", parent, stem);
    if (!*folder) return DUET_E_MEMORY;
    if (mkdtemp(*folder)) return DUET_OK;
    const duet_status status = duet_disk_failure("make a temporary folder in", parent, err);
    free(*folder);
    *folder = NULL;
    return status;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

duet_status duet_remove_tree(const char *folder, duet_error *err) {
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0
               ? DUET_OK
               : duet_disk_failure("remove", folder, err);
}

double duet_disk_free(const char *folder) {
    duet_error ignored;
    char *copy = duet_format(&ignored, "%s", folder), *path = copy;
    while (path && !duet_path_exists(path) && strcmp(path, ".") != 0) path = dirname(path);
    struct statvfs disk;
    const bool known = path && statvfs(path, &disk) == 0 && disk.f_blocks > 0;
    free(copy);
    return known ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

duet_status duet_remove_file(const char *folder, const char *name, duet_error *err) {
    char *path = duet_path_join(folder, name, err);
    if (!path) return DUET_E_MEMORY;
    const duet_status status =
        unlink(path) == 0 || errno == ENOENT ? DUET_OK : duet_disk_failure("remove", path, err);
    free(path);
    return status;
}

duet_status duet_visit_folder(const char *folder, const char *subfolder,
                              duet_status (*visit)(void *context, const char *path, const char *name,
                                                   duet_error *err),
                              void *context, duet_error *err) {
    char *path = duet_path_join(folder, subfolder, err);
    if (!path) return DUET_E_MEMORY;
    duet_status status = DUET_OK;
    DIR *listing = opendir(path);
    if (!listing && errno != ENOENT && errno != ENOTDIR) status = duet_disk_failure("list", path, err);
    while (listing && status == DUET_OK) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry && errno == 0) break;
        status = entry ? visit(context, path, entry->d_name, err) : duet_disk_failure("list", path, err);
    }
    if (listing) closedir(listing);
    free(path);
    return status;
}
