/* Tells an image file's format from its content. */
#include "geometry/decoders.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define FORMATS_READ "Duet reads PNG, TIFF, BMP, JPEG, SVG, PGM, PBM, .npy, HDF5, text matrices and raw bytes"
#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

enum { START_BYTES = 64 };

typedef struct {
    const char *signature;
    size_t length;
    duet_status (*decode)(const duet_image_file *, duet_image *, duet_error *);
    bool takes_slice;
    const char *refused_name;
} format;

static const format netpbm = {.decode = duet_decode_pnm}, bmp = {.decode = duet_decode_bmp},
                    svg = {.decode = duet_decode_svg},
                    hdf5 = {SIGNATURE("\x89HDF"), duet_decode_dataset, .takes_slice = true};

static const format signed_formats[] = {
    {SIGNATURE("\x89PNG"), .decode = duet_decode_png},
    {SIGNATURE("\xff\xd8\xff"), .decode = duet_decode_jpeg},
    {SIGNATURE("II*"), duet_decode_tiff, .takes_slice = true},
    {SIGNATURE("II+"), duet_decode_tiff, .takes_slice = true},
    {SIGNATURE("MM\0*"), duet_decode_tiff, .takes_slice = true},
    {SIGNATURE("MM\0+"), duet_decode_tiff, .takes_slice = true},
    {SIGNATURE("\x93NUMPY"), duet_decode_npy, .takes_slice = true},
    {SIGNATURE("GIF8"), .refused_name = "GIF"},
    {SIGNATURE("RIFF"), .refused_name = "WebP or AVI"},
    {SIGNATURE("%PDF"), .refused_name = "PDF"},
    {SIGNATURE("PK\3\4"), .refused_name = "ZIP, .npz or workbook"},
    {SIGNATURE("\x1f\x8b\x08"), .refused_name = "gzip"},
};

static bool is_xml(const char *start) {
    start += strspn(start, " \t\r\n");
    return strncmp(start, "<?xml", 5) == 0 || strncmp(start, "<svg", 4) == 0 || strncmp(start, "<!", 2) == 0;
}

static bool is_netpbm(const char *start) {
    return start[0] == 'P' && start[1] >= '1' && start[1] <= '6' && start[2] && strchr(" \t\r\n#", start[2]);
}

static const format *format_of(const char start[START_BYTES]) {
    const char *text = start + (strncmp(start, u8"\uFEFF", 3) == 0 ? 3 : 0);
    if (is_netpbm(text)) return &netpbm;
    if (is_xml(text)) return &svg;
    /* A title may start with these letters too, but a bitmap's second header is short. */
    if (memcmp(start, "BM", 2) == 0 && memcmp(start + 16, "\0\0", 2) == 0) return &bmp;
    if (memcmp(start, hdf5.signature, hdf5.length) == 0) return &hdf5;
    for (const format *f = signed_formats; f != signed_formats + DUET_COUNT(signed_formats); f++)
        if (memcmp(start, f->signature, f->length) == 0) return f;
    return NULL;
}

duet_status duet_image_unknown(const duet_image_file *file, duet_error *err) {
    if (file->raw) return duet_raw_check_count(file->raw, file->bytes, "bytes", err);
    const size_t side = (size_t)sqrt((double)file->bytes), edge = (size_t)lround(cbrt((double)file->bytes));
    char size[96] = "width, height";
    if (side * side == file->bytes) snprintf(size, sizeof size, "%zu, %zu", side, side);
    if (edge * edge * edge == file->bytes && (side * side != file->bytes || side > 4096))
        snprintf(size, sizeof size, "%zu, %zu, %zu", edge, edge, edge);
    return duet_fail(err, DUET_E_INPUT,
                     "the file is in no known image format. " FORMATS_READ
                     ". If these %zu bytes are the raw pixels of geometry.image, give their size, as in "
                     "geometry.raw_size = [%s].",
                     file->bytes, size);
}

