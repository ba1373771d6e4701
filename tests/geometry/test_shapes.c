#include "tests/geometry/fixture.h"

#include "base/text.h"

#define SHAPES(size, list) "lattice = { size = " size "; }; geometry = { shapes = (" list "); };"

/* Calls `check` for every link from fluid into a shape, after what holds for all of them. */
static void for_each_crossing(void (*check)(const duet_crossing *met, const double link[2],
                                            const double point[2])) {
    size_t links = 0;
    for (size_t i = 0; i < 9 * geometry.nx * geometry.ny; i++) {
        const int x = (int)(i / 9 % geometry.nx), y = (int)(i / 9 / geometry.nx);
        const int ex = (int)(i % 3) - 1, ey = (int)(i / 3 % 3) - 1;
        if (geometry.solid[i / 9] != DUET_CELL_FLUID ||
            duet_geometry_cell(&geometry, x + ex, y + ey) != DUET_CELL_SHAPE_SOLID)
            continue;
        duet_crossing met;
        if (!duet_geometry_crossing(&geometry, x, y, ex, ey, &met) ||
            !(met.fraction >= 0 && met.fraction <= 1) ||
            !(fabs(hypot(met.normal[0], met.normal[1]) - 1) < 1e-12) ||
            met.normal[0] * ex + met.normal[1] * ey > 1e-5)
            ck_abort_msg("no sound crossing from (%d, %d) along (%d, %d) in %s", x, y, ex, ey, spec->text);
        if (check)
            check(&met, (double[]){ex, ey},
                  (double[]){x + 0.5 + met.fraction * ex, y + 0.5 + met.fraction * ey});
        links++;
    }
    ck_assert(!check || links > 0);
}

START_TEST(shapes_cover_the_centres_that_they_hold) {
    build(SHAPES("[5, 5]", "{ circle = [2.5, 2.5, 2]; }"));
    assert_cells("..o../.ooo./ooooo/.ooo./..o../");
    build(SHAPES("[5, 5]", "{ circle = [2.5, 2.5, 2]; outside = true; }"));
    assert_cells("ooooo/o...o/o...o/o...o/ooooo/");
    build(SHAPES("[5, 3]", "{ box = [1.5, 0.5, 3.5, 1.5]; }"));
    assert_cells("...../.ooo./.ooo./");
    build(SHAPES("[5, 3]", "{ polygon = ((0, 0), (0, 3), (1, 3), (1, 1), (2.5, 2.5), (5, 0)); }") WALLS);
    assert_cells("o.o../oooo./ooooo/");
    build("lattice = { size = [4, 2]; dx = 1e-6; }; geometry = { shapes = ({ box = [0.5e-6, 0, 2.5e-6, "
          "1e-6]; }); };");
    assert_cells("..../ooo./");
}
END_TEST

START_TEST(shapes_come_back_through_periodic_sides) {
    build(SHAPES("[4, 4]", "{ circle = [0, 0, 1]; }"));
    assert_cells("o..o/..../..../o..o/");
    build(SHAPES("[4, 4]", "{ circle = [0, 0, 1]; }") WALLS);
    assert_cells("..../..../..../o.../");
    build(SHAPES("[4, 4]", "{ circle = [0, 0, 1]; outside = true; }"));
    assert_cells(".oo./oooo/oooo/.oo./");
    build(SHAPES("[4, 2]", "{ box = [-1e30, 0, 1e30, 1]; }"));
    assert_cells("..../oooo/");
}
END_TEST

START_TEST(image_solid_wins) {
    write_drawing("##../");
    build(IMAGE_WITH("shapes = ({ box = [1, 0, 3, 1]; });"));
    assert_cells("##o./");
    assert_near(geometry.porosity, 0.25, 0);
}
END_TEST

START_TEST(unseen_and_absurd_shapes_are_named) {
    build(SHAPES("[4, 4]", "{ circle = [1, 1, 1]; },\n{ circle = [3, 3, 0.4]; }, { box = [9, 9, 10, 10]; }")
              WALLS);
    assert_warned("covers no cell centre, so the fluid does not see it (2 such shapes in all)");
    assert_warned("case.cfg:2");
    assert_refused(SHAPES("[4, 4]", "{ circle = [1, 1, 1e6]; }"), "no fluid");
    assert_refused(SHAPES("[4, 4]", "{ circle = [1e300, 1, 1]; }"), "cells from the origin");
    assert_refused(SHAPES("[4, 4]", "{ polygon = ((0, 0), (1e6, 0), (0, 1e6)); }"), "wrap round");
}
END_TEST

static void check_on_circle(const duet_crossing *met, const double link[2], const double point[2]) {
    (void)link;
    const duet_shape *circle = &spec->geometry.shapes[met->shape];
    const double radius = circle->numbers[2] * (circle->outside ? -1 : 1);
    for (int axis = 0; axis < 2; axis++) {
        assert_near(met->normal[axis], (met->at[axis] - circle->numbers[axis]) / radius, 1e-9);
        assert_near(remainder(met->at[axis] / geometry.dx - point[axis], 40), 0, 1e-9);
    }
}

