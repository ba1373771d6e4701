/* Whichever call of the CUDA runtime fails, the failure is reported and nothing is left on the device. */
#include "tests/emulator/emulator.h"
#include "tests/sim/trial.h"

/* Enough steps for a graph. */
static duet_status take_a_short_run(duet_solver *solver, duet_error *err) {
    duet_totals totals;
    double values[4 * 3];
    DUET_TRY(solver->engine.type->probe(&solver->engine.options, err));
    DUET_TRY(duet_solver_attach(solver, err));
    DUET_TRY(duet_solver_start(solver, err));
    DUET_TRY(duet_solver_advance(solver, 131, true, err));
    DUET_TRY(duet_solver_monitor(solver, true, &totals, err));
    DUET_TRY(duet_solver_move_rows(solver, 1, 0, 3, values, DUET_TO_HOST, err));
    return duet_solver_move_rows(solver, 1, 0, 3, values, DUET_FROM_HOST, err);
}

START_TEST(every_failed_call_is_reported) {
    static duet_notes notes;
    const duet_engine engine = {duet_cuda_backend(), {.depth = 2}};
    duet_error err;
    duet_case *spec;
    duet_problem problem;
    assert_ok(
        duet_case_load(
            &(duet_case_source){
                .path = "case.cfg",
                .text = "lattice = { size = [4, 3]; }; flow = { viscosity = 0.1; }; run = { steps = 1; };"
                        "boundaries = { top = { velocity = [0.01, 0]; }; };"},
            &notes, &spec, &err),
        err);
    problem = (duet_problem){spec, .physics = duet_physics_of(spec)};
    assert_ok(duet_problem_build(&problem, &engine, &(duet_initial_state){0}, &notes, &err), err);
    int call = 0;
    do {
        char plan[32];
        snprintf(plan, sizeof plan, "any:%d", ++call);
        emulator_plan_failure(plan);
        duet_solver solver;
        assert_ok(duet_solver_prepare(&solver, &problem, &engine, duet_flow_stage(&problem.physics), &err),
                  err);
        ck_assert_int_eq(take_a_short_run(&solver, &err), emulator_has_failed() ? DUET_E_DEVICE : DUET_OK);
        if (emulator_has_failed())
            ck_assert_msg(strstr(err.message, "launch failure") || strstr(err.message, "out of memory"),
                          "call %d: %s", call, err.message);
        duet_solver_close(&solver);
        ck_assert_uint_eq(emulator_resources_held(), 0);
    } while (emulator_has_failed());
    ck_assert_int_gt(call, 64);
    duet_problem_free(&problem);
    duet_case_free(spec);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, every_failed_call_is_reported);
    return true;
}
