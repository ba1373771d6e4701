#include "kernels/cuda/plan.h"

#include "base/memory.h"
#include "kernels/cuda/kernels.h"

#include <math.h>
#include <stdlib.h>

enum {
    MARCH_MIN_CELLS = 512 * 512,    /* fewer do not give every multiprocessor its warps */
    MARCH_MIN_SIDE = 2 * DUET_WARP, /* the march kernel wraps round the lattice at most once */
    TALLEST_BAND = 128,
    SMALL_TILE_SIDE = 16
};

typedef enum { TILE_SOLID, TILE_PLAIN, TILE_SPECIAL } tile_class;

/* The lattice, cut into what one tile yields. */
typedef struct {
    const duet_lattice *lattice;
    int halo;
    size_t width, height, columns, rows;
    uint8_t *classes;
} tile_grid;

static void mark_special(const tile_grid *grid, int x, int y) {
    const duet_lattice *lattice = grid->lattice;
    const int nx = (int)lattice->nx, ny = (int)lattice->ny;
    for (int j = y - grid->halo; j <= y + grid->halo; j++) {
        if (!lattice->periodic[1] && (j < 0 || j >= ny)) continue;
        uint8_t *row = grid->classes + (size_t)duet_wrap(j, ny) / grid->height * grid->columns;
        for (int i = x - grid->halo; i <= x + grid->halo; i++) {
            if (!lattice->periodic[0] && (i < 0 || i >= nx)) continue;
            uint8_t *tile = row + (size_t)duet_wrap(i, nx) / grid->width;
            if (*tile == TILE_PLAIN) *tile = TILE_SPECIAL;
        }
    }
}

static void classify(const tile_grid *grid) {
    const duet_lattice *lattice = grid->lattice;
    for (size_t y = 0; y < lattice->ny; y++) {
        const int32_t *roles = lattice->roles + y * lattice->nx;
        uint8_t *row = grid->classes + y / grid->height * grid->columns;
        for (size_t column = 0; column < grid->columns; column++) {
            const size_t end = duet_size_min((column + 1) * grid->width, lattice->nx);
            for (size_t x = column * grid->width; x < end && row[column] == TILE_SOLID; x++)
                if (roles[x] != DUET_ROLE_SOLID) row[column] = TILE_PLAIN;
        }
    }
    for (size_t cell = 0; lattice->special_count && cell < lattice->nx * lattice->ny; cell++)
        if (lattice->roles[cell] >= 0)
            mark_special(grid, (int)(cell % lattice->nx), (int)(cell / lattice->nx));
}

static duet_status add_rect(duet_rect_list *list, const tile_grid *grid, size_t column, size_t row,
                            size_t end_row, duet_error *err) {
    duet_rect *items = duet_grow(list->items, list->count, &list->capacity, sizeof *items, err);
    if (!items) return DUET_E_MEMORY;
    const size_t x = column * grid->width, y = row * grid->height;
    list->items = items;
    items[list->count++] =
        (duet_rect){(int32_t)x, (int32_t)y, (int32_t)duet_size_min(grid->width, grid->lattice->nx - x),
                    (int32_t)(duet_size_min(end_row * grid->height, grid->lattice->ny) - y)};
    return DUET_OK;
}

/* Joins a column's plain tiles into runs. A solid gap ends a run only if it is longer than a fresh start. */
static duet_status add_column(const tile_grid *grid, size_t column, size_t row, size_t end_row, bool marches,
                              duet_cuda_plan *plan, duet_error *err) {
    const uint8_t *classes = grid->classes + column;
    while (row < end_row) {
        const tile_class first = classes[row * grid->columns];
        size_t end = row + 1;
        if (first == TILE_PLAIN && marches) {
            for (size_t next = end; next < end_row && (next - end) * grid->height <= 2 * (size_t)grid->halo;
                 next++) {
                if (classes[next * grid->columns] == TILE_SPECIAL) break;
                if (classes[next * grid->columns] == TILE_PLAIN) end = next + 1;
            }
            DUET_TRY(add_rect(&plan->march, grid, column, row, end, err));
        } else if (first != TILE_SOLID) {
            DUET_TRY(add_rect(&plan->tiles, grid, column, row, end, err));
        }
        row = end;
    }
    return DUET_OK;
}

/* In tiles. Tall bands repeat fewer halo rows; among those, take the one that fills whole waves of warps. */
static size_t band_height(const tile_grid *grid, size_t resident_warps) {
    const size_t fewest_bands = duet_divide_up(grid->lattice->ny, TALLEST_BAND);
    const size_t waves = duet_divide_up(fewest_bands * grid->columns, resident_warps);
    return duet_divide_up(grid->rows, duet_size_max(waves * resident_warps / grid->columns, 1));
}

/* Small tiles finish soonest while each has a multiprocessor to itself; large ones repeat less halo. */
static void choose_tiles(const duet_lattice *lattice, duet_cuda_limits limits, int depth,
                         duet_cuda_plan *plan) {
    const int small_depth = depth ? depth : 5, yield = SMALL_TILE_SIDE - 2 * (small_depth - 1);
    const bool small = yield >= SMALL_TILE_SIDE / 2 && duet_divide_up(lattice->nx, (size_t)yield) *
                                                               duet_divide_up(lattice->ny, (size_t)yield) <=
                                                           2 * (size_t)limits.multiprocessors;
    plan->depth = small ? small_depth : depth ? depth : 4;
    plan->tile_height = small ? SMALL_TILE_SIDE : (int)sqrt(limits.tile_threads);
    plan->tile_width = small ? SMALL_TILE_SIDE : limits.tile_threads / plan->tile_height;
}

duet_status duet_cuda_plan_build(const duet_lattice *lattice, duet_cuda_limits limits, int depth,
                                 duet_cuda_plan *plan, duet_error *err) {
    *plan = (duet_cuda_plan){
        .depth = limits.march_depth, .tile_width = DUET_WARP, .tile_height = limits.tile_threads / DUET_WARP};
    const bool marches = limits.march_depth && (depth == 0 || depth == limits.march_depth) &&
                         lattice->nx * lattice->ny >= MARCH_MIN_CELLS &&
                         duet_size_min(lattice->nx, lattice->ny) >= MARCH_MIN_SIDE;
    if (!marches) choose_tiles(lattice, limits, depth, plan);
    if (plan->depth == 1) return DUET_OK;

    tile_grid grid = {.lattice = lattice, .halo = plan->depth - 1};
    grid.width = (size_t)(plan->tile_width - 2 * grid.halo);
    grid.height = (size_t)(plan->tile_height - 2 * grid.halo);
    grid.columns = duet_divide_up(lattice->nx, grid.width);
    grid.rows = duet_divide_up(lattice->ny, grid.height);
    grid.classes = duet_allocate(grid.columns, grid.rows, "the tile classes", err);
    if (!grid.classes) return DUET_E_MEMORY;
    classify(&grid);

    /* Band by band, so that neighbours run together and find each other's halo in the cache. */
    const size_t band = marches ? band_height(&grid, (size_t)limits.march_warps) : 1;
    duet_status status = DUET_OK;
    for (size_t row = 0; row < grid.rows && status == DUET_OK; row += band)
        for (size_t column = 0; column < grid.columns && status == DUET_OK; column++)
            status = add_column(&grid, column, row, duet_size_min(row + band, grid.rows), marches, plan, err);
    free(grid.classes);
    return status;
}

void duet_cuda_plan_free(duet_cuda_plan *plan) {
    free(plan->march.items);
    free(plan->tiles.items);
    *plan = (duet_cuda_plan){0};
}
