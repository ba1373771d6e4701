/* Windows and OS/2 bitmaps. Numbers are little-endian, and rows are padded to four bytes. */
#include "geometry/decoders.h"

#include "base/memory.h"
#include "base/path.h"

#include <math.h>
#include <stdlib.h>

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, HEADER_WITH_ALPHA = 56 };
enum { PLAIN = 0, RLE8 = 1, RLE4 = 2, BIT_FIELDS = 3, ALPHA_BIT_FIELDS = 6 };
enum { END_OF_ROW, END_OF_IMAGE, JUMP };

typedef struct {
    const uint8_t *bytes;
    size_t size, pixels_at, row_bytes;
    uint32_t header_size, bits, compression;
    uint32_t masks[4]; /* red, green, blue, alpha */
    bool top_down;
    double palette[256][3];
} bmp_reader;

/* Bytes past the end of the file read as 0. */
static uint32_t number_at(const bmp_reader *bmp, size_t offset, size_t length) {
    uint32_t number = 0;
    for (size_t i = 0; i < length && offset + i < bmp->size; i++)
        number |= (uint32_t)bmp->bytes[offset + i] << (8 * i);
    return number;
}

static bool is_run_length_coded(const bmp_reader *bmp) {
    return bmp->compression == RLE8 || bmp->compression == RLE4;
}

static bool is_known_coding(const bmp_reader *bmp) {
    const uint32_t bits = bmp->bits;
    switch (bmp->compression) {
    case PLAIN:
        return bits == 1 || bits == 2 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    case RLE8: return bits == 8;
    case RLE4: return bits == 4;
    case BIT_FIELDS:
    case ALPHA_BIT_FIELDS: return bits == 16 || bits == 32;
    default: return false;
    }
}

static void read_masks(bmp_reader *bmp) {
    const bool given = bmp->compression != PLAIN;
    const bool alpha = bmp->compression == ALPHA_BIT_FIELDS || bmp->header_size >= HEADER_WITH_ALPHA;
    const uint32_t width = bmp->bits == 16 ? 5 : 8;
    for (size_t c = 0; c < 3; c++)
        bmp->masks[c] = given ? number_at(bmp, FILE_HEADER + INFO_HEADER + 4 * c, 4)
                              : ((1U << width) - 1) << (width * (2 - c));
    if (given && alpha) bmp->masks[3] = number_at(bmp, FILE_HEADER + INFO_HEADER + 12, 4);
}

static void read_palette(bmp_reader *bmp) {
    const size_t entry_bytes = bmp->header_size == CORE_HEADER ? 3 : 4;
    size_t at = FILE_HEADER + (size_t)bmp->header_size;
    for (size_t i = 0; i < DUET_COUNT(bmp->palette) && at + entry_bytes <= bmp->pixels_at;
         i++, at += entry_bytes)
        for (size_t c = 0; c < 3; c++) bmp->palette[i][c] = number_at(bmp, at + 2 - c, 1);
}

static duet_status read_header(bmp_reader *bmp, duet_image *image, duet_error *err) {
    bmp->pixels_at = number_at(bmp, 10, 4);
    bmp->header_size = number_at(bmp, FILE_HEADER, 4);
    const size_t side_bytes = bmp->header_size == CORE_HEADER ? 2 : 4;
    const int64_t width = (int32_t)number_at(bmp, 18, side_bytes);
    const int64_t height = (int32_t)number_at(bmp, 18 + side_bytes, side_bytes);
    if (bmp->header_size < CORE_HEADER || bmp->pixels_at < FILE_HEADER + (size_t)bmp->header_size ||
        bmp->pixels_at > bmp->size || width < 0)
        return duet_image_damaged(err, "BMP", "its header makes no sense");
    bmp->bits = number_at(bmp, 20 + 2 * side_bytes, 2);
    bmp->compression = bmp->header_size >= 20 ? number_at(bmp, 30, 4) : PLAIN;
    if (!is_known_coding(bmp))
        return duet_fail(
            err, DUET_E_INPUT,
            "BMP files of %u bits a pixel with compression type %u are not read. Save it as PNG.", bmp->bits,
            bmp->compression);
    bmp->top_down = height < 0;
    bmp->row_bytes = 4 * duet_divide_up((size_t)width * bmp->bits, 32);
    *image = (duet_image){.size = {(size_t)width, (size_t)llabs(height)}, .white = 255};
    return DUET_OK;
}

