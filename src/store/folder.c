#include "store/folder.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "store/atomic.h"
#include "store/catalog.h"
#include "store/disk.h"
#include "store/format.h"
#include "store/h5_data.h"
#include "store/images.h"
#include "store/names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

struct duet_folder {
    char *path;
    int descriptor; /* holds the lock */
};

/* In the order of removal, which the frame files follow. A kill part-way then leaves neither a checkpoint
 * without its output nor output without an identity. */
static const struct {
    const char *name;
    const char *content; /* NULL if it carries no identity */
} own_files[] = {
    {DUET_PREVIOUS_CHECKPOINT_NAME, DUET_CONTENT_CHECKPOINT},
    {DUET_CHECKPOINT_NAME, DUET_CONTENT_CHECKPOINT},
    {DUET_SUMMARY_NAME, NULL},
    {DUET_FINAL_PICTURE_NAME, NULL},
    {DUET_SERIES_NAME, NULL},
    {DUET_XDMF_NAME, NULL},
    {DUET_RESULT_NAME, DUET_CONTENT_RESULT},
};

static duet_status lock(duet_folder *folder, duet_error *err) {
    folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor < 0) return duet_disk_failure("open", folder->path, err);
    /* Any other failure means a file system without locks, as on some clusters, where runs must still work.
     */
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return duet_fail(
            err, DUET_E_IO,
            "another run is writing to %s. Wait for it to end, or choose another folder with --output",
            folder->path);
    return DUET_OK;
}

static duet_status remove_if_temporary(void *context, const char *path, const char *name, duet_error *err) {
    (void)context;
    return duet_is_temporary(name) ? duet_remove_file(path, name, err) : DUET_OK;
}

static duet_status take_over(duet_folder *folder, duet_error *err) {
    static const char *const subfolders[] = {"", DUET_FIELDS_FOLDER, DUET_IMAGES_FOLDER};
    DUET_TRY(duet_make_folder(folder->path, err));
    DUET_TRY(lock(folder, err));
    for (size_t i = 0; i < DUET_COUNT(subfolders); i++)
        DUET_TRY(duet_visit_folder(folder->path, subfolders[i], remove_if_temporary, NULL, err));
    return DUET_OK;
}

duet_status duet_folder_open(const char *path, duet_folder **out, duet_error *err) {
    duet_folder *folder = duet_allocate(1, sizeof *folder, "the output folder", err);
    if (!folder) return DUET_E_MEMORY;
    *folder = (duet_folder){duet_format(err, "%s", path), -1};
    const duet_status status = folder->path ? take_over(folder, err) : DUET_E_MEMORY;
    if (status == DUET_OK)
        *out = folder;
    else
        duet_folder_close(folder);
    return status;
}

void duet_folder_close(duet_folder *folder) {
    if (!folder) return;
    if (folder->descriptor >= 0) close(folder->descriptor);
    free(folder->path);
    free(folder);
}

bool duet_is_own_report(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    char start[1024] = "";
    const bool own = read(descriptor, start, sizeof start - 1) > 0 && strstr(start, DUET_REPORT_MARK);
    close(descriptor);
    return own;
}

duet_status duet_folder_clear(duet_folder *folder, duet_error *err) {
    char *report = duet_path_join(folder->path, DUET_REPORT_NAME, err);
    if (!report) return DUET_E_MEMORY;
    const bool has_report = duet_is_own_report(report);
    free(report);
    if (has_report) DUET_TRY(duet_remove_file(folder->path, DUET_REPORT_NAME, err));
    DUET_TRY(duet_images_drop(folder->path, 0, err));
    for (size_t i = 0; i < DUET_COUNT(own_files); i++)
        DUET_TRY(duet_remove_file(folder->path, own_files[i].name, err));
    DUET_TRY(duet_catalog_remove_others(&(duet_catalog){0}, folder->path, err));
    /* These stay if the user has files in them. */
    unlinkat(folder->descriptor, DUET_FIELDS_FOLDER, AT_REMOVEDIR);
    unlinkat(folder->descriptor, DUET_IMAGES_FOLDER, AT_REMOVEDIR);
    return duet_sync_folder(folder->path, err);
}

typedef struct {
    const char *folder;
    char *identity;
    bool occupied, explained;
    duet_error obstacle; /* why the first file with one of Duet's names gave no identity */
} identity_search;

static void search_file(identity_search *search, const char *name, const char *content) {
    if (search->identity) return;
    duet_error cause;
    char *path = duet_path_join(search->folder, name, &cause);
    if (!path || duet_path_exists(path)) {
        if (content) {
            duet_h5 file;
            duet_open_with_header(&file, search->folder, name, content);
            search->identity = duet_h5_get_text(&file, "identity");
            duet_h5_close(&file, search->explained ? NULL : &search->obstacle);
            search->explained = true;
        } else if (!search->occupied) {
            duet_error_set(&search->obstacle, "it has a %s, but no result", name);
        }
        search->occupied = true;
    }
    free(path);
}

duet_status duet_folder_identity(const char *path, char **identity, duet_error *err) {
    identity_search search = {.folder = path};
    duet_catalog catalog = {0};
    const duet_status status = duet_catalog_list_files(&catalog, path, err);
    /* Frame files and checkpoints come before result.h5, whose copy has no checksum. */
    for (size_t i = 0; status == DUET_OK && i < catalog.file_count; i++)
        search_file(&search, duet_frame_file_name(&catalog.files[i]).text, DUET_CONTENT_FRAMES);
    for (size_t i = 0; status == DUET_OK && i < DUET_COUNT(own_files); i++)
        search_file(&search, own_files[i].name, own_files[i].content);
    duet_catalog_free(&catalog);
    *identity = search.identity;
    if (search.identity || !search.occupied) return status;
    return duet_fail(err, DUET_E_INPUT,
                     "cannot tell which case %s holds: %s. Choose another folder with --output, or replace "
                     "these files with --overwrite",
                     path, search.obstacle.message);
}
