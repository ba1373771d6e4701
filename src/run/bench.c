#include "run/bench.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "ranks/split.h"
#include "solver/freeze.h"
#include "solver/monitor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GRAIN = 16, SAMPLES = 3 };

const duet_bench_model duet_bench_models[] = {
    {"flow", "flow", ""},
    {"scalar", "flow and scalar", "scalar = { diffusivity = 0.02; };"},
    {"frozen", "scalar on a frozen flow", "scalar = { diffusivity = 0.02; start = \"steady-flow\"; };"},
    {"medium", "flow and dispersing scalar in a porous medium",
     "scalar = { diffusivity = 0.02; }; medium = { permeability = 1000; porosity = 0.9; dispersivity = [1, "
     "0.2]; };"},
    {"second-fluid", "two fluids by the phase field",
     "second_fluid = { density = 0.5; viscosity = 0.2; surface_tension = 0.005; contact_angle = 60; initial "
     "= \"max(nx, ny) >= 32 && x / nx + y / ny > 1\"; };"},
    {"shan-chen", "two Shan-Chen fluids",
     "shan_chen = { coupling = 3; initial = \"0.5 + 0.1 * noise(x, y)\"; };"},
    {NULL, NULL, NULL}};

/* Even in [0, 1), and the same on every machine. */
static double hashed(uint64_t n) {
    n = (n + 1) * 0x9e3779b97f4a7c15;
    n = (n ^ n >> 32) * 0xd6e8feb86659fd93;
    n = (n ^ n >> 32) * 0xd6e8feb86659fd93;
    return (double)(n >> 11) * 0x1p-53;
}

/* The first square stays open, so that there is always fluid. */
static void scatter_grains(duet_geometry *geometry, double fraction) {
    for (size_t y = 0; y < geometry->ny; y++) {
        for (size_t x = 0; x < geometry->nx; x++) {
            const uint64_t square = (uint64_t)(y / GRAIN) << 32 | x / GRAIN;
            if (square == 0 || hashed(square) >= fraction) continue;
            geometry->solid[y * geometry->nx + x] = DUET_CELL_IMAGE_SOLID;
            geometry->fluid_cells--;
        }
    }
}

static duet_status time_steps(duet_solver *solver, uint32_t steps, double *seconds, duet_error *err) {
    const double start = duet_seconds();
    DUET_TRY(duet_solver_advance(solver, steps, false, err));
    *seconds = duet_seconds() - start;
    return DUET_OK;
}

/* The median of a few samples, after a warm-up that also finds how many steps fill one. */
static duet_status measure_steps_per_second(duet_solver *solver, double budget, double *speed,
                                            duet_error *err) {
    const uint32_t depth = (uint32_t)solver->backend->depth;
    uint32_t passes = 1;
    double seconds = 0, samples[SAMPLES];
    DUET_TRY(time_steps(solver, 2 * depth, &seconds, err));
    do {
        passes *= 2;
        DUET_TRY(time_steps(solver, passes * depth, &seconds, err));
    } while (seconds < budget / 20 && passes < 1 << 24);
    const uint32_t steps = depth * (uint32_t)fmin(ceil(passes * budget / SAMPLES / seconds), 1 << 26);
    for (int i = 0; i < SAMPLES; i++) DUET_TRY(time_steps(solver, steps, &samples[i], err));
    *speed = steps / fmax(fmin(samples[0], samples[1]), fmin(fmax(samples[0], samples[1]), samples[2]));
    return DUET_OK;
}

static duet_status measure_halo(duet_solver *solver, double budget, double *seconds, duet_error *err) {
    duet_backend *backend = solver->backend;
    const double start = duet_seconds();
    for (int swaps = 1; duet_is_split(backend->type); swaps++) {
        DUET_TRY(backend->type->advance(backend, solver->step, 0, false, err));
        *seconds = (duet_seconds() - start) / swaps;
        if (*seconds * swaps > budget) break;
    }
    return DUET_OK;
}

