/* Runs awkward cases on a given engine and keeps every bit of the outcome, for comparison. */
#ifndef DUET_TESTS_SIM_TRIAL_H
#define DUET_TESTS_SIM_TRIAL_H

#include "accelerate/chequerboard.h"
#include "base/text.h"
#include "lattice/nonequilibrium.h"
#include "models/registry.h"
#include "sim/plan.h"
#include "sim/simulation.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

#define INLET_AND_OUTLET                                                                                     \
    "left = { velocity = [\"0.02 * min(1, t / 9) * (1 + 0.1 * sin(y))\", \"0.002 * sin(t + y)\"];"           \
    "         scalar_inflow = \"t < 20 ? 1 : 0.25\"; };"                                                     \
    "right = { pressure = \"1e-4 * sin(t / 3)\"; };"
#define STEADY_INLET_AND_OUTLET                                                                              \
    "left = { velocity = [0.02, 0]; scalar_inflow = \"t < 20 ? 1 : 0.25\"; }; right = { pressure = 0; };"
#define GRAINS "image = \"grains.pgm\";"
#define PIXELS GRAINS "walls = \"pixels\";"
#define POST(scalar)                                                                                         \
    "shapes = ({ name = \"post\"; circle = [14.3, 9.6, 4.4]; velocity = [\"1e-3 * (9.6 - y)\", \"1e-3 * (x " \
    "- 14.3)\"];" scalar "});"
#define SHAN_CHEN                                                                                            \
    "shan_chen = { coupling = 3; adhesion = 0.2; viscosity = 0.2; initial = \"sin(x / 5) > cos(y / 4)\"; };"
#define SECOND_FLUID(density)                                                                                \
    "second_fluid = { surface_tension = 0.01; contact_angle = \"50 + 70 * (x > 15)\"; viscosity = 0.2; "     \
    "density = " density "; initial = \"sin(x / 9) > cos(y / 7)\"; };"
#define MEDIUM                                                                                               \
    "medium = { permeability = \"x < 12 ? inf : 2 + noise(x, y)\"; porosity = \"0.7 + 0.2 * noise(y, x)\";"  \
    "           dispersivity = [0.8, 0.2]; };"
#define TIGHT_MEDIUM                                                                                         \
    "medium = { permeability = \"x < 30 && sin(x / 3 + y / 4) > 0.3 ? 10^(-1 - 2 * noise(x, y)) : 50\";"     \
    "           forchheimer = 0.5; };"

