#include "solver/freeze.h"

#include "base/memory.h"
#include "solver/monitor.h"
#include "solver/scales.h"

#include <math.h>
#include <stdlib.h>

/* The flow's fields, then its link fluxes, in the flow's lattice units. */
enum { FLOW_FIELDS = 3, KEPT = FLOW_FIELDS + DUET_PAIRS };
static const int KEPT_AS[KEPT] = {
    DUET_DENSITY,       DUET_UX,           DUET_UY, DUET_HALF_FLUX, DUET_HALF_FLUX + 1,
    DUET_HALF_FLUX + 2, DUET_HALF_FLUX + 3};

static duet_status read_all(duet_solver *solver, int array, double **values, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    *values = duet_allocate(lattice->nx * lattice->ny, sizeof(double), "the frozen flow", err);
    if (!*values) return DUET_E_MEMORY;
    return duet_solver_read(solver, array, (duet_rect){0, 0, (int32_t)lattice->nx, (int32_t)lattice->ny},
                            *values, err);
}

/* What the next step will carry out along direction i, less what it will bring back. */
static duet_status read_flux(duet_solver *solver, int i, double **flux, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    const int nx = (int)lattice->nx, ny = (int)lattice->ny;
    double *returning = NULL;
    duet_status status = read_all(solver, i, flux, err);
    if (status == DUET_OK) status = read_all(solver, duet_opposite(i), &returning, err);
    for (int y = 0; y < ny && status == DUET_OK; y++) {
        const double *beyond = returning + (size_t)duet_wrap(y + duet_ey(i), ny) * lattice->nx;
        for (int x = 0; x < nx; x++) {
            const size_t cell = (size_t)y * lattice->nx + (size_t)x;
            (*flux)[cell] = duet_bounces(lattice->walls[cell], duet_opposite(i))
                                ? 0
                                : (*flux)[cell] - beyond[duet_wrap(x + duet_ex(i), nx)];
        }
    }
    free(returning);
    return status;
}

/* Takes that next step too, for the special links' share of it. Then releases the back end's memory. */
static duet_status capture_flow(duet_solver *flow, double **kept, duet_error *err) {
    for (int k = 0; k < FLOW_FIELDS; k++)
        DUET_TRY(read_all(flow, DUET_FIRST_FIELD_ARRAY + KEPT_AS[k], &kept[k], err));
    for (int k = 0; k < DUET_PAIRS; k++)
        DUET_TRY(read_flux(flow, duet_forward(k), &kept[FLOW_FIELDS + k], err));
    duet_totals totals;
    DUET_TRY(duet_solver_monitor(flow, false, &totals, err));
    const double unit = duet_units_of(flow->problem, flow->stage).velocity;
    const double rms_speed = sqrt(totals.sums.speed_squared / (double)flow->problem->geometry.fluid_cells);
    flow->problem->scales.frozen_dt =
        duet_frozen_dt(flow->problem, unit * sqrt(totals.sums.max_speed_squared), unit * rms_speed);

    DUET_TRY(duet_solver_advance(flow, 1, true, err));
    DUET_TRY(flow->backend->type->move_tallies(flow->backend, flow->tallies, DUET_TO_HOST, err));
    flow->backend->type->destroy(flow->backend);
    flow->backend = NULL;
    return DUET_OK;
}

static duet_status build_frozen(duet_solver *frozen, const duet_solver *flow, double *const *kept,
                                duet_error *err) {
    DUET_TRY(duet_solver_prepare(frozen, flow->problem, flow->engine, DUET_STAGE_FROZEN, err));
    const double ratio = flow->problem->scales.frozen_dt / flow->problem->scales.dt;
    for (size_t i = 0; i < frozen->mesh.lattice.link_count; i++) {
        duet_link *link = &frozen->mesh.lattice.links[i];
        const duet_link *settled = duet_mesh_link(&flow->mesh, frozen->mesh.link_keys[i]);
        if (!settled) continue;
        link->frozen_inflow = ratio * flow->tallies[settled->tally].volume;
        if (link->tally != DUET_NO_TALLY)
            frozen->tallies[link->tally] = (duet_tally){.volume = link->frozen_inflow,
                                                        .momentum = flow->tallies[settled->tally].momentum};
    }
    DUET_TRY(duet_solver_attach(frozen, err));
    for (int k = 0; k < KEPT; k++) {
        const duet_conversion conversion = {DUET_FIRST_FIELD_ARRAY + KEPT_AS[k],
                                            k < FLOW_FIELDS ? 1 : 2 / ratio, 0};
        DUET_TRY(duet_solver_write(frozen, conversion, (duet_cells){.values = kept[k]}, err));
    }
    return duet_solver_start(frozen, err);
}

duet_status duet_solver_freeze(duet_solver *solver, duet_error *err) {
    double *kept[KEPT] = {0};
    duet_status status = capture_flow(solver, kept, err);
    if (status == DUET_OK) {
        duet_solver flow = *solver;
        status = build_frozen(solver, &flow, kept, err);
        duet_solver_close(&flow);
    }
    for (int k = 0; k < KEPT; k++) free(kept[k]);
    return status;
}
