#include "base/path.h"
#include "post/axes.h"
#include "post/pictures.h"
#include "store/frames.h"
#include "tests/post/pixels.h"

#include <stdlib.h>

enum { UX, UY, PRESSURE, SCALAR, FIELDS };
enum { SPEED_PANEL, PRESSURE_PANEL, SCALAR_PANEL, PANELS };

typedef struct {
    size_t nx, ny;
    double (*value)(size_t field, double right, double up); /* at shares of the width and height */
    bool (*is_solid)(size_t x, size_t y);                   /* NULL for none */
    bool no_scalar;
} sample;

static double ramps(size_t field, double right, double up) {
    const double values[FIELDS] = {-3 * right, 4 * right, up - 0.5, up};
    return values[field];
}

static double uniform(size_t field, double right, double up) {
    (void)right, (void)up;
    return field == SCALAR ? 300 : 0;
}

static double diverged(size_t field, double right, double up) {
    if (field == SCALAR) return NAN;
    if (right > 0.5) return field == PRESSURE ? -INFINITY : 1e300;
    return ramps(field, right, up);
}

static duet_status fill_rows(void *context, size_t field, size_t first_row, size_t rows, void *out,
                             duet_error *err) {
    (void)err;
    const sample *given = context;
    double *values = out;
    for (size_t y = first_row; y < first_row + rows; y++)
        for (size_t x = 0; x < given->nx; x++)
            *values++ = given->value(field, (x + 0.5) / given->nx, (y + 0.5) / given->ny);
    return DUET_OK;
}

/* Writes a blank frame and then the sample's, so that a picture of any but the last frame fails. */
static void write_result(sample given) {
    uint8_t *solid = calloc(given.nx, given.ny);
    ck_assert_ptr_nonnull(solid);
    for (size_t i = 0; given.is_solid && i < given.nx * given.ny; i++)
        solid[i] = given.is_solid(i % given.nx, i / given.nx);
    const duet_result_layout layout = {
        .grid = {given.nx, given.ny, sizeof(double)},
        .dx = 2e-6,
        .si = true,
        .solid = solid,
        .case_text = "",
        .identity = "",
        .fields = {{"ux", "m/s", "ux"}, {"uy", "m/s", "uy"}, {"pressure", "Pa", "p"}, {"scalar", "1", "c"}},
        .field_count = given.no_scalar ? SCALAR : FIELDS};
    sample blank = {.nx = given.nx, .ny = given.ny, .value = uniform};
    duet_frames *frames;
    duet_error err;
    assert_ok(duet_frames_open(".", &layout, 0, &frames, &err), err);
    assert_ok(duet_frames_append(frames, 0, 0, (duet_row_mover){fill_rows, &blank}, &err), err);
    assert_ok(duet_frames_append(frames, 100, 0.025, (duet_row_mover){fill_rows, &given}, &err), err);
    assert_ok(duet_frames_publish(frames, &err), err);
    duet_frames_close(frames);
    free(solid);
}

static cairo_surface_t *draw(sample given, const char *title, duet_box panels[PANELS]) {
    write_result(given);
    duet_error err;
    assert_ok(duet_draw_final(".", title, &err), err);
    cairo_surface_t *picture = load_picture("final.png");
    const duet_figure figure =
        duet_figure_arrange(given.nx, given.ny, given.no_scalar ? SCALAR_PANEL : PANELS);
    ck_assert(cairo_image_surface_get_width(picture) == figure.width);
    ck_assert(cairo_image_surface_get_height(picture) == figure.height);
    for (size_t i = 0; i < PANELS; i++) panels[i] = duet_figure_panel(&figure, i);
    return picture;
}

START_TEST(a_letter_f_is_upright_in_every_panel) {
    duet_box panels[PANELS];
    cairo_surface_t *picture = draw((sample){F_WIDTH, F_HEIGHT, ramps, in_letter_f, false}, "F", panels);
    for (size_t i = 0; i < PANELS; i++) assert_shows_letter_f(picture, panels[i]);
    cairo_surface_destroy(picture);
}
END_TEST

/* The last is read in more than one block. */
static const size_t sizes[][2] = {{81, 81}, {250, 37}, {1, 64}, {4, 70000}, {9000, 2}, {1500, 1400}};