/* Between them they use every model, every link rule, every kind of periodicity and the shortcuts. */
static const char *const TRIAL_CASES[] = {
    "geometry = {" GRAINS
    "}; flow = { viscosity = 0.05; }; scalar = { diffusivity = 0.15; buoyancy = [1e-5, 1e-4]; };"
    "boundaries = {" INLET_AND_OUTLET "bottom = \"wall\"; top = \"wall\"; };",

    "geometry = {" PIXELS "}; flow = { viscosity = 0.1; acceleration = [1e-5, -2e-5]; };"
    "scalar = { diffusivity = 0.02; initial = \"noise(x, y)\"; };",

    "geometry = {" GRAINS POST(
        "") "}; flow = { viscosity = 0.05; collision = \"bgk\"; };"
            "boundaries = {"
            "left = { velocity = [\"0.02 * min(1, t / 9)\", 0]; }; right = \"outflow\"; };",

    "geometry = {" GRAINS
    "}; flow = { viscosity = 0.1; }; scalar = { diffusivity = 0.03; start = \"steady-flow\"; };"
    "boundaries = {" STEADY_INLET_AND_OUTLET "bottom = \"slip\"; top = { scalar_supply = 1e-3; }; };"
    "probes = ({ name = \"s\"; x = 11; }, { name = \"t\"; y = 7; });",

    "geometry = {" GRAINS POST(
        "scalar = 0.5;") "}; flow = { viscosity = 0.02; collision = \"regularized\"; };" MEDIUM
                         "scalar = { diffusivity = 0.02; initial = 1; decay = 1e-3; source = \"1e-4 * x\"; "
                         "retardation = 1.2; wall_reaction = 0.01; };"
                         "boundaries = { bottom = { scalar = \"1 + 0.1 * sin(t)\"; }; top = { velocity = "
                         "[0.03, 0]; }; };",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.1; };" MEDIUM
    "scalar = { diffusivity = 0.03; decay = 1e-3; start = \"steady-flow\"; };"
    "boundaries = {" STEADY_INLET_AND_OUTLET "};",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.1; acceleration = [1e-4, -1e-5]; };" SHAN_CHEN,

    "geometry = {" GRAINS "}; flow = { viscosity = 0.15; collision = \"bgk\"; };" SHAN_CHEN
    "boundaries = { bottom = \"slip\"; }; probes = ({ name = \"s\"; x = 11; }, { name = \"t\"; y = 7; });",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.1; acceleration = [1e-4, -1e-5]; };" SECOND_FLUID("8"),

    "geometry = {" GRAINS POST("") "}; flow = { viscosity = 0.05; };" SECOND_FLUID(
        "0.2") "boundaries = { left = { velocity = [\"0.01 * min(1, t / 9)\", 0]; phase = \"t < 20\"; }; "
               "right = { pressure = 0; };"
               "bottom = \"slip\"; top = { velocity = [0.01, 0]; }; }; probes = ({ name = \"s\"; x = 11; });",

    "geometry = {" PIXELS "}; flow = { viscosity = 0.3; };"
    "boundaries = { left = { pressure = 1e-3; }; right = { pressure = 0; }; bottom = \"slip\"; };",

    "geometry = {" GRAINS "scalar_transfer = [0.02, \"x / 50\"];" POST(
        "scalar = \"sin(t / 7)\";") "}; flow = { viscosity = 0.05; };"
                                    "scalar = { diffusivity = 0.02; }; boundaries = { bottom = { "
                                    "wall_reaction = 0.05; }; top = { scalar_transfer = [0.1, 1]; }; };",

    "geometry = {" GRAINS POST(
        "scalar_supply = 1e-3;") "}; flow = { viscosity = 0.1; acceleration = [1e-5, 0]; };"
                                 "scalar = { diffusivity = 0.03; initial = 1; wall_reaction = \"1e-3 * y\"; "
                                 "start = \"steady-flow\"; };",

    "geometry = {" GRAINS "}; flow = { viscosity = 2e-3; };"
    "boundaries = { left = { velocity = [0.02, 0]; }; right = \"outflow\"; bottom = \"slip\"; top = "
    "\"outflow\"; };",

    "geometry = {" GRAINS
    "}; flow = { viscosity = 2e-3; acceleration = [0, -1e-4]; }; scalar = { diffusivity = 0.02; };"
    "boundaries = {" STEADY_INLET_AND_OUTLET "bottom = \"wall\"; };",

    "geometry = {" PIXELS "}; flow = { viscosity = 2e-3; initial_velocity = [0.02, 0]; };"
    "scalar = { diffusivity = 0.02; initial = \"noise(x, y)\"; buoyancy = [0, 1e-4]; };",

    "geometry = {" PIXELS "scalar = 1; }; flow = { viscosity = 0.1; acceleration = [1e-4, 0]; };" MEDIUM
    "scalar = { diffusivity = 0.03; start = \"steady-flow\"; };",

    "geometry = {" PIXELS "}; flow = { viscosity = 0.1; acceleration = [1e-4, 0]; };" MEDIUM
    "scalar = { diffusivity = 0.03; initial = \"noise(x, y)\"; };",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.1; acceleration = [1e-5, 0]; };"
    "scalar = { diffusivity = 0.03; initial = \"noise(x, y)\"; decay = 1e-3; };",

    "geometry = {" PIXELS "}; flow = { viscosity = 0.1; acceleration = [1e-4, 0]; };"
    "medium = { depth = 9; porosity = 0.6; permeability = \"20 + 10 * sin(x / 9)\"; };"
    "scalar = { diffusivity = 0.03; initial = \"x > 9\"; retardation = 1.5; decay = 1e-3; };",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.1; }; scalar = { diffusivity = 1e-4; initial = \"x > "
    "9\"; start = \"steady-flow\"; };"
    "boundaries = { left = { velocity = [0.02, 0]; scalar = \"y > 9\"; }; right = { pressure = 0; }; };",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.1; acceleration = [1e-5, 2e-5]; };" TIGHT_MEDIUM
    "boundaries = { left = { pressure = 1e-3; }; right = { pressure = 0; }; };",

    "geometry = {" PIXELS "}; flow = { viscosity = 0.1; };" TIGHT_MEDIUM
    "scalar = { diffusivity = 0.03; initial = \"noise(x, y)\"; reference = 0; buoyancy = [0, 1e-4]; };"
    "boundaries = { left = { pressure = 1e-3; }; right = { pressure = 0; }; bottom = \"slip\"; top = { "
    "velocity = [0.01, 0]; }; };",

    "geometry = {" GRAINS POST("") "}; flow = { viscosity = 0.05; };" SECOND_FLUID(
        "0.2") "scalar = { diffusivity = 0.02; second_diffusivity = 0.05; partition = 20; initial = "
               "\"noise(x, y)\"; decay = 1e-3; };"
               "boundaries = { left = { velocity = [0.01, 0]; phase = \"t < 20\"; scalar = \"1 + sin(t)\"; };"
               "right = { pressure = 0; }; bottom = \"slip\"; top = { velocity = [0.01, 0]; scalar = 2; }; };"
               "probes = ({ name = \"s\"; x = 11; });",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.1; acceleration = [1e-4, -1e-5]; };" SECOND_FLUID(
        "8") "scalar = { diffusivity = 1e-5; partition = 0; initial = \"x > 9\"; source = 1e-4; };",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.05; };"
    "scalar = { diffusivity = 0.02; buoyancy = [0, 1e-4]; solid = { conductivity = \"0.1 + x\"; source = "
    "1e-4; }; };"
    "boundaries = { bottom = { scalar = \"1 + 0.1 * sin(t)\"; }; top = { scalar_transfer = [0.1, 0]; }; };",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.1; acceleration = [1e-4, 0]; };"
    "scalar = { diffusivity = 0.03; initial = \"noise(x, y)\"; start = \"steady-flow\"; solid = { "
    "conductivity = 500; capacity = 2; }; };",

    "geometry = {" GRAINS "}; flow = { viscosity = 0.1; acceleration = [1e-4, 0]; };"
    "species = ({ name = \"A\"; diffusivity = 0.03; initial = \"1 + noise(x, y)\"; buoyancy = [0, 1e-4]; }, "
    "{ "
    "name = \"B\"; diffusivity = 0.01; initial = \"x > 9\"; });"
    "reactions = ({ equation = \"2 A -> B\"; rate = 5e-4; reverse_rate = 1e-3; }, { equation = \"B ->\"; "
    "rate = 1e-5; surface = true; });",
};

