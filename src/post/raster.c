#include "post/raster.h"

#include "base/memory.h"
#include "post/ticks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

duet_status duet_raster_create(size_t row_length, const uint8_t *solid, duet_window window, duet_box panel,
                               duet_raster *out, duet_error *err) {
    *out = (duet_raster){.row_length = row_length,
                         .solid = solid,
                         .window = window,
                         .width = duet_size_min(window.nx, (size_t)panel.width),
                         .height = duet_size_min(window.ny, (size_t)panel.height)};
    out->bins = duet_allocate(out->width * out->height, sizeof *out->bins, "a picture", err);
    if (!out->bins) return DUET_E_MEMORY;
    duet_raster_clear(out);
    return DUET_OK;
}

void duet_raster_clear(duet_raster *raster) {
    memset(raster->bins, 0, raster->width * raster->height * sizeof *raster->bins);
    raster->low = INFINITY;
    raster->high = -INFINITY;
    raster->has_invalid = false;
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
    const duet_window window = raster->window;
    const uint8_t *solid = raster->solid ? raster->solid + y * raster->row_length : NULL;
    duet_bin *bins = raster->bins + (y - window.y) * raster->height / window.ny * raster->width;
    for (size_t i = 0, x = window.x; i < raster->width; i++) {
        const size_t end = window.x + duet_divide_up((i + 1) * window.nx, raster->width);
        bins[i].cells += end - x;
        for (; x < end; x++) {
            if (solid && solid[x]) continue;
            bins[i].fluid_cells++;
            if (values) add_value(raster, &bins[i], values[x]);
        }
    }
}

void duet_raster_add_rows(duet_raster *raster, size_t first_row, size_t rows, const double *values) {
    for (size_t row = 0; row < rows; row++)
        add_row(raster, first_row + row, values ? values + row * raster->row_length : NULL);
}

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
        const double mean = duet_bin_mean(&raster->bins[at]);
        if (!isnan(mean)) samples[count++] = mean;
    }
    if (count == 0) return;
    qsort(samples, count, sizeof *samples, compare_numbers);
    const double bulk_low = samples[count / 100], bulk_high = samples[count - 1 - count / 100];
    if (duet_is_uniform(bulk_low, bulk_high)) return;
    if (bulk_low - *low > bulk_high - bulk_low) *low = bulk_low;
    if (*high - bulk_high > bulk_high - bulk_low) *high = bulk_high;
}

bool duet_raster_range(const duet_raster *raster, bool trim, double *low, double *high) {
    *low = raster->low;
    *high = raster->high;
    if (trim && !duet_is_uniform(*low, *high)) trim_tails(raster, low, high);
    return *low <= *high;
}

bool duet_raster_has_blends(const duet_raster *raster) {
    for (size_t i = 0; i < raster->width * raster->height; i++)
        if (raster->bins[i].fluid_cells > 0 && raster->bins[i].fluid_cells < raster->bins[i].cells)
            return true;
    return false;
}

static uint32_t pixel_of(const duet_bin *bin, const duet_colour_scale *scale) {
    const double solid = 1 - (double)bin->fluid_cells / bin->cells;
    const duet_colour fluid = scale ? duet_colour_of(scale, duet_bin_mean(bin)) : (duet_colour){0, 0, 0};
    const uint32_t opacity = scale ? 255 : (uint32_t)lround(255 * solid);
    return opacity << 24 | duet_colour_packed(duet_colour_mixed(fluid, duet_solid_colour, solid));
}

/* Each bin is repeated to about the panel's pixels, since some viewers of vectors smooth any image. */
duet_status duet_raster_paint(const duet_raster *raster, const duet_colour_scale *scale, cairo_t *canvas,
                              duet_box panel, duet_error *err) {
    const size_t across = duet_size_max((size_t)panel.width / raster->width, 1),
                 width = across * raster->width;
    const size_t up = duet_size_max((size_t)panel.height / raster->height, 1), height = up * raster->height;
    uint32_t *pixels = duet_allocate(width * height, sizeof *pixels, "a picture", err);
    if (!pixels) return DUET_E_MEMORY;
    for (size_t y = 0; y < raster->height; y++) {
        uint32_t *row = pixels + (raster->height - 1 - y) * up * width;
        for (size_t x = 0; x < width; x++)
            row[x] = x % across ? row[x - 1] : pixel_of(&raster->bins[y * raster->width + x / across], scale);
        for (size_t copy = 1; copy < up; copy++) memcpy(row + copy * width, row, width * sizeof *row);
    }
    duet_canvas_fill_with_pixels(canvas, panel, pixels, width, height);
    free(pixels);
    return DUET_OK;
}
