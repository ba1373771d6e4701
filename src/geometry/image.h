/* A picture from a file, as grey levels on the file's own scale. */
#ifndef DUET_GEOMETRY_IMAGE_H
#define DUET_GEOMETRY_IMAGE_H

#include "case/case.h"

/* What a file says of its levels that the user may not expect. */
typedef enum {
    DUET_LEVELS_PLAIN,
    DUET_LEVELS_INVERTED, /* as a TIFF's WhiteIsZero tag asks */
    DUET_LEVELS_BOOLEAN,  /* an array's, despite that tag */
    DUET_LEVELS_SOLID     /* the /solid of a result, where 1 is solid */
} duet_level_meaning;

typedef struct {
    size_t size[2]; /* width, height */
    double white;   /* the level of white, such as 1, 255 or 65535; black is 0 */
    bool fractional;
    bool is_bare; /* numbers or bytes, which nobody has seen as dark and light */
    bool is_raw;  /* laid out by a duet_raw_layout */
    duet_level_meaning meaning;
    float *levels; /* top row first; a colour's level is its luma */
    uint8_t *rgb;  /* three bytes a pixel; NULL in a grey image */
} duet_image;

/* Of a file that does not know its own. */
typedef struct {
    size_t size[3];  /* width, height, depth; all 0 if there is no layout */
    bool by_columns; /* an array [x][y][z] from the bottom left; otherwise [z][y][x] from the top left */
    const char *assumed_from; /* names the size for messages, if it is not geometry.raw_size */
} duet_raw_layout;

typedef struct {
    const char *path, *dataset; /* a dataset only in an HDF5 file */
    duet_raw_layout raw;
    duet_slice slice;
    bool is_borrowed; /* layout and slice are another file's, and hold only where this one needs them */
    double pixel;     /* its size in metres, for a drawing that has a true size; 0 in lattice units */
} duet_image_source;

/* Recognises the format by content. Transparent pixels lie on white. */
duet_status duet_image_read(const duet_image_source *source, duet_image *out, duet_error *err);
void duet_image_free(duet_image *image);

bool duet_image_has_colour_at(const duet_image *image, size_t pixel, const uint8_t rgb[3]);

/* Whether the picture would be far smoother with the other order, or with width and height exchanged. */
bool duet_raw_looks_scrambled(const duet_image *image, const duet_image_source *source);

#endif
