#include "darcy/volumes.h"

#include "base/memory.h"
#include "case/head.h"
#include "geometry/surface.h"
#include "kernels/d2q9.h"
#include "problem/sides.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char PURPOSE[] = "the aquifer";

/* The sparse solvers count their entries in ints. */
enum { MOST_CELLS = INT_MAX / 8 };

typedef struct {
    duet_volumes *volumes;
    duet_cells resistivity, anisotropy;
    size_t opening_capacity;
    duet_error *err;
} builder;

/* Of half a cell. */
static double resistance(const builder *b, int cell, int axis) {
    const size_t c = (size_t)cell;
    return b->volumes->problem->spec->flow.viscosity * duet_cells_at(b->resistivity, c) /
           (2 * duet_cells_at(b->volumes->thickness, c) * (axis ? duet_cells_at(b->anisotropy, c) : 1));
}

static duet_status add_opening(builder *b, duet_opening opening) {
    duet_volumes *v = b->volumes;
    duet_opening *all = duet_grow(v->openings, v->opening_count, &b->opening_capacity, sizeof *all, b->err);
    if (!all) return DUET_E_MEMORY;
    v->openings = all;
    all[v->opening_count++] = opening;
    return DUET_OK;
}

static duet_status open_sides(builder *b) {
    const duet_problem *problem = b->volumes->problem;
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(problem->spec, &problem->geometry, &edge);) {
        if (!edge.segment) continue;
        const duet_condition *condition = &edge.segment->condition;
        const bool is_inlet =
            duet_forces_flow(condition, edge.side) &&
            !problem->closed_regions[duet_region_at(&problem->regions, edge.cell[0], edge.cell[1])];
        if (is_inlet || duet_holds_pressure(condition))
            DUET_TRY(add_opening(b, (duet_opening){(int)(edge.cell[1] * problem->geometry.nx + edge.cell[0]),
                                                   duet_side_axis(edge.side),
                                                   -duet_side_inward(edge.side),
                                                   edge.side,
                                                   condition,
                                                   {edge.at[0], edge.at[1]},
                                                   !is_inlet}));
    }
    return DUET_OK;
}

static duet_status open_shapes(builder *b) {
    const duet_problem *problem = b->volumes->problem;
    const duet_geometry *geometry = &problem->geometry;
    for (int cell = 0; problem->survey.has_permeable_shape && cell < b->volumes->cells; cell++) {
        for (int i = 1; duet_is_axis(i) && !geometry->solid[cell]; i++) {
            const duet_wall_link face = {cell % b->volumes->nx, cell / b->volumes->nx, duet_ex(i),
                                         duet_ey(i)};
            if (duet_geometry_cell(geometry, face.x + face.ex, face.y + face.ey) != DUET_CELL_SHAPE_SOLID)
                continue;
            const duet_crossing wall = duet_wall_crossing(geometry, face);
            if (wall.shape < DUET_ON_IMAGE && problem->permeable_shapes[wall.shape])
                DUET_TRY(add_opening(b, (duet_opening){cell,
                                                       face.ey != 0,
                                                       face.ex + face.ey,
                                                       -1,
                                                       &problem->spec->geometry.shapes[wall.shape].condition,
                                                       {wall.at[0], wall.at[1]},
                                                       false}));
        }
    }
    return DUET_OK;
}

static duet_status join_cells(const builder *b) {
    duet_volumes *v = b->volumes;
    const duet_geometry *geometry = &v->problem->geometry;
    v->faces = duet_first_opening(v) + (int)v->opening_count;
    v->beyond = duet_allocate((size_t)v->faces, sizeof *v->beyond, PURPOSE, b->err);
    v->conductance = duet_allocate((size_t)v->faces, sizeof *v->conductance, PURPOSE, b->err);
    if (!v->beyond || !v->conductance) return DUET_E_MEMORY;
    memset(v->beyond, -1, (size_t)v->faces * sizeof *v->beyond);
    for (int y = 0, cell = 0; y < v->ny; y++) {
        for (int x = 0; x < v->nx; x++, cell++) {
            for (int axis = 0; axis < 2 && !geometry->solid[cell]; axis++) {
                const size_t next = duet_geometry_index(geometry, x + !axis, y + axis);
                if (next == SIZE_MAX || geometry->solid[next]) continue;
                v->beyond[2 * cell + axis] = (int)next;
                v->conductance[2 * cell + axis] =
                    1 / (resistance(b, cell, axis) + resistance(b, (int)next, axis));
            }
        }
    }
    double *of_openings = v->conductance + duet_first_opening(v);
    for (size_t i = 0; i < v->opening_count; i++)
        if (v->openings[i].holds_pressure)
            of_openings[i] = 1 / resistance(b, v->openings[i].cell, v->openings[i].axis);
    return DUET_OK;
}

/* A well between cells feeds each by its transmissivity too, and so passes a clay beside it by. */
static duet_status place_wells(const builder *b) {
    duet_volumes *v = b->volumes;
    DUET_TRY(duet_list_well_cells(v->problem, &v->wells, &v->well_count, b->err));
    if (!(v->well_conductances = duet_allocate(v->well_count, sizeof(double), PURPOSE, b->err)))
        return DUET_E_MEMORY;
    double *totals = duet_allocate(v->problem->spec->well_count, sizeof *totals, PURPOSE, b->err);
    if (!totals) return DUET_E_MEMORY;
    for (duet_well_cell *part = v->wells; part != v->wells + v->well_count; part++) {
        const int cell = (int)part->cell;
        part->weight *= v->well_conductances[part - v->wells] =
            0.5 / sqrt(resistance(b, cell, 0) * resistance(b, cell, 1));
        totals[part->well] += part->weight;
    }
    for (duet_well_cell *part = v->wells; part != v->wells + v->well_count; part++)
        part->weight /= totals[part->well];
    free(totals);
    return DUET_OK;
}

