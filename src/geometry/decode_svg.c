/* SVG, by librsvg. It is loaded on first use, since it brings all of GLib and Pango with it. */
#include "geometry/decoders.h"

#include "base/late_library.h"
#include "base/memory.h"

#include <librsvg/rsvg.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#define FUNCTIONS(each)                                                                                      \
    each(rsvg_handle_new_from_file) each(rsvg_handle_set_dpi) each(rsvg_handle_get_intrinsic_dimensions)     \
        each(rsvg_handle_get_intrinsic_size_in_pixels) each(rsvg_handle_render_document)                     \
            each(g_object_unref) each(g_error_free) each(cairo_image_surface_create)                         \
                each(cairo_image_surface_get_data) each(cairo_image_surface_get_stride)                      \
                    each(cairo_surface_flush) each(cairo_surface_destroy) each(cairo_create)                 \
                        each(cairo_destroy) each(cairo_scale) each(cairo_set_source_rgb) each(cairo_paint)   \
                            each(cairo_set_tolerance)

static const double CSS_PIXELS_PER_INCH = 96, METRES_PER_INCH = 0.0254;
enum { LONGEST_SIDE = 32767, MOST_SAMPLES = 1 << 25 }; /* of a cairo surface */

static struct {
    FUNCTIONS(DUET_DECLARE_FUNCTION)
    bool is_ready;
    duet_error failure;
} loaded;

static void load(void) {
    void *library = dlopen(DUET_RSVG_LIBRARY, RTLD_LAZY);
    bool found = library;
    FUNCTIONS(DUET_LOOK_UP_FUNCTION)
    loaded.is_ready = found;
    if (!found)
        duet_error_set(&loaded.failure,
                       "SVG is read by librsvg (%s). Install it, or export the drawing as PNG.", dlerror());
}

/* In CSS pixels, and how many of the picture's pixels each makes. */
typedef struct {
    RsvgRectangle page;
    double scale;
    bool has_true_size;
} page_size;

/* Points and picas are left out: plotting programs give them to pictures that have no true size. */
static page_size measure_page(RsvgHandle *drawing, double pixel) {
    RsvgLength width, height;
    RsvgRectangle view;
    gboolean has_width, has_height, has_view;
    page_size size = {.scale = 1};
    loaded.rsvg_handle_set_dpi(drawing, CSS_PIXELS_PER_INCH);
    loaded.rsvg_handle_get_intrinsic_dimensions(drawing, &has_width, &width, &has_height, &height, &has_view,
                                                &view);
    if (!loaded.rsvg_handle_get_intrinsic_size_in_pixels(drawing, &size.page.width, &size.page.height))
        return (page_size){{0, 0, has_view ? view.width : 0, has_view ? view.height : 0}, 1, false};
    size.has_true_size =
        pixel > 0 && (width.unit == RSVG_UNIT_MM || width.unit == RSVG_UNIT_CM || width.unit == RSVG_UNIT_IN);
    if (size.has_true_size) size.scale = METRES_PER_INCH / CSS_PIXELS_PER_INCH / pixel;
    return size;
}

static duet_status count_pixels(page_size size, double pixel, duet_image *image, duet_error *err) {
    const double width = round(size.scale * size.page.width), height = round(size.scale * size.page.height);
    if (fmin(width, height) >= 1 && fmax(width, height) <= LONGEST_SIDE) {
        *image = (duet_image){{(size_t)width, (size_t)height}, .white = 255};
        return duet_image_allocate(image, true, image->size[0] * image->size[1] * sizeof(uint32_t), err);
    }
    if (!size.has_true_size)
        return duet_fail(err, DUET_E_INPUT,
                         "the drawing's page is %.0f x %.0f pixels. Give it a width and a height, or a "
                         "viewBox, of 1 to %d.",
                         width, height, LONGEST_SIDE);
    return duet_fail(err, DUET_E_INPUT,
                     "the drawing's page is %g x %g m, which is %.0f x %.0f pixels of %g m; a side takes 1 "
                     "to %d. Fit the page to "
                     "the drawing, change the pixel's size, or give the page's size in px.",
                     size.scale * size.page.width * pixel, size.scale * size.page.height * pixel, width,
                     height, pixel, LONGEST_SIDE);
}

