#include "tests/geometry/fixture.h"

#include "geometry/regions.h"

static duet_regions regions;

static void find(const char *drawing, const char *lines) {
    write_drawing(drawing);
    build(lines);
    duet_regions_free(&regions);
    assert_ok(duet_regions_find(&geometry, &regions, &err), err);
}

static void assert_found(size_t count, bool along_x, bool along_y) {
    ck_assert_uint_eq(regions.count, count);
    ck_assert_int_eq(regions.percolates[0], along_x);
    ck_assert_int_eq(regions.percolates[1], along_y);
}

START_TEST(regions_have_sizes_boxes_and_an_order) {
    find("#..#./.##../#.###/", IMAGE WALLS);
    assert_found(4, false, false);
    ck_assert_uint_eq(duet_region_at(&regions, 1, 0), 0);
    ck_assert_uint_eq(duet_region_at(&regions, 2, 2), 3);
    const duet_region *hook = &regions.items[duet_region_at(&regions, 4, 2)];
    ck_assert(hook->cells == 3 && hook->from[0] == 3 && hook->to[0] == 5 && hook->from[1] == 1 &&
              hook->to[1] == 3);
}
END_TEST

START_TEST(a_periodic_axis_needs_a_winding) {
    static const char step[] = "####/..##/#.../####/";
    find(step, IMAGE WALLS);
    assert_found(1, true, false);
    find(step, IMAGE);
    assert_found(1, false, false);
    find("..#/.#./#../", IMAGE);
    assert_found(1, true, true);
    find(".#./###/.#./", IMAGE);
    assert_found(1, false, false);
    find("./", IMAGE);
    assert_found(1, true, true);
}
END_TEST

START_TEST(padding_is_no_path_round_the_sample) {
    static const char blocked[] = ".#./.#./";
    find(blocked, IMAGE_WITH("pad = { top = 2; };") WALLS);
    assert_found(1, false, true);
    ck_assert(regions.items[0].spans[0]);
    find(blocked, IMAGE_WITH("pad = { left = 1; right = 1; bottom = 1; top = 1; };"));
    assert_found(1, false, true);
    find("####/..##/#.../####/", IMAGE_WITH("pad = { left = 1; };"));
    assert_found(1, true, false);
}
END_TEST

enum { SIDE = 9 };

typedef struct {
    bool seen[SIDE][SIDE], winds[2];
    int unwrapped[SIDE][SIDE][2];
    size_t cells, region;
} flood;

static void spread(flood *water, int x, int y) {
    if (duet_geometry_cell(&geometry, x, y) != DUET_CELL_FLUID) return;
    const int i = (x % SIDE + SIDE) % SIDE, j = (y % SIDE + SIDE) % SIDE;
    int *first_visit = water->unwrapped[j][i];
    if (water->seen[j][i]) {
        water->winds[0] |= first_visit[0] != x;
        water->winds[1] |= first_visit[1] != y;
        return;
    }
    water->seen[j][i] = true;
    first_visit[0] = x;
    first_visit[1] = y;
    water->cells += duet_region_at(&regions, i, j) == water->region;
    for (int step = -1; step <= 1; step += 2) {
        spread(water, x + step, y);
        spread(water, x, y + step);
    }
}

START_TEST(random_masks_agree_with_a_flood_fill) {
    unsigned seed = 1;
    for (int trial = 0; trial < 300; trial++) {
        char drawing[SIDE * (SIDE + 1) + 1] = {0};
        for (int i = 0; i < SIDE * (SIDE + 1); i++)
            drawing[i] = "..##./"[i % (SIDE + 1) == SIDE ? 5 : rand_r(&seed) % 5];
        find(drawing, IMAGE);
        flood water = {0};
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            if (geometry.solid[cell] || water.seen[cell / SIDE][cell % SIDE]) continue;
            water.cells = 0;
            water.winds[0] = water.winds[1] = false;
            spread(&water, cell % SIDE, cell / SIDE);
            ck_assert_uint_lt(water.region, regions.count);
            const duet_region *region = &regions.items[water.region++];
            ck_assert_msg(region->cells == water.cells && region->spans[0] == water.winds[0] &&
                              region->spans[1] == water.winds[1],
                          "%s", drawing);
        }
        ck_assert_uint_eq(water.region, regions.count);
    }
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, regions_have_sizes_boxes_and_an_order);
    tcase_add_test(tests, a_periodic_axis_needs_a_winding);
    tcase_add_test(tests, padding_is_no_path_round_the_sample);
    tcase_add_test(tests, random_masks_agree_with_a_flood_fill);
    return true;
}
