/* Samples are decoded here, since libtiff's own RGBA reader would cut them down to 8 bits. */
#include "geometry/decoders.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

enum { MOST_CHANNELS = 5 }; /* four inks and alpha */

typedef struct {
    TIFF *tiff;
    char complaint[256]; /* libtiff's latest word of damage */
    uint32_t stored_size[2];
    uint16_t bits, format, channels, photometric, orientation;
    size_t colour_channels;
    bool has_alpha, premultiplied;
    uint16_t *palette[3];
    unsigned palette_shift; /* down to 8 bits */
    /* A block is a strip or a tile. Each of its planes holds one channel, or a single plane holds all. */
    uint32_t block_size[2];
    size_t planes, plane_bytes, row_bytes;
    uint8_t *block;
} tiff_reader;

/* Returning 1 keeps libtiff from printing. */
__attribute__((format(printf, 4, 0))) static int on_error(TIFF *tiff, void *user, const char *module,
                                                          const char *format, va_list arguments) {
    (void)tiff;
    (void)module;
    tiff_reader *reader = user;
    vsnprintf(reader->complaint, sizeof reader->complaint, format, arguments);
    return 1;
}

/* The fax and JPEG codecs only warn of lost pixels, and make some up. */
__attribute__((format(printf, 4, 0))) static int on_warning(TIFF *tiff, void *user, const char *module,
                                                            const char *format, va_list arguments) {
    (void)tiff;
    char text[256];
    vsnprintf(text, sizeof text, format, arguments);
    const bool of_fax = module && strncmp(module, "Fax", strlen("Fax")) == 0,
               of_jpeg = strstr(text, "Premature end of JPEG") ||
                         (strstr(text, "Corrupt JPEG") && !strstr(text, "extraneous"));
    if (of_fax || of_jpeg) memcpy(((tiff_reader *)user)->complaint, text, sizeof text);
    return 1;
}

static duet_status damaged(const tiff_reader *reader, duet_error *err) {
    return duet_image_damaged(err, "TIFF", reader->complaint[0] ? reader->complaint : "pixels are missing");
}

static uint16_t short_tag(TIFF *tiff, uint32_t tag, uint16_t fallback) {
    uint16_t value = fallback;
    TIFFGetField(tiff, tag, &value);
    return value;
}

/* Slices within one directory: a volume, or a large stack as ImageJ writes it. */
static size_t slices_within(TIFF *tiff) {
    uint32_t depth = 1, rows = 0;
    const char *description = NULL;
    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &rows);
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    const char *images = description && strncmp(description, "ImageJ=", strlen("ImageJ=")) == 0
                             ? strstr(description, "\nimages=")
                             : NULL;
    const size_t claimed = images ? strtoul(images + strlen("\nimages="), NULL, 10) : 1;
    /* A slice saved from a stack may keep the stack's description. */
    const size_t slice_bytes = duet_size_product(rows, TIFFScanlineSize64(tiff));
    const bool holds_them =
        duet_size_product(claimed, slice_bytes) <= TIFFGetSizeProc(tiff)(TIFFClientdata(tiff));
    return duet_size_max(depth, holds_them ? claimed : 1);
}

/* Thumbnails and masks are not slices. */
static duet_status open_only_slice(const tiff_reader *reader, duet_error *err) {
    size_t slices = 0;
    tdir_t chosen = 0;
    bool more = true;
    while (more) {
        uint32_t role = 0;
        TIFFGetField(reader->tiff, TIFFTAG_SUBFILETYPE, &role);
        if (!(role & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) && slices++ == 0)
            chosen = TIFFCurrentDirectory(reader->tiff);
        more = !TIFFLastDirectory(reader->tiff);
        if (more && !TIFFReadDirectory(reader->tiff)) return damaged(reader, err);
    }
    if (!TIFFSetDirectory(reader->tiff, chosen)) return damaged(reader, err);
    slices = duet_size_max(slices, slices_within(reader->tiff));
    return slices > 1 ? duet_image_stack(err, "TIFF", slices, "slices") : DUET_OK;
}

static duet_status read_sample_type(tiff_reader *reader, duet_error *err) {
    const unsigned bits = reader->bits = short_tag(reader->tiff, TIFFTAG_BITSPERSAMPLE, 1);
    reader->format = short_tag(reader->tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const bool whole = reader->format == SAMPLEFORMAT_UINT || reader->format == SAMPLEFORMAT_INT;
    if (whole && ((bits >= 1 && bits <= 16) || bits == 32 || bits == 64)) return DUET_OK;
    if (reader->format == SAMPLEFORMAT_IEEEFP && (bits == 32 || bits == 64)) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "TIFF samples of %u bits in format %u are not read. Save it with 8 or 16 bits, or as "
                     "32-bit floats.",
                     bits, reader->format);
}

