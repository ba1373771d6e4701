/* The images that a user names, by themselves or by their folder. */
#ifndef DUET_PROPERTIES_IMAGE_LIST_H
#define DUET_PROPERTIES_IMAGE_LIST_H

#include "base/notes.h"

/* Starts as {0}. */
typedef struct {
    char **paths;
    size_t count, capacity;
} duet_image_list;

/* A folder adds its images in the order of their names, in which slice9 comes before slice10. */
duet_status duet_image_list_add(duet_image_list *list, const char *path, duet_notes *notes, duet_error *err);
void duet_image_list_free(duet_image_list *list);

#endif
