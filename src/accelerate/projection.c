#include "accelerate/projection.h"

#include "base/memory.h"
#include "lattice/tight_links.h"
#include "problem/cells.h"
#include "problem/sides.h"
#include "problem/units.h"

#include <stdlib.h>
#include <string.h>

static const char PURPOSE[] = "a balanced flow";

/* A wall cuts one of the diagonal links along it, and each carries a sixth of a cell's flow. */
static double open_share(const duet_solver *solver, size_t cell) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    const size_t place[2] = {cell % lattice->nx, cell / lattice->nx};
    double share = 1;
    for (int i = 1; duet_is_axis(i); i++) {
        if (!duet_bounces(lattice->walls[cell], i)) continue;
        const int axis = duet_ey(i) != 0, side = 2 * axis + (duet_ex(i) + duet_ey(i) < 0);
        const bool is_side =
            duet_geometry_neighbour(&solver->problem->geometry, cell, -duet_ex(i), -duet_ey(i)) == SIZE_MAX;
        const duet_segment *segment =
            is_side ? duet_segment_at(solver->problem->spec, side, place[!axis]) : NULL;
        if (!segment || (duet_holds_back(solver->problem->spec, side, place[!axis]) &&
                         !duet_forces_flow(&segment->condition, side)))
            share -= 1.0 / 6;
    }
    return share;
}

static double share_of(const duet_solver *solver, size_t cell) {
    return solver->mesh.lattice.walls[cell] && !solver->problem->geometry.solid[cell]
               ? open_share(solver, cell)
               : 1;
}

static duet_status find_resistivity(const duet_solver *solver, double time, float **out, duet_error *err) {
    const duet_problem *problem = solver->problem;
    const double dx = problem->geometry.dx,
                 per_resistivity = time * duet_lattice_viscosity(problem) * dx * dx;
    const size_t count = problem->geometry.nx * problem->geometry.ny;
    duet_cells cells;
    duet_status status = duet_resistivity_cells(problem, &cells, err);
    if (status == DUET_OK && !(*out = duet_allocate(count, sizeof **out, PURPOSE, err)))
        status = DUET_E_MEMORY;
    if (status != DUET_OK) {
        free(cells.values);
        return status;
    }
#pragma omp parallel for schedule(static) if (count > 1 << 20)
    for (size_t cell = 0; cell < count; cell++)
        (*out)[cell] = (float)((1 + per_resistivity * duet_cells_at(cells, cell)) / share_of(solver, cell));
    free(cells.values);
    return status;
}

static void measure_pores(duet_projection *projection) {
    const duet_network *network = &projection->network;
    const size_t nx = projection->solver->problem->geometry.nx;
#pragma omp parallel for schedule(static) if (nx * projection->solver->problem->geometry.ny > 1 << 20)
    for (size_t i = 0; i < network->pore_count; i++) {
        duet_pore_flow *pore = &projection->pores[i];
        for (size_t r = network->first_runs[i]; r < network->first_runs[i + 1]; r++) {
            const duet_cell_run run = network->runs[r];
            pore->centre[0] += run.width * (run.x + (run.width - 1) / 2.0);
            pore->centre[1] += (double)run.width * run.y;
            for (int32_t x = run.x; x < run.x + run.width; x++)
                pore->mobility += 1 / duet_resistivity_at(network, (size_t)run.y * nx + (size_t)x);
        }
        for (int axis = 0; axis < 2; axis++) pore->centre[axis] /= network->pores[i].cells;
    }
}

duet_status duet_projection_open(const duet_solver *solver, double time, duet_projection *out,
                                 duet_error *err) {
    const duet_problem *problem = solver->problem;
    *out = (duet_projection){.solver = solver};
    DUET_TRY(find_resistivity(solver, time, &out->network.resistivity, err));
    DUET_TRY(duet_network_build(problem, duet_finest_block(&problem->geometry), &out->network, err));
    DUET_TRY(duet_network_factor(&out->network, problem->regions.count, &out->equations, err));
    out->pores = duet_allocate(out->network.pore_count, sizeof *out->pores, PURPOSE, err);
    out->gains = duet_allocate(out->network.pore_count, sizeof *out->gains, PURPOSE, err);
    if (!out->pores || !out->gains) return DUET_E_MEMORY;
    measure_pores(out);
    return DUET_OK;
}

void duet_projection_close(duet_projection *projection) {
    duet_network_solver_free(projection->equations);
    duet_network_free(&projection->network);
    free(projection->pores);
    free(projection->gains);
}

void duet_projection_clear(duet_projection *projection) {
    for (size_t i = 0; i < projection->network.pore_count; i++) {
        duet_pore_flow *pore = &projection->pores[i];
        *pore = (duet_pore_flow){{pore->centre[0], pore->centre[1]}, .mobility = pore->mobility};
        projection->gains[i] = 0;
    }
}

static size_t pore_of(const duet_projection *projection, size_t cell) {
    return (size_t)projection->network.labels[cell] - 1;
}

