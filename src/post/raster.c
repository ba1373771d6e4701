#include "post/raster.h"

#include "base/memory.h"
#include "post/ticks.h"

#include <math.h>
#include <stdlib.h>

duet_status duet_raster_create(size_t nx, size_t ny, const uint8_t *solid, duet_box panel, duet_raster *out,
                               duet_error *err) {
    *out = (duet_raster){.nx = nx,
                         .ny = ny,
                         .solid = solid,
                         .width = duet_size_min(nx, (size_t)panel.width),
                         .height = duet_size_min(ny, (size_t)panel.height),
                         .low = INFINITY,
                         .high = -INFINITY};
    out->bins = duet_allocate(out->width * out->height, sizeof *out->bins, "a picture", err);
    return out->bins ? DUET_OK : DUET_E_MEMORY;
}

void duet_raster_free(duet_raster *raster) {
    free(raster->bins);
    raster->bins = NULL;
}

static void add_value(duet_raster *raster, duet_bin *bin, double value) {
    if (fabs(value) < DUET_HUGE) {
        bin->sum += value;
        if (value < raster->low) raster->low = value;
        if (value > raster->high) raster->high = value;
    } else {
        bin->sum = NAN;
        raster->has_invalid = true;
    }
}

static void add_row(duet_raster *raster, size_t y, const double *values) {
    const uint8_t *solid = raster->solid + y * raster->nx;
    duet_bin *bins = raster->bins + y * raster->height / raster->ny * raster->width;
    for (size_t i = 0, x = 0; i < raster->width; i++) {
        const size_t end = duet_divide_up((i + 1) * raster->nx, raster->width);
        bins[i].cells += end - x;
        for (; x < end; x++) {
            if (solid[x]) continue;
            bins[i].fluid_cells++;
            if (values) add_value(raster, &bins[i], values[x]);
        }
    }
}

void duet_raster_add_rows(duet_raster *raster, size_t first_row, size_t rows, const double *values) {
    for (size_t row = 0; row < rows; row++)
        add_row(raster, first_row + row, values ? values + row * raster->nx : NULL);
}

static double mean_of(const duet_bin *bin) { return bin->fluid_cells ? bin->sum / bin->fluid_cells : NAN; }

static int compare_numbers(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* Moves an end in to the 1st or 99th percentile if the tail beyond is longer than all that lies between. */
static void trim_tails(const duet_raster *raster, double *low, double *high) {
    enum { SAMPLES = 8192 };
    double samples[SAMPLES];
    const size_t bins = raster->width * raster->height, wanted = duet_size_min(bins, SAMPLES);
    size_t count = 0;
    for (size_t i = 0; i < wanted; i++) {
        /* Steps of the golden ratio cannot fall into step with the rows. */
        const size_t at = bins == wanted ? i : (size_t)(fmod(i * 0.6180339887498949, 1) * bins);
        const double mean = mean_of(&raster->bins[at]);
        if (!isnan(mean)) samples[count++] = mean;
    }
    if (count == 0) return;
    qsort(samples, count, sizeof *samples, compare_numbers);
    const double bulk_low = samples[count / 100], bulk_high = samples[count - 1 - count / 100];
    if (duet_is_uniform(bulk_low, bulk_high)) return;
    if (bulk_low - *low > bulk_high - bulk_low) *low = bulk_low;
    if (*high - bulk_high > bulk_high - bulk_low) *high = bulk_high;
}

void duet_raster_range(const duet_raster *raster, bool trim, double *low, double *high) {
    *low = raster->low;
    *high = raster->high;
    if (*low > *high || fmax(fabs(*low), fabs(*high)) < DUET_TINY)
        *low = *high = 0;
    else if (duet_is_uniform(*low, *high))
        *high = *low;
    else if (trim)
        trim_tails(raster, low, high);
}

static uint32_t byte_of(double share) { return (uint32_t)lround(255 * share); }

/* Premultiplied ARGB, as cairo stores it. */
static uint32_t pixel_of(const duet_bin *bin, const duet_colour_scale *scale) {
    const double fluid = (double)bin->fluid_cells / bin->cells, solid = 1 - fluid;
    const duet_colour colour = scale ? duet_colour_of(scale, mean_of(bin)) : (duet_colour){0, 0, 0};
    return byte_of(scale ? 1 : solid) << 24 | byte_of(fluid * colour.r + solid * duet_solid_colour.r) << 16 |
           byte_of(fluid * colour.g + solid * duet_solid_colour.g) << 8 |
           byte_of(fluid * colour.b + solid * duet_solid_colour.b);
}

duet_status duet_raster_paint(const duet_raster *raster, const duet_colour_scale *scale, cairo_t *canvas,
                              duet_box panel, duet_error *err) {
    const size_t width = raster->width, height = raster->height;
    uint32_t *pixels = duet_allocate(width * height, sizeof *pixels, "a picture", err);
    if (!pixels) return DUET_E_MEMORY;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            pixels[(height - 1 - y) * width + x] = pixel_of(&raster->bins[y * width + x], scale);

    cairo_surface_t *image = cairo_image_surface_create_for_data(
        (unsigned char *)pixels, CAIRO_FORMAT_ARGB32, (int)width, (int)height, (int)(width * sizeof *pixels));
    cairo_save(canvas);
    cairo_rectangle(canvas, panel.x, panel.y, panel.width, panel.height);
    cairo_translate(canvas, panel.x, panel.y);
    cairo_scale(canvas, panel.width / width, panel.height / height);
    cairo_set_source_surface(canvas, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(canvas), CAIRO_FILTER_NEAREST);
    cairo_pattern_set_extend(cairo_get_source(canvas), CAIRO_EXTEND_PAD);
    cairo_fill(canvas);
    cairo_restore(canvas);
    cairo_surface_finish(image);
    cairo_surface_destroy(image);
    free(pixels);
    return DUET_OK;
}
