/* The GPU's work lists and the CPU's rects, which are planned on the host. */
#include "kernels/cpu/plan.h"
#include "kernels/cuda/plan.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const duet_cuda_limits H100 = {
    .multiprocessors = 132,
    .tile_threads = 512,
    .marches = {{.depth = 5, .width = 24, .blocks = 12}, {.depth = 7, .width = 52, .blocks = 8}}};

/* A solid block, a special column on the left, and one special cell in the top row. */
static duet_lattice sample_lattice(size_t nx, size_t ny, bool periodic) {
    duet_lattice lattice = {.variant = DUET_VARIANT_SCALAR,
                            .nx = nx,
                            .ny = ny,
                            .value_size = sizeof(float),
                            .periodic = {periodic, periodic},
                            .special_count = 1};
    lattice.roles = malloc(nx * ny * sizeof *lattice.roles);
    for (size_t y = 0; y < ny; y++) {
        for (size_t x = 0; x < nx; x++) {
            const bool special = x == 0 || (x == nx / 2 && y == ny - 1),
                       solid = x > 100 && x < 300 && y > 50 && y < 200;
            lattice.roles[y * nx + x] = special ? 0 : solid ? DUET_ROLE_SOLID : DUET_ROLE_PLAIN;
        }
    }
    return lattice;
}

static void cover(uint8_t *counts, size_t nx, duet_rect rect) {
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++) counts[(size_t)y * nx + (size_t)x]++;
}

static bool reaches_a_special_cell(const duet_lattice *lattice, duet_rect rect, int halo) {
    const int nx = (int)lattice->nx, ny = (int)lattice->ny;
    for (int y = rect.y - halo; y < rect.y + rect.height + halo; y++)
        for (int x = rect.x - halo; x < rect.x + rect.width + halo; x++)
            if ((lattice->periodic[0] || (x >= 0 && x < nx && y >= 0 && y < ny)) &&
                lattice->roles[duet_wrap(y, ny) * nx + duet_wrap(x, nx)] >= 0)
                return true;
    return false;
}

START_TEST(gpu_rects_cover_the_fluid_once_and_march_clear_of_special_cells) {
    duet_lattice lattice = sample_lattice(1013, 437, _i % 2);
    const int depth = H100.marches[_i / 2].depth;
    duet_cuda_plan plan;
    duet_error err;
    assert_ok(duet_cuda_plan_build(&lattice, H100, depth, &plan, &err), err);
    ck_assert_int_eq(plan.depth, depth);
    uint8_t *counts = calloc(lattice.nx, lattice.ny);
    for (size_t i = 0; i < plan.tiles.count; i++) cover(counts, lattice.nx, plan.tiles.items[i]);
    size_t marched = 0, wrong = 0, skipped = 0;
    for (size_t i = 0; i < plan.march.count; i++) {
        cover(counts, lattice.nx, plan.march.items[i]);
        wrong += reaches_a_special_cell(&lattice, plan.march.items[i], plan.depth - 1);
        marched += (size_t)plan.march.items[i].width * (size_t)plan.march.items[i].height;
    }
    for (size_t cell = 0; cell < lattice.nx * lattice.ny; cell++) {
        wrong += counts[cell] > 1 || (counts[cell] == 0 && lattice.roles[cell] != DUET_ROLE_SOLID);
        skipped += counts[cell] == 0;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_gt(marched, lattice.nx * lattice.ny * 8 / 10);
    ck_assert_uint_gt(skipped, 20000);
    free(counts);
    free(lattice.roles);
    duet_cuda_plan_free(&plan);
}
END_TEST

/* Each is the faster traversal on an H100; depth 0 stands for tiles alone. */
START_TEST(the_gpu_marches_where_that_is_faster) {
    static const struct {
        duet_variant variant;
        size_t side;
        int depth;
    } sizes[] = {{DUET_VARIANT_SCALAR, 256, 0},
                 {DUET_VARIANT_SCALAR, 384, 5},
                 {DUET_VARIANT_SCALAR, 3000, 7},
                 {DUET_VARIANT_FLOW, 384, 0},
                 {DUET_VARIANT_FLOW, 448, 5}};
    const duet_lattice lattice = {.variant = sizes[_i].variant, .nx = sizes[_i].side, .ny = sizes[_i].side};
    ck_assert_int_eq(duet_cuda_plan_outline(&lattice, H100, 0).kernel.depth, sizes[_i].depth);
}
END_TEST

START_TEST(cpu_rects_cover_the_lattice_once) {
    static const size_t sizes[][2] = {{1, 1}, {81, 81}, {4, 7000}, {5000, 3}, {1043, 519}, {24, 300}};
    const duet_lattice lattice = {
        .variant = DUET_VARIANT_SCALAR, .nx = sizes[_i][0], .ny = sizes[_i][1], .value_size = sizeof(float)};
    const duet_backend_options options = {.threads = 7};
    const duet_cpu_plan plan = duet_cpu_plan_for(&lattice, &options);
    uint8_t *counts = calloc(lattice.nx, lattice.ny);
    for (int i = 0; i < plan.strips * plan.bands; i++)
        cover(counts, plan.columns, duet_cpu_plan_rect(&plan, i));
    size_t wrong = 0;
    for (size_t cell = 0; cell < lattice.nx * lattice.ny; cell++) wrong += counts[cell] != 1;
    ck_assert_uint_eq(wrong, 0);
    free(counts);
}
END_TEST

START_TEST(the_cpu_turns_a_lattice_that_is_narrow_and_long_for_each_thread) {
    static const struct {
        size_t nx, ny;
        duet_backend_options options;
        bool turned;
    } rows[] = {{4, 5000, {.threads = 16}, true},
                {21, 131, {.threads = 2}, true},
                {21, 131, {.threads = 3}, false},
                {5000, 4, {.threads = 1}, false},
                {81, 5000, {.threads = 1}, false},
                {32, 1 << 24, {.threads = 1}, false},
                {4, 5000, {.threads = 1, .never_turns = true}, false}};
    const duet_lattice lattice = {
        .variant = DUET_VARIANT_SCALAR, .nx = rows[_i].nx, .ny = rows[_i].ny, .value_size = sizeof(float)};
    const duet_cpu_plan plan = duet_cpu_plan_for(&lattice, &rows[_i].options);
    ck_assert_int_eq(plan.turned, rows[_i].turned);
    if (plan.turned) ck_assert(plan.strips == rows[_i].options.threads && plan.bands == 1);
}
END_TEST

START_TEST(a_step_moves_145_bytes) {
    const duet_lattice lattice = {.variant = DUET_VARIANT_SCALAR, .value_size = sizeof(float)};
    ck_assert_uint_eq(duet_bytes_per_update(&lattice), 145);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, gpu_rects_cover_the_fluid_once_and_march_clear_of_special_cells, 0, 4);
    tcase_add_loop_test(tests, the_gpu_marches_where_that_is_faster, 0, 5);
    tcase_add_loop_test(tests, cpu_rects_cover_the_lattice_once, 0, 6);
    tcase_add_loop_test(tests, the_cpu_turns_a_lattice_that_is_narrow_and_long_for_each_thread, 0, 7);
    tcase_add_test(tests, a_step_moves_145_bytes);
    return true;
}
