#include "post/chart.h"
#include "tests/post/pixels.h"

static const double sizes[] = {81, 256, 1024, 4096, 8192}, speeds[] = {900, 7000, 52000, 87000, 86000};

static cairo_surface_t *draw(const duet_chart *chart) {
    duet_error err;
    assert_ok(duet_chart_save(chart, "chart.png", &err), err);
    return load_picture("chart.png");
}

static bool is_blue(duet_colour colour) { return colour.b > colour.r + 0.5; }

static duet_colour colour_at(cairo_surface_t *picture, const duet_axes *axes, double x, double y) {
    return pixel_at(picture, duet_axes_x(axes, x), duet_axes_y(axes, y));
}

START_TEST(a_power_law_is_straight_between_logarithmic_axes) {
    const double x[] = {1, 1e4}, y[] = {1e-2, 1e-10};
    const duet_chart chart = {.title = "Error",
                              .x = {"cells", .logarithmic = true},
                              .y = {"error", .logarithmic = true},
                              .curves = &(duet_curve){"second order", x, y, 2, DUET_LINE},
                              .curve_count = 1};
    cairo_surface_t *picture = draw(&chart);
    const duet_axes axes = duet_chart_axes(&chart);
    ck_assert(is_blue(panel_pixel(picture, axes.box, 0.5, 0.5)));
    ck_assert(is_blue(colour_at(picture, &axes, 10, 1e-4)));
    ck_assert(!is_blue(colour_at(picture, &axes, 10, 1e-5)));
    cairo_surface_destroy(picture);
}
END_TEST

START_TEST(axes_hold_every_marker_and_level) {
    const duet_chart chart = {.title = "Speed",
                              .details = "single precision",
                              .x = {"lattice side", "cells", .logarithmic = true},
                              .y = {"speed", "MLUPS", .from_zero = true},
                              .curves = &(duet_curve){"Duet", sizes, speeds, DUET_COUNT(sizes), DUET_MARKERS},
                              .curve_count = 1,
                              .levels = &(duet_level){"roofline", 120000},
                              .level_count = 1};
    cairo_surface_t *picture = draw(&chart);
    const duet_axes axes = duet_chart_axes(&chart);
    ck_assert(axes.y.low == 0 && axes.y.high > 120000 && axes.x.low < 81 && axes.x.high > 8192);
    for (size_t i = 0; i < DUET_COUNT(sizes); i++)
        ck_assert(is_blue(colour_at(picture, &axes, sizes[i], speeds[i])));
    ck_assert(!is_blue(colour_at(picture, &axes, 2048, 69500)));
    ck_assert(luminance(pixel_at(picture, axes.box.x + 5, duet_axes_y(&axes, 120000))) < 0.2);
    cairo_surface_destroy(picture);
}
END_TEST

START_TEST(points_that_cannot_be_shown_leave_gaps) {
    const double x[] = {0, 1, 2, 3, 4, 5}, y[] = {1, 1, NAN, 1, INFINITY, 2};
    const duet_chart chart = {.title = "Gaps",
                              .x = {"t", .units = "s"},
                              .y = {.label = "c"},
                              .curves = &(duet_curve){NULL, x, y, DUET_COUNT(x), DUET_LINE},
                              .curve_count = 1};
    cairo_surface_t *picture = draw(&chart);
    const duet_axes axes = duet_chart_axes(&chart);
    ck_assert(is_blue(colour_at(picture, &axes, 0.5, 1)) && is_blue(colour_at(picture, &axes, 3, 1)));
    ck_assert(!is_blue(colour_at(picture, &axes, 2, 1)));
    cairo_surface_destroy(picture);
}
END_TEST

static const double constants[] = {0, -3, 7, 1e-300, NAN};

START_TEST(a_constant_or_empty_curve_still_has_axes) {
    const double y[] = {constants[_i / 2], constants[_i / 2]};
    const duet_chart chart = {.title = "Flat",
                              .x = {.label = "x"},
                              .y = {"y", .logarithmic = _i % 2},
                              .curves = &(duet_curve){"flat", sizes, y, 2, DUET_LINE},
                              .curve_count = 1};
    const duet_axes axes = duet_chart_axes(&chart);
    ck_assert(axes.y.low < axes.y.high && isfinite(axes.y.high - axes.y.low));
    ck_assert_uint_ge(duet_choose_ticks(&axes.y, 0, 8).count, 1);
    cairo_surface_destroy(draw(&chart));
}
END_TEST

START_TEST(logarithmic_ticks_thin_out_as_the_range_grows) {
    duet_ticks ticks = duet_choose_ticks(&(duet_axis){"n", "", 80, 1100, 0, true}, 0, 8);
    ck_assert_uint_eq(ticks.count, 4);
    ck_assert_str_eq(ticks.labels[2].text, "500");
    ticks = duet_choose_ticks(&(duet_axis){"u", "m/s", 1e-12, 1, 0, true}, -3, 8);
    ck_assert_uint_eq(ticks.count, 7);
    ck_assert_str_eq(ticks.labels[1].text, "10\u207b\u00b9\u2070");
    assert_near(ticks.values[1], 1e-10, 1e-24);
    ck_assert_str_eq(ticks.caption, "u (m/s)");
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, a_power_law_is_straight_between_logarithmic_axes);
    tcase_add_test(tests, axes_hold_every_marker_and_level);
    tcase_add_test(tests, points_that_cannot_be_shown_leave_gaps);
    tcase_add_loop_test(tests, a_constant_or_empty_curve_still_has_axes, 0, 2 * DUET_COUNT(constants));
    tcase_add_test(tests, logarithmic_ticks_thin_out_as_the_range_grows);
    return true;
}
