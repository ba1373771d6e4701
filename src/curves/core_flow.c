#include "curves/core_flow.h"

#include "base/memory.h"
#include "curves/depth.h"
#include "curves/flood.h"
#include "properties/conductance.h"

#include <stdlib.h>

#define PURPOSE "a fluid's flow"

/* Up to this, no grid is coarser than the cells, so that all rows have one error. */
static const size_t MOST_CELLS_IN_FULL = 500000;

/* Cells that carry the fluid are marked. A flood raises the mark of those that it reaches. */
typedef struct {
    duet_flood flood;
    uint8_t *marks;
    uint8_t mark;
} sieve;

static bool raise_mark(void *context, size_t cell) {
    const sieve *s = context;
    if (s->marks[cell] != s->mark) return false;
    s->marks[cell]++;
    return true;
}

static size_t keep_joined_to(sieve *s, duet_side_name side) {
    const size_t count = duet_flood_from_column(&s->flood, duet_column_at(s->flood.nx, side));
    s->mark++;
    return count;
}

/* Leaves 1 in the cells that join the two ends of the core, and returns their number. */
static size_t crop_to_core(sieve *s, size_t margin) {
    const size_t nx = s->flood.nx, width = s->flood.nx = nx - 2 * margin;
    for (size_t y = 0; y < s->flood.ny; y++)
        for (size_t x = 0; x < width; x++) s->marks[y * width + x] = s->marks[y * nx + margin + x];
    keep_joined_to(s, DUET_LEFT);
    const size_t count = keep_joined_to(s, DUET_RIGHT);
    for (size_t cell = 0; cell < width * s->flood.ny; cell++) s->marks[cell] = s->marks[cell] == s->mark;
    return count;
}

/* A wall keeps its true place, and an interface lies half-way between cells. */
static duet_status list_walls(const duet_pores *whole, size_t margin, duet_pores *core, duet_error *err) {
    const duet_geometry *geometry = core->geometry;
    size_t capacity = 0;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++) {
        for (int way = 0; way < DUET_WAYS && !geometry->solid[cell]; way++) {
            const size_t next =
                duet_geometry_neighbour(geometry, cell, duet_way_step(way, 0), duet_way_step(way, 1));
            if (next == SIZE_MAX || !geometry->solid[next]) continue;
            duet_pore_wall *walls = duet_grow(core->walls, core->wall_count, &capacity, sizeof *walls, err);
            if (!walls) return DUET_E_MEMORY;
            core->walls = walls;
            const size_t own = cell + margin * (2 * (cell / geometry->nx) + 1);
            const duet_pore_wall *known = whole->wall_count ? duet_pore_wall_at(whole, own, way) : NULL;
            walls[core->wall_count] = known ? *known : (duet_pore_wall){0, way, 0.5, 1, .is_exact = true};
            walls[core->wall_count++].cell = cell;
        }
    }
    return DUET_OK;
}

static duet_status solve(const duet_specimen *specimen, size_t margin, sieve *s, double *out,
                         duet_error *err) {
    const duet_pores *whole = &specimen->pores;
    const double depth = specimen->displacement.depth;
    duet_geometry geometry = {.fluid_cells = crop_to_core(s, margin),
                              .ny = s->flood.ny,
                              .dx = depth > 0 ? specimen->geometry.dx / depth : 1};
    *out = 0;
    if (geometry.fluid_cells == 0) return DUET_OK;
    geometry.nx = s->flood.nx;
    if (!(geometry.solid = duet_allocate(geometry.nx, geometry.ny, PURPOSE, err))) return DUET_E_MEMORY;
    for (size_t cell = 0; cell < geometry.nx * geometry.ny; cell++) geometry.solid[cell] = !s->marks[cell];
    duet_pores core = {&geometry, .spans = s->marks};
    duet_islands islands = {0};
    duet_conductance conductance;
    duet_status status = list_walls(whole, margin, &core, err);
    if (status == DUET_OK) status = duet_islands_find(&core, 1, &islands, err);
    if (status == DUET_OK)
        status =
            duet_conductance_measure(&islands, depth > 0 ? &duet_shallow_flow : &duet_creeping_flow,
                                     whole->geometry->fluid_cells <= MOST_CELLS_IN_FULL, &conductance, err);
    if (status == DUET_OK) *out = conductance.tensor[0][0].value;
    free(islands.cells);
    free(core.walls);
    free(geometry.solid);
    return status;
}

/* With no row, the fluid fills the pores. */
static duet_status measure(const duet_specimen *specimen, size_t margin, const duet_course *course,
                           const duet_curve_row *row, int fluid, double *out, duet_error *err) {
    const duet_geometry *geometry = &specimen->geometry;
    sieve s = {{geometry->nx, geometry->ny,
                duet_allocate(geometry->fluid_cells, sizeof(uint32_t), PURPOSE, err), raise_mark, &s},
               duet_allocate(geometry->nx, geometry->ny, PURPOSE, err),
               1};
    duet_status status = DUET_E_MEMORY;
    if (s.flood.queue && s.marks) {
        for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
            s.marks[cell] = !geometry->solid[cell] && (!row || duet_fluid_in(course, row, cell) == fluid);
        const bool invades = row && fluid == (row->branch == DUET_DRAINAGE);
        if (invades || fluid == 1) keep_joined_to(&s, DUET_LEFT);
        if (invades || fluid == 0) keep_joined_to(&s, DUET_RIGHT);
        status = solve(specimen, margin, &s, out, err);
    }
    free(s.flood.queue);
    free(s.marks);
    return status;
}

duet_status duet_core_permeability(const duet_specimen *specimen, size_t margin, double *out,
                                   duet_error *err) {
    return measure(specimen, margin, NULL, NULL, 0, out, err);
}

duet_status duet_solve_row(const duet_course *course, duet_curve_row *row, double core_permeability,
                           duet_error *err) {
    for (int fluid = 0; fluid < 2; fluid++) {
        double own;
        DUET_TRY(measure(course->specimen, course->specimen->margin, course, row, fluid, &own, err));
        row->values[DUET_CURVE_PERMEABILITY + fluid] = own / core_permeability;
    }
    return DUET_OK;
}
