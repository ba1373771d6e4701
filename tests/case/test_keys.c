/* Where each key lands, its default, and what is refused. */
#include "models/medium/medium.h"
#include "models/registry.h"
#include "models/scalar/scalar.h"
#include "tests/case/full.h"

#include <stdlib.h>

static void assert_same_bytes(const void *found, const void *expected, size_t size, const char *name) {
    ck_assert_msg(memcmp(found, expected, size) == 0, "%s differs", name);
}

#define assert_items(array, type, ...)                                                                       \
    assert_same_bytes(array, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), #array)

START_TEST(defaults_are_filled_in) {
    duet_case *spec = parse(BASE);
    ck_assert(!spec->si && !duet_case_uses(spec, "scalar") && !duet_case_uses(spec, "medium"));
    ck_assert(spec->lattice.dx == 1 && spec->lattice.dt == 0 &&
              spec->lattice.precision == DUET_CHOSEN_PRECISION);
    ck_assert(spec->geometry.refine == 1 && !spec->geometry.image && !spec->geometry.shape_count);
    ck_assert(spec->flow.density == 1 && spec->flow.magic == 0 &&
              spec->flow.collision == DUET_CHOSEN_COLLISION);
    ck_assert(duet_scalar_of(spec)->retardation.number == 1 && duet_scalar_of(spec)->magic == 0.25);
    ck_assert(duet_medium_of(spec)->permeability.number == INFINITY &&
              duet_medium_of(spec)->porosity.number == 1);
    ck_assert(!duet_medium_of(spec)->porosity.given && !duet_medium_of(spec)->porosity.where);
    ck_assert(spec->checkpoint.enabled && spec->checkpoint.minutes == 10);
    for (size_t i = 0; i < DUET_SIDES; i++)
        ck_assert(spec->sides[i].periodic && !spec->sides[i].segment_count);
    ck_assert_str_eq(spec->output.directory, "out/case");
    ck_assert(!duet_case_has(spec, "flow.density") && !duet_case_has(spec, "output"));
    ck_assert_str_eq(duet_case_where(spec, "lattice.dt"), "case.cfg:1");
    ck_assert_str_eq(duet_case_where(spec, "scalar.decay"), "case.cfg");
    duet_case_free(spec);
}
END_TEST

START_TEST(plain_keys_land_in_their_members) {
    duet_case *spec = read_full_case();
    ck_assert(spec->si && duet_case_uses(spec, "scalar") && duet_case_uses(spec, "medium"));
    ck_assert_str_eq(spec->name, "full");
    assert_items(spec->lattice.size, uint64_t, 5, 6);
    ck_assert(spec->lattice.dx == 1e-9 && spec->lattice.dt == 2e-9 && spec->lattice.precision == DUET_DOUBLE);
    ck_assert(spec->flow.viscosity == 1.0 / 6 && spec->flow.density == 2);
    ck_assert(spec->flow.collision == DUET_REGULARIZED && spec->flow.initial_pressure.number == 0.1 + 0.2);
    assert_items(spec->flow.acceleration, double, 3, 4);
    ck_assert(duet_scalar_of(spec)->diffusivity.number == 1 && duet_scalar_of(spec)->initial.number == 2 &&
              duet_scalar_of(spec)->magic == 3);
    assert_items(duet_scalar_of(spec)->buoyancy, double, 4, 5);
    ck_assert(duet_case_has(spec, "scalar.reference") && duet_scalar_of(spec)->decay.number == 7);
    ck_assert(duet_scalar_of(spec)->source.number == 8 && duet_scalar_of(spec)->retardation.number == 9 &&
              duet_scalar_of(spec)->wall_reaction.number == 10);
    ck_assert(duet_medium_of(spec)->porosity.number == 0.5 && duet_medium_of(spec)->depth == 3);
    ck_assert(duet_medium_of(spec)->dispersivity[0].number == 2 &&
              duet_medium_of(spec)->dispersivity[1].number == 1);
    ck_assert(spec->run.time == 2 && spec->run.steady == 1e-6);
    ck_assert_str_eq(spec->run.from, "in/before");
    ck_assert_str_eq(spec->output.directory, "in/after");
    ck_assert(spec->output.interval == 0.5 && spec->output.series_every == 3);
    ck_assert(spec->checkpoint.every == 4 && spec->checkpoint.minutes == 5 && !spec->checkpoint.enabled);
    duet_case_free(spec);
}
END_TEST