/* From the centre of a cell's pore to its face along direction i. */
static void way_to_face(const duet_projection *projection, size_t cell, int i, double way[2]) {
    const size_t nx = projection->solver->problem->geometry.nx, x = cell % nx, y = cell / nx;
    const double *centre = projection->pores[pore_of(projection, cell)].centre;
    way[0] = (double)x + duet_ex(i) / 2.0 - centre[0];
    way[1] = (double)y + duet_ey(i) / 2.0 - centre[1];
}

void duet_add_outflow_moment(duet_projection *projection, size_t cell, int i, double outflow) {
    double way[2];
    way_to_face(projection, cell, i, way);
    for (int axis = 0; axis < 2; axis++)
        projection->pores[pore_of(projection, cell)].moment[axis] += outflow * way[axis];
}

static double work_along(const duet_pore_flow *pore, const double way[2]) {
    return (pore->drive[0] * way[0] + pore->drive[1] * way[1]) / pore->mobility;
}

static double value_of(const duet_term terms[2], const double *row) {
    return row ? terms[0].factor * row[terms[0].channel] + terms[1].factor * row[terms[1].channel] : 0;
}

/* Before the solve this adds to the gains, and afterwards to the moments. */
static void pass_link(duet_projection *projection, duet_projection_sides sides, size_t index,
                      bool is_solved) {
    const duet_mesh *mesh = &projection->solver->mesh;
    const duet_link *link = &mesh->lattice.links[index];
    const size_t cell = mesh->link_keys[index] / DUET_Q, pore = pore_of(projection, cell);
    const int out = duet_opposite(link->direction);
    if (link->flow_rule == DUET_LINK_WALL) {
        const double inflow = value_of(link->flow, sides.inflows);
        if (!is_solved) projection->gains[pore] += inflow;
        /* A link along an axis carries two thirds of its face's flow. */
        if (!is_solved && duet_is_axis(out)) duet_add_outflow_moment(projection, cell, out, -1.5 * inflow);
        return;
    }
    if (!duet_is_axis(out)) return;
    double way[2];
    way_to_face(projection, cell, out, way);
    const int side = duet_ex(out) ? duet_ex(out) > 0 : DUET_BOTTOM + (duet_ey(out) > 0);
    const double density = value_of(link->flow, sides.densities) *
                           duet_link_stiffness(&projection->solver->problem->geometry, mesh, cell, out),
                 outside = sides.densities ? (density - sides.density_offset) / 3 : 0;
    const double outflow =
        ((is_solved ? projection->gains[pore] : 0) - outside + work_along(&projection->pores[pore], way)) /
        duet_resistance_to(&projection->network, cell, side);
    if (is_solved)
        duet_add_outflow_moment(projection, cell, out, outflow);
    else
        projection->gains[pore] -= outflow;
}

/* Likewise. The face is taken to lie half-way between the pores' centres. */
static void pass_throat(duet_projection *projection, const duet_throat *throat, bool is_solved) {
    duet_pore_flow *from = &projection->pores[throat->pores[0]], *to = &projection->pores[throat->pores[1]];
    double half_way[2] = {(to->centre[0] - from->centre[0]) / 2, (to->centre[1] - from->centre[1]) / 2};
    if (half_way[throat->axis] < 0)
        half_way[throat->axis] +=
            (double)duet_cells_along(&projection->solver->problem->geometry, throat->axis) / 2;
    double *gain_from = &projection->gains[throat->pores[0]], *gain_to = &projection->gains[throat->pores[1]];
    const double flow = throat->conductance * (work_along(from, half_way) + work_along(to, half_way) +
                                               (is_solved ? *gain_from - *gain_to : 0));
    for (int axis = 0; axis < 2 && is_solved; axis++) {
        from->moment[axis] += flow * half_way[axis];
        to->moment[axis] += flow * half_way[axis];
    }
    if (is_solved) return;
    *gain_from -= flow;
    *gain_to += flow;
}

void duet_project(duet_projection *projection, duet_projection_sides sides) {
    const duet_lattice *lattice = &projection->solver->mesh.lattice;
    for (int is_solved = 0; is_solved < 2; is_solved++) {
        if (is_solved) duet_network_solve(projection->equations, projection->gains);
        for (size_t i = 0; i < lattice->link_count; i++)
            if (lattice->links[i].passes_fluid) pass_link(projection, sides, i, is_solved);
        for (size_t i = 0; i < projection->network.throat_count; i++)
            pass_throat(projection, &projection->network.throats[i], is_solved);
    }
}

double duet_projected_velocity(const duet_projection *projection, size_t cell, int axis) {
    const duet_pore_flow *pore = &projection->pores[pore_of(projection, cell)];
    return pore->moment[axis] / (pore->mobility * duet_resistivity_at(&projection->network, cell) *
                                 share_of(projection->solver, cell));
}

/* Within a pore, the gradient is what the flow leaves of the drive. */
double duet_projected_potential(const duet_projection *projection, size_t x, size_t y) {
    const size_t index = pore_of(projection, y * projection->solver->problem->geometry.nx + x);
    const duet_pore_flow *pore = &projection->pores[index];
    return projection->gains[index] + (((double)x - pore->centre[0]) * (pore->drive[0] - pore->moment[0]) +
                                       ((double)y - pore->centre[1]) * (pore->drive[1] - pore->moment[1])) /
                                          pore->mobility;
}
