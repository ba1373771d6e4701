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

/* One strip wraps the turned rows, and two step their ghosts. */
START_TEST(turned_lattices_agree) {
    const duet_engine engines[] = {{&duet_cpu_backend, {.threads = 1, .depth = 1 + _i % 4}},
                                   {&duet_cpu_backend, {.threads = 2, .instruction_set = "avx2"}}};
    write_grains((trial_size){21, 131});
    assert_same_bits(TRIAL_CASES[_i], _i % 3 ? "single" : "double", engines, DUET_COUNT(engines));
}
END_TEST

/* A cell may be its own neighbour, or have the same one on both sides. */
START_TEST(the_narrowest_lattices_agree) {
    static const char *const models[] = {
        SHAN_CHEN, SECOND_FLUID("8"),
        SECOND_FLUID(
            "0.2") "scalar = { diffusivity = 0.02; partition = 20; initial = \"noise(x, y) * (y > 3)\"; };",
        MEDIUM
        "scalar = { diffusivity = 0.03; initial = \"noise(x, y) * (y > 3)\"; start = \"steady-flow\"; };"};
    static const char *const sides[] = {
        "",
        "left = \"wall\"; right = \"slip\"; bottom = { velocity = [0, 0.01]; }; top = { pressure = 0; };"};
    const duet_engine engine = {&duet_cpu_backend, {.threads = 1 + _i % 2, .depth = 3}};
    const size_t model = (size_t)_i % DUET_COUNT(models), nx = 1 + (size_t)_i / DUET_COUNT(models);
    write_text("one.pgm", "P2 1 1 255 255\n");
    for (size_t i = 0; i < (model == 0 ? 1 : DUET_COUNT(sides)); i++) { /* Shan-Chen has no open sides */
        duet_error err;
        char *body =
            duet_format(&err,
                        "geometry = { pad = { left = %zu; top = 610; }; image = \"one.pgm\"; }; %s"
                        "flow = { viscosity = 0.1; acceleration = [1e-5, 2e-5]; }; boundaries = { %s };",
                        nx - 1, models[model], sides[i]);
        assert_same_bits(body, "single", &engine, 1);
        free(body);
    }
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
    for (int i = 0; i < TRIAL_COUNT; i += is_sanitized_sample() ? 5 : 1)
        tcase_add_loop_test(tests, turned_lattices_agree, i, i + 1);
    tcase_add_loop_test(tests, the_narrowest_lattices_agree, 0, is_sanitized_sample() ? 4 : 12);
    tcase_add_loop_test(tests, a_large_lattice_agrees, 0, is_sanitized_sample() ? 1 : 2);
    tcase_add_loop_test(tests, thin_lattices_agree, 0, DUET_COUNT(THIN_SIZES));
    return true;
}
