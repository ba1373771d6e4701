#include "models/registry.h"
#include "models/scalar/scalar.h"
#include "tests/case/cases.h"

#include <sys/stat.h>

START_TEST(values_are_as_in_a_file_or_bare) {
    duet_case *spec = parse(BASE, {"Lattice.Precision=double", "flow.viscosity=1/6",
                                   " flow.density = (1 + 2)/(4) ", "flow.acceleration=(min(1, 2)/4,-1e-6)"});
    ck_assert(spec->lattice.precision == DUET_DOUBLE && spec->flow.viscosity == 1.0 / 6);
    ck_assert(spec->flow.density == 0.75 && spec->flow.acceleration[0] == 0.25 &&
              spec->flow.acceleration[1] == -1e-6);
    ck_assert_str_eq(duet_case_where(spec, "flow.viscosity"), "--set flow.viscosity");
    duet_case_free(spec);
}
END_TEST

START_TEST(missing_groups_are_made_and_the_last_one_wins) {
    duet_case *spec = parse(BASE, {"scalar.diffusivity=1", "scalar.diffusivity=\"2\"",
                                   "checkpoint.enabled=false", "boundaries.left.velocity=[0.1,0]"});
    ck_assert(duet_case_uses(spec, "scalar") && duet_scalar_of(spec)->diffusivity.number == 2 &&
              !spec->checkpoint.enabled);
    const duet_value *ux = &spec->sides[DUET_LEFT].segments->condition.velocity[0];
    ck_assert(ux->number == 0.1 && !spec->sides[DUET_RIGHT].periodic && spec->sides[DUET_TOP].periodic);
    ck_assert_str_eq(ux->where, "--set boundaries.left.velocity");
    duet_case_free(spec);
}
END_TEST

START_TEST(constants_reach_what_uses_them) {
    duet_case *spec = parse(LATTICE RUN "constants = { Re = 10; D = 1; d = 2; nu = \"D * d / Re\"; };"
                                        "flow = { viscosity = \"nu\"; };",
                            {"constants.re=1000", "constants.d=4"});
    ck_assert(spec->flow.viscosity == 0.004);
    duet_case_free(spec);
}
END_TEST

START_TEST(a_member_turns_a_word_into_a_group) {
    duet_case *spec =
        parse(BASE SCALAR "boundaries = { left = \"slip\"; right = \"outflow\"; bottom = \"periodic\"; "
                          "top = \"wall\"; };",
              {"boundaries.left.scalar=1", "boundaries.right.pressure=0", "boundaries.bottom.scalar=0",
               "boundaries.top.velocity=[0.1,0]"});
    const duet_flow_condition expected[] = {DUET_SLIP, DUET_PRESSURE, DUET_WALL, DUET_VELOCITY};
    for (size_t i = 0; i < DUET_SIDES; i++)
        ck_assert_int_eq(spec->sides[i].segments->condition.flow, expected[i]);
    ck_assert(spec->sides[DUET_LEFT].segments->condition.scalar_kind == DUET_SCALAR_FIXED);
    duet_case_free(spec);
}
END_TEST

START_TEST(one_side_of_a_uniform_pad_can_be_set) {
    duet_case *spec = parse(BASE "geometry = { pad = 8; };", {"geometry.pad.right=2"});
    for (size_t i = 0; i < DUET_SIDES; i++) ck_assert_uint_eq(spec->geometry.pad[i], i == DUET_RIGHT ? 2 : 8);
    duet_case_free(spec);
}
END_TEST

START_TEST(a_choice_displaces_that_of_the_file) {
    duet_case *spec =
        parse(BASE "output = { interval = 1; }; boundaries = { left = { velocity = [1, 0]; }; };",
              {"run.time=5", "output.every=2", "boundaries.left.pressure=1"});
    ck_assert(spec->run.time == 5 && spec->run.steps == 0 && !duet_case_has(spec, "run.steps"));
    ck_assert(spec->output.every == 2 && !duet_case_has(spec, "output.interval"));
    ck_assert(spec->sides[DUET_LEFT].segments->condition.flow == DUET_PRESSURE);
    duet_case_free(spec);
    spec = parse(LATTICE FLOW "run = { time = 1; };", {"run.steps=0"});
    ck_assert(duet_case_has(spec, "run.steps") && !duet_case_has(spec, "run.time"));
    duet_case_free(spec);
}
END_TEST

