#include "kernels/cpu/kernels.h"
#include "tests/sim/trial.h"

static const duet_engine ENGINES[] = {
    {&duet_cpu_backend, {.threads = 1, .depth = 3, .instruction_set = "portable"}},
    {&duet_cpu_backend, {.threads = 2, .depth = 5, .instruction_set = "avx2"}},
    {&duet_cpu_backend, {.threads = 3, .depth = 4, .instruction_set = "avx512"}},
    {&duet_cpu_backend, {.threads = 5, .depth = 1}},
    {&duet_cpu_backend, {.threads = 3, .depth = 16}},
    {&duet_cpu_backend, {0}},
};

enum { INSTRUCTION_SETS = 3 };

/* A sample takes each case on each instruction set, in one precision, and the other engines in turn. */
START_TEST(instruction_sets_threads_and_depths_agree) {
    const int trial = _i / 2;
    const char *precision = _i % 2 ? "double" : "single";
    write_grains((trial_size){83, 47});
    const duet_engine sample[] = {
        ENGINES[0], ENGINES[1], ENGINES[2],
        ENGINES[INSTRUCTION_SETS + trial % (DUET_COUNT(ENGINES) - INSTRUCTION_SETS)]};
    if (!is_sanitized_sample())
        assert_same_bits(TRIAL_CASES[trial], precision, ENGINES, DUET_COUNT(ENGINES));
    else if (trial % 2 == _i % 2)
        assert_same_bits(TRIAL_CASES[trial], precision, sample, DUET_COUNT(sample));
}
END_TEST

/* One strip wraps a periodic row at every level, but two step its ghosts as a halo. */
START_TEST(two_strips_agree) {
    const duet_engine engines[] = {{&duet_cpu_backend, {.threads = 2, .depth = 7}}};
    write_grains((trial_size){DUET_CPU_MAX_STRIP + 11, 29});
    assert_same_bits(TRIAL_CASES[_i], "single", engines, DUET_COUNT(engines));
}
END_TEST

/* Several strips wide, and too large for the cache, so the last level streams past it. */
START_TEST(a_large_lattice_agrees) {
    const duet_engine engines[] = {{&duet_cpu_backend, {.threads = 3}}};
    write_grains((trial_size){1043, 119});
    assert_same_bits(TRIAL_CASES[_i], _i ? "double" : "single", engines, DUET_COUNT(engines));
}
END_TEST

START_TEST(thin_lattices_agree) {
    assert_same_bits_when_thin(THIN_SIZES[_i], ENGINES + 1,
                               (is_sanitized_sample() ? INSTRUCTION_SETS : DUET_COUNT(ENGINES)) - 1);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, instruction_sets_threads_and_depths_agree, 0, 2 * TRIAL_COUNT);
    for (int i = 0; i < TRIAL_COUNT; i += is_sanitized_sample() ? 3 : 1)
        tcase_add_loop_test(tests, two_strips_agree, i, i + 1);
    tcase_add_loop_test(tests, a_large_lattice_agrees, 0, is_sanitized_sample() ? 1 : 2);
    tcase_add_loop_test(tests, thin_lattices_agree, 0, DUET_COUNT(THIN_SIZES));
    return true;
}