START_TEST(fields_record_their_files) {
    duet_case *spec = read_full_case();
    const duet_value *uy = &spec->flow.initial_velocity[1], *k = &duet_medium_of(spec)->permeability;
    ck_assert(uy->kind == DUET_VALUE_DATASET && uy->given && duet_value_dependence(uy) == DUET_OF_PLACE);
    ck_assert_str_eq(uy->path, "in/k.h5");
    ck_assert_str_eq(uy->dataset, "/ux");
    ck_assert_str_eq(uy->where, "in/full.cfg:9: flow.initial_velocity");
    ck_assert(k->kind == DUET_VALUE_IMAGE && k->zone_count == 2);
    assert_items(k->zones, duet_zone, {0, 1e-9}, {255, INFINITY});
    duet_case_free(spec);
}
END_TEST

START_TEST(geometry_is_read) {
    duet_case *spec = read_full_case();
    ck_assert_str_eq(spec->geometry.image, "in/a \"b\\.png");
    const duet_solid_rule *solid = &spec->geometry.solid;
    ck_assert(solid->kind == DUET_SOLID_LISTED && solid->match_count == 2);
    ck_assert(!solid->matches[0].is_colour && solid->matches[0].level == 3 && solid->matches[1].is_colour);
    assert_items(solid->matches[1].rgb, uint8_t, 255, 128, 0);
    assert_items(spec->geometry.crop, uint64_t, 1, 2, 3, 4);
    assert_items(spec->geometry.pad, uint64_t, 1, 0, 0, 4);
    ck_assert(spec->geometry.refine == 2 && spec->geometry.mirror == DUET_MIRROR_Y);

    ck_assert_uint_eq(spec->geometry.shape_count, 3);
    const duet_shape *circle = spec->geometry.shapes, *box = circle + 1, *polygon = circle + 2;
    ck_assert(circle->kind == DUET_CIRCLE && circle->number_count == 3 && !circle->outside);
    assert_items(circle->numbers, double, 1, 2, 3);
    ck_assert(circle->condition.flow == DUET_VELOCITY && circle->condition.scalar_kind == DUET_SCALAR_FIXED);
    ck_assert(duet_value_at(&circle->condition.velocity[1], 2, 0, 3) == 6);
    ck_assert(box->kind == DUET_BOX && box->outside && !box->name && box->condition.flow == DUET_WALL);
    ck_assert(box->condition.scalar_kind == DUET_SCALAR_SUPPLY && box->condition.scalar.number == 6);
    assert_items(box->numbers, double, 2, 1, 4, 3);
    ck_assert_str_eq(box->where, "in/full.cfg:6: geometry.shapes");
    ck_assert(polygon->kind == DUET_POLYGON && polygon->number_count == 6);
    assert_items(polygon->numbers, double, 0, 1, 2, 3, 4, -2 * (0.1 + 0.2));
    duet_case_free(spec);
}
END_TEST