START_TEST(items_are_picked_by_number) {
    duet_case *spec = parse(BASE "geometry = { shapes = ({ circle = [1, 2, 3]; }); };",
                            {"geometry.shapes[0].circle[2]=0.5", "lattice.size.1=9"});
    ck_assert(spec->geometry.shapes[0].numbers[2] == 0.5 && spec->lattice.size[1] == 9);
    duet_case_free(spec);
}
END_TEST

START_TEST(paths_start_from_the_working_directory) {
    ck_assert_int_eq(mkdir("some", 0700), 0);
    write_text("some/a#1.png", "picture");
    const char *const set[] = {"geometry.image=some/a#1.png", "output.directory=001"};
    duet_case *spec;
    duet_notes notes = {0};
    duet_error err;
    assert_ok(duet_case_load(
                  &(duet_case_source){
                      .path = "elsewhere/case.cfg", .text = BASE, .overrides = set, .override_count = 2},
                  &notes, &spec, &err),
              err);
    ck_assert_str_eq(spec->geometry.image, "some/a#1.png");
    ck_assert_str_eq(spec->output.directory, "001");
    duet_case_free(spec);
}
END_TEST

static const refusal refusals[] = {
    REFUSAL("^--set flow.viscosity: write KEY=VALUE", BASE, {"flow.viscosity"}),
    REFUSAL("^--set flow.viscosity=: write KEY=VALUE", BASE, {"flow.viscosity="}),
    REFUSAL("^--set =1: write KEY=VALUE", BASE, {"=1"}),
    REFUSAL("^--set flow.viscosity: -1 is out of range", BASE, {"flow.viscosity=-1"}),
    REFUSAL("^--set flow.viscosity: in \"0,1\"", BASE, {"flow.viscosity=0,1"}),
    REFUSAL("^--set flow.visc: unknown key; did you mean flow.viscosity?", BASE, {"flow.visc=1"}),
    REFUSAL("^--set flwo.viscosity: flwo: unknown key; did you mean flow?", BASE, {"flwo.viscosity=1"}),
    REFUSAL("^--set flow.viscosity.a: flow.viscosity: expected a number, not a group", BASE,
            {"flow.viscosity.a=1"}),
    REFUSAL("^--set lattice.size: the [ here is never closed", BASE, {"lattice.size=[1,2"}),
    REFUSAL("more than one value", BASE, {"lattice.size=[1,2]; a=1"}),
    REFUSAL("a list of 2 has no item '2'", BASE, {"lattice.size[2]=1"}),
    REFUSAL("a list of 2 has no item 'nx'", BASE, {"lattice.size.nx=1"}),
    REFUSAL("no list to pick from", BASE, {"probes[0].x=1"}),
    REFUSAL("^--set run.time: steps and time both", BASE, {"run.steps=1", "run.time=1"}),
};

START_TEST(bad_overrides_are_explained) { assert_refused(refusals[_i]); }
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, values_are_as_in_a_file_or_bare);
    tcase_add_test(tests, missing_groups_are_made_and_the_last_one_wins);
    tcase_add_test(tests, constants_reach_what_uses_them);
    tcase_add_test(tests, a_member_turns_a_word_into_a_group);
    tcase_add_test(tests, one_side_of_a_uniform_pad_can_be_set);
    tcase_add_test(tests, a_choice_displaces_that_of_the_file);
    tcase_add_test(tests, items_are_picked_by_number);
    tcase_add_test(tests, paths_start_from_the_working_directory);
    tcase_add_loop_test(tests, bad_overrides_are_explained, 0, DUET_COUNT(refusals));
    return true;
}
