#include "tests/support/support.h"
#include "validate/csv.h"
#include "validate/snapshot.h"

START_TEST(table_gives_cells_by_column_name) {
    write_text("t.csv", "# a, comment\nRa,Nu,source\r\n1e3,1.118,first\r\n\n1e4,,second one");
    duet_csv csv;
    duet_error err;
    assert_ok(duet_csv_read("t.csv", &csv, &err), err);
    ck_assert_uint_eq(csv.rows, 2);
    assert_near(duet_csv_number(&csv, 0, "Nu"), 1.118, 0);
    ck_assert_str_eq(duet_csv_text(&csv, 0, "source"), "first");
    ck_assert_uint_eq(duet_csv_find(&csv, "source", "second one"), 1);
    ck_assert_uint_eq(duet_csv_find(&csv, "source", "third"), 2);
    ck_assert(isnan(duet_csv_number(&csv, 1, "Nu")));
    ck_assert(isnan(duet_csv_number(&csv, 0, "source")));
    ck_assert(isnan(duet_csv_number(&csv, 0, "Pr")));
    ck_assert(isnan(duet_csv_number(&csv, 2, "Ra")));
    duet_csv_free(&csv);
}
END_TEST

static const struct {
    const char *text, *complaint;
} damaged[] = {{"", "has no rows"},
               {"a,b\n", "has no rows"},
               {"a,b\n1\n", "t.csv:2: the row has 1 cells"},
               {"a,b\n1,2\n1,2,3", "t.csv:3: the row has 3 cells"}};

START_TEST(damaged_table_is_refused) {
    write_text("t.csv", damaged[_i].text);
    duet_csv csv;
    duet_error err;
    ck_assert_int_eq(duet_csv_read("t.csv", &csv, &err), DUET_E_INPUT);
    assert_contains(err.message, damaged[_i].complaint);
    duet_csv_free(&csv);
}
END_TEST

START_TEST(interpolation_is_exact_for_a_plane_up_to_the_edges) {
    double values[2][3];
    const duet_snapshot plane = {.nx = 3, .ny = 2, .dx = 0.5, .values = &values[0][0]};
    for (size_t j = 0; j < 2; j++)
        for (size_t i = 0; i < 3; i++)
            values[j][i] = 2 * duet_snapshot_centre(&plane, i) - 7 * duet_snapshot_centre(&plane, j);
    assert_near(duet_snapshot_at(&plane, 0.9, 0.4), -1, 1e-14);
    assert_near(duet_snapshot_at(&plane, 0, 0), 0, 1e-14);
    assert_near(duet_snapshot_at(&plane, 1.5, 1), -4, 1e-14);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, table_gives_cells_by_column_name);
    tcase_add_loop_test(tests, damaged_table_is_refused, 0, DUET_COUNT(damaged));
    tcase_add_test(tests, interpolation_is_exact_for_a_plane_up_to_the_edges);
    return true;
}
