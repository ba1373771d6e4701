#include "accelerate/freeze.h"

#include "base/memory.h"
#include "measure/monitor.h"
#include "ranks/row_store.h"

#include <math.h>
#include <stdlib.h>

/* The flow's fields, then its link fluxes, then what each coupled species has come to; in the flow's lattice
 * units. */
enum { FLOW_FIELDS = 3, OF_FLOW = FLOW_FIELDS + DUET_PAIRS, OF_SPECIES = 3, KEPT = OF_FLOW + OF_SPECIES };
static const int KEPT_AS[KEPT] = {DUET_DENSITY,
                                  DUET_UX,
                                  DUET_UY,
                                  DUET_HALF_FLUX,
                                  DUET_HALF_FLUX + 1,
                                  DUET_HALF_FLUX + 2,
                                  DUET_HALF_FLUX + 3,
                                  DUET_SCALAR,
                                  DUET_WALL_FLUX,
                                  DUET_SURFACE_UPTAKE};

enum { BLOCK_CELLS = 1 << 19 };

/* They wait in a row store, one after the other, and get there and back in blocks of rows. */
typedef struct {
    duet_row_store store;
    size_t block_rows;
    int count;           /* of KEPT_AS, at most */
    double fastest_link; /* the speed of a uniform flow whose links would be as busy */
    double *block, *returning;
} kept_flow;

static duet_interval block_at(const kept_flow *kept, const duet_lattice *lattice, size_t y) {
    return (duet_interval){y, duet_size_min(kept->block_rows, lattice->ny - y)};
}

static duet_status move_block(const kept_flow *kept, const duet_solver *solver, int k, duet_interval rows,
                              duet_transfer way, duet_error *err) {
    const size_t before = k < OF_FLOW ? 0 : OF_SPECIES * solver->problem->physics.species;
    rows.first += (before + (size_t)k) * solver->mesh.lattice.ny;
    return duet_row_store_move(&kept->store, rows, kept->block, way, err);
}

/* What the next step will carry out along direction i, less what it will bring back. */
static duet_status read_flux(duet_solver *solver, int i, duet_interval rows, kept_flow *kept,
                             duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    const int nx = (int)lattice->nx;
    const double per_flux = 1 / (6 * duet_weight(i) * hypot(duet_ex(i), duet_ey(i)));
    DUET_TRY(duet_solver_read_rows(solver, i, rows, kept->block, err));
    DUET_TRY(duet_solver_read_rows(solver, duet_opposite(i),
                                   (duet_interval){rows.first + (size_t)duet_ey(i), rows.count},
                                   kept->returning, err));
    for (size_t row = 0; row < rows.count; row++) {
        const uint8_t *walls = lattice->walls + (rows.first + row) * lattice->nx;
        const double *beyond = kept->returning + row * lattice->nx;
        double *flux = kept->block + row * lattice->nx;
        for (int x = 0; x < nx; x++)
            flux[x] = duet_bounces(walls[x], duet_opposite(i))
                          ? 0
                          : flux[x] - beyond[duet_wrap(x + duet_ex(i), nx)];
        for (int x = 0; x < nx; x++) kept->fastest_link = fmax(kept->fastest_link, fabs(flux[x]) * per_flux);
    }
    return DUET_OK;
}

static duet_status open_store(const duet_solver *flow, kept_flow *kept, duet_error *err) {
    const duet_lattice *lattice = &flow->mesh.lattice;
    kept->count = !flow->stage->steps_g ? OF_FLOW : KEPT;
    const size_t arrays = OF_FLOW + (size_t)(kept->count - OF_FLOW) * duet_species_count(flow->problem->spec);
    kept->block_rows = duet_size_min(duet_divide_up(BLOCK_CELLS, lattice->nx), lattice->ny);
    const size_t block_cells = kept->block_rows * lattice->nx;
    if (!(kept->block = duet_allocate(2 * block_cells, sizeof(double), "the frozen flow", err)))
        return DUET_E_MEMORY;
    kept->returning = kept->block + block_cells;
    return duet_row_store_open(&kept->store, flow->engine.type, arrays * lattice->ny,
                               lattice->nx * sizeof(double), err);
}

static bool is_flux(int k) { return k >= FLOW_FIELDS && k < OF_FLOW; }

static bool is_kept(const duet_lattice *lattice, int k) {
    return KEPT_AS[k] == DUET_WALL_FLUX ? lattice->wall_kinds & DUET_EXCHANGING_WALLS
                                        : KEPT_AS[k] != DUET_SURFACE_UPTAKE || lattice->has_surface_reactions;
}

static duet_status store_arrays(duet_solver *flow, kept_flow *kept, int from, int to, duet_error *err) {
    const duet_lattice *lattice = &flow->mesh.lattice;
    for (int k = from; k < to; k++) {
        for (size_t y = 0; is_kept(lattice, k) && y < lattice->ny; y += kept->block_rows) {
            const duet_interval rows = block_at(kept, lattice, y);
            DUET_TRY(is_flux(k) ? read_flux(flow, duet_forward(k - FLOW_FIELDS), rows, kept, err)
                                : duet_solver_read_rows(flow, DUET_FIRST_FIELD_ARRAY + KEPT_AS[k], rows,
                                                        kept->block, err));
            DUET_TRY(move_block(kept, flow, k, rows, DUET_FROM_HOST, err));
        }
    }
    return DUET_OK;
}

