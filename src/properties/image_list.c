#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for versionsort */
#include "properties/image_list.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A scan's folder holds logs and tables too. */
static const char *const ENDINGS[] = {".png", ".tif", ".tiff", ".bmp", ".pgm", ".pbm", ".ppm",
                                      ".pnm", ".jpg", ".jpeg", ".svg", ".npy", ".raw"};

static bool is_image_name(const char *name) {
    for (size_t i = 0; i < DUET_COUNT(ENDINGS); i++)
        if (duet_has_extension(name, ENDINGS[i])) return true;
    return false;
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

/* Takes the path, which is NULL if memory ran out. */
static duet_status append(duet_image_list *list, char *path, duet_error *err) {
    char **paths = path ? duet_grow(list->paths, list->count, &list->capacity, sizeof *paths, err) : NULL;
    if (!paths) {
        free(path);
        return DUET_E_MEMORY;
    }
    list->paths = paths;
    paths[list->count++] = path;
    return DUET_OK;
}

static duet_status add_folder(duet_image_list *list, const char *folder, duet_notes *notes, duet_error *err) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0) return duet_fail(err, DUET_E_INPUT, "cannot list %s: %s", folder, strerror(errno));
    const size_t before = list->count;
    duet_status status = DUET_OK;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!is_image_name(name))
            duet_note(notes, DUET_NOTE, "%s: %s is left out, since its name is not an image's.", folder,
                      name);
        else if (status == DUET_OK)
            status = append(list, duet_path_join(folder, name, err), err);
        free(entries[i]);
    }
    free(entries);
    if (status != DUET_OK || list->count > before) return status;
    return duet_fail(
        err, DUET_E_INPUT,
        "the folder %s has no file that ends like an image, in .png or .tif for example. Name the "
        "files themselves.",
        folder);
}

duet_status duet_image_list_add(duet_image_list *list, const char *path, duet_notes *notes, duet_error *err) {
    return duet_is_folder(path) ? add_folder(list, path, notes, err)
                                : append(list, duet_format(err, "%s", path), err);
}

void duet_image_list_free(duet_image_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->paths[i]);
    free(list->paths);
    *list = (duet_image_list){0};
}