START_TEST(crossings_lie_on_the_circle) {
    static const char *const cases[] = {
        SHAPES("[40, 40]", "{ circle = [16.5, 16.5, 5]; }, { circle = [38.2, 1.1, 7.3]; }"),
        SHAPES("[40, 40]",
               "{ circle = [20.5, 20.5, 13]; outside = true; }, { circle = [20, 20, \"8^0.5\"]; }"),
        SHAPES("[40, 40]", "{ circle = [10, 20, 23]; outside = true; }"),
        "lattice = { size = [40, 40]; dx = 0.1; }; geometry = { shapes = ({circle = [0.05, 0.95, 0.5]}); };"};
    build(cases[_i]);
    for_each_crossing(check_on_circle);
}
END_TEST

static void check_on_channel_wall(const duet_crossing *met, const double link[2], const double point[2]) {
    assert_near(point[1], link[1] > 0 ? 4.25 : 1, 1e-12);
    assert_near(met->normal[1], -link[1], 1e-12);
}

START_TEST(walls_have_no_seams) {
    static const char *const cases[] = {
        SHAPES("[8, 6]", "{ box = [0, 1, 8, 4.25]; outside = true; }"),
        SHAPES("[8, 6]", "{ box = [0, 0, 3, 1]; }, { box = [3, 0, 8, 1]; }, { box = [0, 4.25, 8, 6]; }"),
        SHAPES("[8, 6]", "{ polygon = ((0, 1), (8, 1), (8, 4.25), (0, 4.25)); outside = true; }"),
        SHAPES("[8, 6]",
               "{ polygon = ((0.5, 1), (0.5, 4.25), (8.5, 4.25), (8.5, 1), (0.5, 1)); outside = true; }"),
        SHAPES("[8, 6]", "{ polygon = ((0, -1.75), (8, -1.75), (8, 1), (0, 1)); }")};
    build(cases[_i]);
    assert_cells("oooooooo/oooooooo/......../......../......../oooooooo/");
    for_each_crossing(check_on_channel_wall);
}
END_TEST

START_TEST(a_link_through_a_corner_meets_it) {
    build(SHAPES("[8, 8]", "{ box = [2, 2, 5, 5]; }"));
    duet_crossing met;
    ck_assert(duet_geometry_crossing(&geometry, 1, 1, 1, 1, &met));
    assert_near(met.fraction, 0.5, 0);
    assert_near(met.normal[0], -M_SQRT1_2, 1e-15);
    assert_near(met.normal[1], -M_SQRT1_2, 1e-15);
    ck_assert(!duet_geometry_crossing(&geometry, 1, 1, 1, 0, &met));
}
END_TEST

/* On a grid of half cells, so that surfaces pass through many centres and corners. */
static double random_place(unsigned *seed) { return 0.5 * (rand_r(seed) % 50) - 3; }

static void add_random_shape(duet_text *text, unsigned *seed, bool outside) {
    double n[8];
    for (size_t i = 0; i < DUET_COUNT(n); i++) n[i] = 0.1 * random_place(seed);
    const int kind = rand_r(seed) % 3;
    if (kind == 0) duet_text_add(text, "{ circle = [%g, %g, %g];", n[0], n[1], 0.05 + fabs(n[2]) / 2);
    if (kind == 1)
        duet_text_add(text, "{ box = [%g, %g, %g, %g];", n[0], n[1], n[0] + 0.4 + n[2], n[1] + 0.4 + n[3]);
    if (kind == 2)
        duet_text_add(text, "{ polygon = ((%g, %g), (%g, %g), (%g, %g), (%g, %g));", n[0], n[1], n[2], n[3],
                      n[4], n[5], n[6], n[7]);
    duet_text_add(text, "outside = %s; }", outside ? "true" : "false");
}

START_TEST(every_link_into_a_shape_has_a_crossing) {
    unsigned seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        duet_text text = {0};
        duet_text_add(&text, "%s lattice = { size = [20, 18]; dx = 0.1; }; geometry = { shapes = (",
                      trial % 3 ? "" : WALLS);
        add_random_shape(&text, &seed, trial % 2);
        duet_text_add(&text, ",");
        add_random_shape(&text, &seed, false);
        duet_text_add(&text, "); };");
        char *lines = duet_text_finish(&text, &err);
        if (try_build(lines) == DUET_OK)
            for_each_crossing(NULL);
        else
            assert_contains(err.message, "no fluid");
        free(lines);
    }
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, shapes_cover_the_centres_that_they_hold);
    tcase_add_test(tests, shapes_come_back_through_periodic_sides);
    tcase_add_test(tests, image_solid_wins);
    tcase_add_test(tests, unseen_and_absurd_shapes_are_named);
    tcase_add_loop_test(tests, crossings_lie_on_the_circle, 0, 4);
    tcase_add_loop_test(tests, walls_have_no_seams, 0, 5);
    tcase_add_test(tests, a_link_through_a_corner_meets_it);
    tcase_add_test(tests, every_link_into_a_shape_has_a_crossing);
    return true;
}
