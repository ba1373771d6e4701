/* Plays a canvas back as pixels or as vectors. */
#include "post/canvas.h"

#include "base/path.h"
#include "post/png_file.h"
#include "store/atomic.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <stdlib.h>

/* On a page, the text is then 8 pt. */
static const double points_a_pixel = 8.0 / DUET_TEXT_SIZE;

duet_picture_format duet_picture_format_of(const char *path) {
    static const char *const endings[] = {
        [DUET_PNG] = ".png", [DUET_PDF] = ".pdf", [DUET_SVG] = ".svg", [DUET_GIF] = ".gif"};
    for (size_t format = 0; format < DUET_COUNT(endings); format++)
        if (duet_has_extension(path, endings[format])) return (duet_picture_format)format;
    return DUET_NO_FORMAT;
}

static duet_status checked(cairo_status_t drawn, duet_error *err) {
    if (drawn == CAIRO_STATUS_SUCCESS) return DUET_OK;
    return duet_fail(err, DUET_E_IO, "cannot draw the picture: %s", cairo_status_to_string(drawn));
}

static duet_status play_back(cairo_t *canvas, double scale, cairo_surface_t *surface, duet_error *err) {
    DUET_TRY(checked(cairo_status(canvas), err));
    cairo_t *copy = cairo_create(surface);
    duet_canvas_colour(copy, duet_paper);
    cairo_paint(copy);
    cairo_scale(copy, scale, scale);
    cairo_set_source_surface(copy, cairo_get_target(canvas), 0, 0);
    cairo_paint(copy);
    const duet_status status = checked(cairo_status(copy), err);
    cairo_destroy(copy);
    return status;
}

duet_box duet_canvas_extent(cairo_t *canvas) {
    cairo_rectangle_t extent = {0};
    cairo_recording_surface_get_extents(cairo_get_target(canvas), &extent);
    return (duet_box){0, 0, extent.width, extent.height};
}

duet_status duet_canvas_pixels(cairo_t *canvas, double scale, cairo_surface_t **out, duet_error *err) {
    const duet_box extent = duet_canvas_extent(canvas);
    *out = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)lround(scale * extent.width),
                                      (int)lround(scale * extent.height));
    DUET_TRY(play_back(canvas, scale, *out, err));
    cairo_surface_flush(*out);
    return DUET_OK;
}

static cairo_status_t collect(void *file, const unsigned char *bytes, unsigned int count) {
    duet_text_add_bytes(file, (const char *)bytes, count);
    return ((duet_text *)file)->failed ? CAIRO_STATUS_NO_MEMORY : CAIRO_STATUS_SUCCESS;
}

duet_status duet_canvas_png(cairo_t *canvas, double scale, duet_text *file, duet_error *err) {
    cairo_surface_t *image;
    duet_status status = duet_canvas_pixels(canvas, scale, &image, err);
    if (status == DUET_OK) status = duet_png_encode(image, file, err);
    cairo_surface_destroy(image);
    return status;
}

static duet_status encode_vectors(cairo_t *canvas, duet_picture_format format, duet_text *file,
                                  duet_error *err) {
    const duet_box extent = duet_canvas_extent(canvas);
    const double width = ceil(points_a_pixel * extent.width), height = ceil(points_a_pixel * extent.height);
    cairo_surface_t *page = format == DUET_PDF
                                ? cairo_pdf_surface_create_for_stream(collect, file, width, height)
                                : cairo_svg_surface_create_for_stream(collect, file, width, height);
    duet_status status = play_back(canvas, points_a_pixel, page, err);
    cairo_surface_finish(page);
    if (status == DUET_OK) status = checked(cairo_surface_status(page), err);
    cairo_surface_destroy(page);
    return status;
}

duet_status duet_canvas_save(cairo_t *canvas, double scale, const char *path, duet_error *err) {
    const duet_picture_format format = duet_picture_format_of(path);
    duet_text file = {0};
    duet_status status = format == DUET_PDF || format == DUET_SVG
                             ? encode_vectors(canvas, format, &file, err)
                             : duet_canvas_png(canvas, scale, &file, err);
    if (status == DUET_OK)
        status = duet_write_atomically(path, file.data, file.length, err);
    else
        duet_error_prefix(err, "%s: ", path);
    free(file.data);
    return status;
}