enum { TRIAL_COUNT = DUET_COUNT(TRIAL_CASES) };

typedef struct {
    size_t nx, ny;
} trial_size;

/* Round grains and lone pixels, and one block large enough to make whole tiles solid. */
static inline void write_grains(trial_size size) {
    FILE *file = fopen("grains.pgm", "wb");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "P5 %zu %zu 255\n", size.nx, size.ny);
    for (size_t y = 0; y < size.ny; y++) {
        for (size_t x = 0; x < size.nx; x++) {
            const double dx = fmod((double)x, 23) - 2, dy = fmod((double)y + 0.3 * (double)x, 17) - 8;
            const bool grain = dx * dx + dy * dy < 14 || (x * 7 + y * 13) % 61 == 5;
            fputc(grain || (x >= 60 && x < 150 && y >= 30 && y < 100) ? 0 : 255, file);
        }
    }
    ck_assert_int_eq(fclose(file), 0);
}

static inline bool tests_all(void) { return getenv("DUET_TEST_ALL") != NULL; }

/* Sanitized kernels are very slow. They are there for their use of memory, and the plain build compares the
 * rest. */
static inline bool is_sanitized_sample(void) {
#ifdef __SANITIZE_ADDRESS__
    return !tests_all();
#else
    return false;
#endif
}

/* Set by a test whose kernels are as slow. Within a few passes, they have touched all their memory. */
static bool takes_few_passes;

static inline uint32_t last_burst(size_t cells) {
    if (takes_few_passes || is_sanitized_sample()) return cells < 600 ? 43 : 11;
    return cells < 600 ? 1043 : 43; /* a graph's worth, where that is cheap */
}

static inline void change_a_field(duet_solver *solver) {
    duet_error err;
    const duet_physics *physics = &solver->problem->physics;
    const duet_field *field =
        solver->stage->steps_f ? duet_field_named(physics, "uy") : duet_carried_field(physics);
    const size_t cells = solver->mesh.lattice.nx * solver->mesh.lattice.ny;
    double *values = malloc(2 * cells * sizeof *values);
    for (size_t cell = 0; cell < 2 * cells; cell++) values[cell] = 1e-3 * sin((double)cell / 7);
    assert_ok(duet_solver_change(solver, &(duet_field_change){field, values, values + cells}, &err), err);
    free(values);
}

/* Uneven bursts, so that passes of every depth end short somewhere. */
static inline void take_steps(duet_solver *solver, duet_text *bits) {
    duet_error err;
    duet_totals totals;
    duet_sample sample = {0};
    assert_ok(duet_solver_advance(solver, 17, false, &err), err);
    assert_ok(duet_solver_advance(solver, 1, true, &err), err);
    assert_ok(duet_solver_monitor(solver, true, &totals, &err), err);
    if (duet_may_chequer(solver)) assert_ok(duet_take_smoothing_step(solver, true, &err), err);
    change_a_field(solver);
    const duet_lattice *lattice = &solver->mesh.lattice;
    assert_ok(duet_solver_advance(solver, last_burst(lattice->nx * lattice->ny), true, &err), err);
    assert_ok(duet_solver_monitor(solver, true, &totals, &err), err);
    assert_ok(duet_sample_take(&sample, solver, &totals, &err), err);
    ck_assert(!totals.diverged && totals.sums.speed_squared > 0);
    duet_text_add_bytes(bits, (const char *)&totals.sums, sizeof totals.sums);
    for (size_t i = 0; i < sample.count; i++)
        duet_text_add(bits, "%a,", isnan(sample.values[i]) ? 0 : sample.values[i]);
    duet_sample_free(&sample);

    const size_t bytes = lattice->nx * lattice->ny * lattice->value_size;
    char *values = malloc(bytes);
    for (int array = 0; array < DUET_ARRAY_COUNT; array++) {
        if (!duet_lattice_has_array(lattice, array)) continue;
        assert_ok(duet_solver_move_rows(solver, array, 0, lattice->ny, values, DUET_TO_HOST, &err), err);
        duet_text_add_bytes(bits, values, bytes);
    }
    free(values);
}

