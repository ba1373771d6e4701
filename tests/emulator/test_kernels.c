/* The CUDA kernels, emulated, against the CPU. DUET_TEST_ALL=1 adds more depths, shapes and devices. */
#include "kernels/cuda/kernels.h"
#include "tests/emulator/emulator.h"
#include "tests/sim/batch.h"

enum { H100 = 132, SMALL_GPU = 2 };

static duet_engine gpu_at_depth(int depth) { return (duet_engine){duet_cuda_backend(), {.depth = depth}}; }

/* Loops go through each case in each precision. */
static const char *precision_of(int trial) { return trial % 2 ? "double" : "single"; }

static const duet_cuda_variant_kernels *variants_of(int trial) {
    return (trial % 2 ? duet_cuda_kernels_64() : duet_cuda_kernels_32())->variants;
}

static void compare(int trial, trial_size size, int multiprocessors, int depth) {
    const duet_engine engine = gpu_at_depth(depth);
    emulator_set_multiprocessors(multiprocessors);
    write_grains(size);
    assert_same_bits(TRIAL_CASES[trial / 2], precision_of(trial), &engine, 1);
    ck_assert_uint_eq(emulator_resources_held(), 0);
}

/* A bit for each. */
static unsigned variants_that_stepped(int trial) {
    unsigned variants = 0;
    for (int variant = 0; variant < DUET_VARIANT_COUNT; variant++)
        variants |= (unsigned)emulator_has_run(variants_of(trial)[variant].step) << variant;
    return variants;
}

static const trial_size SMALL = {37, 35}, MARCHING = {141, 130};

START_TEST(single_steps_of_every_variant_agree) {
    for (int trial = _i; trial < 2 * TRIAL_COUNT; trial += 2) compare(trial, SMALL, H100, 1);
    ck_assert_uint_eq(variants_that_stepped(_i), (1U << DUET_VARIANT_COUNT) - 1);
}
END_TEST

START_TEST(tiles_agree) {
    compare(_i, SMALL, _i / 2 % 2 == _i % 2 ? H100 : SMALL_GPU, 0);
    for (int variant = 0; variant < DUET_VARIANT_COUNT; variant++)
        ck_assert(emulator_has_run(variants_of(_i)[variant].tile) ==
                  (variants_that_stepped(_i) >> variant & 1));
    if (!tests_all()) return;
    for (int depth = 0; depth <= 8; depth++)
        compare(_i, (trial_size){83, 47}, depth % 2 ? SMALL_GPU : H100, depth);
}
END_TEST

/* Runs the trial for each march of its variants that has not run yet. */
static void compare_marches(int trial, trial_size size, int multiprocessors, unsigned variants) {
    for (int variant = 0; variant < DUET_VARIANT_COUNT; variant++) {
        for (int i = 0; i < DUET_MARCHES && variants >> variant & 1; i++) {
            const duet_cuda_march march = variants_of(trial)[variant].marches[i];
            if (!march.kernel || emulator_has_run(march.kernel)) continue;
            compare(trial, size, multiprocessors, march.depth);
            ck_assert_msg(emulator_has_run(march.kernel), "march %d of variant %d did not run", i, variant);
        }
    }
}

/* Each march once; or else in every case that has its variant. */
START_TEST(marches_agree) {
    emulator_raise_shared_limit(); /* for the deep march of two fluids */
    takes_few_passes = !tests_all();
    for (int trial = _i; trial < 2 * TRIAL_COUNT; trial += 2) {
        if (tests_all()) emulator_forget_kernels();
        compare(trial, SMALL, H100, 1);
        const unsigned variants = variants_that_stepped(trial);
        compare_marches(trial, MARCHING, SMALL_GPU, variants);
        if (!tests_all()) continue;
        emulator_forget_kernels();
        compare_marches(trial, (trial_size){192, 149}, 9, variants);
    }
}
END_TEST

/* Tiles then wrap round the lattice, with solids and special cells in them. */
START_TEST(spanning_tiles_agree) {
    compare(_i, _i % 2 ? (trial_size){25, 40} : (trial_size){45, 26}, SMALL_GPU, 3);
}
END_TEST

/* The smallest ones take enough steps for graphs. */
START_TEST(thin_lattices_agree) {
    const duet_engine engines[] = {gpu_at_depth(0), gpu_at_depth(1), gpu_at_depth(8)};
    assert_same_bits_when_thin(THIN_SIZES[_i], engines, tests_all() ? DUET_COUNT(engines) : 1);
}
END_TEST

/* The thin sizes differ in their tiles and their steps. At depth 1 there are no tiles to share. */
START_TEST(batches_agree) {
    static const trial_size square[] = {{37, 35}, {33, 50}}, thin[] = {{45, 26}, {24, 24}};
    static const int depths[] = {0, 3, 8, 1, 0};
    const int round = _i / 2;
    assert_same_bits_in_batches(round == 4 ? thin : square, _i % 2, depths[round]);
    bool shared = false;
    for (int variant = 0; variant < DUET_VARIANT_COUNT; variant++)
        shared |= emulator_has_shared(duet_cuda_batch_kernels_32()->tiles[variant]) ||
                  emulator_has_shared(duet_cuda_batch_kernels_64()->tiles[variant]);
    ck_assert(shared == (depths[round] != 1));
    ck_assert_uint_eq(emulator_resources_held(), 0);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, single_steps_of_every_variant_agree, 0, 2);
    tcase_add_loop_test(tests, tiles_agree, 0, 2 * TRIAL_COUNT);
    tcase_add_loop_test(tests, marches_agree, 0, 2);
    tcase_add_loop_test(tests, spanning_tiles_agree, 0, 2 * TRIAL_COUNT);
    tcase_add_loop_test(tests, batches_agree, 0, tests_all() ? 10 : 2);
    for (int i = 0; i < (int)DUET_COUNT(THIN_SIZES); i++)
        if (tests_all() || THIN_SIZES[i].nx * THIN_SIZES[i].ny <= 64)
            tcase_add_loop_test(tests, thin_lattices_agree, i, i + 1);
    return true;
}
