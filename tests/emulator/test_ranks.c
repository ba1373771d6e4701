/* Each rank has an emulated GPU of its own. */
#include "kernels/cuda/kernels.h"
#include "tests/emulator/emulator.h"
#include "tests/sim/ranks.h"

static duet_engine split(int depth) {
    return (duet_engine){duet_split_backend(duet_cuda_backend()), {.depth = depth}};
}

/* The slabs are thin enough for tiles that would span a whole lattice. */
START_TEST(tiles_agree) {
    const duet_engine engine = split(_i % 4);
    write_grains((trial_size){37, 29});
    assert_same_bits(TRIAL_CASES[_i], _i % 2 ? "double" : "single", &engine, 1);
}
END_TEST

START_TEST(marches_agree) {
    const duet_engine engine = split(0);
    takes_few_passes = !tests_all();
    write_grains((trial_size){128, 128 * (size_t)duet_ranks_here()->count});
    assert_same_bits(TRIAL_CASES[_i], "single", &engine, 1);
    ck_assert(
        emulator_has_run(duet_cuda_kernels_32()->variants[DUET_VARIANT_SCALAR_CURVED].marches[0].kernel) ||
        emulator_has_run(duet_cuda_kernels_32()->variants[DUET_VARIANT_SCALAR_CURVED].marches[1].kernel));
}
END_TEST

bool add_tests(TCase *tests) {
    emulator_set_multiprocessors(2);
    tcase_add_loop_test(tests, tiles_agree, 0, TRIAL_COUNT);
    tcase_add_loop_test(tests, marches_agree, 0, tests_all() ? TRIAL_COUNT : 1);
    return lead_ranks();
}
