#include "geometry/surface.h"
#include "tests/geometry/fixture.h"

START_TEST(solid_and_threshold_choose_pixels) {
    write_text("image", "P2 4 1 65535  0 1000 50000 60000");
    build(IMAGE);
    assert_cells("##../");
    ck_assert_uint_eq(notes.count, 0);
    build(IMAGE_WITH("solid = \"light\"; threshold = 1000;"));
    assert_cells(".###/");
    build(IMAGE_WITH("solid = [1000, 60000];"));
    assert_cells(".#.#/");
    build(IMAGE_WITH("solid = [0, 255];"));
    assert_warned("lists 255, but no pixel has that value; the image's grey levels run from 0 to 60000");
    build(IMAGE_WITH("solid = [\"#000000\", \"#00ff00\"];"));
    assert_cells("#.../");
    assert_warned("#00ff00");
    build(IMAGE_WITH("solid = \"light\"; threshold = 65000;"));
    assert_warned("makes every pixel dark");
}
END_TEST

START_TEST(a_doubtful_cut_is_announced) {
    write_text("image", "P2 4 1 255  0 120 255 255"); /* a wall within a pixel */
    build(IMAGE);
    ck_assert_uint_eq(notes.count, 0);
    write_text("image", "P2 4 1 255  0 120 130 255");
    build(IMAGE);
    assert_warned("threshold 127.5, half-way between the image's grey levels 0 and 255, is doubtful");
    build(IMAGE_WITH("threshold = 64;"));
    ck_assert_uint_eq(notes.count, 0);

    char stray_pixel[200 + 13] = "P5 200 1 255\n\xff";
    memset(stray_pixel + 100, 1, 100);
    write_bytes("image", stray_pixel, sizeof stray_pixel);
    build(IMAGE);
    assert_warned("makes 99.5% of the pixels dark");
}
END_TEST

START_TEST(a_uniform_image_is_dark_only_if_black) {
    write_text("image", "P2 2 1 255  1 1");
    build(IMAGE);
    assert_cells("../");
    assert_warned("taken as light");
    write_text("image", "P2 2 1 255  0 0");
    assert_refused(IMAGE, "no fluid");
    build(IMAGE_WITH("solid = \"light\";"));
    assert_cells("../");
}
END_TEST

START_TEST(crop_refine_mirror_and_pad_apply_in_order) {
    write_drawing(LETTER_F);
    build(IMAGE_WITH("crop = [2, 0, 2, 3];"));
    assert_cells("##/../#./");
    build(IMAGE_WITH("crop = [2, 0, 2, 3]; mirror = \"y\";"));
    assert_cells("#./../##/##/../#./");
    build(IMAGE_WITH("crop = [2, 1, 2, 2]; refine = 2; mirror = \"x\"; pad = { left = 1; top = 1; };"));
    assert_cells("........./........./........./.##....##/.##....##/");
    build(IMAGE_WITH("crop = [2, 1, 2, 2]; mirror = \"xy\"; pad = { right = 2; bottom = 1; };"));
    assert_cells("#..#../....../....../#..#../....../");
    assert_refused(IMAGE_WITH("crop = [2, 0, 4, 3];"), "leaves the image, which is 5 x 6 pixels");
}
END_TEST

START_TEST(padding_leaves_porosity_alone) {
    write_drawing("####/..../");
    build(IMAGE_WITH("pad = { left = 16; right = 16; bottom = 16; top = 16; };"));
    assert_near(geometry.porosity, 0.5, 0);
    ck_assert_uint_eq(geometry.fluid_cells, 36 * 34 - 4);
    ck_assert(geometry.sample_from[0] == 16 && geometry.sample_to[0] == 20 && geometry.sample_to[1] == 18);
}
END_TEST

START_TEST(size_is_the_sample_or_must_match_the_image) {
    build("lattice = { size = [3, 2]; }; geometry = { pad = { left = 2; }; }; boundaries = { top = \"wall\"; "
          "};");
    assert_cells("...../...../");
    ck_assert(geometry.periodic[0] && !geometry.periodic[1]);
    write_drawing(LETTER_F);
    build("lattice = { size = [7, 6]; };" IMAGE_WITH("pad = { left = 2; };"));
    assert_refused("lattice = { size = [5, 6]; };" IMAGE_WITH("pad = { left = 2; };"),
                   "the image gives 7 x 6 cells");
}
END_TEST