START_TEST(sides_and_probes_are_read) {
    duet_case *spec = read_full_case();
    const duet_segment *inlet = spec->sides[DUET_LEFT].segments, *slip = inlet + 1;
    ck_assert(!spec->sides[DUET_LEFT].periodic && spec->sides[DUET_LEFT].segment_count == 2);
    ck_assert(inlet->from == -INFINITY && inlet->to == 2 && slip->from == 2 && slip->to == 3);
    ck_assert(inlet->condition.flow == DUET_VELOCITY && inlet->condition.velocity[1].number == 2);
    ck_assert(inlet->condition.scalar_kind == DUET_SCALAR_INFLOW);
    ck_assert(slip->condition.flow == DUET_SLIP && slip->condition.scalar_kind == DUET_SCALAR_SUPPLY);
    ck_assert_str_eq(slip->where, "in/full.cfg:15: boundaries.left");
    const duet_segment *outlet = spec->sides[DUET_RIGHT].segments;
    ck_assert(outlet->condition.flow == DUET_PRESSURE && outlet->condition.pressure.number == 4);
    ck_assert(outlet->condition.scalar_kind == DUET_SCALAR_FIXED && outlet->to == INFINITY);
    ck_assert(spec->sides[DUET_TOP].segments->condition.flow == DUET_OUTFLOW);
    ck_assert(!spec->sides[DUET_BOTTOM].periodic &&
              spec->sides[DUET_BOTTOM].segments->condition.flow == DUET_WALL);

    const duet_probe *probes = spec->probes;
    ck_assert(spec->probe_count == 3 && probes[0].kind == DUET_POINT);
    assert_items(probes[0].at, double, 1, 2);
    ck_assert(probes[1].kind == DUET_SECTION_X && probes[1].at[0] == 3);
    ck_assert(probes[2].kind == DUET_SECTION_Y && probes[2].at[1] == 4);
    duet_case_free(spec);
}
END_TEST

#define LEFT(value) "boundaries = { left = " value "; };"
#define SHAPE(keys) BASE "geometry = { shapes = ({ " keys " }); };"
#define PROBE(keys) BASE "probes = ({ " keys " });"

START_TEST(a_wall_may_move) {
    duet_case *spec = parse(BASE LEFT("{ type = \"wall\"; velocity = [0, 0.1]; }"));
    ck_assert(spec->sides[DUET_LEFT].segments->condition.flow == DUET_VELOCITY);
    duet_case_free(spec);
}
END_TEST

