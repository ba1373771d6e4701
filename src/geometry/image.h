/* A picture from a file, as grey levels on the file's own scale. */
#ifndef DUET_GEOMETRY_IMAGE_H
#define DUET_GEOMETRY_IMAGE_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
    size_t size[2]; /* width, height */
    double white;   /* the level of white, such as 1, 255 or 65535; black is 0 */
    bool fractional;
    float *levels; /* top row first; a colour's level is its luma */
    uint8_t *rgb;  /* three bytes a pixel; NULL in a grey image */
} duet_image;

/* Recognises the format by content. Transparent pixels lie on white. */
duet_status duet_image_read(const char *path, duet_image *out, duet_error *err);
void duet_image_free(duet_image *image);

bool duet_image_has_colour_at(const duet_image *image, size_t pixel, const uint8_t rgb[3]);

#endif