static duet_status measure(duet_solver *solver, double budget, duet_bench_result *out, duet_error *err) {
    DUET_TRY(duet_solver_attach(solver, err));
    DUET_TRY(duet_solver_start(solver, err));
    if (solver->stage == DUET_STAGE_SETTLING) { /* the flow is too slow to need settling */
        DUET_TRY(duet_solver_advance(solver, 20, true, err));
        DUET_TRY(duet_solver_freeze(solver, err));
    }
    double speed = 0;
    DUET_TRY(measure_steps_per_second(solver, budget, &speed, err));
    duet_totals totals;
    DUET_TRY(duet_solver_advance(solver, 1, true, err));
    DUET_TRY(duet_solver_monitor(solver, false, &totals, err));
    if (totals.diverged)
        return duet_fail(err, DUET_E_DEVICE, "the benchmark's flow diverged, so its timing means nothing");

    const duet_geometry *geometry = &solver->problem->geometry;
    const double cells = (double)geometry->nx * (double)geometry->ny;
    *out = (duet_bench_result){.nx = geometry->nx,
                               .ny = geometry->ny,
                               .steps_per_pass = solver->backend->depth,
                               .mlups = 1e-6 * cells * speed,
                               .fluid_mlups = 1e-6 * (double)geometry->fluid_cells * speed,
                               .bytes_per_update = (double)duet_bytes_per_update(&solver->mesh.lattice),
                               .bytes_per_cell = (double)solver->backend->bytes / cells};
    snprintf(out->hardware, sizeof out->hardware, "%s", solver->backend->hardware);
    return measure_halo(solver, budget / 10, &out->halo_seconds, err);
}

static duet_status parse_case(duet_bench_case bench, duet_case **spec, duet_notes *notes, duet_error *err) {
    char *text = duet_format(
        err,
        "constants = { nx = %zu; ny = %zu; }; lattice = { size = [\"nx\", \"ny\"]; precision = \"%s\"; };"
        "run = { steps = 1; accelerate = false; };"
        "flow = { viscosity = 0.1; acceleration = [1e-9, 3e-10]; }; %s",
        bench.nx, bench.ny, bench.precision == DUET_SINGLE ? "single" : "double", bench.model->keys);
    const duet_status status =
        text ? duet_case_parse("--sizes", text, NULL, 0, spec, notes, err) : DUET_E_MEMORY;
    free(text);
    return status;
}

duet_status duet_bench(const duet_engine *engine, duet_bench_case bench, duet_bench_result *out,
                       duet_error *err) {
    duet_notes notes = {0};
    duet_case *spec = NULL;
    DUET_TRY(parse_case(bench, &spec, &notes, err));
    duet_problem problem;
    duet_solver solver = {0};
    double *noise = NULL;
    duet_status status = duet_problem_build(spec, engine, NULL, NULL, &problem, &notes, err);
    if (status == DUET_OK) {
        noise = duet_allocate(bench.nx * bench.ny, sizeof *noise, "the benchmark's fields", err);
        status = noise ? DUET_OK : DUET_E_MEMORY;
    }
    /* Noise, because a processor draws less power, and so runs faster, on uniform data. */
    const duet_stage stage = duet_first_stage(spec);
    const duet_earlier_state start = {
        bench.nx, bench.ny, {stage == DUET_STAGE_TOGETHER ? noise : NULL, NULL, NULL, noise}};
    if (status == DUET_OK) {
        for (size_t cell = 0; cell < bench.nx * bench.ny; cell++) noise[cell] = 0.02 * hashed(cell);
        problem.earlier = &start;
        scatter_grains(&problem.geometry, bench.solid);
        status = duet_solver_prepare(&solver, &problem, engine, stage, err);
    }
    if (status == DUET_OK) status = measure(&solver, bench.seconds, out, err);
    duet_solver_close(&solver);
    duet_problem_free(&problem);
    duet_case_free(spec);
    free(noise);
    return status;
}
