#include "store/series.h"
#include "tests/store/fixture.h"

#define HEADER "step,time,\"a,\"\"b\"\".ux\"\n"

static const char *const columns[] = {"time", "a,\"b\".ux"};

static void assert_series(const char *expected) {
    size_t size;
    char *text = read_whole("series.csv", &size);
    ck_assert_str_eq(text, expected);
    ck_assert_uint_eq(size, strlen(expected));
    free(text);
}

static void resume_and_append(uint64_t step) {
    duet_series *series;
    assert_ok(duet_series_open(".", columns, 2, step, &series, &err), err);
    assert_ok(duet_series_append(series, step, (double[]){1, 2}, &err), err);
    duet_series_close(series);
}

START_TEST(rows_are_exact_and_visible_at_once) {
    duet_series *series;
    assert_ok(duet_series_open(".", columns, 2, 0, &series, &err), err);
    assert_ok(duet_series_append(series, 0, (double[]){0.1, NAN}, &err), err);
    assert_ok(duet_series_append(series, 5000000000, (double[]){0.1 + 0.2, -1e-9}, &err), err);
    assert_series(HEADER "0,0.1,\n5000000000,0.30000000000000004,-1e-09\n");
    assert_ok(duet_series_sync(series, &err), err);
    duet_series_close(series);
}
END_TEST

START_TEST(resuming_drops_later_rows) {
    write_text("series.csv", HEADER "0,0,\n10,3,4\n20,5,6\n30,7,8\n");
    resume_and_append(20);
    assert_series(HEADER "0,0,\n10,3,4\n20,1,2\n");
    resume_and_append(0);
    assert_series(HEADER "0,1,2\n");
    ck_assert_int_eq(remove("series.csv"), 0);
    resume_and_append(40);
    assert_series(HEADER "40,1,2\n");
}
END_TEST

START_TEST(resuming_drops_a_torn_row) {
    write_text("series.csv", HEADER "0,0,0\n10,3,4.12");
    resume_and_append(20);
    assert_series(HEADER "0,0,0\n20,1,2\n");
    static const char after_power_cut[] = HEADER "0,0,0\n10,3,\0\0\0\0,4\n";
    write_bytes("series.csv", after_power_cut, sizeof after_power_cut - 1);
    resume_and_append(20);
    assert_series(HEADER "0,0,0\n20,1,2\n");
}
END_TEST

START_TEST(a_series_with_other_columns_is_left_alone) {
    write_text("series.csv", "step,mine\n0,1\n");
    duet_series *series;
    ck_assert_int_eq(duet_series_open(".", columns, 2, 10, &series, &err), DUET_E_INPUT);
    assert_contains(err.message, "its header is not this run's");
    assert_series("step,mine\n0,1\n");
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, rows_are_exact_and_visible_at_once);
    tcase_add_test(tests, resuming_drops_later_rows);
    tcase_add_test(tests, resuming_drops_a_torn_row);
    tcase_add_test(tests, a_series_with_other_columns_is_left_alone);
    return true;
}
