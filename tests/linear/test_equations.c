#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for environ */
#include "base/memory.h"
#include "linear/cholesky.h"
#include "linear/multigrid.h"
#include "linear/room.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const double TOLERANCE = 1e-12;

typedef double conductivity(int x, int y);

static double smooth(int x, int y) { return exp(3 * sin(0.21 * x + sin(0.13 * y)) * cos(0.17 * y) - 3); }
static double rough(int x, int y) {
    return exp(-9 * fabs(fmod(43758.5453 * sin(12.9898 * x + 78.233 * y), 1)));
}
static double lenses(int x, int y) { return smooth(x, y) > 0.1 ? 1 : 1e-8; }
static double tight_layers(int x, int y) { return fmod(x + 0.37 * y, 23) < 4 ? 1e-8 : 1; }
static double thin_barriers(int x, int y) { return fmod(x + 0.6 * y, 5) < 2 ? 3e-4 : 1; }
static double grains(int x, int y) { return hypot(x % 11 - 5, (y + x / 11 * 3) % 9 - 4) < 3.3 ? 0 : 1; }
static double in_series(int x, int y) { return (void)y, smooth(x, 0); }

typedef struct {
    duet_grid_layout layout;
    conductivity *field;
    double anisotropy, storage;
} aquifer;

typedef struct {
    duet_matrix matrix;
    double *source;
} volumes;

static double *new_values(int count) {
    double *values = calloc((size_t)count, sizeof *values);
    ck_assert_ptr_nonnull(values);
    return values;
}

static double *copy_source(const volumes *made) {
    return memcpy(new_values(made->matrix.size), made->source, (size_t)made->matrix.size * sizeof(double));
}

static void add_entry(duet_matrix *matrix, int row, int column, double value) {
    int at = matrix->starts[row];
    while (at < matrix->starts[row + 1] && matrix->columns[at] != column) at++;
    if (at == matrix->starts[row + 1]) matrix->starts[row + 1]++;
    matrix->columns[at] = column;
    matrix->values[at] += value;
}

/* Unless x is periodic, the head is 1 on the left side and 0 on the right. */
static void add_face(const aquifer *spec, int cell, int axis, int step, volumes *made) {
    const int nx = spec->layout.nx, length = axis ? spec->layout.ny : nx;
    int place[2] = {cell % nx, cell / nx};
    const double own = spec->field(place[0], place[1]);
    place[axis] += step;
    if (!spec->layout.periodic[axis] && (place[axis] < 0 || place[axis] == length)) {
        if (axis == 0) add_entry(&made->matrix, cell, cell, 2 * own);
        if (axis == 0 && step < 0) made->source[cell] += 2 * own;
        return;
    }
    place[axis] = (place[axis] + length) % length;
    const double other = spec->field(place[0], place[1]);
    if (own * other == 0) return;
    const double conductance = 2 * own * other / (own + other) * (axis ? spec->anisotropy : 1);
    add_entry(&made->matrix, cell, cell, conductance);
    add_entry(&made->matrix, cell, place[1] * nx + place[0], -conductance);
}

static volumes discretise(const aquifer *spec) {
    const int nx = spec->layout.nx, size = nx * spec->layout.ny;
    volumes made = {{size, calloc((size_t)size + 1, sizeof(int)), calloc(5 * (size_t)size, sizeof(int)),
                     new_values(5 * size)},
                    new_values(size)};
    for (int cell = 0; cell < size; cell++) {
        made.matrix.starts[cell + 1] = made.matrix.starts[cell];
        for (int face = 0; face < 4; face++) add_face(spec, cell, face / 2, face % 2 ? 1 : -1, &made);
        add_entry(&made.matrix, cell, cell, spec->field(cell % nx, cell / nx) > 0 ? spec->storage : 1);
        made.source[cell] += spec->storage * (cell % 7);
    }
    return made;
}

static void free_volumes(volumes *made) {
    free(made->matrix.starts);
    free(made->matrix.columns);
    free(made->matrix.values);
    free(made->source);
}

static duet_status solve_by_multigrid(const aquifer *spec, const volumes *made, bool is_solved_often,
                                      double *values, duet_error *err) {
    duet_multigrid *multigrid;
    duet_status status = duet_multigrid_open(&made->matrix, spec->layout, is_solved_often, &multigrid, err);
    if (status == DUET_OK) status = duet_multigrid_solve(multigrid, values, TOLERANCE, err);
    duet_multigrid_free(multigrid);
    return status;
}

