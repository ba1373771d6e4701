/* From the fluxes through faces to those along the lattice's links. */
#include "darcy/state.h"

#include "base/memory.h"
#include "problem/units.h"

#include <stdlib.h>

/* What the lattice's volume of a step is, for each unit of a flux. */
static double per_flux(const duet_solver *solver) {
    const duet_units units = duet_units_of(solver->problem, solver->stage);
    return units.dt / (units.dx * units.dx);
}

static int ahead_of(const duet_volumes *v, int cell, int axis) {
    return cell < 0 ? -1 : v->beyond[2 * cell + axis];
}

/* In a uniform flow each diagonal carries a sixth of what passes along an axis. They take that from the two
 * parallel faces of the square of cells whose lower left one is given. A harmonic mean leaves them none
 * beside a tight cell, so nothing cuts its corners. */
static double diverted(const duet_volumes *v, const double *flux, int cell, int axis) {
    const int beside = ahead_of(v, cell, !axis);
    if (ahead_of(v, cell, axis) < 0 || ahead_of(v, beside, axis) < 0) return 0;
    const double a = flux[2 * cell + axis], b = flux[2 * beside + axis];
    return (a > 0) == (b > 0) && a != 0 && b != 0 ? a / (a + b) * b / 3 : 0;
}

/* Out of each cell along the forward directions, one array after the other: east, north, north-east,
 * north-west. */
static void find_link_fluxes(const duet_darcy_flow *flow, double *out) {
    const duet_volumes *v = &flow->volumes;
    double *along[DUET_PAIRS];
    for (int k = 0; k < DUET_PAIRS; k++) along[k] = out + (size_t)k * (size_t)v->cells;
    for (int face = 0; face < duet_first_opening(v); face++) along[face % 2][face / 2] = flow->flux[face];
    for (int cell = 0; cell < v->cells; cell++) {
        const int east = ahead_of(v, cell, 0), north = ahead_of(v, cell, 1);
        if (east < 0 || north < 0) continue;
        const double x = diverted(v, flow->flux, cell, 0), y = diverted(v, flow->flux, cell, 1);
        along[0][cell] -= x;
        along[0][north] -= x;
        along[1][cell] -= y;
        along[1][east] -= y;
        along[2][cell] = y + x;
        along[3][east] = y - x;
    }
}

static double inflow_between_cells(const duet_volumes *v, const double *link_fluxes, size_t cell,
                                   int direction) {
    for (size_t k = 0; k < DUET_PAIRS; k++) {
        const double *out = link_fluxes + k * (size_t)v->cells;
        if (duet_forward((int)k) == duet_opposite(direction)) return -out[cell];
        if (duet_forward((int)k) == direction)
            return out[duet_geometry_neighbour(&v->problem->geometry, cell, -duet_ex(direction),
                                               -duet_ey(direction))];
    }
    return 0;
}

/* An opening's flux passes along its axis. */
static void set_inflows(duet_solver *solver, const double *link_fluxes) {
    const duet_darcy_flow *flow = &solver->problem->seepage->flow;
    const duet_volumes *v = &flow->volumes;
    const duet_lattice *lattice = &solver->mesh.lattice;
    const double scale = per_flux(solver), *well = flow->forcing.wells;
    for (size_t i = 0; i < lattice->link_count; i++) {
        duet_link *link = &lattice->links[i];
        const size_t cell = solver->mesh.link_keys[i] / DUET_Q;
        link->frozen_inflow = link->direction == 0 ? scale * *well++
                              : duet_bounces(lattice->walls[cell], link->direction)
                                  ? 0
                                  : scale * inflow_between_cells(v, link_fluxes, cell, link->direction);
    }
    for (size_t i = 0; i < v->opening_count; i++) {
        const duet_opening *opening = &v->openings[i];
        const int inward =
            duet_direction(-opening->outward * !opening->axis, -opening->outward * opening->axis);
        duet_link *link = duet_mesh_link(&solver->mesh, (uint64_t)opening->cell * DUET_Q + (uint64_t)inward);
        if (link) link->frozen_inflow = -scale * flow->flux[(size_t)duet_first_opening(v) + i];
    }
}

static duet_status with_link_fluxes(duet_solver *solver, bool sends, duet_error *err) {
    const duet_darcy_flow *flow = &solver->problem->seepage->flow;
    const size_t cells = (size_t)flow->volumes.cells;
    double *fluxes = duet_allocate(cells, DUET_PAIRS * sizeof *fluxes, "the links' fluxes", err);
    if (!fluxes) return DUET_E_MEMORY;
    find_link_fluxes(flow, fluxes);
    set_inflows(solver, fluxes);
    duet_status status = DUET_OK;
    for (int k = 0; sends && k < DUET_PAIRS && status == DUET_OK; k++)
        status = duet_solver_write(
            solver, (duet_conversion){DUET_FIRST_FIELD_ARRAY + DUET_HALF_FLUX + k, 2 / per_flux(solver), 0},
            (duet_cells){.values = fluxes + (size_t)k * cells}, err);
    free(fluxes);
    return status;
}

