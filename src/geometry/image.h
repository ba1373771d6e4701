/* A picture from a file, as grey levels on the file's own scale. */
#ifndef DUET_GEOMETRY_IMAGE_H
#define DUET_GEOMETRY_IMAGE_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
    size_t size[2]; /* width, height */
    double white;   /* the level of white, such as 1, 255 or 65535; black is 0 */
    bool fractional;
    bool is_bare;  /* numbers or bytes, which nobody has seen as dark and light */
    float *levels; /* top row first; a colour's level is its luma */
    uint8_t *rgb;  /* three bytes a pixel; NULL in a grey image */
} duet_image;

/* Of a file that does not know its own. */
typedef struct {
    size_t size[2];
    bool by_columns; /* upwards from the bottom left; otherwise by rows from the top left */
} duet_raw_layout;

/* Recognises the format by content. Transparent pixels lie on white. `raw` may be NULL. */
duet_status duet_image_read(const char *path, const duet_raw_layout *raw, duet_image *out, duet_error *err);
void duet_image_free(duet_image *image);

bool duet_image_has_colour_at(const duet_image *image, size_t pixel, const uint8_t rgb[3]);

/* Whether the picture would be far smoother with the other order, or with width and height exchanged. */
bool duet_raw_looks_scrambled(const duet_image *image, const duet_raw_layout *layout);

#endif
