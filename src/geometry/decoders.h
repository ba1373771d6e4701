/* What the image decoders share. Their messages follow the file's name; the caller frees the image. */
#ifndef DUET_GEOMETRY_DECODERS_H
#define DUET_GEOMETRY_DECODERS_H

#include "geometry/volume.h"

#include <stdio.h>

typedef struct {
    const char *path;
    FILE *stream; /* at the start */
    size_t bytes;
    const duet_raw_layout *raw; /* NULL unless there is one */
    const duet_image_source *source;
} duet_image_file;

duet_status duet_decode_png(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_bmp(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_pnm(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_svg(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_jpeg(const duet_image_file *file, duet_image *image, duet_error *err);

/* These take the source's slice. A raw file has as many bytes as its layout has pixels. */
duet_status duet_decode_tiff(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_npy(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_dataset(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_matrix(const duet_image_file *file, duet_image *image, duet_error *err);
duet_status duet_decode_raw(const duet_image_file *file, duet_image *image, duet_error *err);

/* Refuses a file that none of them reads, and says what it would take as raw bytes. */
duet_status duet_image_unknown(const duet_image_file *file, duet_error *err);

size_t duet_raw_count(const duet_raw_layout *layout);

/* `items` is "bytes" or "numbers". */
duet_status duet_raw_check_count(const duet_raw_layout *layout, size_t count, const char *items,
                                 duet_error *err);

/* Without its values. */
duet_volume duet_raw_volume(const duet_raw_layout *layout);

/* Items of one size in a file. In bytes; `position` is the stream's. */
typedef struct {
    FILE *stream;
    size_t start, size, position;
    bool failed;
} duet_item_stream;

void duet_item_read(duet_item_stream *items, size_t index, uint8_t *bytes);

/* The orientations of TIFF and Exif: 1 to 4 start at the top left, top right, bottom right and bottom left; 5
 * to 8 do the same with rows and columns exchanged. Axes and sizes are those of the upright picture. */
static inline bool duet_lies_sideways(int orientation) { return orientation >= 5; }
bool duet_runs_backwards(int orientation, int axis);
void duet_upright_place(const size_t size[2], int orientation, size_t x, size_t y, size_t place[2]);

/* From bytes that start with "Exif"; 0 if they give none. */
int duet_exif_orientation(const uint8_t *bytes, size_t count);
duet_status duet_image_turn(duet_image *image, int orientation, duet_error *err);

/* Allocates the pixels that image->size asks for, if they fit in memory along with the decoder's buffers. */
duet_status duet_image_allocate(duet_image *image, bool colour, size_t buffer_bytes, duet_error *err);

/* Stores one sample in a grey image, or three in a colour image. Opacity runs from 0 to 1. */
void duet_image_put(duet_image *image, size_t pixel, const double *samples, double opacity);

/* Sample number `index` in a row of samples packed from the high bit down, up to 16 bits each. */
uint32_t duet_packed_sample(const uint8_t *row, size_t index, unsigned bits);

/* In two's complement if it is signed. */
static inline double duet_integer_sample(uint64_t raw, size_t bits, bool is_signed) {
    const bool negative = is_signed && raw >> (bits - 1);
    return negative ? -1 - (double)(~raw & (UINT64_MAX >> (64 - bits))) : (double)raw;
}

static inline duet_status duet_image_not_finite(const duet_image *image, size_t pixel, duet_error *err) {
    return duet_fail(err, DUET_E_INPUT,
                     "the pixel in row %zu, column %zu is %g. Replace it with a finite number.",
                     pixel / image->size[0] + 1, pixel % image->size[0] + 1, image->levels[pixel]);
}

static inline duet_status duet_image_damaged(duet_error *err, const char *format, const char *reason) {
    return duet_fail(err, DUET_E_INPUT, "this %s file is damaged or cut short (%s). Copy or export it again.",
                     format, reason);
}

/* For the stacks that geometry.slice does not open. */
static inline duet_status duet_image_stack(duet_error *err, const char *format, size_t count,
                                           const char *parts) {
    return duet_fail(err, DUET_E_INPUT,
                     "this %s is a stack of %zu %s, and the lattice is two-dimensional. Save one of them as "
                     "a file of its own, or all as the pages of a TIFF for geometry.slice.",
                     format, count, parts);
}

#endif