static bool read_palette(tiff_reader *reader) {
    uint16_t **palette = reader->palette;
    if (reader->bits > 16 || reader->format != SAMPLEFORMAT_UINT ||
        !TIFFGetField(reader->tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]))
        return false;
    /* The standard asks for 16 bits, but some writers give 8. */
    for (size_t i = 0; i < (size_t)1 << reader->bits; i++)
        if ((palette[0][i] | palette[1][i] | palette[2][i]) > 255) reader->palette_shift = 8;
    return true;
}

static duet_status read_colour_model(tiff_reader *reader, duet_error *err) {
    TIFF *tiff = reader->tiff;
    reader->photometric = short_tag(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (reader->photometric == PHOTOMETRIC_YCBCR &&
        short_tag(tiff, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG &&
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        reader->photometric = PHOTOMETRIC_RGB;
    reader->channels = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    const bool inks = reader->photometric == PHOTOMETRIC_SEPARATED &&
                      short_tag(tiff, TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK;
    reader->colour_channels = inks ? 4 : reader->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    if ((reader->photometric > PHOTOMETRIC_PALETTE && !inks) || reader->channels < reader->colour_channels ||
        (reader->photometric == PHOTOMETRIC_PALETTE && !read_palette(reader)))
        return duet_fail(err, DUET_E_INPUT,
                         "this TIFF's colour model (photometric tag %u, %u channels) is not read. Save it as "
                         "grey, palette or RGB.",
                         reader->photometric, reader->channels);

    uint16_t extra_count = 0, *extras = NULL;
    if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras) && extra_count > 0 &&
        reader->channels > reader->colour_channels) {
        reader->premultiplied = extras[0] == EXTRASAMPLE_ASSOCALPHA;
        reader->has_alpha = reader->premultiplied || extras[0] == EXTRASAMPLE_UNASSALPHA;
    }
    if (reader->colour_channels == 1 && reader->channels > 1 + reader->has_alpha)
        return duet_image_stack(err, "TIFF", reader->channels, "channels");
    return DUET_OK;
}

static duet_status read_block_layout(tiff_reader *reader, duet_error *err) {
    TIFF *tiff = reader->tiff;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &reader->stored_size[0]);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &reader->stored_size[1]);
    reader->orientation = short_tag(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    memcpy(reader->block_size, reader->stored_size, sizeof reader->block_size);
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &reader->block_size[0]);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &reader->block_size[1]);
    } else {
        TIFFGetField(tiff, TIFFTAG_ROWSPERSTRIP, &reader->block_size[1]);
        reader->block_size[1] = (uint32_t)duet_size_min(reader->block_size[1], reader->stored_size[1]);
    }
    reader->planes = short_tag(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE ? reader->channels : 1;
    reader->row_bytes =
        duet_divide_up(reader->channels / reader->planes * reader->block_size[0] * reader->bits, 8);
    reader->plane_bytes = duet_size_product(reader->row_bytes, reader->block_size[1]);
    return reader->plane_bytes > 0 ? DUET_OK : damaged(reader, err);
}

static double full_scale(const tiff_reader *reader) {
    if (reader->format == SAMPLEFORMAT_IEEEFP) return 1;
    return fmax(1, ldexp(1, reader->bits - (reader->format == SAMPLEFORMAT_INT)) - 1);
}

/* libtiff has put samples of whole words into this machine's byte order. */
static double sample_in(const tiff_reader *reader, const uint8_t *row, size_t index) {
    const void *words = row;
    if (reader->format == SAMPLEFORMAT_IEEEFP)
        return reader->bits == 32 ? ((const float *)words)[index] : ((const double *)words)[index];
    uint64_t raw = 0;
    switch (reader->bits) {
    case 16: raw = ((const uint16_t *)words)[index]; break;
    case 32: raw = ((const uint32_t *)words)[index]; break;
    case 64: raw = ((const uint64_t *)words)[index]; break;
    default: raw = duet_packed_sample(row, index, reader->bits);
    }
    const bool negative = reader->format == SAMPLEFORMAT_INT && raw >> (reader->bits - 1);
    return negative ? -1 - (double)(~raw & (UINT64_MAX >> (64 - reader->bits))) : (double)raw;
}

/* Fills in the colour of a pixel of the current block, and returns its opacity. */
static double read_pixel(const tiff_reader *reader, const duet_image *image, size_t x, size_t y,
                         double samples[MOST_CHANNELS]) {
    const uint8_t *row = reader->block + y * reader->row_bytes;
    for (size_t c = 0; c < reader->colour_channels + reader->has_alpha; c++)
        samples[c] = reader->planes > 1 ? sample_in(reader, row + c * reader->plane_bytes, x)
                                        : sample_in(reader, row, x * reader->channels + c);
    const double opacity = reader->has_alpha ? samples[reader->colour_channels] / full_scale(reader) : 1;
    if (reader->photometric == PHOTOMETRIC_PALETTE) {
        const size_t index = (size_t)samples[0];
        for (int c = 0; c < 3; c++) samples[c] = reader->palette[c][index] >> reader->palette_shift;
    } else if (reader->premultiplied && opacity > 0) {
        for (size_t c = 0; c < reader->colour_channels; c++) samples[c] /= opacity;
    }
    if (reader->photometric == PHOTOMETRIC_MINISWHITE) samples[0] = image->white - samples[0];
    for (int c = 0; c < 3 && reader->photometric == PHOTOMETRIC_SEPARATED; c++)
        samples[c] = (image->white - samples[c]) * (1 - samples[3] / image->white);
    return opacity;
}