/* Makes an array of cells x thickness^power x scale, which is 0 in solids. Frees the cells. */
static duet_status spread(const builder *b, duet_cells cells, int power, double scale, double **out) {
    const duet_volumes *v = b->volumes;
    *out = duet_allocate((size_t)v->cells, sizeof **out, PURPOSE, b->err);
    for (size_t cell = 0; *out && cell < (size_t)v->cells; cell++) {
        const double thickness = duet_cells_at(v->thickness, cell);
        if (!v->problem->geometry.solid[cell])
            (*out)[cell] =
                scale * duet_cells_at(cells, cell) * (power > 0 ? thickness : 1 / (thickness * thickness));
    }
    free(cells.values);
    return *out ? DUET_OK : DUET_E_MEMORY;
}

static duet_status find_storage_and_inertia(const builder *b) {
    duet_volumes *v = b->volumes;
    const duet_problem *problem = v->problem;
    const double dx = problem->geometry.dx;
    duet_cells cells = {0};
    duet_status status = DUET_OK;
    if (duet_stores_fluid(problem)) {
        status = duet_cells_of(problem, problem->physics.aquifer.storage, &cells, b->err);
        if (status == DUET_OK)
            DUET_TRY(spread(b, cells, 1, dx * dx / duet_gravity(problem->spec), &v->storage));
    }
    if (status == DUET_OK && problem->physics.inertial_resistivity) {
        status = problem->physics.inertial_resistivity(problem, &cells, b->err);
        if (status == DUET_OK) return spread(b, cells, -2, 1 / (2 * dx), &v->inertia);
    }
    if (status != DUET_OK) free(cells.values);
    return status;
}

static size_t region_of(const duet_volumes *v, int cell) {
    return duet_region_at(&v->problem->regions, (size_t)(cell % v->nx), (size_t)(cell / v->nx));
}

static duet_status find_sealed_regions(duet_volumes *v, duet_error *err) {
    const duet_problem *problem = v->problem;
    int *numbers = duet_allocate(problem->regions.count, sizeof *numbers, PURPOSE, err);
    if (!numbers) return DUET_E_MEMORY;
    for (const duet_opening *opening = v->openings; opening != v->openings + v->opening_count; opening++)
        if (opening->holds_pressure) numbers[region_of(v, opening->cell)] = -1;
    for (int cell = 0; v->storage && cell < v->cells; cell++)
        if (v->storage[cell] > 0) numbers[region_of(v, cell)] = -1;
    for (size_t i = 0; i < problem->regions.count; i++)
        if (numbers[i] == 0) numbers[i] = v->sealed_count++;
    if (v->sealed_count > 0) v->sealed_region = duet_allocate((size_t)v->cells, sizeof(int), PURPOSE, err);
    for (int cell = 0; v->sealed_region && cell < v->cells; cell++)
        v->sealed_region[cell] = problem->geometry.solid[cell] ? -1 : numbers[region_of(v, cell)];
    free(numbers);
    return v->sealed_count == 0 || v->sealed_region ? DUET_OK : DUET_E_MEMORY;
}

static duet_status build(builder *b) {
    duet_volumes *v = b->volumes;
    const duet_problem *problem = v->problem;
    DUET_TRY(duet_resistivity_cells(problem, &b->resistivity, b->err));
    if (problem->physics.aquifer.anisotropy)
        DUET_TRY(duet_cells_of(problem, problem->physics.aquifer.anisotropy, &b->anisotropy, b->err));
    DUET_TRY(duet_thickness_cells(problem, &v->thickness, &v->mean_thickness, b->err));
    DUET_TRY(open_sides(b));
    DUET_TRY(open_shapes(b));
    DUET_TRY(join_cells(b));
    DUET_TRY(place_wells(b));
    DUET_TRY(find_storage_and_inertia(b));
    return find_sealed_regions(v, b->err);
}

duet_status duet_volumes_build(const duet_problem *problem, duet_volumes *out, duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    *out = (duet_volumes){problem, .nx = (int)geometry->nx, .ny = (int)geometry->ny};
    if (geometry->nx * geometry->ny > MOST_CELLS)
        return duet_fail(err, DUET_E_INPUT, "%s: a Darcy flow takes at most %d cells. Use fewer.",
                         duet_case_where(problem->spec, "lattice.size"), MOST_CELLS);
    out->cells = out->nx * out->ny;
    builder b = {out, .anisotropy.uniform = 1, .err = err};
    const duet_status status = build(&b);
    free(b.resistivity.values);
    free(b.anisotropy.values);
    return status;
}

void duet_volumes_free(duet_volumes *volumes) {
    free(volumes->beyond);
    free(volumes->conductance);
    free(volumes->openings);
    free(volumes->wells);
    free(volumes->well_conductances);
    free(volumes->thickness.values);
    free(volumes->storage);
    free(volumes->inertia);
    free(volumes->sealed_region);
    *volumes = (duet_volumes){0};
}

void duet_cell_fluxes(const duet_volumes *volumes, const double *face_fluxes, double *out) {
    const int first = duet_first_opening(volumes);
    for (int face = 0; face < first; face++) out[face] = face_fluxes[face] / 2;
    for (int face = 0; face < first; face++)
        if (volumes->beyond[face] >= 0) out[2 * volumes->beyond[face] + face % 2] += face_fluxes[face] / 2;
    for (int face = first; face < volumes->faces; face++) {
        const duet_opening *opening = &volumes->openings[face - first];
        out[2 * opening->cell + opening->axis] += opening->outward * face_fluxes[face] / 2;
    }
}
