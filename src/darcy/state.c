#include "darcy/state.h"

#include "base/memory.h"
#include "problem/species.h"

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
    if (!(seepage->scalar = duet_allocate((problem->next ? 3 : 2) * cells, sizeof(double), PURPOSE, err)))
        return DUET_E_MEMORY;
    seepage->foreseen_scalar = seepage->scalar + cells;
    seepage->one_species = seepage->foreseen_scalar + cells;
    return DUET_OK;
}

void duet_add_lift(duet_seepage *seepage, const duet_problem *species, duet_cells values) {
    for (size_t cell = 0; cell < (size_t)seepage->flow.volumes.cells; cell++)
        seepage->scalar[cell] =
            (species->first ? seepage->scalar[cell] : 0) + duet_lift_of(species, duet_cells_at(values, cell));
}

duet_status duet_read_buoyant_scalar(duet_solver *solver, duet_error *err) {
    duet_seepage *seepage = solver->problem->seepage;
    for (duet_solver *each = solver; each && seepage->scalar; each = each->next) {
        const duet_problem *problem = each->problem;
        double *values = each == solver ? seepage->scalar : seepage->one_species;
        DUET_TRY(duet_solver_output_rows(each, duet_carried_field(&problem->physics),
                                         (duet_interval){0, problem->geometry.ny}, values, sizeof(double),
                                         err));
        duet_add_lift(seepage, problem, (duet_cells){.values = values});
    }
    return DUET_OK;
}

double duet_volume_held(const duet_volumes *volumes, const double *potential) {
    double sum = 0;
    for (int cell = 0; volumes->storage && cell < volumes->cells; cell++)
        sum += volumes->storage[cell] * potential[cell];
    return sum;
}
