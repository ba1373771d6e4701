/* Reads a saved picture back, and finds lattice cells in it. */
#ifndef DUET_TEST_POST_PIXELS_H
#define DUET_TEST_POST_PIXELS_H

#include "post/figure.h"
#include "tests/support/support.h"

#include <stdint.h>

/* A letter F with a margin, as it should appear: no flip or transposition leaves it the same. */
enum { F_WIDTH = 6, F_HEIGHT = 7 };
static const char *const letter_f[F_HEIGHT] = {
    "......", /* the top row */
    ".####.", ".#....", ".###..", ".#....", ".#....", "......",
};

static inline bool in_letter_f(size_t x, size_t y) { return letter_f[F_HEIGHT - 1 - y][x] == '#'; }

static inline cairo_surface_t *load_picture(const char *path) {
    cairo_surface_t *picture = cairo_image_surface_create_from_png(path);
    ck_assert_int_eq(cairo_surface_status(picture), CAIRO_STATUS_SUCCESS);
    return picture;
}

static inline duet_colour pixel_at(cairo_surface_t *picture, double x, double y) {
    ck_assert(x >= 0 && x < cairo_image_surface_get_width(picture));
    ck_assert(y >= 0 && y < cairo_image_surface_get_height(picture));
    const size_t stride = (size_t)cairo_image_surface_get_stride(picture);
    uint32_t rgb;
    memcpy(&rgb, cairo_image_surface_get_data(picture) + (size_t)y * stride + (size_t)x * sizeof rgb,
           sizeof rgb);
    return (duet_colour){(rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0};
}

/* At shares of the panel's width and height, measured from its bottom left. */
static inline duet_colour panel_pixel(cairo_surface_t *picture, duet_box panel, double right, double up) {
    return pixel_at(picture, panel.x + right * panel.width, panel.y + (1 - up) * panel.height);
}

static inline double colour_distance(duet_colour a, duet_colour b) {
    return fabs(a.r - b.r) + fabs(a.g - b.g) + fabs(a.b - b.b);
}

/* To within the rounding of three 8-bit channels. */
static inline bool same_colour(duet_colour a, duet_colour b) { return colour_distance(a, b) <= 1.6 / 255; }

static inline double luminance(duet_colour c) {
    return 0.2126 * pow(c.r, 2.2) + 0.7152 * pow(c.g, 2.2) + 0.0722 * pow(c.b, 2.2);
}

/* Looks near two opposite corners of each cell, where a blurred or shifted picture would fail. */
static inline void assert_shows_letter_f(cairo_surface_t *picture, duet_box panel) {
    static const double insets[] = {0.03, 0.97};
    for (size_t y = 0; y < F_HEIGHT; y++)
        for (size_t x = 0; x < F_WIDTH; x++)
            for (size_t i = 0; i < DUET_COUNT(insets); i++) {
                const duet_colour colour =
                    panel_pixel(picture, panel, (x + insets[i]) / F_WIDTH, (y + insets[i]) / F_HEIGHT);
                ck_assert_msg(same_colour(colour, duet_solid_colour) == in_letter_f(x, y), "cell (%zu, %zu)",
                              x, y);
            }
}

#endif