/* `ratio` is that of the frozen stage's time step to the flow's. */
static duet_status restore_arrays(duet_solver *frozen, kept_flow *kept, double ratio, duet_error *err) {
    const duet_lattice *lattice = &frozen->mesh.lattice;
    for (int k = 0; k < kept->count; k++) {
        const duet_conversion conversion = {DUET_FIRST_FIELD_ARRAY + KEPT_AS[k],
                                            is_flux(k)    ? 2 / ratio
                                            : k > OF_FLOW ? 1 / ratio
                                                          : 1,
                                            0};
        for (size_t y = 0; is_kept(lattice, k) && y < lattice->ny; y += kept->block_rows) {
            const duet_interval rows = block_at(kept, lattice, y);
            DUET_TRY(move_block(kept, frozen, k, rows, DUET_TO_HOST, err));
            DUET_TRY(duet_solver_write_rows(frozen, conversion, y, rows.count,
                                            (duet_cells){.values = kept->block}, err));
        }
    }
    return DUET_OK;
}

/* The time and the budget go on. A frozen flow has no compression to hold any scalar in. */
static duet_status leave_coupled_stage(duet_solver *flow, kept_flow *kept, duet_error *err) {
    duet_scales *scales = &flow->problem->scales;
    duet_totals totals;
    DUET_TRY(duet_solver_monitor(flow, false, &totals, err));
    scales->skipped_steps = round(scales->freezing.time / scales->frozen_dt) - (double)flow->step;
    scales->pace.calm_dt = scales->pace.brisk_dt = scales->dt;
    for (duet_solver *each = flow; each; each = each->next) {
        each->problem->scales.first_compressed -= each->sums.compressed_scalar;
        DUET_TRY(store_arrays(each, kept, OF_FLOW, kept->count, err));
    }
    return DUET_OK;
}

/* Takes that next step too, for the special links' share of it. Then releases the back end's memory. */
static duet_status capture_flow(duet_solver *flow, duet_frozen_rule *choose, kept_flow *kept,
                                duet_error *err) {
    DUET_TRY(open_store(flow, kept, err));
    DUET_TRY(store_arrays(flow, kept, 0, OF_FLOW, err));
    duet_totals totals;
    DUET_TRY(duet_solver_monitor(flow, false, &totals, err));
    const double unit = duet_units_of(flow->problem, flow->stage).velocity;

    /* Where the permeability varies, links may pass far more than the cells' velocities show. */
    choose(flow->problem, fmax(duet_peak_speed(flow->problem, &totals.sums), unit * kept->fastest_link),
           duet_rms_speed(flow->problem, &totals.sums));

    DUET_TRY(duet_solver_advance(flow, 1, true, err));
    if (flow->stage->steps_g) DUET_TRY(leave_coupled_stage(flow, kept, err));
    for (duet_solver *each = flow; each; each = each->next) {
        DUET_TRY(each->backend->type->move_tallies(each->backend, each->tallies, DUET_TO_HOST, err));
        each->backend->type->destroy(each->backend);
        each->backend = NULL;
    }
    return DUET_OK;
}

static void freeze_links(duet_solver *frozen, const duet_solver *flow, double ratio) {
    for (size_t i = 0; i < frozen->mesh.lattice.link_count; i++) {
        duet_link *link = &frozen->mesh.lattice.links[i];
        const duet_link *settled = duet_mesh_link(&flow->mesh, frozen->mesh.link_keys[i]);
        if (!settled) continue;
        const duet_tally last = flow->tallies[settled->tally];
        link->frozen_inflow = ratio * last.volume;
        if (link->tally != DUET_NO_TALLY)
            frozen->tallies[link->tally] = (duet_tally){link->frozen_inflow, ratio * last.scalar,
                                                        last.momentum, .scalar_passed = last.scalar_passed};
    }
    if (frozen->next) freeze_links(frozen->next, flow->next ? flow->next : flow, ratio);
}

static duet_status build_frozen(duet_solver *frozen, const duet_stage *stage, const duet_solver *flow,
                                kept_flow *kept, duet_error *err) {
    DUET_TRY(duet_solver_prepare(frozen, flow->problem, &flow->engine, stage, err));
    const double ratio = flow->problem->scales.frozen_dt / flow->problem->scales.dt;
    freeze_links(frozen, flow, ratio);
    frozen->step = flow->stage->steps_g ? flow->step : 0;
    DUET_TRY(duet_solver_attach(frozen, err));
    for (duet_solver *each = frozen; each; each = each->next)
        DUET_TRY(restore_arrays(each, kept, ratio, err));
    duet_row_store_close(&kept->store);
    return flow->stage->steps_g ? duet_solver_take_up_fields(frozen, err) : duet_solver_start(frozen, err);
}

duet_status duet_solver_freeze(duet_solver *solver, const duet_stage *stage, duet_frozen_rule *choose,
                               duet_error *err) {
    kept_flow kept = {0};
    duet_status status = capture_flow(solver, choose, &kept, err);
    if (status == DUET_OK) {
        duet_solver flow = *solver;
        status = build_frozen(solver, stage, &flow, &kept, err);
        duet_solver_close(&flow);
    }
    duet_row_store_close(&kept.store);
    free(kept.block);
    return status;
}
