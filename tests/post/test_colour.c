#include "post/raster.h"
#include "tests/post/pixels.h"

START_TEST(sequential_maps_run_one_way_in_lightness) {
    duet_colour_scale scale;
    duet_colour_scale_init(&scale, (duet_colour_map)_i, 2, 3);
    const double rising = _i == DUET_MAP_DYE ? -1 : 1;
    for (int i = 1; i <= 64; i++) {
        const double before = luminance(duet_colour_of(&scale, 2 + (i - 1) / 64.0));
        ck_assert(rising * (luminance(duet_colour_of(&scale, 2 + i / 64.0)) - before) > 0);
    }
    ck_assert(same_colour(duet_colour_of(&scale, 99), duet_colour_of(&scale, 3)));
}
END_TEST

START_TEST(no_shade_looks_solid_or_invalid) {
    duet_colour_scale scale;
    duet_colour_scale_init(&scale, (duet_colour_map)_i, 0, 1);
    for (int i = 0; i < DUET_SHADES; i++) {
        ck_assert(colour_distance(scale.shades[i], duet_solid_colour) > 0.3);
        ck_assert(colour_distance(scale.shades[i], duet_invalid_colour) > 0.3);
    }
}
END_TEST

START_TEST(a_signed_range_is_white_at_zero) {
    duet_colour_scale scale;
    duet_colour_scale_init(&scale, DUET_MAP_ICE, -1, 3);
    const duet_colour below = duet_colour_of(&scale, -1), above = duet_colour_of(&scale, 1);
    ck_assert(colour_distance(duet_colour_of(&scale, 0), duet_paper) < 0.15);
    ck_assert(below.b > below.r && above.r > above.b);
    assert_near(luminance(below), luminance(above), 0.04);

    duet_colour_scale_init(&scale, DUET_MAP_DYE, -0.01, 1);
    ck_assert(scale.map_low == -0.01);
}
END_TEST

START_TEST(bins_average_fluid_cells_alone) {
    const uint8_t solid[] = {0, 1, 0, 0, 0, 0, 0, 0};
    const double values[] = {1, 1000, 5, 5, 2, 6, INFINITY, 7};
    duet_raster raster;
    duet_error err;
    assert_ok(duet_raster_create(4, solid, (duet_window){0, 0, 4, 2}, (duet_box){0, 0, 2, 1}, &raster, &err),
              err);
    duet_raster_add_rows(&raster, 1, 1, values + 4);
    duet_raster_add_rows(&raster, 0, 1, values);
    ck_assert(raster.bins[0].sum == 9 && raster.bins[0].fluid_cells == 3 && raster.bins[0].cells == 4);
    ck_assert(isnan(raster.bins[1].sum) && raster.has_invalid);
    ck_assert(raster.low == 1 && raster.high == 7);
    duet_raster_free(&raster);
}
END_TEST

START_TEST(a_spike_is_trimmed_only_on_request) {
    enum { CELLS = 1000 };
    static const uint8_t solid[CELLS];
    double values[CELLS], low, high;
    for (int i = 0; i < CELLS; i++) values[i] = i == CELLS - 1 ? 1e6 : i;
    duet_raster raster;
    duet_error err;
    assert_ok(duet_raster_create(CELLS, solid, (duet_window){0, 0, CELLS, 1}, (duet_box){0, 0, CELLS, 1},
                                 &raster, &err),
              err);
    duet_raster_add_rows(&raster, 0, 1, values);
    duet_raster_range(&raster, false, &low, &high);
    ck_assert(low == 0 && high == 1e6);
    duet_raster_range(&raster, true, &low, &high);
    ck_assert(low == 0 && high == 989);
    duet_raster_free(&raster);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, sequential_maps_run_one_way_in_lightness, 0, DUET_MAP_DIVERGING);
    tcase_add_loop_test(tests, no_shade_looks_solid_or_invalid, 0, DUET_MAP_DIVERGING + 1);
    tcase_add_test(tests, a_signed_range_is_white_at_zero);
    tcase_add_test(tests, bins_average_fluid_cells_alone);
    tcase_add_test(tests, a_spike_is_trimmed_only_on_request);
    return true;
}
