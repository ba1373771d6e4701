#include "darcy/state.h"

#include "base/memory.h"

#include <stdlib.h>

static const char PURPOSE[] = "the aquifer's state";

static void release(duet_seepage *seepage) {
    duet_darcy_flow_close(&seepage->flow);
    free(seepage->interval);
    free(seepage->scalar);
    free(seepage);
}

duet_status duet_open_seepage(duet_problem *problem, duet_error *err) {
    if (problem->seepage) return DUET_OK;
    duet_seepage *seepage = problem->seepage = duet_allocate(1, sizeof *seepage, PURPOSE, err);
    if (!seepage) return DUET_E_MEMORY;
    problem->release_seepage = release;
    seepage->varies = duet_seepage_varies(problem);
    seepage->longest_interval = duet_longest_seepage_dt(problem);
    DUET_TRY(duet_darcy_flow_open(problem, seepage->varies, &seepage->flow, err));

    const duet_volumes *volumes = &seepage->flow.volumes;
    const size_t cells = (size_t)volumes->cells,
                 potentials = volumes->storage || (volumes->inertia && seepage->varies) ? cells : 0,
                 scalars = problem->physics.is_buoyant ? cells : 0;
    seepage->memory_bytes = sizeof *seepage->interval + (2 * potentials + scalars) * sizeof(double);
    if (!(seepage->interval = duet_allocate(1, seepage->memory_bytes, PURPOSE, err))) return DUET_E_MEMORY;
    double *arrays = (double *)(seepage->interval + 1);
    if (potentials) {
        seepage->start = arrays;
        seepage->end = arrays + cells;
    }
    if (!scalars) return DUET_OK;
    seepage->earlier_scalar = arrays + 2 * potentials;
    if (!(seepage->scalar = duet_allocate(2 * cells, sizeof(double), PURPOSE, err))) return DUET_E_MEMORY;
    seepage->foreseen_scalar = seepage->scalar + cells;
    return DUET_OK;
}

duet_status duet_read_buoyant_scalar(duet_solver *solver, duet_error *err) {
    const duet_problem *problem = solver->problem;
    if (!problem->seepage->scalar) return DUET_OK;
    return duet_solver_output_rows(solver, duet_carried_field(&problem->physics),
                                   (duet_interval){0, problem->geometry.ny}, problem->seepage->scalar,
                                   sizeof(double), err);
}

double duet_volume_held(const duet_volumes *volumes, const double *potential) {
    double sum = 0;
    for (int cell = 0; volumes->storage && cell < volumes->cells; cell++)
        sum += volumes->storage[cell] * potential[cell];
    return sum;
}