static const aquifer AQUIFERS[] = {
    {{97, 61, {0}}, smooth, 1, 0},
    {{97, 61, {0}}, smooth, 1e-4, 0},
    {{97, 61, {0}}, rough, 1, 0},
    {{97, 61, {0}}, lenses, 1, 0},
    {{97, 61, {0}}, tight_layers, 1, 0},
    {{201, 121, {0}}, thin_barriers, 1, 0},
    {{97, 61, {0}}, grains, 1, 0},
    {{97, 64, {false, true}}, smooth, 1, 0},
    {{97, 61, {false, true}}, smooth, 1, 0},
    {{64, 32, {true, true}}, smooth, 1, 1e-4},
    {{67, 32, {true, true}}, tight_layers, 1, 1e-4},
    {{500, 1, {0}}, smooth, 1, 0},
    {{500, 1, {false, true}}, smooth, 1, 0},
    {{500, 2, {false, true}}, smooth, 1, 0},
    {{500, 4, {false, true}}, smooth, 1, 0},
    {{1, 500, {0}}, smooth, 1, 1e-2},
    {{2, 500, {true, false}}, smooth, 1, 1e-2},
    {{3, 500, {true, true}}, smooth, 1, 1e-2},
};

/* At a contrast of 1e8, rounding alone leaves a few 1e-7 in either answer. */
START_TEST(multigrid_agrees_with_a_factorisation) {
    const aquifer *spec = &AQUIFERS[_i];
    volumes made = discretise(spec);
    double *direct = copy_source(&made);
    duet_error err;
    duet_cholesky *factor;
    assert_ok(duet_cholesky_factor(&made.matrix, &factor, &err), err);
    duet_cholesky_solve(factor, direct);
    duet_cholesky_free(factor);
    for (int is_solved_often = 0; is_solved_often < 2; is_solved_often++) {
        double *heads = copy_source(&made);
        assert_ok(solve_by_multigrid(spec, &made, is_solved_often, heads, &err), err);
        int cell = 0;
        while (cell < made.matrix.size - 1 && fabs(heads[cell] - direct[cell]) <= 1e-6) cell++;
        assert_near(heads[cell], direct[cell], 1e-6);
        free(heads);
    }
    free(direct);
    free_volumes(&made);
}
END_TEST

/* On either side of the size at which the method changes. */
START_TEST(the_head_falls_as_the_resistance_of_layers_in_series) {
    const aquifer spec = {{300, _i ? 220 : 20, {0}}, in_series, 1, 0};
    volumes made = discretise(&spec);
    duet_error err;
    duet_equations *equations;
    assert_ok(duet_equations_open(&made.matrix, spec.layout, false, &equations, &err), err);
    double *heads = copy_source(&made);
    free_volumes(&made);
    assert_ok(duet_equations_solve(equations, heads, TOLERANCE, &err), err);
    double whole = 0, passed = 0;
    for (int x = 0; x < spec.layout.nx; x++) whole += 1 / in_series(x, 0);
    for (int x = 0; x < spec.layout.nx; x++) {
        const double exact = 1 - (passed + 0.5 / in_series(x, 0)) / whole;
        assert_near(heads[x % spec.layout.ny * spec.layout.nx + x], exact, 1e-8);
        passed += 1 / in_series(x, 0);
    }
    duet_equations_free(equations);
    free(heads);
}
END_TEST

typedef struct {
    const aquifer *spec;
    const volumes *made;
    double *heads;
    duet_status status;
    duet_error err;
} task;

static void *do_task(void *context) {
    task *own = context;
    own->status = solve_by_multigrid(own->spec, own->made, false, own->heads, &own->err);
    return NULL;
}

/* A worker is the first to need MPI, and has gone when the main thread solves. */
START_TEST(threads_get_the_same_bits) {
    enum { WORKERS = 3 };
    const aquifer *spec = &AQUIFERS[_i ? 3 : 0];
    volumes made = discretise(spec);
    task tasks[WORKERS + 1];
    pthread_t workers[WORKERS];
    for (int i = 0; i <= WORKERS; i++) tasks[i] = (task){spec, &made, .heads = copy_source(&made)};
    for (int i = 0; i < WORKERS; i++)
        ck_assert_int_eq(pthread_create(&workers[i], NULL, do_task, &tasks[i]), 0);
    for (int i = 0; i < WORKERS; i++) pthread_join(workers[i], NULL);
    do_task(&tasks[WORKERS]);
    for (int i = 0; i <= WORKERS; i++) {
        assert_ok(tasks[i].status, tasks[i].err);
        ck_assert(memcmp(tasks[i].heads, tasks[WORKERS].heads, (size_t)made.matrix.size * sizeof(double)) ==
                  0);
        free(tasks[i].heads);
    }
    free_volumes(&made);
}
END_TEST

