/* Netpbm: P1 and P4 are bits (PBM), P2 and P5 greys (PGM), P3 and P6 colours (PPM); P1 to P3 are text. */
#include "geometry/decoders.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    FILE *stream;
    bool text, bitmap;
    size_t channels, white, row_bytes;
    unsigned bits;
    uint8_t *row;
} pnm_reader;

static int next_outside_comments(FILE *stream) {
    int c = getc(stream);
    if (c == '#')
        while (c != '\n' && c != '\r' && c != EOF) c = getc(stream);
    return c;
}

static int next_visible(FILE *stream) {
    int c = ' ';
    while (isspace(c)) c = next_outside_comments(stream);
    return c;
}

/* Takes the blank that ends the number too. SIZE_MAX if there is no number. */
static size_t read_number(FILE *stream) {
    int c = next_visible(stream);
    if (!isdigit(c)) return SIZE_MAX;
    size_t number = 0;
    for (; isdigit(c) && number <= UINT32_MAX; c = next_outside_comments(stream))
        number = 10 * number + (size_t)(c - '0');
    return c == EOF || isspace(c) ? number : SIZE_MAX;
}

static size_t read_sample(const pnm_reader *reader, size_t index) {
    if (!reader->text) return duet_packed_sample(reader->row, index, reader->bits);
    return reader->bitmap ? (size_t)(next_visible(reader->stream) - '0') : read_number(reader->stream);
}

static duet_status read_row(const pnm_reader *reader, size_t y, duet_image *image, duet_error *err) {
    if (!reader->text && fread(reader->row, 1, reader->row_bytes, reader->stream) != reader->row_bytes)
        return duet_image_damaged(err, "PGM or PBM", "rows are missing");
    for (size_t x = 0; x < image->size[0]; x++) {
        double samples[3] = {0};
        for (size_t c = 0; c < reader->channels; c++) {
            const size_t sample = read_sample(reader, x * reader->channels + c);
            if (sample > reader->white)
                return duet_fail(err, DUET_E_INPUT,
                                 "the pixel in row %zu, column %zu is missing, or is not a whole number from "
                                 "0 to %zu: the file is damaged or cut short. Export it again.",
                                 y + 1, x + 1, reader->white);
            samples[c] = (double)(reader->bitmap ? 1 - sample : sample); /* a set bit is black */
        }
        duet_image_put(image, y * image->size[0] + x, samples, 1);
    }
    return DUET_OK;
}

/* One blank ends the header, but a program on Windows may have written two. */
static void skip_rest_of_line_end(const duet_image_file *file, size_t pixel_bytes) {
    const long at = ftell(file->stream);
    if (file->bytes - (size_t)at != pixel_bytes + 1 || fseek(file->stream, at - 1, SEEK_SET) != 0) return;
    const int first = getc(file->stream), second = getc(file->stream);
    if (first != '\r' || second != '\n') fseek(file->stream, at, SEEK_SET);
}

static duet_status read_header(const duet_image_file *file, pnm_reader *reader, duet_image *image,
                               duet_error *err) {
    const int kind = next_visible(file->stream) == 'P' ? next_visible(file->stream) - '0' : 0;
    *reader = (pnm_reader){.stream = file->stream, .text = kind <= 3, .bitmap = kind % 3 == 1};
    reader->channels = kind % 3 == 0 ? 3 : 1;
    for (int axis = 0; axis < 2; axis++) image->size[axis] = read_number(file->stream);
    reader->white = reader->bitmap ? 1 : read_number(file->stream);
    if (image->size[0] == SIZE_MAX || image->size[1] == SIZE_MAX || reader->white < 1 ||
        reader->white > 65535)
        return duet_image_damaged(
            err, "PGM or PBM", "the header must give width, height and, for greys, a maximum of 1 to 65535");
    image->white = (double)reader->white;
    reader->bits = reader->bitmap ? 1 : reader->white < 256 ? 8 : 16;
    const size_t samples = image->size[0] * reader->channels;
    reader->row_bytes = reader->text ? samples : duet_divide_up(samples * reader->bits, 8);
    if (duet_size_product(reader->row_bytes, image->size[1]) > file->bytes)
        return duet_image_damaged(err, "PGM or PBM", "it is too small for the size in its header");
    if (!reader->text) skip_rest_of_line_end(file, reader->row_bytes * image->size[1]);
    return duet_image_allocate(image, reader->channels == 3, reader->row_bytes, err);
}

duet_status duet_decode_pnm(const duet_image_file *file, duet_image *image, duet_error *err) {
    pnm_reader reader;
    DUET_TRY(read_header(file, &reader, image, err));
    reader.row = duet_allocate(reader.row_bytes, 1, "a row of the image", err);
    duet_status status = reader.row ? DUET_OK : DUET_E_MEMORY;
    for (size_t y = 0; y < image->size[1] && status == DUET_OK; y++)
        status = read_row(&reader, y, image, err);
    free(reader.row);
    const size_t first_bytes = (size_t)ftell(file->stream);
    if (status == DUET_OK && next_visible(file->stream) == 'P' && isdigit(getc(file->stream)))
        return duet_image_stack(err, "file", duet_size_max((file->bytes + first_bytes / 2) / first_bytes, 2),
                                "slices");
    return status;
}