duet_status duet_set_link_inflows(duet_solver *solver, duet_error *err) {
    return with_link_fluxes(solver, false, err);
}

/* What a negative recharge takes out has the cell's own value, as what goes into storage has. */
static duet_status write_recharge(duet_solver *solver, duet_error *err) {
    const duet_problem *problem = solver->problem;
    const duet_seepage *seepage = problem->seepage;
    const duet_volumes *v = &seepage->flow.volumes;
    const duet_aquifer *aquifer = &problem->physics.aquifer;
    const duet_sampling when = {DUET_STEP_MEAN, seepage->interval->from,
                                seepage->interval->from + seepage->interval->length};
    double *values = seepage->flow.excess;
    DUET_TRY(duet_sample_cells(v, aquifer->recharge, when, problem->scales.frozen_dt / v->mean_thickness,
                               values, err));
    for (int cell = 0; cell < v->cells; cell++) values[cell] = values[cell] > 0 ? values[cell] : 0;
    DUET_TRY(duet_solver_write(solver, (duet_conversion){DUET_FIRST_FIELD_ARRAY + DUET_RECHARGE, 1, 0},
                               (duet_cells){.values = values}, err));
    DUET_TRY(duet_sample_cells(v, aquifer->recharge_scalar, when, 1, values, err));
    const double ambient =
        !aquifer->recharge_scalar->given && problem->physics.lift != 0 ? problem->scales.scalar_reference : 0;
    const duet_conversion carried = {DUET_FIRST_FIELD_ARRAY + DUET_RECHARGED_SCALAR, 1,
                                     problem->scales.scalar_offset - ambient};
    return duet_solver_write(solver, carried, (duet_cells){.values = values}, err);
}

static duet_status send_inflows(duet_solver *solver, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    double *held = solver->work.state;
    for (size_t i = 0; i < lattice->link_count; i++) held[i] = lattice->links[i].frozen_inflow;
    return duet_solver_send_held_values(solver, err);
}

duet_status duet_write_seepage(duet_solver *solver, duet_error *err) {
    if (!solver->stage->solves_flow || solver->mesh.lattice.variant == DUET_FIELDS_ALONE) return DUET_OK;
    DUET_TRY(send_inflows(solver, err));
    return solver->problem->physics.aquifer.recharge ? write_recharge(solver, err) : DUET_OK;
}

duet_status duet_send_fluxes(duet_solver *solver, duet_error *err) {
    const duet_aquifer *aquifer = &solver->problem->physics.aquifer;
    DUET_TRY(with_link_fluxes(solver, true, err));
    DUET_TRY(send_inflows(solver, err));
    const bool varies = aquifer->recharge && (duet_varies_in_time(aquifer->recharge) ||
                                              duet_varies_in_time(aquifer->recharge_scalar));
    return varies ? write_recharge(solver, err) : DUET_OK;
}

/* Each link gets a channel, through which the host can change its flow. */
duet_status duet_plan_seepage(duet_solver *solver, duet_error *err) {
    if (!solver->stage->solves_flow) return DUET_OK;
    DUET_TRY(duet_open_seepage(solver->problem, err));
    const duet_seepage *seepage = solver->problem->seepage;
    duet_lattice *lattice = &solver->mesh.lattice;
    duet_boundary_values *values = &solver->mesh.boundary_values;
    double *held = duet_allocate(lattice->link_count, sizeof *held, "the links' fluxes", err);
    if (!held) return DUET_E_MEMORY;
    solver->work = (duet_host_work){.well_head = duet_well_head,
                                    .state = held,
                                    .release = free,
                                    .memory = seepage->interval,
                                    .memory_bytes = seepage->memory_bytes};
    lattice->flow_varies = seepage->varies;
    if (lattice->variant == DUET_FIELDS_ALONE) return DUET_OK;
    lattice->has_recharge = seepage->flow.volumes.storage || solver->problem->physics.aquifer.recharge;
    values->held = held;
    values->held_count = lattice->link_count;
    for (size_t i = 0; i < lattice->link_count; i++)
        lattice->links[i].inflow_channel = (uint32_t)(1 + values->count + i);
    duet_boundary_values_size_ring(values, lattice);
    return DUET_OK;
}
