/* Bytes with no header, and the layout that the case gives for them. */
#include "geometry/decoders.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

size_t duet_raw_pixel(const duet_raw_layout *layout, size_t index) {
    const size_t width = layout->size[0], height = layout->size[1];
    return layout->by_columns ? (height - 1 - index % height) * width + index / height : index;
}

duet_status duet_raw_check_count(const duet_raw_layout *layout, size_t count, const char *items,
                                 duet_error *err) {
    const size_t pixels = duet_size_product(layout->size[0], layout->size[1]);
    if (count == pixels) return DUET_OK;
    if (count % pixels == 0)
        duet_error_set(err,
                       "That makes it a stack of %zu slices%s, and the lattice is two-dimensional. Save one "
                       "slice as a file of its own.",
                       count / pixels,
                       strcmp(items, "bytes") == 0 && count / pixels <= 8
                           ? " (or its pixels are wider than a byte)"
                           : "");
    else
        duet_error_set(err, "Check the size, and that the file is whole and has no header.");
    duet_error_prefix(err, "it holds %zu %s, but geometry.raw_size = [%zu, %zu] asks for %zu. ", count, items,
                      layout->size[0], layout->size[1], pixels);
    return DUET_E_INPUT;
}

/* The mean step between values that lie `stride` apart in the file. */
static double roughness(const duet_image *image, const duet_raw_layout *layout, size_t stride) {
    const size_t pairs = image->size[0] * image->size[1] - stride;
    double sum = 0;
    for (size_t i = 0; i < pairs; i++)
        sum += fabsf(image->levels[duet_raw_pixel(layout, i)] -
                     image->levels[duet_raw_pixel(layout, i + stride)]);
    return sum / (double)pairs;
}

bool duet_raw_looks_scrambled(const duet_image *image, const duet_raw_layout *layout) {
    const size_t given = layout->size[layout->by_columns], other = layout->size[!layout->by_columns];
    if (given == other || duet_size_min(given, other) < 8) return false;
    return 2 * roughness(image, layout, other) < roughness(image, layout, given);
}

duet_status duet_decode_raw(const duet_image_file *file, duet_image *image, duet_error *err) {
    DUET_TRY(duet_raw_check_count(file->raw, file->bytes, "bytes", err));
    *image = (duet_image){.size = {file->raw->size[0], file->raw->size[1]}, .white = 255, .is_bare = true};
    DUET_TRY(duet_image_allocate(image, false, 0, err));
    for (size_t i = 0; i < file->bytes; i++) {
        const int byte = getc_unlocked(file->stream);
        if (byte == EOF) return duet_image_damaged(err, "raw", "it cannot be read to its end");
        image->levels[duet_raw_pixel(file->raw, i)] = (float)byte;
    }
    return DUET_OK;
}
