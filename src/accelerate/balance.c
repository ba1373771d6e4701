#include "accelerate/balance.h"

#include "accelerate/momentum.h"
#include "base/memory.h"
#include "measure/monitor.h"
#include "problem/collision.h"
#include "problem/sides.h"
#include "problem/species.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of the fastest speed that the case sets. A smaller correction is within the error of its own differences.
 */
static const double LEAST_CORRECTION = 3e-3;

enum { BAND_CELLS = 1 << 18 };

typedef struct {
    duet_solver *solver;
    bool is_start;
    double *values, *rates; /* rows of boundary values, or by how much a break changes them */
    double time;            /* in steps, that sound takes to cross */
    duet_projection projection;
} balance;

/* The array gains scale x what the projection has found for it. */
typedef struct {
    duet_cell_array array;
    double scale;
} update;

static duet_status update_band(const balance *b, update u, duet_interval rows, double *band,
                               duet_error *err) {
    const duet_geometry *geometry = &b->solver->problem->geometry;
    const int array = DUET_FIRST_FIELD_ARRAY + (int)u.array;
    DUET_TRY(duet_solver_read_rows(b->solver, array, rows, band, err));
#pragma omp parallel for schedule(static) if (geometry->nx * geometry->ny > 1 << 20)
    for (size_t y = rows.first; y < rows.first + rows.count; y++) {
        for (size_t x = 0, cell = y * geometry->nx, i = (y - rows.first) * geometry->nx; x < geometry->nx;
             x++, cell++, i++) {
            if (geometry->solid[cell]) continue;
            band[i] += u.scale * (u.array == DUET_DENSITY
                                      ? duet_projected_potential(&b->projection, x, y)
                                      : duet_projected_velocity(&b->projection, cell, u.array == DUET_UY));
        }
    }
    return duet_solver_write_rows(b->solver, (duet_conversion){array, 1, 0}, rows.first, rows.count,
                                  (duet_cells){.values = band}, err);
}

static duet_status update_field(const balance *b, update u, duet_error *err) {
    const size_t nx = b->solver->mesh.lattice.nx, ny = b->solver->mesh.lattice.ny;
    const size_t rows = duet_size_min(duet_divide_up(BAND_CELLS, nx), ny);
    double *band = duet_allocate(rows * nx, sizeof *band, "a balanced flow", err);
    duet_status status = band ? DUET_OK : DUET_E_MEMORY;
    for (size_t y = 0; y < ny && status == DUET_OK; y += rows)
        status = update_band(b, u, (duet_interval){y, duet_size_min(rows, ny - y)}, band, err);
    free(band);
    return status;
}

static duet_status update_velocity(const balance *b, duet_error *err) {
    DUET_TRY(update_field(b, (update){DUET_UX, 1}, err));
    return update_field(b, (update){DUET_UY, 1}, err);
}

static double largest_correction(const duet_projection *projection) {
    double largest = 0;
    for (size_t i = 0; i < projection->network.pore_count; i++)
        largest = fmax(largest, hypot(projection->pores[i].moment[0], projection->pores[i].moment[1]) /
                                    projection->network.pores[i].cells);
    return largest;
}

static duet_status balance_velocity(balance *b, duet_error *err) {
    const duet_problem *problem = b->solver->problem;
    const bool was_moving = b->is_start && !duet_starts_at_rest(problem);
    if (was_moving) DUET_TRY(duet_add_divergence(b->solver, &b->projection, err));
    duet_project(&b->projection, (duet_projection_sides){.inflows = b->values});
    const double least =
        was_moving ? LEAST_CORRECTION * problem->survey.imposed_speed / duet_flow_units(problem).velocity : 0;
    if (largest_correction(&b->projection) > least) DUET_TRY(update_velocity(b, err));
    duet_projection_clear(&b->projection);
    return DUET_OK;
}

static duet_status balance_fields(balance *b, duet_error *err) {
    const duet_problem *problem = b->solver->problem;
    duet_projection *projection = &b->projection;

    DUET_TRY(duet_projection_open(b->solver, b->time, projection, err));
    duet_pore_flow *before = NULL;
    if (!b->is_start) {
        DUET_TRY(duet_add_forces(b->solver, -1, b->time, projection, err));
        if (!(before = duet_allocate(projection->network.pore_count, sizeof *before, "a balanced flow", err)))
            return DUET_E_MEMORY;
        memcpy(before, projection->pores, projection->network.pore_count * sizeof *before);
        duet_projection_clear(projection);
    }
    const duet_status status = balance_velocity(b, err);
    if (before) memcpy(projection->pores, before, projection->network.pore_count * sizeof *before);
    free(before);
    DUET_TRY(status);
    /* The projection knows nothing of two fluids' densities and tension. */
    if (b->is_start && (duet_has_pressure_field(problem) || problem->physics.fluid_count > 1)) return DUET_OK;

    DUET_TRY(duet_add_forces(b->solver, 1, b->time, projection, err));
    const double level = b->is_start ? problem->scales.first_pressure / duet_flow_units(problem).pressure : 0;
    duet_project(projection, (duet_projection_sides){b->rates, b->values, level});
    return update_field(b, (update){DUET_DENSITY, 3}, err);
}

