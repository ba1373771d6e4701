#include "measure/steady.h"
#include "tests/support/support.h"

#include <float.h>
#include <stdlib.h>

enum { INTERVAL = 100, MOST_TESTS = 5000 };

typedef struct {
    duet_steady_verdict verdict;
    double step;
} ending;

/* Watches a field that is 1 + departure(step) until there is a verdict. */
static ending watch(double (*departure)(double), double tolerance, double epsilon) {
    const duet_steady_goal goal = {tolerance, epsilon, INTERVAL, 1e5, 0, 0};
    duet_steady_history history = {0};
    duet_error err;
    ending end = {{DUET_STEADY_NOT_YET, INFINITY}, 0};
    while (end.verdict.state == DUET_STEADY_NOT_YET && history.count < MOST_TESTS) {
        end.step += INTERVAL;
        const double change = fabs(departure(end.step) - departure(end.step - INTERVAL));
        assert_ok(duet_steady_add(&history,
                                  (duet_steady_test){change, 1 + departure(end.step), 100 * epsilon}, &err),
                  err);
        end.verdict = duet_steady_judge(&history, goal);
    }
    free(history.tests);
    return end;
}

static double slow_decay(double step) { return -exp(-step / 2e4); }
static double slow_mode_under_a_fast_one(double step) { return exp(-step / 100) + 0.01 * exp(-step / 1e4); }
static double ringing(double step) { return 0.5 * exp(-step / 3e4) * cos(step / 900); }
static double shedding(double step) { return 0.1 * sin(step / 70); }
static double creeping(double step) { return -0.2 * exp(-step / 5e4); }
static double still(double step) { return 0 * step; }

START_TEST(the_distance_is_to_the_steady_state_not_to_the_last_step) {
    const ending end = watch(slow_decay, 1e-4, DBL_EPSILON);
    ck_assert_int_eq(end.verdict.state, DUET_STEADY_REACHED);
    assert_near(-slow_decay(end.step), 0.99e-4, 0.01e-4);
}
END_TEST

START_TEST(a_slow_mode_is_not_missed) {
    const ending end = watch(slow_mode_under_a_fast_one, 1e-5, DBL_EPSILON);
    ck_assert_int_eq(end.verdict.state, DUET_STEADY_REACHED);
    ck_assert_double_le(slow_mode_under_a_fast_one(end.step), 1.01e-5);
}
END_TEST

START_TEST(a_crest_is_not_a_steady_state) {
    const ending end = watch(ringing, 1e-2, DBL_EPSILON);
    ck_assert_int_eq(end.verdict.state, DUET_STEADY_REACHED);
    ck_assert_double_le(0.5 * exp(-end.step / 3e4), 1e-2);
}
END_TEST

START_TEST(rounding_puts_a_tolerance_out_of_reach) {
    const ending end = watch(slow_decay, 1e-6, FLT_EPSILON);
    ck_assert_int_eq(end.verdict.state, DUET_STEADY_ROUNDED);
    assert_near(end.verdict.distance, 2e4 * FLT_EPSILON / 2, 2e-4);
}
END_TEST

START_TEST(a_slow_creep_is_not_taken_for_rounding) {
    const ending end = watch(creeping, 1e-5, FLT_EPSILON);
    ck_assert_int_eq(end.verdict.state, DUET_STEADY_ROUNDED);
    ck_assert_double_le(-creeping(end.step), 2 * end.verdict.distance);
}
END_TEST

START_TEST(a_limit_cycle_is_restless) {
    ck_assert_int_eq(watch(shedding, 1e-3, DBL_EPSILON).verdict.state, DUET_STEADY_NOT_CONVERGING);
}
END_TEST

START_TEST(a_still_field_is_steady) {
    ck_assert_int_eq(watch(still, 1e-9, FLT_EPSILON).verdict.state, DUET_STEADY_REACHED);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, the_distance_is_to_the_steady_state_not_to_the_last_step);
    tcase_add_test(tests, a_slow_mode_is_not_missed);
    tcase_add_test(tests, a_crest_is_not_a_steady_state);
    tcase_add_test(tests, rounding_puts_a_tolerance_out_of_reach);
    tcase_add_test(tests, a_slow_creep_is_not_taken_for_rounding);
    tcase_add_test(tests, a_limit_cycle_is_restless);
    tcase_add_test(tests, a_still_field_is_steady);
    return true;
}
