#include "tests/support/support.h"
#include "validate/curve.h"

/* The rows are unevenly spaced, as after a change of the time step. hill = 9 - (t - 2.5)^2, line = 2 t - 3.
 */
static duet_csv read_series(void) {
    write_text("s.csv", "time,hill,line,wave\n0,2.75,-3,-1\n1,6.75,-1,3\n2,8.75,1,-2\n2.25,8.9375,1.5,-1\n"
                        "4,6.75,5,6\n4.5,5,6,1\n");
    duet_csv series;
    duet_error err;
    assert_ok(duet_csv_read("s.csv", &series, &err), err);
    return series;
}

START_TEST(values_and_peaks_are_exact_for_a_parabola) {
    duet_csv series = read_series();
    for (int eighths = 0; eighths <= 36; eighths++)
        assert_near(duet_curve_at(&series, "hill", eighths / 8.0), 9 - pow(eighths / 8.0 - 2.5, 2), 1e-13);
    assert_near(duet_curve_peak_time(&series, "hill", 0, 4.5), 2.5, 1e-13);
    ck_assert(duet_curve_peak_time(&series, "wave", 0, 2) < 2);
    duet_csv_free(&series);
}
END_TEST

START_TEST(mean_is_over_time_and_not_over_rows) {
    duet_csv series = read_series();
    assert_near(duet_curve_mean(&series, "line", 0.5, 4.25), 1.75, 1e-13);
    assert_near(duet_curve_mean(&series, "line", 0, 4.5), 1.5, 1e-13);
    duet_csv_free(&series);
}
END_TEST

START_TEST(rises_are_found_from_the_last_back) {
    duet_csv series = read_series();
    assert_near(duet_curve_rise_before(&series, "wave", INFINITY), 2.5, 0);
    assert_near(duet_curve_rise_before(&series, "wave", 2.5), 0.25, 0);
    ck_assert(isnan(duet_curve_rise_before(&series, "wave", 0.25)));
    duet_csv_free(&series);
}
END_TEST

START_TEST(what_the_series_lacks_is_nan) {
    duet_csv series = read_series();
    ck_assert(isnan(duet_curve_at(&series, "hill", 4.6)));
    ck_assert(isnan(duet_curve_at(&series, "dale", 1)));
    ck_assert(isnan(duet_curve_peak_time(&series, "line", 0, 4.5)));
    ck_assert(isnan(duet_curve_peak_time(&series, "dale", 0, 4.5)));
    ck_assert(isnan(duet_curve_mean(&series, "line", 1, 5)));
    duet_csv_free(&series);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, values_and_peaks_are_exact_for_a_parabola);
    tcase_add_test(tests, mean_is_over_time_and_not_over_rows);
    tcase_add_test(tests, rises_are_found_from_the_last_back);
    tcase_add_test(tests, what_the_series_lacks_is_nan);
    return true;
}