/* cairo draws a curve as chords, up to 0.1 of its pixels inside, and librsvg's layers do not inherit a finer
 * tolerance. So each pixel is the mean of several, as far as they take little memory. */
static size_t samples_across(const duet_image *image) {
    const size_t longest = duet_size_max(image->size[0], image->size[1]);
    const size_t fitting = (size_t)sqrt((double)MOST_SAMPLES / (double)(image->size[0] * image->size[1]));
    return duet_size_max(duet_size_min(duet_size_min(fitting, LONGEST_SIDE / longest), 8), 1);
}

static void copy_pixels(cairo_surface_t *surface, size_t samples, duet_image *image) {
    loaded.cairo_surface_flush(surface);
    const uint32_t *colours = (const uint32_t *)loaded.cairo_image_surface_get_data(surface);
    const size_t stride = (size_t)loaded.cairo_image_surface_get_stride(surface) / sizeof *colours;
    for (size_t pixel = 0; pixel < image->size[0] * image->size[1]; pixel++) {
        const uint32_t *first =
            colours + (pixel / image->size[0] * stride + pixel % image->size[0]) * samples;
        double mean[3] = {0, 0, 0};
        for (size_t y = 0; y < samples; y++)
            for (size_t x = 0; x < samples; x++)
                for (int c = 0; c < 3; c++)
                    mean[c] +=
                        (first[y * stride + x] >> 8 * (2 - c) & UINT8_MAX) / (double)(samples * samples);
        duet_image_put(image, pixel, mean, 1);
    }
}

/* The page is stretched to whole pixels, so that a solid which reaches its edge leaves no slit there. */
static duet_status render(RsvgHandle *drawing, double pixel, duet_image *image, GError **error,
                          duet_error *err) {
    const page_size size = measure_page(drawing, pixel);
    DUET_TRY(count_pixels(size, pixel, image, err));
    const size_t samples = samples_across(image);
    const int width = (int)(samples * image->size[0]), height = (int)(samples * image->size[1]);
    cairo_surface_t *surface = loaded.cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *canvas = loaded.cairo_create(surface);
    duet_status status = DUET_OK;
    loaded.cairo_set_source_rgb(canvas, 1, 1, 1);
    loaded.cairo_paint(canvas);
    loaded.cairo_set_tolerance(canvas, 0.004);
    loaded.cairo_scale(canvas, width / size.page.width, height / size.page.height);
    if (!loaded.cairo_image_surface_get_data(surface))
        status = duet_fail(err, DUET_E_MEMORY, "no memory to draw its %zu x %zu pixels", image->size[0],
                           image->size[1]);
    else if (loaded.rsvg_handle_render_document(drawing, canvas, &size.page, error))
        copy_pixels(surface, samples, image);
    loaded.cairo_destroy(canvas);
    loaded.cairo_surface_destroy(surface);
    return status;
}

duet_status duet_decode_svg(const duet_image_file *file, duet_image *image, duet_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!loaded.is_ready) return duet_fail(err, DUET_E_INPUT, "%s", loaded.failure.message);
    GError *error = NULL;
    RsvgHandle *drawing = loaded.rsvg_handle_new_from_file(file->path, &error);
    duet_status status = drawing ? render(drawing, file->source->pixel, image, &error, err) : DUET_E_INPUT;
    if (drawing) loaded.g_object_unref(drawing);
    if (!error) return status;
    status = duet_fail(err, DUET_E_INPUT, "this is no SVG drawing, or a damaged one (%.*s). Export it again.",
                       (int)strcspn(error->message, "\n"), error->message);
    loaded.g_error_free(error);
    return status;
}
