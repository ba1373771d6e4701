#include "accelerate/correction.h"

#include "accelerate/link_shares.h"
#include "accelerate/network_solver.h"
#include "base/memory.h"
#include "problem/units.h"

#include <math.h>

#include <stdlib.h>
#include <string.h>

enum { ROUND = 4, MOST_HALVINGS = 6 };

/* All that a checkpoint has to keep, as plain numbers. */
typedef struct {
    double made;        /* corrections so far; the first only finds the pores' masses */
    double halvings;    /* of their strength */
    double energies[2]; /* the most that a correction held in this round, and in the one before */
    double masses[];    /* of each pore, after the last one */
} duet_correction_memory;

typedef struct {
    duet_network network;
    duet_network_solver *equations;
    duet_correction_memory *memory;
    double *gains, *corrections;
} duet_corrector;

static double strength_of(const duet_corrector *corrector) {
    return ldexp(1, -(int)corrector->memory->halvings);
}

/* Where the network resists over twice as much as the pores do, corrections overshoot and grow. Weaker ones
 * always converge, as the lattice does without any. */
static void weaken_if_growing(duet_correction_memory *memory, double energy) {
    double *energies = memory->energies;
    energies[0] = fmax(energies[0], energy);
    if (fmod(memory->made, ROUND) != 0) return;
    if (memory->made > ROUND && energies[0] > energies[1] && memory->halvings < MOST_HALVINGS)
        memory->halvings++;
    energies[1] = energies[0];
    energies[0] = 0;
}

static void find_corrections(duet_corrector *corrector, const duet_problem *problem) {
    const size_t count = corrector->network.pore_count;
    double *gains = corrector->gains, *corrections = corrector->corrections, energy = 0;
    for (size_t i = 0; i < count; i++) corrections[i] = gains[i] -= corrector->memory->masses[i];
    duet_network_solve(corrector->equations, corrections);
    for (size_t i = 0; i < count; i++) energy += corrections[i] * gains[i];
    weaken_if_growing(corrector->memory, energy);

    /* The lattice density is 3 times the pressure. */
    const double scale =
        strength_of(corrector) * 3 * duet_lattice_viscosity(problem) / problem->scales.shortcut_interval;
    for (size_t i = 0; i < count; i++) corrections[i] *= scale;
}

static duet_status correct_pressure(duet_solver *solver, duet_error *err) {
    duet_corrector *corrector = solver->work.state;
    duet_backend *backend = solver->backend;
    duet_correction_memory *memory = corrector->memory;
    const size_t bytes = corrector->network.pore_count * sizeof(double);
    memset(corrector->corrections, 0, bytes);
    if (memory->made > 0) {
        memset(corrector->gains, 0, bytes);
        DUET_TRY(backend->type->run_job(backend, DUET_JOB_CORRECT_PORES, corrector->gains, err));
        find_corrections(corrector, solver->problem);
    }
    memory->made++;
    memcpy(memory->masses, corrector->corrections, bytes);
    return backend->type->run_job(backend, DUET_JOB_CORRECT_PORES, memory->masses, err);
}

static void release(void *state) {
    duet_corrector *corrector = state;
    duet_network_solver_free(corrector->equations);
    duet_network_free(&corrector->network);
    free(corrector->memory);
    free(corrector->gains);
    free(corrector->corrections);
    free(corrector);
}

duet_status duet_plan_corrections(duet_solver *solver, duet_error *err) {
    const char *purpose = "the pressure's corrections";
    duet_host_work *work = &solver->work;
    duet_corrector *corrector = work->state = duet_allocate(1, sizeof *corrector, purpose, err);
    if (!corrector) return DUET_E_MEMORY;
    work->release = release;
    work->before = correct_pressure;
    DUET_TRY(duet_creeping_network(solver->problem, solver->mesh.tightness, &corrector->network, err));
    if (solver->mesh.tightness)
        DUET_TRY(duet_share_out_links(&solver->problem->geometry, &solver->mesh, &corrector->network, err));
    duet_network_forget_cells(&corrector->network);
    DUET_TRY(
        duet_network_factor(&corrector->network, solver->problem->regions.count, &corrector->equations, err));

    const size_t count = corrector->network.pore_count;
    duet_lattice *lattice = &solver->mesh.lattice;
    lattice->pore_count = count;
    lattice->first_runs = corrector->network.first_runs;
    lattice->runs = corrector->network.runs;
    work->memory_bytes = sizeof *corrector->memory + count * sizeof(double);
    work->memory = corrector->memory = duet_allocate(1, work->memory_bytes, purpose, err);
    corrector->gains = duet_allocate(count, sizeof(double), purpose, err);
    corrector->corrections = duet_allocate(count, sizeof(double), purpose, err);
    return corrector->memory && corrector->gains && corrector->corrections ? DUET_OK : DUET_E_MEMORY;
}

double duet_correction_strength(const duet_solver *solver) {
    return solver->work.before == correct_pressure ? strength_of(solver->work.state) : 0;
}
