/* What the image decoders share. Their messages follow the file's name; the caller frees the image. */
#ifndef DUET_GEOMETRY_DECODERS_H
#define DUET_GEOMETRY_DECODERS_H

#include "geometry/image.h"

#include <stdio.h>

typedef struct {
    const char *path;
    FILE *stream; /* at the start */
    size_t bytes;
    const duet_raw_layout *raw; /* NULL unless the case gives one */
} duet_image_file;

duet_status duet_decode_png(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_tiff(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_bmp(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_pnm(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_jpeg(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_matrix(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_raw(const duet_image_file *file, duet_image *image, duet_error *err);

/* Refuses a file that none of them reads. */
duet_status duet_image_unknown(const duet_image_file *file, duet_error *err);

/* `items` is "bytes" or "numbers". */
duet_status duet_raw_check_count(const duet_raw_layout *layout, size_t count, const char *items,
                                 duet_error *err);

/* The pixel that the file's value number `index` stands for. */
size_t duet_raw_pixel(const duet_raw_layout *layout, size_t index);

/* The orientations of TIFF and Exif: 1 to 4 start at the top left, top right, bottom right and bottom left; 5
 * to 8 do the same with rows and columns exchanged. */
static inline bool duet_lies_sideways(int orientation) { return orientation >= 5; }
size_t duet_upright_pixel(const duet_image *image, int orientation, size_t x, size_t y);

/* Allocates the pixels that image->size asks for, if they fit in memory along with the decoder's buffers. */
duet_status duet_image_allocate(duet_image *image, bool colour, size_t buffer_bytes, duet_error *err);

/* Stores one sample in a grey image, or three in a colour image. Opacity runs from 0 to 1. */
void duet_image_put(duet_image *image, size_t pixel, const double *samples, double opacity);

/* Sample number `index` in a row of samples packed from the high bit down, up to 16 bits each. */
uint32_t duet_packed_sample(const uint8_t *row, size_t index, unsigned bits);

static inline duet_status duet_image_damaged(duet_error *err, const char *format, const char *reason) {
    return duet_fail(err, DUET_E_INPUT, "this %s file is damaged or cut short (%s). Copy or export it again.",
                     format, reason);
}

static inline duet_status duet_image_stack(duet_error *err, const char *format, size_t count,
                                           const char *parts) {
    return duet_fail(err, DUET_E_INPUT,
                     "this %s is a stack of %zu %s, and the lattice is two-dimensional. Save one of them as "
                     "a file of its own.",
                     format, count, parts);
}

#endif
