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

/* A twentieth of the tracer takes ten times as long: mean 11.6, variance 341.44. */
static double tailed_pulse(double t) { return 0.95 * gamma_pulse(t) + 0.005 * gamma_pulse(t / 10); }
static double tailed_step(double t) { return 0.95 * gamma_step(t) + 0.05 * gamma_step(t / 10); }

static const struct {
    double (*shape)(double);
    double variance;
} whole[] = {{gamma_pulse, 16}, {gamma_step, 16}, {tailed_pulse, 341.44}, {tailed_step, 341.44}};

START_TEST(a_curve_is_cut_short_while_its_variance_is_too_low) {
    for (int end = 4; end < 1000; end += 1 + end / 20) {
        const duet_moments moments = moments_of(whole[_i].shape, 300, -2, end);
        const double error = fabs(moments.variance / whole[_i].variance - 1);
        ck_assert_msg(moments.is_complete ? error < 0.02 : error > 0.004, "%g off at t = %d", error, end);
    }
}
END_TEST

START_TEST(noise_and_rounding_are_no_tail) {
    for (int is_step = 0; is_step < 2; is_step++) {
        const double peak = moments_of(is_step ? gamma_step : gamma_pulse, 300, 1, 70).peak;
        for (size_t i = 0; i < POINTS; i++) values[i] = (float)values[i];
        ck_assert(duet_moments_of(times, values, POINTS).is_complete);
        for (size_t i = 0; i < POINTS; i++) values[i] += 0.02 * peak * sin((double)(i * i));
        const duet_moments noisy = duet_moments_of(times, values, POINTS);
        ck_assert(noisy.is_step == is_step && noisy.is_complete && !noisy.oscillates);
    }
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
    tcase_add_loop_test(tests, a_curve_is_cut_short_while_its_variance_is_too_low, 0, DUET_COUNT(whole));
    tcase_add_test(tests, noise_and_rounding_are_no_tail);
    tcase_add_test(tests, a_wave_is_no_pulse);
    tcase_add_test(tests, a_flat_or_empty_curve_has_no_moments);
    return true;
}
