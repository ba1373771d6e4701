#include "post/ticks.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const struct {
    duet_axis axis;
    size_t most;
    const char *caption, *labels;
} examples[] = {
    {{"c", "1", 0, 1, 0, false}, 6, "c", "0 0.2 0.4 0.6 0.8 1.0"},
    {{"c", "", 0, 0.1 + 0.2, 0, false}, 4, "c", "0 0.1 0.2 0.3"},
    {{"x", "m", 0, 784e-6, 0, false}, 5, "x (µm)", "0 200 400 600"},
    {{"x", "m", 0, 1e-3, 0, false}, 3, "x (mm)", "0 0.5 1.0"},
    {{"p", "Pa", -2.6e4, 1.1e4, 0, false}, 5, "p (kPa)", "−20 −10 0 10"},
    {{"u", "m/s", 0, 4e-17, 0, false}, 3, "u (×10⁻¹⁸ m/s)", "0 20 40"},
    {{"k", "m2", 0, 2e-6, 0, false}, 3, "k (×10⁻⁶ m2)", "0 1 2"},
    {{"p", "", -3e-5, 3e-5, 0, false}, 3, "p (×10⁻⁶)", "−20 0 20"},
    {{"x", "cells", 0, 1, 1, false}, 8, "x (cells)", "0 1"},
    {{"y", "cells", 0, 70000, 1, false}, 4, "y (cells)", "0 20000 40000 60000"},
    {{"c", "", 300, 301, 0, false}, 3, "c", "300.0 300.5 301.0"},
    {{"p", "Pa", 101325, 101325.004, 0, false}, 3, "p − 101325 Pa (mPa)", "0 2 4"},
    {{"c", "", -1 - 2e-7, -1 + 2e-7, 0, false}, 3, "c + 1 (×10⁻⁹)", "−200 0 200"},
    {{"p", "Pa", -0.0025, -0.0025, 0, false}, 5, "p (mPa)", "−2.5"},
    {{"p", "Pa", 0, 0, 0, false}, 5, "p (Pa)", "0"},
    {{"t", "s", 0, 30 * 86400, 0, false}, 4, "t (days)", "0 10 20 30"},
    {{"t", "s", 0, 3.2e9, 0, false}, 3, "t (years)", "0 50 100"},
};

static duet_ticks ticks_of(const duet_axis *axis, size_t most) {
    return duet_choose_ticks(axis, duet_display_exponent(fmax(-axis->low, axis->high), axis->units), most);
}

START_TEST(ticks_are_round_and_short) {
    const duet_ticks ticks = ticks_of(&examples[_i].axis, examples[_i].most);
    duet_text joined = {0};
    for (size_t i = 0; i < ticks.count; i++)
        duet_text_add(&joined, "%s%s", i ? " " : "", ticks.labels[i].text);
    ck_assert_str_eq(joined.data, examples[_i].labels);
    ck_assert_str_eq(ticks.caption, examples[_i].caption);
    free(joined.data);
}
END_TEST

static void assert_usable(const duet_axis *axis, size_t most) {
    const duet_ticks ticks = ticks_of(axis, most);
    const double slack = 1e-3 * (axis->high - axis->low);
    bool usable = ticks.count >= 2 && ticks.count <= most && ticks.values[0] >= axis->low - slack &&
                  ticks.values[ticks.count - 1] <= axis->high + slack;
    for (size_t i = 1; i < ticks.count; i++)
        usable = usable && ticks.values[i] > ticks.values[i - 1] && strlen(ticks.labels[i].text) <= 10 &&
                 strcmp(ticks.labels[i].text, ticks.labels[i - 1].text) != 0;
    ck_assert_msg(usable, "%zu ticks on [%.17g, %.17g]", ticks.count, axis->low, axis->high);
}

START_TEST(any_range_gets_distinct_ticks_inside_it) {
    static const double starts[] = {0, -0.37, -1, 0.93, 41.7, -12345.6, 9.999e5, 7.7e10};
    for (int power = -300; power <= 300; power += 7)
        for (size_t i = 0; i < DUET_COUNT(starts); i++) {
            const double span = pow(2.9, power), low = starts[i] * span;
            assert_usable(&(duet_axis){"p", i % 2 ? "Pa" : "", low, low + span, 0, false}, 5 + i);
        }
}
END_TEST

START_TEST(only_ends_near_a_round_number_move) {
    double low = 0.003, high = 0.997;
    duet_round_ends(&low, &high);
    ck_assert(low == 0 && high == 1);
    low = -14, high = 47;
    duet_round_ends(&low, &high);
    ck_assert(low == -14 && high == 47);
}
END_TEST

START_TEST(quantities_take_a_prefix) {
    const duet_short_text texts[] = {duet_quantity_text(2.5e-3, "s"), duet_quantity_text(7200, "s"),
                                     duet_quantity_text(3e7, "s"),    duet_quantity_text(2e-6, "m"),
                                     duet_quantity_text(0, "s"),      duet_quantity_text(1000, "")};
    static const char *const expected[] = {"2.5 ms", "7200 s", "347.222 days", "2 µm", "0 s", "1000"};
    for (size_t i = 0; i < DUET_COUNT(texts); i++) ck_assert_str_eq(texts[i].text, expected[i]);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, ticks_are_round_and_short, 0, DUET_COUNT(examples));
    tcase_add_test(tests, any_range_gets_distinct_ticks_inside_it);
    tcase_add_test(tests, only_ends_near_a_round_number_move);
    tcase_add_test(tests, quantities_take_a_prefix);
    return true;
}
