#include "store/images.h"

#include "base/path.h"
#include "base/text.h"
#include "models/registry.h"
#include "store/disk.h"
#include "store/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_END "-%012" PRIu64 ".png"

duet_status duet_image_path(const char *folder, const char *field, uint64_t step, char **path,
                            duet_error *err) {
    char *images = duet_path_join(folder, DUET_IMAGES_FOLDER, err);
    duet_status status = images ? duet_make_folder(images, err) : DUET_E_MEMORY;
    if (status == DUET_OK && !(*path = duet_format(err, "%s/%s" NAME_END, images, field, step)))
        status = DUET_E_MEMORY;
    free(images);
    return status;
}

/* A user's own numbered pictures must not pass for Duet's. */
static bool is_drawn_field(const char *name, size_t length, const char *identity) {
    char field[64], species[96];
    if (length >= sizeof field) return false;
    snprintf(field, sizeof field, "%.*s", (int)length, name);
    snprintf(species, sizeof species, "] = {name = %s, diffusivity", field);
    return duet_find_field(field) || (identity && strstr(identity, species));
}

static bool is_image_of(const char *identity, const char *name, uint64_t *step) {
    const char *end = strchr(name, '-');
    if (!end || !is_drawn_field(name, (size_t)(end - name), identity)) return false;
    char expected[32];
    *step = strtoull(end + 1, NULL, 10);
    snprintf(expected, sizeof expected, NAME_END, *step);
    return strcmp(end, expected) == 0;
}

bool duet_is_image_name(const char *name, uint64_t *step) { return is_image_of(NULL, name, step); }

typedef struct {
    const char *identity;
    uint64_t first_step;
} late_images;

static duet_status drop_if_late(void *context, const char *path, const char *name, duet_error *err) {
    const late_images *late = context;
    uint64_t step;
    return is_image_of(late->identity, name, &step) && step >= late->first_step
               ? duet_remove_file(path, name, err)
               : DUET_OK;
}

duet_status duet_images_drop(const char *folder, const char *identity, uint64_t first_step, duet_error *err) {
    return duet_visit_folder(folder, DUET_IMAGES_FOLDER, drop_if_late, &(late_images){identity, first_step},
                             err);
}
