#include "tests/sim/batch.h"
#include "tests/sim/gpu.h"

static duet_engine gpu_at_depth(int depth) { return (duet_engine){duet_cuda_backend(), {.depth = depth}}; }

START_TEST(tiles_agree_with_the_cpu) {
    const duet_engine engines[] = {gpu_at_depth(0), gpu_at_depth(1), gpu_at_depth(2), gpu_at_depth(8)};
    write_grains((trial_size){83, 47});
    assert_same_bits(TRIAL_CASES[_i / 2], _i % 2 ? "double" : "single", engines, DUET_COUNT(engines));
}
END_TEST

/* Just large enough for the march kernel to take the plain tiles. The deep ones take 3, 6 and 7 steps. */
START_TEST(marching_agrees_with_the_cpu) {
    const duet_engine engines[] = {gpu_at_depth(0), gpu_at_depth(3), gpu_at_depth(6), gpu_at_depth(7)};
    write_grains((trial_size){613, 437});
    assert_same_bits(TRIAL_CASES[_i / 2], _i % 2 ? "double" : "single", engines, DUET_COUNT(engines));
}
END_TEST

START_TEST(thin_lattices_agree_with_the_cpu) {
    const duet_engine engines[] = {gpu_at_depth(0), gpu_at_depth(1), gpu_at_depth(8)};
    assert_same_bits_when_thin(THIN_SIZES[_i], engines, DUET_COUNT(engines));
}
END_TEST

/* Tiles then wrap round the lattice, with solids and special cells in them. */
START_TEST(spanning_tiles_agree_with_the_cpu) {
    const duet_engine engines[] = {gpu_at_depth(0), gpu_at_depth(3)};
    write_grains(_i % 2 ? (trial_size){27, 140} : (trial_size){300, 26});
    assert_same_bits(TRIAL_CASES[_i / 2], _i % 2 ? "double" : "single", engines, DUET_COUNT(engines));
}
END_TEST

START_TEST(batches_agree_with_the_cpu) {
    static const trial_size square[] = {{83, 47}, {181, 160}}, thin[] = {{300, 26}, {24, 24}};
    assert_same_bits_in_batches(_i < 4 ? square : thin, _i % 2, _i / 2 % 2 ? 8 : 0);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, batches_agree_with_the_cpu, 0, 8);
    tcase_add_loop_test(tests, tiles_agree_with_the_cpu, 0, 2 * TRIAL_COUNT);
    tcase_add_loop_test(tests, marching_agrees_with_the_cpu, 0, 2 * TRIAL_COUNT);
    tcase_add_loop_test(tests, thin_lattices_agree_with_the_cpu, 0, DUET_COUNT(THIN_SIZES));
    tcase_add_loop_test(tests, spanning_tiles_agree_with_the_cpu, 0, 2 * TRIAL_COUNT);
    return gpu_is_usable();
}
