#include "lattice/tight_links.h"

#include "base/memory.h"
#include "problem/collision.h"
#include "problem/tight_cells.h"

#include <stdlib.h>

/* A diagonal is sealed by corners this many times tighter than its ends. */
static const double SEALING_CONTRAST = 4;

/* From this tightness on, Brinkman's layer is under a tenth of a cell, and the diagonals, which carry its
 * shear, close. That makes the matrix one of finite volumes with harmonic means. Closing further would only
 * risk overflow. */
static const double CLOSING_TIGHTNESS = 100, LEAST_DIAGONAL_OPENING = 1e-4;

static bool is_sealed(const duet_geometry *geometry, const double *tightness, size_t cell, int i) {
    const int dx = -duet_ex(i), dy = -duet_ey(i);
    const size_t end = duet_geometry_neighbour(geometry, cell, dx, dy),
                 corners[2] = {duet_geometry_neighbour(geometry, cell, dx, 0),
                               duet_geometry_neighbour(geometry, cell, 0, dy)};
    const double least = fmax(DUET_WALL_LIKE, SEALING_CONTRAST * fmax(tightness[cell], tightness[end]));
    return (geometry->solid[corners[0]] || tightness[corners[0]] > least) &&
           (geometry->solid[corners[1]] || tightness[corners[1]] > least);
}

void duet_seal_tight_corners(const duet_geometry *geometry, const double *tightness, uint8_t *walls) {
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        for (int i = DUET_Q - 1; !duet_is_axis(i); i--)
            if (!duet_bounces(walls[cell], i) && is_sealed(geometry, tightness, cell, i))
                walls[cell] |= (uint8_t)(1 << (i - 1));
}

bool duet_is_tight_corner(const duet_geometry *geometry, const uint8_t *walls, duet_link_place place) {
    const int i = place.direction, x = place.x - duet_ex(i), y = place.y - duet_ey(i);
    return !duet_is_axis(i) && duet_bounces(walls[(size_t)place.y * geometry->nx + (size_t)place.x], i) &&
           duet_geometry_cell(geometry, x, y) == DUET_CELL_FLUID &&
           (duet_geometry_cell(geometry, x, place.y) == DUET_CELL_FLUID ||
            duet_geometry_cell(geometry, place.x, y) == DUET_CELL_FLUID);
}

static double diagonal_opening(double tightness) {
    const double ratio = CLOSING_TIGHTNESS / fmax(tightness, CLOSING_TIGHTNESS);
    return fmax(ratio * ratio, LEAST_DIAGONAL_OPENING);
}

/* It grows as the link's resistance does, but is the same at any time step. */
double duet_own_stiffness(double tightness, int direction) {
    const double on_axes = fmax(DUET_QUICK_PERMEABILITY * tightness, 1);
    return direction == 0 || duet_is_axis(direction) ? on_axes : on_axes / diagonal_opening(tightness);
}

size_t duet_far_end(const duet_geometry *geometry, const duet_mesh *mesh, size_t cell, int direction) {
    const int back = duet_opposite(direction);
    if (!duet_bounces(mesh->lattice.walls[cell], back))
        return duet_geometry_neighbour(geometry, cell, duet_ex(direction), duet_ey(direction));
    const duet_link *link = duet_mesh_link(mesh, cell * DUET_Q + (size_t)back);
    return link && link->flow_rule == DUET_LINK_SPECULAR
               ? duet_geometry_neighbour(geometry, cell, link->neighbour[0], link->neighbour[1])
               : cell;
}

double duet_link_stiffness(const duet_geometry *geometry, const duet_mesh *mesh, size_t cell, int direction) {
    if (!mesh->tightness || mesh->tightness[cell] <= DUET_TIGHT) return 1;
    const size_t end = duet_far_end(geometry, mesh, cell, direction);
    return duet_own_stiffness(fmin(mesh->tightness[cell], mesh->tightness[end]), direction);
}

static bool seals_a_corner(const duet_geometry *geometry, const uint8_t *walls, size_t cell) {
    for (int i = DUET_Q - 1; !duet_is_axis(i); i--) {
        const size_t next = duet_geometry_neighbour(geometry, cell, duet_ex(i), 0);
        if (next != SIZE_MAX && !geometry->solid[next] &&
            duet_is_tight_corner(
                geometry, walls,
                (duet_link_place){(int)(next % geometry->nx), (int)(next / geometry->nx), i}))
            return true;
    }
    return false;
}

/* A link passes the share 1 / (1 + r / Z-) of what it would without its resistance. A uniform matrix is exact
 * if the mean of those shares, by the links' weights, is 1 / (1 + drag (tau- - 1/2)). A cell that seals a
 * diagonal makes up for it by passing all its flow on the axes. */
static double resistance_of(const duet_solver *solver, size_t cell, double viscosity, double odd_time,
                            bool on_axes) {
    const double tightness = solver->mesh.tightness[cell];
    if (tightness == 0) return 0;
    const double opening = seals_a_corner(&solver->problem->geometry, solver->mesh.lattice.walls, cell)
                               ? LEAST_DIAGONAL_OPENING
                               : diagonal_opening(tightness);
    return ((1 + viscosity * tightness * odd_time) / (on_axes ? (3 - opening) / 2 : opening) - 1) /
           (2 * odd_time);
}

static void find_numbers(const duet_solver *solver, int field, size_t first_cell, size_t count,
                         double *values) {
    const duet_problem *problem = solver->problem;
    const double viscosity = duet_lattice_viscosity(problem),
                 odd_time = duet_flow_times_of(problem).odd - 0.5;
#pragma omp parallel for schedule(static) if (count > 1 << 16)
    for (size_t cell = first_cell; cell < first_cell + count; cell++)
        values[cell - first_cell] =
            field >= DUET_LINK_STIFFNESS
                ? duet_link_stiffness(&problem->geometry, &solver->mesh, cell, field - DUET_LINK_STIFFNESS)
                : resistance_of(solver, cell, viscosity, odd_time, field == DUET_LINK_RESISTANCE);
}

duet_status duet_write_tight_numbers(duet_solver *solver, duet_error *err) {
    enum { BLOCK_CELLS = 1 << 20 };
    const duet_lattice *lattice = &solver->mesh.lattice;
    if (!lattice->has_tight_cells) return DUET_OK;
    const size_t block_rows = duet_size_min(duet_divide_up(BLOCK_CELLS, lattice->nx), lattice->ny);
    double *values = duet_allocate(block_rows * lattice->nx, sizeof *values, "the tight cells", err);
    duet_status status = values ? DUET_OK : DUET_E_MEMORY;
    for (int field = DUET_LINK_RESISTANCE; field < DUET_LINK_STIFFNESS + DUET_Q; field++) {
        for (size_t y = 0; y < lattice->ny && status == DUET_OK; y += block_rows) {
            const size_t rows = duet_size_min(block_rows, lattice->ny - y);
            find_numbers(solver, field, y * lattice->nx, rows * lattice->nx, values);
            status = duet_solver_write_rows(solver, (duet_conversion){DUET_FIRST_FIELD_ARRAY + field, 1, 0},
                                            y, rows, (duet_cells){.values = values}, err);
        }
    }
    free(values);
    return status;
}
