#include "tests/sim/ranks.h"

static duet_engine split(int threads, int depth) {
    return (duet_engine){duet_split_backend(&duet_cpu_backend), {.threads = threads, .depth = depth}};
}

/* At the greatest depth, a slab is all edges. */
START_TEST(every_model_agrees) {
    const duet_engine engines[] = {split(1, 3), split(_i % 2 + 1, _i % 3 ? 16 : 1)};
    const int first = is_sanitized_sample() ? _i / 2 % 2 : 0;
    write_grains((trial_size){83, 47});
    assert_same_bits(TRIAL_CASES[_i], _i % 2 ? "double" : "single", engines + first,
                     is_sanitized_sample() ? 1 : DUET_COUNT(engines));
}
END_TEST

START_TEST(turned_slabs_agree) {
    const duet_engine engine = split(1, _i % 3);
    write_grains((trial_size){21, 290});
    assert_same_bits(TRIAL_CASES[_i], _i % 2 ? "single" : "double", &engine, 1);
}
END_TEST

/* The cross-sections make the first slab too short to be turned. */
START_TEST(turned_slabs_agree_with_one_that_is_not) {
    const duet_engine engine = split(1, 2);
    write_grains((trial_size){21, 200});
    assert_same_bits(
        "geometry = {" GRAINS "}; flow = { viscosity = 0.1; acceleration = [1e-5, 2e-5]; };"
        "probes = ({ name = \"a\"; y = 3; }, { name = \"b\"; y = 6; }, { name = \"c\"; y = 12; },"
        "          { name = \"d\"; y = 15; }, { name = \"e\"; y = 18; }, { name = \"f\"; y = 21; });",
        "single", &engine, 1);
}
END_TEST

START_TEST(several_strips_agree) {
    const duet_engine engine = split(2, 4);
    write_grains((trial_size){530, 110});
    assert_same_bits(TRIAL_CASES[1], "single", &engine, 1);
}
END_TEST

/* Pores are four rows tall. The cross-section makes the third row so costly that it is a slab by itself. */
START_TEST(pores_that_cross_a_whole_slab_agree) {
    const duet_engine engine = split(1, 1);
    write_grains((trial_size){120, 8});
    assert_same_bits("geometry = {" GRAINS "}; flow = { viscosity = 0.3; acceleration = [1e-5, 0]; };"
                     "probes = ({ name = \"s\"; y = 2; });",
                     "double", &engine, 1);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_model_agrees, 0, TRIAL_COUNT);
    for (int i = 0; i < TRIAL_COUNT; i += is_sanitized_sample() ? 11 : 1)
        tcase_add_loop_test(tests, turned_slabs_agree, i, i + 1);
    tcase_add_test(tests, turned_slabs_agree_with_one_that_is_not);
    tcase_add_test(tests, several_strips_agree);
    tcase_add_test(tests, pores_that_cross_a_whole_slab_agree);
    return lead_ranks();
}