static const refusal refusals[] = {
    REFUSAL("^case.cfg:2: flow.viscocity: unknown key; did you mean flow.viscosity?",
            LATTICE "\nflow = { viscocity = 1; };"),
    REFUSAL("did you mean boundaries?", BASE "boundary = {};"),
    REFUSAL("did you mean flow.viscosity?", BASE "viscosity = 1;"),
    REFUSAL("did you mean run.steps?", BASE "output = { steps = 1; };"),
    REFUSAL("did you mean checkpoint.every?", BASE "checkpoint = { evry = 1; };"),
    REFUSAL("did you mean velocity, in the group of a side?", BASE "boundaries = { velocity = 1; };"),
    REFUSAL("did you mean pressure?", BASE LEFT("({ presure = 1; })")),
    REFUSAL("did you mean table?", BASE LEFT("{ pressure = { tabel = \"a\"; }; }")),
    REFUSAL("did you mean circle?", SHAPE("circel = [1, 1, 1];")),
    REFUSAL("unknown key; the keys here are name, at, x, y", PROBE("qqq = 1;")),
    REFUSAL("side: unknown key", BASE "side = {};"),
    REFUSAL("surface_tension", BASE "second_fluid = {};"),
    REFUSAL("coupling", BASE "shan_chen = {};"),
    REFUSAL("needs second_fluid", BASE LEFT("{ phase = 1; }")),
    REFUSAL("needs geometry.image", BASE, {"geometry.raw_size=[1,1]"}),
    REFUSAL("'speed' is not one of all, ux", BASE, {"output.fields=ux,speed"}),
    REFUSAL("names no field", BASE, {"output.fields=[]"}),
    REFUSAL("the case has no scalar", BASE, {"output.images=scalar"}),
    REFUSAL("at most 9", BASE, {"output.compression=10"}),
    REFUSAL("0 is out of range; it must be above 0", BASE, {"flow.viscosity=0"}),
    REFUSAL("it must be at most 1", BASE, {"medium.porosity=30"}),
    REFUSAL("it must be below inf", BASE, {"flow.density=inf"}),
    REFUSAL("expected a number, not a list", BASE, {"flow.density=[1]"}),
    REFUSAL("expected 2 values in [ ], found 1", BASE, {"flow.acceleration=1"}),
    REFUSAL("expected a group of keys in { }, not '1'", BASE "scalar = 1;"),
    REFUSAL("not one of auto, trt, bgk, regularized (did you mean regularized?)", BASE,
            {"flow.collision=regularised"}),
    REFUSAL("is empty", BASE "output = { directory = \"\"; };"),
    REFUSAL("scalar.diffusivity is required", BASE "scalar = {};"),
    REFUSAL("give lattice.size = [nx, ny], or geometry.image", FLOW RUN),
    REFUSAL("steps and time both give the end", LATTICE FLOW "run = { steps = 1; time = 1; };"),
    REFUSAL("every and interval both", BASE "output = { every = 1; interval = 1; };"),
    REFUSAL("give lattice.dx too", BASE, {"lattice.dt=0.5"}),
    REFUSAL("left: is periodic, but boundaries.right is not", BASE LEFT("\"periodic\""),
            {"boundaries.right=slip"}),
    REFUSAL("(did you mean periodic?)", BASE LEFT("\"periodc\"")),
    REFUSAL("both give the flow condition", BASE LEFT("{ velocity = [1, 0]; pressure = 0; }")),
    REFUSAL("both give the flow condition", BASE LEFT("{ velocity = [1, 0]; type = \"slip\"; }")),
    REFUSAL("both give the flow condition", BASE LEFT("{ pressure = 0; type = \"wall\"; }")),
    REFUSAL("both give the scalar condition", BASE SCALAR LEFT("{ scalar = 1; scalar_supply = 0; }")),
    REFUSAL("left.scalar: needs scalar", BASE LEFT("{ scalar = 0; }")),
    REFUSAL("needs scalar", SHAPE("circle = [1, 1, 1]; scalar_supply = 1;")),
    REFUSAL("needs scalar", BASE, {"medium.dispersivity=[1,0]"}),
    REFUSAL("from 1 to 3 overlaps the one from -inf to 2", BASE LEFT("({ to = 2; }, { from = 1; to = 3; })")),
    REFUSAL("from = 2 is not below to = 1", BASE LEFT("{ from = 2; to = 1; }")),
    REFUSAL("expected a group with from and to", BASE LEFT("[0.1, 0]")),
    REFUSAL("needs a circle, a box or a polygon", SHAPE("")),
    REFUSAL("both give the outline", SHAPE("circle = [1, 1, 1]; box = [0, 0, 1, 1];")),
    REFUSAL("the radius is 0", SHAPE("circle = [1, 1, 0];")),
    REFUSAL("has no area", SHAPE("box = [0, 1, 2, 1];")),
    REFUSAL("expected 3 or more pairs", SHAPE("polygon = ((0, 0), (1, 1));")),
    REFUSAL("must be a pair", SHAPE("polygon = [0, 0, 1, 1, 2, 0];")),
    REFUSAL("expected a list of groups", BASE "probes = { name = \"p\"; };"),
    REFUSAL("probe.name is required", PROBE("x = 1;")),
    REFUSAL("a probe needs at", PROBE("name = \"p\";")),
    REFUSAL("both give the position", PROBE("name = \"p\"; x = 1; y = 1;")),
    REFUSAL("the name of a side", PROBE("name = \"Left\"; x = 1;")),
    REFUSAL("cannot name a column", SHAPE("name = \"a,b\"; circle = [1, 1, 1];")),
    REFUSAL("'a' is already taken", SHAPE("name = \"a\"; circle = [1, 1, 1];"), {"probes=({name=a; x=1})"}),
    REFUSAL("needs geometry.image", BASE, {"geometry.refine=2"}),
    REFUSAL("needs geometry.image", BASE, {"geometry.threshold=0"}),
    REFUSAL("needs geometry.image", BASE SCALAR, {"scalar.wall_reaction=1"}),
    REFUSAL("cannot open gone.png", BASE, {"geometry.image=gone.png"}),
    REFUSAL("is a folder", BASE, {"geometry.image=."}),
    REFUSAL("keeps no pixels", BASE, {"geometry.image=a", "geometry.crop=[0,0,0,1]"}),
    REFUSAL("is not a colour", BASE, {"geometry.image=a", "geometry.solid=#f00"}),
    REFUSAL("the list is empty", BASE, {"geometry.image=a", "geometry.solid=[]"}),
    REFUSAL("a field from a file is", BASE, {"medium.porosity={file=a}"}),
    REFUSAL("a field from a file is", BASE, {"medium.porosity={image=a; dataset=b}"}),
    REFUSAL("2 is out of range", BASE, {"medium.porosity={image=a; values=((0, 2))}"}),
    REFUSAL("listed twice", BASE, {"medium.porosity={image=a; values=((0, 1), (0, 0.5))}"}),
    REFUSAL("steady-flow freezes", BASE SCALAR, {"scalar.start=steady-flow", "scalar.buoyancy=[0,1]"}),
};

