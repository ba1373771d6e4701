/* A case's text and identity. */
#include "models/registry.h"
#include "tests/case/full.h"

#include <unistd.h>

static void assert_reads_back(const duet_case *spec) {
    duet_case *again = parse(spec->text);
    ck_assert_str_eq(again->identity, spec->identity);
    ck_assert(again->si == spec->si && duet_case_uses(again, "scalar") == duet_case_uses(spec, "scalar"));
    ck_assert(duet_case_uses(again, "medium") == duet_case_uses(spec, "medium") &&
              again->flow.viscosity == spec->flow.viscosity);
    ck_assert(again->run.steps == spec->run.steps && again->run.time == spec->run.time);
    duet_case_free(again);
}

START_TEST(the_text_reads_back_from_another_directory) {
    duet_case *spec = read_full_case();
    ck_assert_int_eq(chdir("in"), 0);
    assert_reads_back(spec);
    assert_contains(spec->text, "  start = \"together\";\n");
    assert_contains(spec->text, "  dx = 1e-9;\n");
    duet_case_free(spec);
}
END_TEST

/* Checkpoints keep the identity, so a change here orphans them. */
START_TEST(the_identity_keeps_its_form) {
    write_text("rock.png", "");
    duet_case *spec = parse(
        RUN "constants = { U = -0.50; }; flow = { viscosity = 1e-9; }; lattice = { dx = 1; };"
            "geometry = { image = \"rock.png\"; pad = { top = 2; }; shapes = ({ circle = [1, 2, 3]; }); };"
            "boundaries = { left = { velocity = [\"U * y * 1.0\", 0]; }; top = \"slip\"; };");
    ck_assert_str_eq(spec->identity, "boundaries.bottom = wall\n"
                                     "boundaries.left = {velocity = [(-0.5)*y*1, 0]}\n"
                                     "boundaries.right = wall\n"
                                     "boundaries.top = {type = slip}\n"
                                     "flow.viscosity = 1e-09\n"
                                     "geometry.image = xxh3:2d06800538d394c2\n"
                                     "geometry.pad = {top = 2}\n"
                                     "geometry.shapes[0] = {circle = [1, 2, 3]}\n"
                                     "lattice.dx = 1\n");
    duet_case_free(spec);
}
END_TEST

typedef struct {
    bool same;
    input a, b;
} pair;

#define CASE(...)                                                                                            \
    { .text = __VA_ARGS__ }
#define WITH(...) CASE(BASE SCALAR "constants = { A = 2; N = 3; };", {__VA_ARGS__})

static const pair pairs[] = {
    {false, CASE(BASE), CASE(BASE, {"flow.magic=0.1875"})},
    {false, CASE(BASE), CASE(BASE, {"flow.collision=trt"})},
    {true, CASE(BASE),
     CASE("# why\nRUN = { time = 3; }; flow = { Viscosity = \"1/10\"; }; lattice = { size = (8., 04); };")},
    {true, CASE(BASE),
     CASE(BASE, {"flow.collision=auto", "flow.acceleration=[-0.0,0]", "lattice.dt=1", "geometry.pad=0"})},
    {true, CASE(BASE),
     CASE(BASE, {"medium.porosity=1", "medium.permeability=inf", "probes=()", "geometry.refine=1"})},
    {true, CASE(BASE),
     CASE(BASE, {"boundaries.left=PERIODIC", "output.every=3", "checkpoint.minutes=1", "run.from=a"})},
    {true, WITH("boundaries.top=wall"), WITH("boundaries.top={type=wall}", "boundaries.bottom=()")},
    {true, WITH("boundaries.top=slip"),
     WITH("boundaries.top=({type=slip; from=-inf})", "boundaries.bottom=wall")},
    {true, WITH("boundaries.top={velocity=[1,0]; scalar=1}"),
     WITH("boundaries.top={scalar=1; type=wall; velocity=[1,0]}")},
    {true, WITH("geometry.pad=2"), WITH("geometry.pad={top=2; left=2; right=2; bottom=2}")},
    {true, WITH("geometry.shapes=({circle=[1,1,1]})"),
     WITH("geometry.shapes=({outside=false; circle=[1,1,1]})")},
    {true, WITH("scalar.initial=A*x"), WITH("scalar.initial=2.0 * x", "run.steps=N", "constants.N=4")},
    {true, WITH("geometry.image=a", "geometry.solid=7"), WITH("geometry.image=copy", "geometry.solid=[7.0]")},
    {false, WITH("geometry.image=a"), WITH("geometry.image=b")},
    {false, WITH("boundaries.top.scalar.table=a"), WITH("boundaries.top.scalar.table=b")},
    {false, WITH("scalar.initial={file=a; dataset=/c}"), WITH("scalar.initial={file=a; dataset=/d}")},
    {false, WITH("scalar.initial=A*x"), WITH("scalar.initial=A*x", "constants.A=2.0000000000000004")},
    {false, WITH("flow.density=A"), WITH("flow.density=A", "constants.A=3")},
    {false, CASE(BASE), CASE(BASE, {"flow.viscosity=0.10000000000000002"})},
    {false, CASE(BASE), CASE(BASE, {"lattice.dx=1"})},
    {false, CASE(BASE), CASE(BASE, {"boundaries.left=wall"})},
    {false, WITH("lattice.dx=1"), WITH("lattice.dx=1", "lattice.dt=1")},
    {false, WITH("scalar.decay=0"), WITH("scalar.reference=0")},
    {false, WITH("boundaries.top.scalar=0"), WITH("boundaries.top.scalar_supply=0")},
    {false, WITH("boundaries.top=({to=1}, {from=1; pressure=0})"),
     WITH("boundaries.top=({to=1}, {from=2; pressure=0})")},
    {false, WITH("probes=({name=p; x=1})"), WITH("probes=({name=p; y=1})")},
};

START_TEST(the_identity_follows_the_solution) {
    write_text("a", "0,1");
    write_text("copy", "0,1");
    write_text("b", "0,2");
    duet_case *a = parse_input(pairs[_i].a), *b = parse_input(pairs[_i].b);
    if (pairs[_i].same)
        ck_assert_str_eq(a->identity, b->identity);
    else
        ck_assert_str_ne(a->identity, b->identity);
    assert_reads_back(a);
    assert_reads_back(b);
    duet_case_free(a);
    duet_case_free(b);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, the_text_reads_back_from_another_directory);
    tcase_add_test(tests, the_identity_keeps_its_form);
    tcase_add_loop_test(tests, the_identity_follows_the_solution, 0, DUET_COUNT(pairs));
    return true;
}
