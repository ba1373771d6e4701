/* The pictures under images/, one a field and frame. */
#ifndef DUET_STORE_IMAGES_H
#define DUET_STORE_IMAGES_H

#include "base/error.h"

#include <stdint.h>

/* Creates images/, and returns the path for a picture in it, such as speed-000000001000.png, for free(). */
duet_status duet_image_path(const char *folder, const char *field, uint64_t step, char **path,
                            duet_error *err);

/* Whether Duet would give a picture this name; all else in images/ is the user's. */
bool duet_is_image_name(const char *name, uint64_t *step);

/* Removes the pictures from that step on. */
duet_status duet_images_drop(const char *folder, const char *identity, uint64_t first_step, duet_error *err);

#endif
