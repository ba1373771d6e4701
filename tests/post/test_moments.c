#include "post/moments.h"
#include "tests/support/support.h"

enum { POINTS = 2001 };
static double times[POINTS], values[POINTS];

/* The gamma distribution of shape 4 and scale 2: mean 8, variance 16, skewness 1. */
static double gamma_pulse(double t) { return t * t * t * exp(-t / 2) / 96; }
static double gamma_step(double t) { return 1 - exp(-t / 2) * (1 + t / 2 + t * t / 8 + t * t * t / 48); }

/* At uneven times. */
static duet_moments moments_of(double (*shape)(double), double base, double height, double end) {
    for (size_t i = 0; i < POINTS; i++) {
        times[i] = end * pow(i / (POINTS - 1.0), 1.5);
        values[i] = base + height * shape(times[i]);
    }
    return duet_moments_of(times, values, POINTS);
}

static const struct { double base, height; } levels[] = {{0, 1}, {300, 5}, {1, -1}};

START_TEST(a_pulse_and_its_step_have_the_same_moments) {
    for (int is_step = 0; is_step < 2; is_step++) {
        const duet_moments moments =
            moments_of(is_step ? gamma_step : gamma_pulse, levels[_i].base, levels[_i].height, 70);
        ck_assert(moments.is_step == is_step && moments.is_complete && !moments.oscillates);
        assert_near(moments.size, levels[_i].height, 1e-5);
        assert_near(moments.mean, 8, 1e-4);
        assert_near(moments.variance, 16, 1e-3);
        assert_near(moments.skewness, 1, 1e-4);
    }
}
END_TEST

START_TEST(curves_that_have_not_come_to_rest_say_so) {
    const duet_moments pulse = moments_of(gamma_pulse, 0, 1, 16), step = moments_of(gamma_step, 0, 1, 12);
    ck_assert(!pulse.is_step && !pulse.is_complete && step.is_step && !step.is_complete);
}
END_TEST

START_TEST(a_wave_is_no_pulse) { ck_assert(moments_of(sin, 300, 1, 70).oscillates); }
END_TEST

START_TEST(a_flat_or_empty_curve_has_no_moments) {
    ck_assert(isnan(moments_of(gamma_pulse, 2, 0, 70).mean));
    ck_assert(isnan(duet_moments_of(times, values, 0).mean));
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_pulse_and_its_step_have_the_same_moments, 0, DUET_COUNT(levels));
    tcase_add_test(tests, curves_that_have_not_come_to_rest_say_so);
    tcase_add_test(tests, a_wave_is_no_pulse);
    tcase_add_test(tests, a_flat_or_empty_curve_has_no_moments);
    return true;
}
