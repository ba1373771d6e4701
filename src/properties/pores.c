#include "properties/pores.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* These bound the stiffness of a wall that nearly touches a centre, or that a link only grazes. */
static const double LEAST_FRACTION = 0.01, LEAST_FACING = 0.1;

static int by_place(const void *a, const void *b) {
    const duet_pore_wall *left = a, *right = b;
    return left->cell == right->cell ? left->way - right->way : left->cell < right->cell ? -1 : 1;
}

const duet_pore_wall *duet_pore_wall_at(const duet_pores *pores, size_t cell, int way) {
    return bsearch(&(duet_pore_wall){cell, .way = way}, pores->walls, pores->wall_count, sizeof *pores->walls,
                   by_place);
}

duet_wall_link duet_pore_wall_link(const duet_pores *pores, const duet_pore_wall *wall) {
    const size_t nx = pores->geometry->nx;
    return (duet_wall_link){(int64_t)(wall->cell % nx), (int64_t)(wall->cell / nx),
                            duet_way_step(wall->way, 0), duet_way_step(wall->way, 1)};
}

static void place_wall(const duet_pores *pores, duet_pore_wall *wall) {
    const duet_geometry *geometry = pores->geometry;
    const duet_wall_link face = duet_pore_wall_link(pores, wall);
    const duet_crossing own = duet_wall_crossing(geometry, face),
                        next = duet_wall_crossing(geometry, duet_next_face(geometry, face, 1));
    const bool is_square = own.shape == DUET_ON_IMAGE && geometry->spec->geometry.walls == DUET_PIXEL_WALLS;
    wall->is_exact = is_square || own.shape != DUET_ON_IMAGE;
    wall->distance = fmax(own.fraction, LEAST_FRACTION);
    wall->facing = is_square ? 1 : fmax(fabs(own.normal[wall->way / 2]), LEAST_FACING);
    if (!wall->is_exact && next.shape == DUET_ON_IMAGE)
        wall->turn = hypot(next.normal[0] - own.normal[0], next.normal[1] - own.normal[1]);
}

static duet_status list_walls_of(duet_pores *pores, size_t x, size_t y, size_t *capacity, duet_error *err) {
    const duet_geometry *geometry = pores->geometry;
    for (int way = 0; way < DUET_WAYS; way++) {
        const size_t next = duet_geometry_index(geometry, (int64_t)x + duet_way_step(way, 0),
                                                (int64_t)y + duet_way_step(way, 1));
        if (next == SIZE_MAX || !geometry->solid[next]) continue;
        duet_pore_wall *walls = duet_grow(pores->walls, pores->wall_count, capacity, sizeof *walls, err);
        if (!walls) return DUET_E_MEMORY;
        pores->walls = walls;
        walls[pores->wall_count] = (duet_pore_wall){y * geometry->nx + x, .way = way};
        place_wall(pores, &walls[pores->wall_count++]);
    }
    return DUET_OK;
}

static duet_status survey(duet_pores *pores, const duet_regions *regions, duet_error *err) {
    const duet_geometry *geometry = pores->geometry;
    size_t capacity = 0;
    for (size_t y = 0, cell = 0; y < geometry->ny; y++) {
        const duet_region *region = NULL;
        for (size_t x = 0; x < geometry->nx; x++, cell++) {
            if (geometry->solid[cell]) {
                region = NULL;
                continue;
            }
            if (!region) region = &regions->items[duet_region_at(regions, x, y)];
            pores->spans[cell] = (uint8_t)(region->spans[0] | region->spans[1] << 1);
            DUET_TRY(list_walls_of(pores, x, y, &capacity, err));
        }
    }
    return DUET_OK;
}

duet_status duet_pores_find(const duet_geometry *geometry, duet_pores *out, duet_error *err) {
    *out = (duet_pores){.geometry = geometry};
    if (!(out->spans = duet_allocate(geometry->nx, geometry->ny, "the pores", err))) return DUET_E_MEMORY;
    duet_regions regions;
    DUET_TRY(duet_regions_find(geometry, &regions, err));
    const duet_status status = survey(out, &regions, err);
    duet_regions_free(&regions);
    return status;
}

void duet_pores_free(duet_pores *pores) {
    free(pores->spans);
    free(pores->walls);
    *pores = (duet_pores){0};
}
