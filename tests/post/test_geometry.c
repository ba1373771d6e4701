#include "post/pictures.h"
#include "tests/post/pixels.h"

static const duet_colour wall = {0.25, 0.25, 0.25}, velocity = {0, 0.447, 0.698},
                         pressure = {0.835, 0.369, 0};
static const duet_colour periodic = {0.941, 0.894, 0.259}, padding = {0.84, 0.92, 0.98};

/* The letter F in cells of 1 mm, whose first column is padding. */
static duet_status draw_letter(duet_case spec, const char *path, duet_error *err) {
    uint8_t solid[F_WIDTH * F_HEIGHT];
    duet_geometry geometry = {.nx = F_WIDTH,
                              .ny = F_HEIGHT,
                              .dx = 1e-3,
                              .solid = solid,
                              .sample_from = {1, 0},
                              .sample_to = {F_WIDTH, F_HEIGHT}};
    for (size_t i = 0; i < sizeof solid; i++) {
        solid[i] = in_letter_f(i % F_WIDTH, i / F_WIDTH);
        geometry.fluid_cells += !solid[i];
    }
    spec.name = "F";
    spec.si = true;
    return duet_draw_geometry(&spec, &geometry, path, err);
}

static cairo_surface_t *draw(duet_case spec, duet_box *panel) {
    duet_error err;
    assert_ok(draw_letter(spec, "geometry.png", &err), err);
    const duet_figure figure = duet_figure_arrange(F_WIDTH, F_HEIGHT, 1);
    *panel = duet_figure_panel(&figure, 0);
    return load_picture("geometry.png");
}

/* In the band outside a side, this many millimetres along it. */
static duet_colour side_pixel(cairo_surface_t *picture, duet_box panel, int side, double along) {
    const double across = side == DUET_LEFT || side == DUET_BOTTOM ? -0.006 : 1.006;
    return side == DUET_LEFT || side == DUET_RIGHT ? panel_pixel(picture, panel, across, along / F_HEIGHT)
                                                   : panel_pixel(picture, panel, along / F_WIDTH, across);
}

START_TEST(solids_and_padding_are_where_the_case_puts_them) {
    duet_box panel;
    cairo_surface_t *picture = draw((duet_case){0}, &panel);
    assert_shows_letter_f(picture, panel);
    ck_assert(same_colour(panel_pixel(picture, panel, 0.9 / F_WIDTH, 0.05), padding));
    ck_assert(same_colour(panel_pixel(picture, panel, 1.1 / F_WIDTH, 0.05), duet_paper));
    cairo_surface_destroy(picture);
}
END_TEST

START_TEST(each_side_shows_its_segments) {
    duet_segment segments[] = {{.from = 1e-3, .to = 2e-3, .condition.flow = DUET_VELOCITY},
                               {.from = 4e-3, .to = INFINITY, .condition.flow = DUET_PRESSURE}};
    const int opposite = _i ^ 1, crosswise = _i ^ 2;
    duet_case spec = {0};
    spec.sides[_i] = (duet_side){.segments = segments, .segment_count = DUET_COUNT(segments)};
    spec.sides[crosswise].periodic = spec.sides[crosswise ^ 1].periodic = true;
    duet_box panel;
    cairo_surface_t *picture = draw(spec, &panel);
    const duet_colour expected[] = {wall, velocity, wall, wall, pressure, pressure};
    for (size_t i = 0; i < DUET_COUNT(expected); i++) {
        ck_assert(same_colour(side_pixel(picture, panel, _i, i + 0.5), expected[i]));
        ck_assert(same_colour(side_pixel(picture, panel, opposite, i + 0.5), wall));
        ck_assert(same_colour(side_pixel(picture, panel, crosswise, i + 0.5), periodic));
    }
    cairo_surface_destroy(picture);
}
END_TEST

static int inked_of_twenty(cairo_surface_t *picture, duet_box panel, double right, double up, bool upward) {
    int inked = 0;
    for (int i = 0; i < 20; i++) {
        const double along = 0.5 + i / 200.0;
        inked +=
            same_colour(panel_pixel(picture, panel, upward ? right : along, upward ? along : up), duet_ink);
    }
    return inked;
}

START_TEST(probes_and_wells_are_marked) {
    duet_probe probes[] = {{.name = "p", .kind = DUET_POINT, .at = {3.5e-3, 1.5e-3}},
                           {.name = "s", .kind = DUET_SECTION_X, .at = {5.5e-3, 0}},
                           {.name = "t", .kind = DUET_SECTION_Y, .at = {0, 0.5e-3}}};
    duet_well well = {.name = "w", .at = {4.5e-3, 2.5e-3}};
    duet_box panel;
    cairo_surface_t *picture = draw(
        (duet_case){.probes = probes, .probe_count = DUET_COUNT(probes), .wells = &well, .well_count = 1},
        &panel);
    ck_assert(same_colour(panel_pixel(picture, panel, 4.5 / F_WIDTH, 2.5 / F_HEIGHT), duet_ink));
    ck_assert(same_colour(panel_pixel(picture, panel, 3.5 / F_WIDTH, 1.5 / F_HEIGHT), duet_ink));
    ck_assert_int_ge(inked_of_twenty(picture, panel, 5.5 / F_WIDTH, 0, true), 10);
    ck_assert_int_ge(inked_of_twenty(picture, panel, 0, 0.5 / F_HEIGHT, false), 10);
    cairo_surface_destroy(picture);
}
END_TEST

START_TEST(a_path_that_cannot_be_written_is_named) {
    duet_error err;
    ck_assert_int_eq(draw_letter((duet_case){0}, "absent/geometry.png", &err), DUET_E_IO);
    assert_contains(err.message, "absent/geometry.png");
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, solids_and_padding_are_where_the_case_puts_them);
    tcase_add_loop_test(tests, each_side_shows_its_segments, 0, DUET_SIDES);
    tcase_add_test(tests, probes_and_wells_are_marked);
    tcase_add_test(tests, a_path_that_cannot_be_written_is_named);
    return true;
}