START_TEST(bad_keys_are_explained) {
    write_text("a", "any file");
    assert_refused(refusals[_i]);
}
END_TEST

static const refusal warnings[] = {
    REFUSAL("flow.collision is not trt", BASE, {"flow.collision=bgk", "flow.magic=0.25"}),
    REFUSAL("no fluid enters here", BASE SCALAR LEFT("{ scalar_inflow = 1; }")),
    REFUSAL("(did you mean Re?)", BASE "constants = { Re = 1; };", {"flow.density=Re", "constants.Ree=2"}),
};

START_TEST(idle_keys_draw_a_warning) {
    duet_case *spec;
    duet_notes notes;
    duet_error err;
    assert_ok(try_case(warnings[_i].in, &spec, &notes, &err), err);
    ck_assert(notes.count == 1 && notes.items[0].severity == DUET_WARNING);
    assert_contains(notes.items[0].text, warnings[_i].message);
    duet_case_free(spec);
}
END_TEST

START_TEST(the_reference_lists_keys_with_their_rules) {
    duet_error err;
    char *markdown = duet_key_reference(true, &err), *plain = duet_key_reference(false, &err);
    assert_contains(markdown,
                    "| `flow.viscosity` | number | required | (0, inf) | m^2/s | Kinematic viscosity |");
    assert_contains(plain, "number; kg/m^3; (0, inf); default 1\n      Density. ");
    const char *const names[] = {"constants",     "probes",  "geometry.pad.top",
                                 "scalar_inflow", "polygon", "table"};
    for (size_t i = 0; i < DUET_COUNT(names); i++)
        ck_assert(strstr(markdown, names[i]) && strstr(plain, names[i]));
    ck_assert(!strchr(plain, '`'));
    free(markdown);
    free(plain);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, defaults_are_filled_in);
    tcase_add_test(tests, plain_keys_land_in_their_members);
    tcase_add_test(tests, fields_record_their_files);
    tcase_add_test(tests, geometry_is_read);
    tcase_add_test(tests, sides_and_probes_are_read);
    tcase_add_test(tests, a_wall_may_move);
    tcase_add_loop_test(tests, bad_keys_are_explained, 0, DUET_COUNT(refusals));
    tcase_add_loop_test(tests, idle_keys_draw_a_warning, 0, DUET_COUNT(warnings));
    tcase_add_test(tests, the_reference_lists_keys_with_their_rules);
    return true;
}