START_TEST(a_solve_depends_neither_on_earlier_ones_nor_on_the_scale) {
    const aquifer *spec = &AQUIFERS[_i];
    const double factors[] = {0x1p-700, 0, 0x1p700, 1};
    volumes made = discretise(spec);
    duet_error err;
    double *first = copy_source(&made);
    assert_ok(solve_by_multigrid(spec, &made, true, first, &err), err);
    duet_multigrid *multigrid;
    assert_ok(duet_multigrid_open(&made.matrix, spec->layout, true, &multigrid, &err), err);
    for (size_t i = 0; i < DUET_COUNT(factors); i++) {
        double *heads = copy_source(&made);
        for (int cell = 0; cell < made.matrix.size; cell++) heads[cell] *= factors[i];
        assert_ok(duet_multigrid_solve(multigrid, heads, TOLERANCE, &err), err);
        int changed = 0;
        for (int cell = 0; cell < made.matrix.size; cell++)
            changed += heads[cell] != factors[i] * first[cell];
        ck_assert_int_eq(changed, 0);
        free(heads);
    }
    duet_multigrid_free(multigrid);
    free(first);
    free_volumes(&made);
}
END_TEST

static size_t count_variables(void) {
    size_t count = 0;
    while (environ[count]) count++;
    return count;
}

START_TEST(starting_mpi_ignores_a_launcher_and_leaves_no_trace) {
    const char *inherited[][2] = {
        {"OMPI_COMM_WORLD_SIZE", "4"}, {"OMPI_MCA_ess", "pmi"}, {"PMIX_RANK", "1"},
        {"SLURM_NODELIST", "a"},       {"SLURM_JOBID", "1"},    {"SLURM_STEP_ID", "0"},
        {"OMPI_MCA_pml", "missing"}};
    for (size_t i = 0; i < DUET_COUNT(inherited); i++) setenv(inherited[i][0], inherited[i][1], 1);
    const size_t variables = count_variables();
    struct sigaction before[SIGSYS], after;
    for (int number = 1; number < SIGSYS; number++) sigaction(number, NULL, &before[number]);
    volumes made = discretise(&AQUIFERS[0]);
    duet_error err;
    assert_ok(solve_by_multigrid(&AQUIFERS[0], &made, false, made.source, &err), err);
    free_volumes(&made);
    ck_assert_uint_eq(count_variables(), variables);
    for (size_t i = 0; i < DUET_COUNT(inherited); i++)
        ck_assert_str_eq(getenv(inherited[i][0]), inherited[i][1]);
    for (int number = 1; number < SIGSYS; number++) {
        sigaction(number, NULL, &after);
        ck_assert_msg(after.sa_handler == before[number].sa_handler, "signal %d has a new handler", number);
    }
    ck_assert_msg(waitpid(-1, NULL, WNOHANG) == -1, "there is a daemon");
}
END_TEST

START_TEST(equations_without_a_solution_are_an_error) {
    const aquifer sealed = {{32, 20, {true, false}}, smooth, 1, 0};
    volumes made = discretise(&sealed);
    duet_error err;
    made.source[5] = 1;
    ck_assert_int_eq(solve_by_multigrid(&sealed, &made, false, made.source, &err), DUET_E_INPUT);
    assert_contains(err.message, "32 x 20 cells did not converge");
    made.source[3] = NAN;
    ck_assert_int_eq(solve_by_multigrid(&sealed, &made, false, made.source, &err), DUET_E_INPUT);
    assert_contains(err.message, "is nan");
    const aquifer mislaid = {{32, 20, {0}}, smooth, 1, 0};
    ck_assert_int_eq(solve_by_multigrid(&mislaid, &made, false, made.source, &err), DUET_E_INPUT);
    assert_contains(err.message, "cells 0 and 31, which are not neighbours");
    free_volumes(&made);
}
END_TEST

START_TEST(too_many_cells_are_refused_before_any_work) {
    const duet_matrix unread = {.size = 20000 * 10000};
    duet_error err;
    duet_equations *equations;
    ck_assert_int_eq(
        duet_equations_open(&unread, (duet_grid_layout){20000, 10000, {0}}, false, &equations, &err),
        DUET_E_INPUT);
    assert_contains(err.message, "20000 x 10000 cells");
    duet_equations_free(equations);
    ck_assert_int_eq(duet_check_room_to_solve(1000, duet_memory_available(), &err), DUET_E_MEMORY);
    assert_contains(err.message, "GB more memory");
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_head_falls_as_the_resistance_of_layers_in_series, 0, 2);
    tcase_add_test(tests, too_many_cells_are_refused_before_any_work);
    if (!duet_multigrid_is_built()) return true;
    tcase_add_test(tests, starting_mpi_ignores_a_launcher_and_leaves_no_trace);
    tcase_add_loop_test(tests, multigrid_agrees_with_a_factorisation, 0, DUET_COUNT(AQUIFERS));
    tcase_add_loop_test(tests, threads_get_the_same_bits, 0, 2);
    tcase_add_loop_test(tests, a_solve_depends_neither_on_earlier_ones_nor_on_the_scale, 0, 3);
    tcase_add_test(tests, equations_without_a_solution_are_an_error);
    return true;
}
