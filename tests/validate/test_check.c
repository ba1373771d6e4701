#include "tests/support/support.h"
#include "validate/check.h"

static const struct {
    duet_check check;
    bool passes;
} verdicts[] = {
    {{.measured = 100.9, .reference = 100, .tolerance = 0.01}, true},
    {{.measured = 101.1, .reference = 100, .tolerance = 0.01}, false},
    {{.measured = -98.9, .reference = -100, .tolerance = 0.01}, false},
    {{.measured = 0.01, .reference = 0, .tolerance = 0.02, .scale = 1}, true},
    {{.measured = 0, .reference = 0, .tolerance = 0.02}, false},
    {{.measured = NAN, .reference = 1, .tolerance = 0.01}, false},
    {{.measured = 1, .reference = NAN, .tolerance = 0.01}, false},
    {{.measured = 2.5, .reference = 1.8, .at_least = true}, true},
    {{.measured = 1.7, .reference = 1.8, .at_least = true}, false},
    {{.measured = NAN, .reference = 1.8, .at_least = true}, false},
    {{.measured = INFINITY, .reference = 1.8, .at_least = true}, false},
};

START_TEST(verdict_is_right) { ck_assert(duet_check_passes(&verdicts[_i].check) == verdicts[_i].passes); }
END_TEST

START_TEST(profile_keeps_its_worst_point) {
    duet_check check = {.tolerance = 0.1, .scale = 2};
    duet_check_keep_worst(&check, 1.1, 1);
    duet_check_keep_worst(&check, 2.5, 3);
    duet_check_keep_worst(&check, 4, 4);
    assert_near(duet_check_error(&check), -0.25, 1e-15);
    assert_near(check.reference, 3, 0);
}
END_TEST

START_TEST(one_nan_fails_a_profile) {
    duet_check check = {.tolerance = 0.1};
    for (int point = 0; point < 3; point++) duet_check_keep_worst(&check, point == _i ? NAN : 1.01, 1);
    ck_assert(!duet_check_passes(&check));
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, verdict_is_right, 0, DUET_COUNT(verdicts));
    tcase_add_test(tests, profile_keeps_its_worst_point);
    tcase_add_loop_test(tests, one_nan_fails_a_profile, 0, 3);
    return true;
}
