/* Cairo's own writer tries five filters on every row, which takes longer than a small run does. */
#include "post/png_file.h"

#include <png.h>

enum { DEFLATE_LEVEL = 4 };

static void collect(png_structp png, png_bytep bytes, size_t count) {
    duet_text *file = png_get_io_ptr(png);
    duet_text_add_bytes(file, (const char *)bytes, count);
    if (file->failed) png_error(png, "out of memory");
}

static void flush_nothing(png_structp png) { (void)png; }

static void give_up(png_structp png, const char *reason) {
    duet_error_set(png_get_error_ptr(png), "cannot draw the picture: %s", reason);
    png_longjmp(png, 1);
}

static bool encode(png_structp png, png_infop info, cairo_surface_t *image) {
    if (setjmp(png_jmpbuf(png))) return false;
    const size_t height = (size_t)cairo_image_surface_get_height(image),
                 stride = (size_t)cairo_image_surface_get_stride(image);
    png_set_IHDR(png, info, (png_uint_32)cairo_image_surface_get_width(image), (png_uint_32)height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_level(png, DEFLATE_LEVEL);
    png_write_info(png, info);
    /* A pixel is the 32-bit number 0x00rrggbb. */
    const bool blue_first = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    if (blue_first) png_set_bgr(png);
    png_set_filler(png, 0, blue_first ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    for (size_t y = 0; y < height; y++) png_write_row(png, cairo_image_surface_get_data(image) + y * stride);
    png_write_end(png, info);
    return true;
}

duet_status duet_png_encode(cairo_surface_t *image, duet_text *file, duet_error *err) {
    duet_error_set(err, "no memory for the picture");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, err, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, collect, flush_nothing);
    const bool whole = info && encode(png, info, image);
    png_destroy_write_struct(&png, &info);
    return whole ? DUET_OK : DUET_E_IO;
}
