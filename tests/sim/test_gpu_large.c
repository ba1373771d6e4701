/* Lattices whose indices or launch grids pass the limits of 32 and 16 bits. */
#include "tests/sim/gpu.h"
#include "tests/sim/trial.h"

enum { TILE = 124, LARGE = 125 * TILE, STEPS = 23 };

static duet_status parse_square(size_t side, duet_case **spec, duet_notes *notes, duet_error *err) {
    char text[300];
    snprintf(text, sizeof text,
             "lattice = { size = [%zu, %zu]; }; flow = { viscosity = 0.1; acceleration = [1e-4, 2e-4]; };"
             "scalar = { diffusivity = 0.02; initial = \"x < 1\"; }; run = { steps = 1; };",
             side, side);
    return duet_case_load(&(duet_case_source){.path = "square.cfg", .text = text}, notes, spec, err);
}

/* Repeats one pattern of grains and scalar over a periodic square, and returns its top right tile. */
static void last_tile(size_t side, duet_engine engine, double tile[DUET_POPULATIONS][TILE * TILE]) {
    static double
        coefficients[DUET_COEFFICIENT_COUNT]; /* the tile's, since the damping of sound follows the size */
    static duet_notes notes;
    duet_error err;
    duet_case *spec;
    duet_problem problem;
    duet_solver solver;
    assert_ok(parse_square(side, &spec, &notes, &err), err);
    problem = (duet_problem){spec, .physics = duet_physics_of(spec)};
    assert_ok(duet_problem_build(&problem, &engine, &(duet_initial_state){0}, &notes, &err), err);
    problem.given = (duet_given_fields){side, side, .count = 0};
    double *scalar = duet_give_field(&problem.given, "scalar", &err);
    ck_assert_ptr_nonnull(scalar);
    for (size_t cell = 0; cell < side * side; cell++) {
        const size_t x = cell % side % TILE, y = cell / side % TILE;
        problem.geometry.solid[cell] = (x / 5 * 3 + y / 7) % 5 == 0;
        scalar[cell] = (double)((x * 31 + y * 17) % 64) / 64;
    }
    assert_ok(duet_solver_prepare(&solver, &problem, &engine, duet_flow_stage(&problem.physics), &err), err);
    if (side == TILE) memcpy(coefficients, solver.mesh.lattice.coefficients, sizeof coefficients);
    memcpy(solver.mesh.lattice.coefficients, coefficients, sizeof coefficients);
    assert_ok(duet_solver_attach(&solver, &err), err);
    assert_ok(duet_solver_start(&solver, &err), err);
    assert_ok(duet_solver_advance(&solver, STEPS, true, &err), err);
    const duet_rect corner = {(int32_t)side - TILE, (int32_t)side - TILE, TILE, TILE};
    for (int q = 0; q < DUET_POPULATIONS; q++)
        assert_ok(duet_solver_read(&solver, q, corner, tile[q], &err), err);
    duet_solver_close(&solver);
    duet_problem_free(&problem);
    duet_case_free(spec);
}

START_TEST(a_lattice_past_32_bit_indices_equals_its_tile) {
    static double small[DUET_POPULATIONS][TILE * TILE], large[DUET_POPULATIONS][TILE * TILE];
    last_tile(TILE, (duet_engine){.type = &duet_cpu_backend}, small);
    last_tile(LARGE, (duet_engine){.type = duet_cuda_backend()}, large);
    size_t different = 0, moving = 0;
    for (int q = 0; q < DUET_POPULATIONS; q++) {
        for (int cell = 0; cell < TILE * TILE; cell++) {
            different += small[q][cell] != large[q][cell];
            moving += small[q][cell] != 0;
        }
    }
    ck_assert_uint_eq(different, 0);
    ck_assert_uint_gt(moving, (size_t)DUET_Q * TILE * TILE);
}
END_TEST

START_TEST(a_lattice_past_16_bit_rows_agrees_with_the_cpu) {
    const duet_engine engines[] = {{.type = duet_cuda_backend()}};
    assert_same_bits_when_thin((trial_size){4, 70000}, engines, DUET_COUNT(engines));
}
END_TEST

static bool gpu_holds_the_large_lattice(void) {
    const duet_backend_options options = {0};
    const duet_lattice lattice = {
        .variant = DUET_VARIANT_SCALAR, .nx = LARGE, .ny = LARGE, .value_size = sizeof(float)};
    size_t needed = 0, available = 0;
    duet_error err;
    if (duet_cuda_backend()->memory(&lattice, &options, &needed, &available, &err) == DUET_OK &&
        needed <= available)
        return true;
    puts("skipped: this GPU has too little memory");
    return false;
}

bool add_tests(TCase *tests) {
    tcase_add_test(tests, a_lattice_past_32_bit_indices_equals_its_tile);
    tcase_add_test(tests, a_lattice_past_16_bit_rows_agrees_with_the_cpu);
    return gpu_is_usable() && gpu_holds_the_large_lattice();
}
