/* Tells an image file's format from its content. */
#include "geometry/decoders.h"

#include "base/memory.h"
#include "base/text_file.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define FORMATS_READ "Duet reads PNG, TIFF, BMP, JPEG, PGM, PBM, text matrices and raw bytes"
#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

typedef duet_status decoder(const duet_image_file *, duet_image *, duet_error *);

typedef struct {
    const char *signature;
    size_t length;
    decoder *decode;
    const char *refused_name;
} format;

static const format binary_formats[] = {
    {SIGNATURE("\x89PNG"), duet_decode_png, NULL},
    {SIGNATURE("II*"), duet_decode_tiff, NULL},
    {SIGNATURE("II+"), duet_decode_tiff, NULL},
    {SIGNATURE("MM\0"), duet_decode_tiff, NULL},
    {SIGNATURE("BM"), duet_decode_bmp, NULL},
    {SIGNATURE("\xff\xd8\xff"), duet_decode_jpeg, NULL},
    {SIGNATURE("GIF8"), NULL, "GIF"},
    {SIGNATURE("RIFF"), NULL, "WebP or AVI"},
    {SIGNATURE("\x89HDF"), NULL, "HDF5"},
    {SIGNATURE("\x93NUMPY"), NULL, "NumPy"},
    {SIGNATURE("%PDF"), NULL, "PDF"},
    {SIGNATURE("PK\3\4"), NULL, "ZIP or workbook"},
    {SIGNATURE("\x1f\x8b\x08"), NULL, "gzip"},
};

duet_status duet_image_unknown(const duet_image_file *file, duet_error *err) {
    const size_t side = (size_t)sqrt((double)file->bytes);
    char size[64] = "width, height";
    if (side * side == file->bytes) snprintf(size, sizeof size, "%zu, %zu", side, side);
    return duet_fail(err, DUET_E_INPUT,
                     "the file is in no known image format. " FORMATS_READ
                     ". If these %zu bytes are the raw pixels of geometry.image, give their size, as in "
                     "geometry.raw_size = [%s].",
                     file->bytes, size);
}

static bool is_netpbm(const char *start) {
    return start[0] == 'P' && start[1] >= '1' && start[1] <= '6' && start[2] && strchr(" \t\r\n#", start[2]);
}

/* For a format that knows its own size. */
static duet_status decode_sized(decoder *decode, const duet_image_file *file, duet_image *image,
                                duet_error *err) {
    DUET_TRY(decode(file, image, err));
    if (!file->raw) return DUET_OK;
    if (!file->raw->by_columns && memcmp(image->size, file->raw->size, sizeof image->size) == 0)
        return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "this is an image of %zu x %zu pixels with a header of its own. Remove geometry.raw_size "
        "and geometry.raw_order.",
        image->size[0], image->size[1]);
}

static duet_status decode(const duet_image_file *file, duet_image *image, duet_error *err) {
    char start[4096] = {0};
    const size_t count = fread(start, 1, sizeof start, file->stream);
    const long mark = strncmp(start, u8"\uFEFF", 3) == 0 && is_netpbm(start + 3) ? 3 : 0;
    if (count == 0 || fseek(file->stream, mark, SEEK_SET) != 0)
        return duet_fail(err, DUET_E_INPUT, "the file is empty or unreadable. Copy or export it again.");
    if (is_netpbm(start + mark)) return decode_sized(duet_decode_pnm, file, image, err);
    /* Raw bytes may start like anything. */
    if (file->raw && duet_size_product(file->raw->size[0], file->raw->size[1]) == file->bytes)
        return duet_decode_raw(file, image, err);
    const bool is_text = duet_starts_as_text(start, count);
    for (const format *f = binary_formats; f != binary_formats + DUET_COUNT(binary_formats); f++) {
        if (memcmp(start, f->signature, f->length) != 0 || (is_text && f->length == 2)) continue;
        if (f->decode) return decode_sized(f->decode, file, image, err);
        return duet_fail(err, DUET_E_INPUT,
                         "the file is in %s format. " FORMATS_READ "; convert it to one of those.",
                         f->refused_name);
    }
    if (is_text) return duet_decode_matrix(file, image, err);
    return file->raw ? duet_decode_raw(file, image, err) : duet_image_unknown(file, err);
}

duet_status duet_image_read(const char *path, const duet_raw_layout *raw, duet_image *out, duet_error *err) {
    *out = (duet_image){0};
    struct stat facts = {0};
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return duet_fail(err, DUET_E_INPUT, "%s is a folder or a device. Name an image file.", path);
    const duet_image_file file = {path, fopen(path, "rb"), (size_t)facts.st_size, raw};
    if (!file.stream) return duet_fail(err, DUET_E_INPUT, "cannot open %s: %s", path, strerror(errno));
    const duet_status status = decode(&file, out, err);
    fclose(file.stream);
    if (status != DUET_OK) {
        duet_error_prefix(err, "%s: ", path);
        duet_image_free(out);
    }
    return status;
}
