/* What the image decoders share. Their messages follow the file's name; the caller frees the image. */
#ifndef DUET_GEOMETRY_DECODERS_H
#define DUET_GEOMETRY_DECODERS_H

#include "geometry/image.h"

#include <stdio.h>

typedef struct {
    const char *path;
    FILE *stream; /* at the start */
    size_t bytes;
} duet_image_file;

duet_status duet_decode_png(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_tiff(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_bmp(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_pnm(const duet_image_file *file, duet_image *image, duet_error *err);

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

#endif