/* Asked before allocating, so that a false size is refused at once. */
static bool holds_its_pixels(const bmp_reader *bmp, const duet_image *image) {
    const size_t stored = bmp->size - bmp->pixels_at;
    if (!is_run_length_coded(bmp)) return duet_size_product(bmp->row_bytes, image->size[1]) <= stored;
    const size_t most_pixels_a_byte = 128, most_pixels_skipped = (size_t)1 << 24;
    return image->size[0] * image->size[1] <= most_pixels_a_byte * stored + most_pixels_skipped;
}

static size_t pixel_index(const bmp_reader *bmp, const duet_image *image, size_t x, size_t row) {
    return (bmp->top_down ? row : image->size[1] - 1 - row) * image->size[0] + x;
}

static void put_masked(const bmp_reader *bmp, uint32_t packed, size_t pixel, duet_image *image) {
    double samples[4] = {0, 0, 0, 255};
    for (int c = 0; c < 4; c++)
        if (bmp->masks[c]) samples[c] = floor(255.0 * (packed & bmp->masks[c]) / bmp->masks[c] + 0.5);
    duet_image_put(image, pixel, samples, samples[3] / 255);
}

static void read_rows(const bmp_reader *bmp, duet_image *image) {
    const size_t pixel_bytes = bmp->bits / 8;
    for (size_t row = 0; row < image->size[1]; row++) {
        const size_t at = bmp->pixels_at + row * bmp->row_bytes;
        for (size_t x = 0; x < image->size[0]; x++) {
            const size_t pixel = pixel_index(bmp, image, x, row);
            if (bmp->bits > 8)
                put_masked(bmp, number_at(bmp, at + x * pixel_bytes, pixel_bytes), pixel, image);
            else
                duet_image_put(image, pixel, bmp->palette[duet_packed_sample(bmp->bytes + at, x, bmp->bits)],
                               1);
        }
    }
}

typedef struct {
    size_t x, row;
} pen;

/* Draws `count` pixels, cycling through `period` palette indices. What overhangs the row is padding. */
static void draw(const bmp_reader *bmp, const uint8_t *indices, size_t period, size_t count, pen *at,
                 duet_image *image) {
    for (size_t i = 0; i < count && at->x < image->size[0]; i++, at->x++)
        duet_image_put(image, pixel_index(bmp, image, at->x, at->row),
                       bmp->palette[duet_packed_sample(indices, i % period, bmp->bits)], 1);
}

static duet_status read_runs(const bmp_reader *bmp, duet_image *image, duet_error *err) {
    /* Pixels that the codes skip have the palette's first colour. */
    for (size_t i = 0; i < image->size[0] * image->size[1]; i++) duet_image_put(image, i, bmp->palette[0], 1);
    pen at = {0, 0};
    for (size_t next = bmp->pixels_at; at.row < image->size[1];) {
        const size_t repeats = number_at(bmp, next, 1), code = number_at(bmp, next + 1, 1), start = next;
        next += 2;
        if (repeats == 0 && code >= JUMP) next += code == JUMP ? 2 : 2 * duet_divide_up(code * bmp->bits, 16);
        if (next > bmp->size) return duet_image_damaged(err, "BMP", "its runs end early");
        const uint8_t *codes = bmp->bytes + start;
        if (repeats > 0)
            draw(bmp, codes + 1, 8 / bmp->bits, repeats, &at, image);
        else if (code == END_OF_IMAGE)
            break;
        else if (code == END_OF_ROW)
            at = (pen){0, at.row + 1};
        else if (code == JUMP)
            at = (pen){at.x + codes[2], at.row + codes[3]};
        else
            draw(bmp, codes + 2, code, code, &at, image);
    }
    return DUET_OK;
}

static duet_status read_bitmap(bmp_reader *bmp, duet_image *image, duet_error *err) {
    DUET_TRY(read_header(bmp, image, err));
    if (!holds_its_pixels(bmp, image))
        return duet_image_damaged(err, "BMP", "it is too small for the size in its header");
    DUET_TRY(duet_image_allocate(image, true, 0, err));
    if (bmp->bits > 8)
        read_masks(bmp);
    else
        read_palette(bmp);
    if (is_run_length_coded(bmp)) return read_runs(bmp, image, err);
    read_rows(bmp, image);
    return DUET_OK;
}

duet_status duet_decode_bmp(const duet_image_file *file, duet_image *image, duet_error *err) {
    if (file->bytes > UINT32_MAX)
        return duet_image_damaged(err, "BMP", "it is larger than the format's 4 GiB");
    char *bytes = NULL;
    bmp_reader bmp = {0};
    DUET_TRY(duet_read_file(file->path, file->bytes, &bytes, &bmp.size, err));
    bmp.bytes = (const uint8_t *)bytes;
    const duet_status status = read_bitmap(&bmp, image, err);
    free(bytes);
    return status;
}