START_TEST(colours_match_the_bar_at_every_size) {
    const size_t nx = sizes[_i][0], ny = sizes[_i][1];
    duet_box panels[PANELS];
    cairo_surface_t *picture = draw((sample){nx, ny, ramps, NULL, false}, "ramps", panels);
    for (int tenths = 1; tenths < 10; tenths += 2) {
        const double share = tenths / 10.0, tolerance = 0.03 + 3.0 / ny;
        const duet_box scalar = panels[SCALAR_PANEL], speed = panels[SPEED_PANEL];
        ck_assert(colour_distance(panel_pixel(picture, scalar, 0.5, share),
                                  panel_pixel(picture, duet_colour_bar_box(scalar), 0.5, share)) < tolerance);
        if (nx >= 81)
            ck_assert(colour_distance(panel_pixel(picture, speed, share, 0.5),
                                      panel_pixel(picture, duet_colour_bar_box(speed), 0.5, share)) < 0.07);
    }
    const duet_colour bottom = panel_pixel(picture, panels[PRESSURE_PANEL], 0.5, 0.01);
    const duet_colour top = panel_pixel(picture, panels[PRESSURE_PANEL], 0.5, 0.99);
    ck_assert(bottom.b > bottom.r + 0.2 && top.r > top.b + 0.2);
    cairo_surface_destroy(picture);
}
END_TEST

START_TEST(figures_are_bounded_and_to_scale_unless_slender) {
    static const size_t lengths[] = {1, 4, 37, 64, 81, 250, 1000, 15500, 70000};
    for (size_t i = 0; i < DUET_COUNT(lengths) * DUET_COUNT(lengths); i++) {
        const size_t nx = lengths[i % DUET_COUNT(lengths)], ny = lengths[i / DUET_COUNT(lengths)];
        const duet_figure figure = duet_figure_arrange(nx, ny, PANELS);
        const duet_box last = duet_figure_panel(&figure, PANELS - 1);
        ck_assert(figure.width <= 3000 && figure.height <= 2100 && last.width >= 100 && last.height >= 100);
        ck_assert(last.x + last.width + DUET_KEY_WIDTH <= figure.width &&
                  last.y + last.height < figure.height);
        ck_assert(figure.stretched != (fabs(last.width / last.height * ny / nx - 1) < 0.01));
    }
}
END_TEST

START_TEST(cells_that_are_not_finite_stand_out_and_spare_the_rest) {
    duet_box panels[PANELS];
    cairo_surface_t *picture = draw((sample){40, 40, diverged, NULL, false}, "diverged", panels);
    for (size_t i = 0; i < PANELS; i++)
        ck_assert(same_colour(panel_pixel(picture, panels[i], 0.75, 0.5), duet_invalid_colour));
    ck_assert(luminance(panel_pixel(picture, panels[SPEED_PANEL], 0.01, 0.5)) < 0.05);
    ck_assert(luminance(panel_pixel(picture, panels[SPEED_PANEL], 0.49, 0.5)) > 0.7);
    cairo_surface_destroy(picture);
}
END_TEST

START_TEST(uniform_fields_and_a_latin_1_title_are_drawn) {
    duet_box panels[PANELS];
    cairo_surface_t *picture = draw((sample){30, 10, uniform, NULL, true}, "gr\xe8s", panels);
    for (size_t i = 0; i < SCALAR_PANEL; i++) {
        const duet_colour colour = panel_pixel(picture, panels[i], 0.5, 0.5);
        ck_assert(!same_colour(colour, duet_invalid_colour) && !same_colour(colour, duet_paper));
        ck_assert(same_colour(colour, panel_pixel(picture, duet_colour_bar_box(panels[i]), 0.5, 0.9)));
    }
    cairo_surface_destroy(picture);
}
END_TEST

START_TEST(a_folder_with_no_result_is_refused) {
    duet_error err;
    ck_assert_int_eq(duet_draw_final(".", "none", &err), DUET_E_INPUT);
    ck_assert(!duet_path_exists("final.png"));
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, a_letter_f_is_upright_in_every_panel);
    tcase_add_loop_test(tests, colours_match_the_bar_at_every_size, 0, DUET_COUNT(sizes));
    tcase_add_test(tests, figures_are_bounded_and_to_scale_unless_slender);
    tcase_add_test(tests, cells_that_are_not_finite_stand_out_and_spare_the_rest);
    tcase_add_test(tests, uniform_fields_and_a_latin_1_title_are_drawn);
    tcase_add_test(tests, a_folder_with_no_result_is_refused);
    return true;
}
