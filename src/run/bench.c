#include "run/bench.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "models/registry.h"
#include "ranks/split.h"
#include "sim/simulation.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GRAIN = 16, SAMPLES = 3 };

const duet_bench_model *duet_bench_model_at(size_t index) {
    for (const duet_model *const *model = duet_models; *model; model++)
        for (const duet_bench_model *row = (*model)->benchmarks; row && row->name; row++)
            if (index-- == 0) return row;
    return NULL;
}

static const double NOISE = 0.02;

/* The first square stays open, so that there is always fluid. */
static void scatter_grains(duet_geometry *geometry, double fraction) {
    for (size_t y = 0; y < geometry->ny; y++) {
        for (size_t x = 0; x < geometry->nx; x++) {
            const uint64_t square = (uint64_t)(y / GRAIN) << 32 | x / GRAIN;
            if (square == 0 || duet_hashed(square) >= fraction) continue;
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

static duet_status measure(duet_simulation *simulation, double budget, duet_bench_result *out,
                           duet_error *err) {
    duet_solver *solver = simulation->solver;
    DUET_TRY(duet_simulation_begin(simulation, err));
    while (duet_is_preliminary(simulation)) { /* the flow is too slow to need settling */
        DUET_TRY(duet_solver_advance(solver, 20, true, err));
        DUET_TRY(duet_simulation_next_stage(simulation, err));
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
        text ? duet_case_load(&(duet_case_source){.path = "--sizes", .text = text}, notes, spec, err)
             : DUET_E_MEMORY;
    free(text);
    return status;
}

/* Noise, because a processor draws less power, and so runs faster, on uniform data. */
static duet_status add_noise(duet_problem *problem, const duet_field *field, duet_error *err) {
    problem->given.nx = problem->geometry.nx;
    problem->given.ny = problem->geometry.ny;
    double *values = duet_give_field(&problem->given, field->name, err);
    for (size_t cell = 0; values && cell < problem->given.nx * problem->given.ny; cell++)
        values[cell] = NOISE * duet_hashed(cell);
    return values ? DUET_OK : DUET_E_MEMORY;
}

static duet_status roughen(duet_problem *problem, double solid, duet_error *err) {
    const duet_physics *physics = &problem->physics;
    scatter_grains(&problem->geometry, solid);
    duet_regions_free(&problem->regions);
    DUET_TRY(duet_regions_find(&problem->geometry, &problem->regions, err));
    free(problem->closed_regions);
    problem->closed_regions = duet_allocate(problem->regions.count, sizeof(bool), "the regions", err);
    if (!problem->closed_regions) return DUET_E_MEMORY;
    duet_range_add(&problem->scales.scalar.range, NOISE);
    if (!duet_flow_stage(physics)->is_preliminary)
        DUET_TRY(add_noise(problem, duet_field_named(physics, "ux"), err));
    const duet_field *carried = duet_carried_field(physics);
    return carried && physics->fluid_count == 1 ? add_noise(problem, carried, err) : DUET_OK;
}

duet_status duet_bench(const duet_engine *engine, duet_bench_case bench, duet_bench_result *out,
                       duet_error *err) {
    duet_notes notes = {0};
    duet_case *spec = NULL;
    DUET_TRY(parse_case(bench, &spec, &notes, err));
    duet_simulation *simulation;
    duet_status status =
        duet_simulation_plan(spec, engine, &(duet_initial_state){0}, &notes, &simulation, err);
    if (status == DUET_OK) status = roughen(simulation->problem, bench.solid, err);
    if (status == DUET_OK) status = measure(simulation, bench.seconds, out, err);
    duet_simulation_destroy(simulation);
    duet_case_free(spec);
    return status;
}
