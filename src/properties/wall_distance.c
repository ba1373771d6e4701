/* Cells hand on the way to their nearest wall, as in Danielsson (1980), Comput. Graph. Image Process. 14,
 * 227. */
#include "properties/wall_distance.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static const float FAR_AWAY = 1e15F;

typedef struct {
    float x, y;
} offset;

static float squared(offset way) { return way.x * way.x + way.y * way.y; }

static bool take_if_nearer(offset *held, offset offered) {
    const bool is_nearer = squared(offered) < squared(*held) * (1 - 1e-6F);
    if (is_nearer) *held = offered;
    return is_nearer;
}

static bool take_from(const duet_geometry *geometry, offset *ways, int64_t x, int64_t y, int dx, int dy) {
    const size_t other = duet_geometry_index(geometry, x + dx, y + dy);
    if (other == SIZE_MAX || geometry->solid[other]) return false;
    return take_if_nearer(&ways[(size_t)y * geometry->nx + (size_t)x],
                          (offset){ways[other].x + (float)dx, ways[other].y + (float)dy});
}

/* Upwards if `step` is 1, and downwards if it is -1. Returns whether anything changed. */
static bool sweep(const duet_geometry *geometry, offset *ways, int step) {
    const int64_t nx = (int64_t)geometry->nx, ny = (int64_t)geometry->ny;
    bool changed = false;
    for (int64_t y = step > 0 ? 0 : ny - 1; y >= 0 && y < ny; y += step) {
        const uint8_t *solid = geometry->solid + y * nx;
        for (int64_t x = 0; x < nx; x++) {
            if (solid[x]) continue;
            for (int dx = -1; dx <= 1; dx++) changed |= take_from(geometry, ways, x, y, dx, -step);
            changed |= take_from(geometry, ways, x, y, -1, 0);
        }
        for (int64_t x = nx - 1; x >= 0; x--)
            if (!solid[x]) changed |= take_from(geometry, ways, x, y, 1, 0);
    }
    return changed;
}

static void spread(const duet_pores *pores, offset *ways) {
    const duet_geometry *geometry = pores->geometry;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        ways[cell].x = geometry->solid[cell] ? 0 : FAR_AWAY;
    for (const duet_pore_wall *wall = pores->walls; wall != pores->walls + pores->wall_count; wall++)
        take_if_nearer(&ways[wall->cell], (offset){(float)(wall->distance * duet_way_step(wall->way, 0)),
                                                   (float)(wall->distance * duet_way_step(wall->way, 1))});
    for (bool again = true; again;) {
        again = sweep(geometry, ways, 1);
        again = (sweep(geometry, ways, -1) || again) && geometry->periodic[0];
    }
}

float *duet_wall_distances(const duet_pores *pores, duet_error *err) {
    const char *purpose = "the distances to walls";
    const size_t count = pores->geometry->nx * pores->geometry->ny;
    offset *ways = duet_allocate(count, sizeof *ways, purpose, err);
    float *distances = ways ? duet_allocate(count, sizeof *distances, purpose, err) : NULL;
    if (distances) spread(pores, ways);
    for (size_t cell = 0; distances && cell < count; cell++) distances[cell] = sqrtf(squared(ways[cell]));
    free(ways);
    return distances;
}