static inline duet_text run_trial(const char *body, const char *precision, duet_engine engine) {
    duet_notes notes = {0};
    duet_error err;
    duet_case *spec;
    duet_problem problem;
    duet_solver solver;
    duet_text bits = {0};
    const bool has_solute = strstr(body, "partition"); /* which has no steady state to seek */
    char *text = duet_format(&err, "%s lattice = { precision = \"%s\"; }; run = { steps = 61; %s };", body,
                             precision, has_solute ? "" : "steady = 1e-3;");
    assert_ok(duet_case_load(&(duet_case_source){.path = "trial.cfg", .text = text}, &notes, &spec, &err),
              err);
    problem = (duet_problem){spec, .physics = duet_physics_of(spec)};
    assert_ok(duet_problem_build(&problem, &engine, &(duet_initial_state){0}, &notes, &err), err);
    if (problem.scales.shortcut_interval) { /* every shortcut, several times within the few steps taken */
        problem.scales.shortcut_interval = 14;
        problem.scales.dt_ratio = 3;
        problem.scales.corrects = true;
    }
    assert_ok(duet_solver_prepare(&solver, &problem, &engine, duet_flow_stage(&problem.physics), &err), err);
    assert_ok(duet_solver_attach(&solver, &err), err);
    assert_ok(duet_solver_start(&solver, &err), err);
    take_steps(&solver, &bits);
    if (solver.stage->is_preliminary) {
        assert_ok(duet_last_stage(&problem.physics)->take_over(&solver, &err), err);
        take_steps(&solver, &bits);
    }
    duet_solver_close(&solver);
    duet_problem_free(&problem);
    duet_case_free(spec);
    free(text);
    ck_assert(!bits.failed);
    return bits;
}

/* Compares each engine that this machine has with one thread of the CPU at one step a pass, which
 * never turns a lattice. */
static inline void assert_same_bits(const char *body, const char *precision, const duet_engine *engines,
                                    size_t count) {
    const duet_text expected = run_trial(
        body, precision, (duet_engine){&duet_cpu_backend, {.threads = 1, .depth = 1, .never_turns = true}});
    for (const duet_engine *engine = engines; engine != engines + count; engine++) {
        duet_error err;
        if (engine->options.instruction_set && engine->type->probe(&engine->options, &err) != DUET_OK)
            continue;
        const duet_text bits = run_trial(body, precision, *engine);
        size_t same = 0;
        while (same < bits.length && same < expected.length && bits.data[same] == expected.data[same]) same++;
        ck_assert_msg(same == expected.length && same == bits.length,
                      "engine %td (%s, depth %d, %s) differs at byte %zu of %zu", engine - engines,
                      engine->type->name, engine->options.depth, precision, same, expected.length);
        free(bits.data);
    }
    free(expected.data);
}

/* Lattices narrower than a vector, a tile or a halo. */
static const trial_size THIN_SIZES[] = {{1, 64},  {64, 1},   {1, 1},   {3, 2},
                                        {33, 17}, {250, 37}, {4, 700}, {5000, 9}};

static inline void assert_same_bits_when_thin(trial_size size, const duet_engine *engines, size_t count) {
    static const char *const sides[] = {"", "bottom = { scalar = 1; }; top = { velocity = [0.02, 0]; };",
                                        INLET_AND_OUTLET};
    for (size_t i = 0; i < DUET_COUNT(sides); i++) {
        duet_error err;
        char *body = duet_format(
            &err,
            "geometry = { pad = { left = %zu; top = %zu; }; image = \"one.pgm\"; }; boundaries = { %s };"
            "flow = { viscosity = 0.1; acceleration = [1e-5, 2e-5]; };"
            "scalar = { diffusivity = 0.05; initial = \"noise(x, y)\"; };",
            size.nx - 1, size.ny - 1, sides[i]);
        write_text("one.pgm", "P2 1 1 255 255\n");
        assert_same_bits(body, i % 2 ? "double" : "single", engines, count);
        free(body);
    }
}

#endif