/* For a format that knows its own size. */
static duet_status decode_sized(const format *kind, const duet_image_file *file, duet_image *image,
                                duet_error *err) {
    if (!kind->decode)
        return duet_fail(err, DUET_E_INPUT,
                         "the file is in %s format. " FORMATS_READ "; convert it to one of those.",
                         kind->refused_name);
    DUET_TRY(kind->decode(file, image, err));
    if (!kind->takes_slice)
        DUET_TRY(duet_choose_slice(file->source, (size_t[]){image->size[0], image->size[1], 1},
                                   &(duet_slice_window){0}, err));
    if (!file->raw || file->source->is_borrowed) return DUET_OK;
    if (!file->raw->by_columns && memcmp(image->size, file->raw->size, sizeof image->size) == 0)
        return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "this is an image of %zu x %zu pixels with a header of its own. Remove geometry.raw_size "
        "and geometry.raw_order.",
        image->size[0], image->size[1]);
}

/* A text keeps the shape of its lines, unless they hold the numbers of geometry.raw_size in another shape. */
static bool is_read_by_its_lines(const duet_image_file *file, duet_image *image) {
    const duet_raw_layout *raw = file->raw;
    duet_image_file own = *file;
    own.raw = NULL;
    const bool is_matrix = duet_decode_matrix(&own, image, &(duet_error){""}) == DUET_OK;
    const bool is_reshaped = !raw->assumed_from && image->size[0] != raw->size[0] &&
                             image->size[0] * image->size[1] == duet_raw_count(raw);
    if (is_matrix && !is_reshaped) return true;
    duet_image_free(image);
    return false;
}

static duet_status decode(const duet_image_file *file, duet_image *image, duet_error *err) {
    char start[START_BYTES] = {0};
    if (fread(start, 1, sizeof start - 1, file->stream) == 0 || fseek(file->stream, 0, SEEK_SET) != 0)
        return duet_fail(err, DUET_E_INPUT, "the file is empty or unreadable. Copy or export it again.");
    if (file->source->dataset) return decode_sized(&hdf5, file, image, err);
    const format *kind = format_of(start);
    const bool is_borrowed = file->source->is_borrowed;
    /* Raw bytes may start like anything. */
    if (file->raw && duet_raw_count(file->raw) == file->bytes && kind != &netpbm && !(kind && is_borrowed))
        return duet_decode_raw(file, image, err);
    if (kind) return decode_sized(kind, file, image, err);
    if (file->raw && is_borrowed && is_read_by_its_lines(file, image)) return DUET_OK;
    return duet_decode_matrix(file, image, err);
}

/* These have no fixed first bytes, so the name explains a file that could not be read. */
static bool is_named_as_drawing(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (!strcasecmp(dot, ".dxf") || !strcasecmp(dot, ".dwg"));
}

duet_status duet_image_read(const duet_image_source *source, duet_image *out, duet_error *err) {
    *out = (duet_image){0};
    const char *path = source->path;
    struct stat facts = {0};
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return duet_fail(err, DUET_E_INPUT, "%s is a folder or a device. Name an image file.", path);
    const duet_image_file file = {path, fopen(path, "rb"), (size_t)facts.st_size,
                                  source->raw.size[0] ? &source->raw : NULL, source};
    if (!file.stream) return duet_fail(err, DUET_E_INPUT, "cannot open %s: %s", path, strerror(errno));
    const duet_status status = decode(&file, out, err);
    fclose(file.stream);
    if (status == DUET_E_INPUT && is_named_as_drawing(path))
        (void)duet_fail(
            err, status,
            "Duet does not read CAD drawings. Fill the solids black, and export them as SVG at their true "
            "size, or as PNG; geometry.pixel then gives the size of a pixel. Or list the outlines in "
            "geometry.shapes.");
    if (status != DUET_OK) {
        duet_error_prefix(err, "%s: ", path);
        duet_image_free(out);
    }
    return status;
}