/* The values at the instant between two steps, and their rates, from the two steps on one side of it. */
static duet_status add_limits(balance *b, bool is_after, double *rows, duet_error *err) {
    const duet_solver *solver = b->solver;
    const size_t count = solver->mesh.lattice.channel_count;
    DUET_TRY(duet_boundary_values_fill(&solver->mesh.boundary_values,
                                       is_after ? solver->step : solver->step - 2, 2,
                                       duet_solver_origin(solver), solver->problem->scales.dt, rows, err));
    for (size_t i = 0; i < count; i++) {
        const double rate = rows[count + i] - rows[i];
        b->values[i] += is_after ? rows[i] - rate / 2 : -(rows[count + i] + rate / 2);
        b->rates[i] += is_after ? rate : -rate;
    }
    return DUET_OK;
}

static duet_status run_job(duet_solver *solver, duet_job job, duet_error *err) {
    return solver->backend->type->run_job(solver->backend, job, NULL, err);
}

/* The mass that this adds has come through no side, and nor has the scalar in it. */
static duet_status balance_lattice(balance *b, double *rows, duet_error *err) {
    duet_problem *problem = b->solver->problem;
    duet_totals before, after;
    DUET_TRY(add_limits(b, true, rows, err));
    if (!b->is_start) DUET_TRY(add_limits(b, false, rows, err));
    DUET_TRY(duet_monitor_alone(b->solver, false, &before, err));
    if (!b->is_start) DUET_TRY(run_job(b->solver, DUET_JOB_SUBTRACT_EQUILIBRIUM, err));
    DUET_TRY(balance_fields(b, err));
    DUET_TRY(run_job(b->solver, b->is_start ? DUET_JOB_START : DUET_JOB_ADD_EQUILIBRIUM, err));
    DUET_TRY(duet_monitor_alone(b->solver, false, &after, err));
    problem->scales.first_pressure += duet_flow_units(problem).pressure *
                                      (after.sums.mass - before.sums.mass) /
                                      (double)problem->geometry.fluid_cells;
    problem->scales.first_compressed += after.sums.compressed_scalar - before.sums.compressed_scalar;
    return DUET_OK;
}

static duet_status balance_solver(duet_solver *solver, bool is_start, duet_error *err) {
    const size_t count = solver->mesh.lattice.channel_count;
    double *rows = duet_allocate(count, 4 * sizeof *rows, "a balanced flow", err);
    if (!rows) return DUET_E_MEMORY;
    balance b = {solver, is_start, rows + 2 * count, rows + 3 * count,
                 .time = duet_sound_time(solver->problem)};
    const duet_status status = balance_lattice(&b, rows, err);
    duet_projection_close(&b.projection);
    free(rows);
    return status;
}

/* Each has its own copy of the flow. */
static duet_status balance_species(duet_solver *solver, bool is_start, duet_error *err) {
    duet_update_species(solver->problem);
    for (duet_solver *each = solver; each; each = each->next) DUET_TRY(balance_solver(each, is_start, err));
    return DUET_OK;
}

static bool may_be_unbalanced(const duet_solver *solver) {
    const duet_problem *problem = solver->problem;
    const duet_geometry *geometry = &problem->geometry;
    if (!duet_starts_at_rest(problem) && duet_has_pressure_field(problem))
        return false; /* a whole state is kept */
    const double *force = solver->mesh.lattice.coefficients + DUET_HALF_FORCE_X;
    const bool meets_obstacles =
        geometry->fluid_cells < geometry->nx * geometry->ny || problem->physics.resistivity;
    return !duet_starts_at_rest(problem) || !duet_is_closed(problem->spec) ||
           problem->survey.has_permeable_shape || problem->physics.is_buoyant ||
           (meets_obstacles && (force[0] != 0 || force[1] != 0));
}

/* A gas that had to set a liquid moving would swing it like a spring, at any time step. */
static bool feeds_two_fluids(const duet_problem *problem) {
    return problem->physics.fluid_count > 1 && problem->survey.inflow[0] + problem->survey.inflow[1] > 0 &&
           duet_starts_at_rest(problem);
}

duet_status duet_balance_start(duet_solver *solver, bool is_shown, duet_error *err) {
    const duet_scales *scales = &solver->problem->scales;
    /* Corrections of the pressure soon do the same, and with the true resistances. */
    const bool applies = solver->stage->steps_f &&
                         (scales->design_reynolds > 0 || feeds_two_fluids(solver->problem)) &&
                         !scales->corrects && is_shown == duet_starts_at_rest(solver->problem);
    return applies && may_be_unbalanced(solver) ? balance_species(solver, true, err) : DUET_OK;
}

duet_status duet_balance_break(duet_solver *solver, duet_error *err) {
    return balance_species(solver, false, err);
}
