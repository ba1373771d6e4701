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
#include "store/lock.h"
#include "store/migrate.h"
#include "store/names.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct duet_folder {
    char *path;
    duet_lock lock;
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
    {DUET_CURVES_PICTURE_NAME, NULL},
    {DUET_CURVES_NAME, NULL},
    {DUET_SERIES_NAME, NULL},
    {DUET_XDMF_NAME, NULL},
    {DUET_RESULT_NAME, DUET_CONTENT_RESULT},
};

static duet_status remove_if_temporary(void *context, const char *path, const char *name, duet_error *err) {
    (void)context;
    return duet_is_temporary(name) ? duet_remove_file(path, name, err) : DUET_OK;
}

static duet_status take_over(duet_folder *folder, duet_error *err) {
    static const char *const subfolders[] = {"", DUET_FIELDS_FOLDER, DUET_IMAGES_FOLDER};
    DUET_TRY(duet_make_folder(folder->path, err));
    DUET_TRY(duet_lock_folder(folder->path, &folder->lock, err));
    for (size_t i = 0; i < DUET_COUNT(subfolders); i++)
        DUET_TRY(duet_visit_folder(folder->path, subfolders[i], remove_if_temporary, NULL, err));
    return DUET_OK;
}

duet_status duet_folder_open(const char *path, duet_folder **out, duet_error *err) {
    duet_folder *folder = duet_allocate(1, sizeof *folder, "the output folder", err);
    if (!folder) return DUET_E_MEMORY;
    folder->path = duet_format(err, "%s", path);
    const duet_status status = folder->path ? take_over(folder, err) : DUET_E_MEMORY;
    if (status == DUET_OK)
        *out = folder;
    else
        duet_folder_close(folder);
    return status;
}

void duet_folder_close(duet_folder *folder) {
    if (!folder) return;
    duet_unlock(&folder->lock);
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

/* It stays if the user has files in it. */
static void remove_subfolder(const char *folder, const char *name) {
    duet_error ignored;
    char *path = duet_path_join(folder, name, &ignored);
    if (path) rmdir(path);
    free(path);
}

/* The result's identity names any species, unless it is too damaged to have one. */
static duet_status drop_all_images(const char *folder, duet_error *err) {
    char *images = duet_path_join(folder, DUET_IMAGES_FOLDER, err);
    if (!images) return DUET_E_MEMORY;
    duet_folder_contents held = {0};
    duet_status status = duet_path_exists(images) ? duet_folder_look(folder, &held, err) : DUET_OK;
    if (status != DUET_E_MEMORY) status = duet_images_drop(folder, held.identity, 0, err);
    duet_folder_contents_free(&held);
    free(images);
    return status;
}

duet_status duet_folder_clear(duet_folder *folder, duet_error *err) {
    char *report = duet_path_join(folder->path, DUET_REPORT_NAME, err);
    if (!report) return DUET_E_MEMORY;
    const bool has_report = duet_is_own_report(report);
    free(report);
    if (has_report) DUET_TRY(duet_remove_file(folder->path, DUET_REPORT_NAME, err));
    DUET_TRY(drop_all_images(folder->path, err));
    for (size_t i = 0; i < DUET_COUNT(own_files); i++)
        DUET_TRY(duet_remove_file(folder->path, own_files[i].name, err));
    DUET_TRY(duet_catalog_remove_others(&(duet_catalog){0}, folder->path, err));
    remove_subfolder(folder->path, DUET_FIELDS_FOLDER);
    remove_subfolder(folder->path, DUET_IMAGES_FOLDER);
    return duet_sync_folder(folder->path, err);
}

static bool is_own_name(const char *name) {
    for (size_t i = 0; i < DUET_COUNT(own_files); i++)
        if (strcmp(name, own_files[i].name) == 0) return true;
    return false;
}

duet_status duet_folder_owning(const char *path, char **folder, duet_error *err) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    duet_frame_file frames;
    uint64_t step;
    const char *subfolder = duet_parse_frame_file_name(name, &frames) ? "../" DUET_FIELDS_FOLDER
                            : duet_is_image_name(name, &step)         ? "../" DUET_IMAGES_FOLDER
                            : is_own_name(name)                       ? "."
                                                                      : NULL;
    *folder = NULL;
    if (!subfolder) return DUET_OK;
    char *parent = duet_path_beside(path, ".", err), *expected = duet_path_beside(path, subfolder, err);
    const bool owned = parent && expected && duet_same_file(parent, expected);
    if (owned) *folder = duet_path_beside(path, is_own_name(name) ? "." : "..", err);
    const duet_status status = parent && expected && (*folder || !owned) ? DUET_OK : DUET_E_MEMORY;
    free(parent);
    free(expected);
    return status;
}

typedef struct {
    const char *folder;
    char *identity, *case_text;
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
            free(search->case_text);
            search->case_text = duet_h5_get_text(&file, "case");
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

duet_status duet_folder_look(const char *path, duet_folder_contents *out, duet_error *err) {
    identity_search search = {.folder = path};
    duet_catalog catalog = {0};
    const duet_status status = duet_catalog_list_files(&catalog, path, err);
    /* Frame files and checkpoints come before result.h5, whose copy has no checksum. */
    for (size_t i = 0; status == DUET_OK && i < catalog.file_count; i++)
        search_file(&search, duet_frame_file_name(&catalog.files[i]).text, DUET_CONTENT_FRAMES);
    for (size_t i = 0; status == DUET_OK && i < DUET_COUNT(own_files); i++)
        search_file(&search, own_files[i].name, own_files[i].content);
    *out = (duet_folder_contents){.identity = search.identity, .case_text = search.case_text};
    if (catalog.file_count > 0) out->last_frame = catalog.files[catalog.file_count - 1].last_step;
    duet_catalog_free(&catalog);
    if (search.identity)
        return (out->migrated_identity = duet_migrated_identity(search.identity, search.case_text, err))
                   ? DUET_OK
                   : DUET_E_MEMORY;
    if (!search.occupied) return status;
    return duet_fail(err, DUET_E_INPUT,
                     "cannot tell which case %s holds: %s. Choose another folder with --output, or replace "
                     "these files with --overwrite",
                     path, search.obstacle.message);
}

void duet_folder_contents_free(duet_folder_contents *contents) {
    free(contents->identity);
    free(contents->migrated_identity);
    free(contents->case_text);
    *contents = (duet_folder_contents){0};
}