static bool load_block(tiff_reader *reader, uint32_t left, uint32_t top, size_t rows) {
    TIFF *tiff = reader->tiff;
    const bool tiled = TIFFIsTiled(tiff);
    const tmsize_t room = (tmsize_t)reader->plane_bytes;
    reader->complaint[0] = '\0';
    for (size_t p = 0; p < reader->planes; p++) {
        uint8_t *plane = reader->block + p * reader->plane_bytes;
        const uint32_t block = tiled ? TIFFComputeTile(tiff, left, top, 0, (uint16_t)p)
                                     : TIFFComputeStrip(tiff, top, (uint16_t)p);
        /* For a block that the file lacks, libtiff would take the header as pixels. */
        if (TIFFGetStrileOffset(tiff, block) == 0) return false;
        const tmsize_t loaded =
            (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, block, plane, room);
        if (loaded < (tmsize_t)(rows * reader->row_bytes) || reader->complaint[0]) return false;
    }
    return true;
}

static duet_status read_block(tiff_reader *reader, size_t left, size_t top, duet_image *image,
                              duet_error *err) {
    const size_t columns = duet_size_min(reader->block_size[0], reader->stored_size[0] - left);
    const size_t rows = duet_size_min(reader->block_size[1], reader->stored_size[1] - top);
    if (!load_block(reader, (uint32_t)left, (uint32_t)top, rows)) return damaged(reader, err);
    for (size_t y = 0; y < rows; y++) {
        for (size_t x = 0; x < columns; x++) {
            double samples[MOST_CHANNELS] = {0};
            const double opacity = read_pixel(reader, image, x, y, samples);
            const size_t pixel = duet_upright_pixel(image, reader->orientation, left + x, top + y);
            duet_image_put(image, pixel, samples, opacity);
            if (!isfinite(image->levels[pixel]))
                return duet_fail(err, DUET_E_INPUT,
                                 "the pixel in row %zu, column %zu is %g. Replace it with a finite number.",
                                 top + y + 1, left + x + 1, image->levels[pixel]);
        }
    }
    return DUET_OK;
}

static duet_status read_slice(tiff_reader *reader, duet_image *image, duet_error *err) {
    DUET_TRY(open_only_slice(reader, err));
    const uint16_t compression = short_tag(reader->tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!TIFFIsCODECConfigured(compression))
        return duet_fail(
            err, DUET_E_INPUT,
            "this TIFF's compression (scheme %u) is not read. Save it with LZW, or uncompressed.",
            compression);
    DUET_TRY(read_sample_type(reader, err));
    DUET_TRY(read_colour_model(reader, err));
    DUET_TRY(read_block_layout(reader, err));
    const bool transposed = duet_lies_sideways(reader->orientation),
               indexed = reader->photometric == PHOTOMETRIC_PALETTE;
    *image = (duet_image){.size = {reader->stored_size[transposed], reader->stored_size[!transposed]},
                          .white = indexed ? 255 : full_scale(reader),
                          .fractional = reader->format == SAMPLEFORMAT_IEEEFP};
    const size_t block_bytes = duet_size_product(reader->planes, reader->plane_bytes);
    DUET_TRY(duet_image_allocate(image, indexed || reader->colour_channels > 1, block_bytes, err));
    reader->block = duet_allocate(block_bytes, 1, "a strip or tile of the image", err);
    if (!reader->block) return DUET_E_MEMORY;
    for (size_t top = 0; top < reader->stored_size[1]; top += reader->block_size[1])
        for (size_t left = 0; left < reader->stored_size[0]; left += reader->block_size[0])
            DUET_TRY(read_block(reader, left, top, image, err));
    return DUET_OK;
}

duet_status duet_decode_tiff(const duet_image_file *file, duet_image *image, duet_error *err) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) return duet_fail(err, DUET_E_MEMORY, "no memory for the TIFF reader");
    tiff_reader reader = {0};
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, &reader);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, &reader);
    reader.tiff = TIFFOpenExt(file->path, "rm", options);
    TIFFOpenOptionsFree(options);
    if (!reader.tiff) return damaged(&reader, err);
    const duet_status status = read_slice(&reader, image, err);
    TIFFClose(reader.tiff);
    free(reader.block);
    return status;
}
