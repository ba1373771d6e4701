/* Noise must not grow beside any wall. DUET_TEST_ALL=1 takes a thousand geometries, for ten times as long. */
#include "base/text.h"
#include "sim/simulation.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 24, KINDS = 5, BATCHES = 10 };

static bool tests_all(void) { return getenv("DUET_TEST_ALL") != NULL; }

static double between(double low, double high) { return low + (high - low) * drand48(); }

/* Turning ones are too slow to stir the fluid, but have the links of a sliding wall. */
static void add_discs(duet_text *text, bool turn) {
    const double radius = between(0.55, 4);
    duet_text_add(text, "shapes = (");
    for (int i = 0, count = (int)between(1, 200 / (radius * (radius + 0.3))); i < count; i++) {
        const double x = between(0, SIDE), y = between(0, SIDE);
        duet_text_add(text, "%s{ circle = [%g, %g, %g];", i ? ", " : "", x, y, radius * between(0.7, 1));
        if (turn) duet_text_add(text, "velocity = [\"1e-30 * (%g - y)\", \"1e-30 * (x - %g)\"];", y, x);
        duet_text_add(text, "}");
    }
    duet_text_add(text, ");");
}

/* Slivers, and boxes that leave gaps of a cell or so. */
static void add_polygons(duet_text *text) {
    duet_text_add(text, "shapes = ({ box = [0, %g, %d, %g]; }", between(0, 1), SIDE, between(1.5, 3));
    for (int i = 0; i < 24; i++) {
        const double x = between(0, SIDE), y = between(0, SIDE);
        if (i % 2)
            duet_text_add(text, ", { box = [%g, %g, %g, %g]; }", x, y, x + between(0.6, 6),
                          y + between(0.6, 6));
        else
            duet_text_add(text, ", { polygon = ((%g, %g), (%g, %g), (%g, %g)); }", x, y, x + between(-9, 9),
                          y + between(-9, 9), x + between(-4, 4), y + between(-4, 4));
    }
    duet_text_add(text, ");");
}

/* Each pixel takes some of the one before it and below it, so there are both grains and single pixels. */
static void add_picture(duet_text *text, bool is_grey, int refine) {
    const int side = SIDE / refine;
    const double memory = between(0, 0.9), threshold = between(0.3, 0.5);
    double levels[SIDE * SIDE + SIDE];
    FILE *file = fopen("noise.pgm", "wb");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "P5 %d %d 255\n", side, side);
    for (int i = 0; i < side * side + side; i++) {
        levels[i] =
            i < side ? drand48() : memory * (levels[i - 1] + levels[i - side]) / 2 + (1 - memory) * drand48();
        const double level = 0.5 + (levels[i] - 0.5 + (0.5 - threshold) * (1 - memory)) / (1 - memory);
        if (i >= side)
            fputc(i == side ? 255
                  : is_grey ? (int)(255 * fmin(fmax(level, 0), 1))
                            : 255 * (level > 0.5),
                  file);
    }
    ck_assert_int_eq(fclose(file), 0);
    duet_text_add(text, "image = \"noise.pgm\"; threshold = 127.5; refine = %d;", refine);
}

static char *random_case(int number) {
    duet_error err;
    duet_text text = {0};
    const int kind = number % KINDS;
    duet_text_add(&text, "lattice = { size = [%d, %d]; precision = \"double\"; }; geometry = { ", SIDE, SIDE);
    if (kind == 0)
        add_discs(&text, number / KINDS % 3 == 1);
    else if (kind == 1)
        add_polygons(&text);
    else
        add_picture(&text, kind != 2, kind == 4 ? 2 : 1);
    duet_text_add(&text, "}; flow = { viscosity = %g; };", pow(10, between(-4, 0.5)));
    if (number / KINDS % 2) duet_text_add(&text, "boundaries = { bottom = \"slip\"; top = \"wall\"; };");
    if (number / KINDS % 4 == 0)
        duet_text_add(&text, "scalar = { diffusivity = %g; wall_reaction = %g; };", pow(10, between(-4, 0)),
                      pow(10, between(-3, 3)));
    return duet_text_finish(&text, &err);
}

/* The norm that bounce-back and the collision never raise, of f or of g. Fills them with noise first if
 * asked. */
static double norm(duet_solver *solver, int first, bool fills) {
    duet_error err;
    double values[SIDE * SIDE], sum = 0;
    for (int i = 0; i < DUET_Q && duet_lattice_has_array(&solver->mesh.lattice, first); i++) {
        for (size_t cell = 0; fills && cell < DUET_COUNT(values); cell++)
            values[cell] = between(-1e-12, 1e-12);
        if (fills)
            assert_ok(duet_solver_move_rows(solver, first + i, 0, SIDE, values, DUET_FROM_HOST, &err), err);
        assert_ok(duet_solver_move_rows(solver, first + i, 0, SIDE, values, DUET_TO_HOST, &err), err);
        for (size_t cell = 0; cell < DUET_COUNT(values); cell++)
            sum += values[cell] * values[cell] / duet_weight(i);
    }
    return sqrt(sum);
}

static void assert_noise_stays(int number, uint32_t steps) {
    duet_notes notes = {0};
    duet_error err;
    duet_case *spec;
    duet_simulation *simulation;
    srand48(number);
    char *text = random_case(number);
    assert_ok(duet_case_load(&(duet_case_source){.path = "noise.cfg", .text = text}, &notes, &spec, &err),
              err);
    assert_ok(duet_simulation_create(spec, &(duet_machine){.backend = "cpu", .threads = 1}, &notes,
                                     &simulation, &err),
              err);
    double norms[3][2];
    for (int time = 0; time < 3; time++) {
        if (time > 0) assert_ok(duet_solver_advance(simulation->solver, steps, false, &err), err);
        for (int set = 0; set < 2; set++)
            norms[time][set] = norm(simulation->solver, set * DUET_Q, time == 0);
    }
    for (int set = 0; set < 2; set++) {
        ck_assert_msg(norms[2][set] <= 1.05 * norms[1][set] && norms[2][set] <= 2 * norms[0][set],
                      "noise in %c goes from %g through %g to %g in %s", "fg"[set], norms[0][set],
                      norms[1][set], norms[2][set], text);
    }
    duet_simulation_destroy(simulation);
    duet_case_free(spec);
    free(text);
}

START_TEST(noise_does_not_grow) {
#ifdef __SANITIZE_ADDRESS__
    const int count = 1, steps = 300;
#else
    const int count = tests_all() ? 100 : 10, steps = tests_all() ? 20000 : 2000;
#endif
    for (int number = _i * count; number < (_i + 1) * count; number++)
        assert_noise_stays(number, (uint32_t)steps);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, noise_does_not_grow, 0, BATCHES);
    return true;
}