START_TEST(huge_lattices_are_refused) {
    assert_refused("lattice = { size = [100000000, 100000000]; };", "solid mask alone needs");
    write_drawing(LETTER_F);
    assert_refused(IMAGE_WITH("pad = { left = 1073741824; };"), "a side can have at most 1073741824");
}
END_TEST

/* The area of all faces of image solid; `least` is that of the smallest. */
static double total_area(double *least) {
    static const int axes[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    double total = 0;
    *least = 1;
    for (int64_t y = 0; y < (int64_t)geometry.ny; y++) {
        for (int64_t x = 0; x < (int64_t)geometry.nx; x++) {
            for (int i = 0; i < 4 && duet_geometry_cell(&geometry, x, y) == DUET_CELL_FLUID; i++) {
                if (duet_geometry_cell(&geometry, x + axes[i][0], y + axes[i][1]) != DUET_CELL_IMAGE_SOLID)
                    continue;
                const double area = duet_face_area(&geometry, (duet_wall_link){x, y, axes[i][0], axes[i][1]});
                total += area;
                *least = fmin(*least, area);
            }
        }
    }
    return total;
}

static bool in_disc(size_t x, size_t y, const void *data) {
    const double *centre = data;
    return hypot(remainder(x + 0.5 - centre[0], 64), remainder(y + 0.5 - centre[1], 64)) <= 20;
}

START_TEST(a_disc_has_its_true_perimeter) {
    static const double centres[][2] = {{32, 32}, {32.5, 32.5}, {31.3, 32.8}, {2, 61}};
    write_mask(64, 64, in_disc, centres[_i]);
    double least;
    build(IMAGE);
    assert_near(total_area(&least), 2 * M_PI * 20, 0.005 * 2 * M_PI * 20);
    build(IMAGE_WITH("refine = 3;"));
    assert_near(total_area(&least), 2 * M_PI * 60, 0.005 * 2 * M_PI * 60);
    build(IMAGE_WITH("refine = 3; walls = \"pixels\";"));
    assert_near(total_area(&least), 2 * M_PI * 60, 0.02 * 2 * M_PI * 60);
}
END_TEST

START_TEST(straight_walls_and_single_pixels_count_in_full) {
    static const struct {
        const char *drawing;
        double faces;
    } walls[] = {{"######/....../######/....../", 18},
                 {"......./.#####./......./", 12},
                 {".../.#./.../", 4},
                 {"###/#.#/###/", 4},
                 {"....../.####./.####./.####./....../", 14}};
    for (size_t i = 0; i < DUET_COUNT(walls); i++) {
        write_drawing(walls[i].drawing);
        build(IMAGE WALLS);
        double least;
        assert_near(total_area(&least), walls[i].faces, 0);
        assert_near(least, 1, 0);
    }
}
END_TEST

START_TEST(a_thin_diagonal_wall_has_two_smooth_sides) {
    write_drawing("#.../.#../..#./...#/");
    build(IMAGE);
    double least;
    assert_near(total_area(&least), 2 * 4 * M_SQRT2, 1e-12);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, solid_and_threshold_choose_pixels);
    tcase_add_test(tests, a_doubtful_cut_is_announced);
    tcase_add_test(tests, a_uniform_image_is_dark_only_if_black);
    tcase_add_test(tests, crop_refine_mirror_and_pad_apply_in_order);
    tcase_add_test(tests, padding_leaves_porosity_alone);
    tcase_add_test(tests, size_is_the_sample_or_must_match_the_image);
    tcase_add_test(tests, huge_lattices_are_refused);
    tcase_add_loop_test(tests, a_disc_has_its_true_perimeter, 0, 4);
    tcase_add_test(tests, straight_walls_and_single_pixels_count_in_full);
    tcase_add_test(tests, a_thin_diagonal_wall_has_two_smooth_sides);
    return true;
}
