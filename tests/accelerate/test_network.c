/* The pore network, against Poiseuille flow. */
#include "accelerate/network_solver.h"
#include "models/registry.h"
#include "sim/plan.h"
#include "tests/support/support.h"

#include <stdlib.h>

/* The pressure that it takes to push a unit flow from the closed end of a case to its open one. */
static double resistance_of(const char *text) {
    static duet_notes notes;
    const duet_engine engine = {.type = &duet_cpu_backend};
    duet_error err;
    duet_case *spec;
    duet_problem problem;
    duet_network network;
    duet_network_solver *equations;
    assert_ok(duet_case_load(&(duet_case_source){.path = "slit.cfg", .text = text}, &notes, &spec, &err),
              err);
    problem = (duet_problem){spec, .physics = duet_physics_of(spec)};
    assert_ok(duet_problem_build(&problem, &engine, &(duet_initial_state){0}, &notes, &err), err);
    assert_ok(duet_creeping_network(&problem, NULL, &network, &err), err);
    assert_ok(duet_network_factor(&network, problem.regions.count, &equations, &err), err);

    size_t cells = 0;
    for (size_t i = 0; i < network.first_runs[network.pore_count]; i++)
        cells += (size_t)network.runs[i].width;
    ck_assert_uint_eq(cells, problem.geometry.fluid_cells);

    double *values = calloc(network.pore_count, sizeof *values);
    values[0] = 1;
    duet_network_solve(equations, values);
    const double resistance = values[0];
    free(values);
    duet_network_solver_free(equations);
    duet_network_free(&network);
    duet_problem_free(&problem);
    duet_case_free(spec);
    return resistance;
}

#define FLUID "flow = { viscosity = 0.1; }; run = { steps = 1; };"

/* The first pore's middle is 2 cells from the closed end. The sum over cell centres is H^3 / 12 + H / 24. */
START_TEST(a_slit_resists_as_poiseuille_says) {
    static const char *const slits[] = {
        FLUID "lattice = { size = [4002, 4]; }; boundaries = { right = { pressure = 0; }; top = \"wall\"; };",
        FLUID "lattice = { size = [4, 4002]; }; boundaries = { top = { pressure = 0; }; left = \"wall\"; };"};
    const double expected = 4000 / (64.0 / 12 + 4.0 / 24);
    ck_assert_double_eq_tol(resistance_of(slits[_i]), expected, 0.002 * expected);
}
END_TEST

START_TEST(a_medium_resists_as_darcy_says) {
    const double resistance =
        resistance_of(FLUID "lattice = { size = [102, 4]; }; medium = { permeability = 0.01; };"
                            "boundaries = { right = { pressure = 0; }; };");
    ck_assert_double_eq_tol(resistance, 100 / (4 * 0.01), 1);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_slit_resists_as_poiseuille_says, 0, 2);
    tcase_add_test(tests, a_medium_resists_as_darcy_says);
    return true;
}
