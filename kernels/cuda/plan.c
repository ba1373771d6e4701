#include "kernels/cuda/plan.h"

#include "base/memory.h"
#include "kernels/slab.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MARCH_MIN_CELLS = 416 * 416, /* below this, tiles are faster on so many multiprocessors: */
    MARCH_MULTIPROCESSORS = 132,
    COUPLED_MARCH_MIN_CELLS = 336 * 336,
    MARCH_MIN_SIDE = 4 * DUET_WARP, /* the march kernel wraps round the lattice at most once */
    DEEP_MARCH_MIN_CELLS = 2500 * 2500,
    TALLEST_BAND = 192,
    FEW_WAVES = 2,
    MARCH_PIECE = 2, /* keeps rects on whole lanes */
    NARROW_YIELD = 8,
    SHORTEST_SPANNING_TILE = 2 * DUET_CUDA_MAX_DEPTH
};

/* In rising order of what a piece needs. */
typedef enum { PIECE_SOLID, PIECE_PLAIN, PIECE_SPECIAL } piece_class;

/* The lattice's rows, cut into pieces. A special cell makes every piece within the halo special. */
typedef struct {
    const duet_lattice *lattice;
    duet_cuda_plan *plan;
    size_t halo, width, columns;
    duet_interval rows; /* those that go into bands */
    uint8_t *classes;
    uint8_t *band_classes; /* the highest in each column of the band at hand */
} piece_grid;

/* The cells along an axis that a tile finishes. */
static int tile_yield(const duet_cuda_plan *plan, int axis) {
    return (axis ? plan->tile_height : plan->tile_width) - 2 * plan->tile_halo[axis];
}

static void mark_special(const piece_grid *grid, int x, int y) {
    const duet_lattice *lattice = grid->lattice;
    const int nx = (int)lattice->nx, ny = (int)lattice->ny, halo = (int)grid->halo;
    for (int j = y - halo; j <= y + halo; j++) {
        if (!lattice->periodic[1] && (j < 0 || j >= ny)) continue;
        uint8_t *row = grid->classes + (size_t)duet_wrap(j, ny) * grid->columns;
        for (int i = x - halo; i <= x + halo; i++)
            if (lattice->periodic[0] || (i >= 0 && i < nx))
                row[duet_wrap(i, nx) / MARCH_PIECE] = PIECE_SPECIAL;
    }
}

/* Without a march kernel, all fluid counts as special: it goes to the tiles. */
static void classify(const piece_grid *grid) {
    const duet_lattice *lattice = grid->lattice;
    const bool marches = grid->plan->kernel.depth != 0;
    for (size_t y = 0; y < lattice->ny; y++) {
        const int32_t *roles = lattice->roles + y * lattice->nx;
        for (size_t column = 0, x = 0; column < grid->columns; column++) {
            uint8_t *piece = &grid->classes[y * grid->columns + column];
            for (const size_t end = duet_size_min(x + grid->width, lattice->nx); x < end; x++) {
                if (roles[x] != DUET_ROLE_SOLID && *piece == PIECE_SOLID)
                    *piece = marches ? PIECE_PLAIN : PIECE_SPECIAL;
                if (duet_is_rare_role(roles[x]) && marches) mark_special(grid, (int)x, (int)y);
            }
        }
    }
}

/* Adds an area as rects of at most the given size. */
static duet_status add_rects(duet_rect_list *list, duet_rect area, int widest, int tallest, duet_error *err) {
    for (int y = 0; y < area.height; y += tallest) {
        for (int x = 0; x < area.width; x += widest) {
            duet_rect *items = duet_grow(list->items, list->count, &list->capacity, sizeof *items, err);
            if (!items) return DUET_E_MEMORY;
            list->items = items;
            items[list->count++] =
                (duet_rect){area.x + x, area.y + y, area.width - x < widest ? area.width - x : widest,
                            area.height - y < tallest ? area.height - y : tallest};
        }
    }
    return DUET_OK;
}

/* With its halo, the most cells along an axis that a part of a run takes. */
static int extent_of(const piece_grid *grid, duet_span run, int part, int axis) {
    const duet_lattice *lattice = grid->lattice;
    if (part < run.count) return part + 2 * (int)grid->halo;
    return duet_with_halo(run, (int)grid->halo, (int)(axis ? lattice->ny : lattice->nx),
                          lattice->periodic[axis])
        .count;
}

/* Beside a march, special cells lie in thin runs along the sides. Each gets the shape of tile that it takes
 * the fewest of. */
static duet_status add_tiles(const piece_grid *grid, duet_rect run, duet_error *err) {
    duet_cuda_plan *plan = grid->plan;
    const duet_span across = {run.x, run.width}, up = {run.y, run.height};
    int best[2] = {tile_yield(plan, 0), tile_yield(plan, 1)}, fewest = INT_MAX;
    for (int columns = 1; plan->kernel.depth && columns <= run.width; columns++) {
        const int width = (run.width + columns - 1) / columns,
                  rows = plan->tile_width * plan->tile_height / extent_of(grid, across, width, 0),
                  height =
                      rows >= extent_of(grid, up, run.height, 1) ? run.height : rows - 2 * (int)grid->halo;
        if (height < 1 || columns * ((run.height + height - 1) / height) >= fewest) continue;
        fewest = columns * ((run.height + height - 1) / height);
        best[0] = width;
        best[1] = height;
    }
    return add_rects(&plan->tiles, run, best[0], best[1], err);
}

static piece_class class_across(const piece_grid *grid, size_t column, size_t end_column, size_t y) {
    uint8_t highest = PIECE_SOLID;
    for (const uint8_t *row = grid->classes + y * grid->columns; column < end_column; column++)
        if (row[column] > highest) highest = row[column];
    return highest;
}

/* Joins a strip's rows into runs of one class. A solid gap ends a run only if it outweighs a fresh start. */
static duet_status add_strip(const piece_grid *grid, size_t column, size_t end_column, size_t y, size_t top,
                             duet_error *err) {
    duet_cuda_plan *plan = grid->plan;
    const size_t x = column * grid->width, right = duet_size_min(end_column * grid->width, grid->lattice->nx);

    for (size_t end; y < top; y = end) {
        const piece_class first = class_across(grid, column, end_column, y);
        end = y + 1;
        for (size_t next = end;
             first != PIECE_SOLID && next < top && next - end <= (first == PIECE_PLAIN ? 6 : 2) * grid->halo;
             next++) {
            const piece_class here = class_across(grid, column, end_column, next);
            if (here == first)
                end = next + 1;
            else if (here != PIECE_SOLID)
                break;
        }
        if (plan->tile_halo[1] == 0 &&
            first != PIECE_SOLID) { /* a tile that spans the rows must own them all */
            y = 0;
            end = top;
        }
        const duet_rect run = {(int32_t)x, (int32_t)y, (int32_t)(right - x), (int32_t)(end - y)};
        if (first == PIECE_PLAIN) DUET_TRY(add_rects(&plan->march, run, run.width, run.height, err));
        if (first == PIECE_SPECIAL) DUET_TRY(add_tiles(grid, run, err));
    }
    return DUET_OK;
}

/* A strip ends where special columns begin or end, so an inlet costs only its own few columns. */
static duet_status add_band(const piece_grid *grid, size_t y, size_t top, duet_error *err) {
    uint8_t *highest = grid->band_classes;
    memset(highest, PIECE_SOLID, grid->columns);
    for (const uint8_t *row = grid->classes + y * grid->columns; row != grid->classes + top * grid->columns;
         row += grid->columns)
        for (size_t column = 0; column < grid->columns; column++)
            highest[column] = row[column] > highest[column] ? row[column] : highest[column];
    const size_t most_columns = duet_size_max((size_t)grid->plan->kernel.width / grid->width, 1);
    for (size_t column = 0, end; column < grid->columns; column = end) {
        end = column + 1;
        if (highest[column] == PIECE_SOLID) continue;
        while (end < grid->columns && end - column < most_columns &&
               (highest[end] == PIECE_SPECIAL) == (highest[column] == PIECE_SPECIAL))
            end++;
        DUET_TRY(add_strip(grid, column, end, y, top, err));
    }
    return DUET_OK;
}

/* Band by band, so that neighbours run together and find each other's halo in the cache. */
static duet_status add_bands(const piece_grid *grid, size_t height, duet_error *err) {
    grid->plan->march.count = grid->plan->tiles.count = 0;
    const size_t top = grid->rows.first + grid->rows.count;
    for (size_t y = grid->rows.first; y < top; y += height)
        DUET_TRY(add_band(grid, y, duet_size_min(y + height, top), err));
    return DUET_OK;
}

static duet_status add_edges(const piece_grid *grid, const duet_interval *edges, duet_error *err) {
    duet_cuda_plan *plan = grid->plan;
    for (int side = 0; side < 2; side++)
        DUET_TRY(add_band(grid, edges[side].first, edges[side].first + edges[side].count, err));
    plan->edge_march = plan->march;
    plan->edge_tiles = plan->tiles;
    plan->march = plan->tiles = (duet_rect_list){0};
    return DUET_OK;
}

static int tallest_first(const void *a, const void *b) {
    const duet_rect *left = a, *right = b;
    return left->height != right->height ? right->height - left->height
           : left->y != right->y         ? left->y - right->y
                                         : left->x - right->x;
}

/* Sorts the march list, and returns the rows that the busiest block then takes: a block that is done gets the
 * next rect, which with sorted rects is much like dealing them out to and fro. */
static size_t sort_and_time(const piece_grid *grid, size_t resident) {
    const duet_rect_list *list = &grid->plan->march;
    if (list->count) qsort(list->items, list->count, sizeof *list->items, tallest_first);
    size_t busiest = 0;
    for (size_t seat = 0; seat < resident; seat++) {
        size_t rows = 0;
        for (size_t wave = 0; wave * resident < list->count; wave++) {
            const size_t item = wave * resident + (wave % 2 ? resident - 1 - seat : seat);
            if (item < list->count) rows += (size_t)list->items[item].height + 2 * grid->halo;
        }
        busiest = duet_size_max(busiest, rows);
    }
    return busiest;
}

/* Tall bands repeat fewer halo rows, but a last wave of blocks that is half empty wastes more. With few
 * waves, the best height depends on where the solids are, so several are tried. */
static duet_status fill_waves(const piece_grid *grid, size_t resident, duet_error *err) {
    const size_t ny = grid->rows.count,
                 strips = 1 + (grid->lattice->nx - 1) / (size_t)grid->plan->kernel.width;
    const size_t waves = duet_divide_up(duet_divide_up(ny, TALLEST_BAND) * strips, resident);
    const size_t bands = duet_size_max(waves * resident / strips, 1);
    size_t best = duet_divide_up(ny, bands), best_time = SIZE_MAX;
    if (waves > FEW_WAVES) return add_bands(grid, best, err);
    for (size_t count = bands - bands / 8; count <= 2 * bands;
         count += count < bands ? duet_divide_up(bands - count, 2) : duet_divide_up(bands, 10)) {
        DUET_TRY(add_bands(grid, duet_divide_up(ny, count), err));
        const size_t time = sort_and_time(grid, resident);
        if (time >= best_time) continue;
        best = duet_divide_up(ny, count);
        best_time = time;
    }
    DUET_TRY(add_bands(grid, best, err));
    sort_and_time(grid, resident);
    return DUET_OK;
}

/* Takes the depth that was asked for, or else the one that comes to about so many levels. */
static void set_depth(const duet_lattice *lattice, int asked, size_t levels, duet_cuda_plan *plan) {
    const size_t radius = (size_t)duet_stencil_radius(lattice->variant);
    plan->depth = (int)duet_size_min(asked ? (size_t)asked : levels / radius, DUET_CUDA_MAX_DEPTH / radius);
    plan->halo = plan->depth * (int)radius - 1;
}

static void choose_march(const duet_lattice *lattice, duet_cuda_limits limits, int depth,
                         duet_cuda_plan *plan) {
    const size_t cells = lattice->nx * lattice->ny;
    const bool is_coupled =
        duet_stepped_count(lattice->variant) == DUET_POPULATIONS && !duet_has_two_fluids(lattice->variant);
    const size_t fewest = (is_coupled ? COUPLED_MARCH_MIN_CELLS : MARCH_MIN_CELLS) *
                          (size_t)limits.multiprocessors / MARCH_MULTIPROCESSORS;
    if (cells < fewest || duet_size_min(lattice->nx, lattice->ny) < MARCH_MIN_SIDE) return;
    for (int i = 0; i < DUET_MARCHES; i++) {
        const duet_cuda_march kernel = limits.marches[i];
        if (kernel.blocks && lattice->nx >= (size_t)kernel.threads &&
            (depth ? depth == kernel.depth : i == 0 || cells >= DEEP_MARCH_MIN_CELLS))
            plan->kernel = kernel;
    }
    if (!plan->kernel.depth) return;
    plan->depth = plan->kernel.depth;
    plan->halo = plan->tile_halo[0] = plan->tile_halo[1] =
        plan->depth * duet_stencil_radius(lattice->variant) - 1;
    plan->tile_width = NARROW_YIELD + 2 * plan->halo;
    plan->tile_height = limits.tile_threads / plan->tile_width;
}

/* Small tiles finish soonest while each has a multiprocessor to itself; large ones repeat less halo. */
static void choose_square_tiles(const duet_lattice *lattice, duet_cuda_limits limits, int depth,
                                duet_cuda_plan *plan) {
    const size_t small_tiles =
        duet_divide_up(lattice->nx, NARROW_YIELD) * duet_divide_up(lattice->ny, NARROW_YIELD);
    const size_t multiprocessors = (size_t)limits.multiprocessors;
    set_depth(lattice, depth,
              small_tiles <= multiprocessors       ? 6
              : small_tiles <= 2 * multiprocessors ? 5
                                                   : 4,
              plan);
    const int small = NARROW_YIELD + 2 * plan->halo, large = (int)sqrt(limits.tile_threads);
    const bool is_small = small_tiles <= 2 * multiprocessors && small <= large;
    plan->tile_halo[0] = plan->tile_halo[1] = plan->halo;
    plan->tile_height = is_small ? small : large;
    plan->tile_width = is_small ? small : limits.tile_threads / large;
}

/* Tiles that span a thin lattice need no halo across it. They are as short as gives each multiprocessor one,
 * and as deep as leaves their halo a quarter of the longest. */
static void choose_spanning_tiles(const duet_lattice *lattice, duet_cuda_limits limits, int depth,
                                  duet_cuda_plan *plan) {
    const int axis = lattice->nx > lattice->ny ? 0 : 1;
    const size_t along = axis ? lattice->ny : lattice->nx, across = axis ? lattice->nx : lattice->ny;
    const size_t longest = (size_t)limits.tile_threads / across;
    const size_t share = duet_size_max(duet_divide_up(along, (size_t)limits.multiprocessors), 2);
    const size_t fitting = duet_size_max(longest / 8, share < longest ? (longest - share) / 2 : 0);
    set_depth(lattice, depth, duet_size_max(fitting, 3) + 1, plan);
    plan->tile_halo[axis] = plan->halo;
    const size_t length = duet_size_min(share + 2 * (size_t)plan->tile_halo[axis], longest);
    plan->tile_width = (int)(axis ? across : length);
    plan->tile_height = (int)(axis ? length : across);
}

static void choose_tiles(const duet_lattice *lattice, duet_cuda_limits limits, int depth,
                         duet_cuda_plan *plan) {
    const bool thin =
        duet_size_min(lattice->nx, lattice->ny) * SHORTEST_SPANNING_TILE <= (size_t)limits.tile_threads;
    const bool would_span_halos = duet_is_slab(lattice) && lattice->nx > lattice->ny;
    (thin && !would_span_halos ? choose_spanning_tiles : choose_square_tiles)(lattice, limits, depth, plan);
}

duet_cuda_plan duet_cuda_plan_outline(const duet_lattice *lattice, duet_cuda_limits limits, int depth) {
    duet_cuda_plan plan = {0};
    choose_march(lattice, limits, depth, &plan);
    if (plan.kernel.depth == 0) choose_tiles(lattice, limits, depth, &plan);
    return plan;
}

duet_status duet_cuda_plan_build(const duet_lattice *lattice, duet_cuda_limits limits, int depth,
                                 duet_cuda_plan *plan, duet_error *err) {
    *plan = duet_cuda_plan_outline(lattice, limits, depth);
    const bool marches = plan->kernel.depth != 0;
    if (plan->depth == 1) return DUET_OK;

    const duet_slab_parts parts = duet_slab_parts_of(lattice);
    piece_grid grid = {.lattice = lattice, .plan = plan, .halo = (size_t)plan->halo, .rows = parts.interior};
    grid.width = marches ? MARCH_PIECE : (size_t)tile_yield(plan, 0);
    grid.columns = duet_divide_up(lattice->nx, grid.width);
    grid.classes = duet_allocate(grid.columns, lattice->ny + 1, "the plan of a pass", err);
    if (!grid.classes) return DUET_E_MEMORY;
    grid.band_classes = grid.classes + grid.columns * lattice->ny;
    classify(&grid);
    duet_status status = add_edges(&grid, parts.edges, err);
    if (status == DUET_OK && grid.rows.count > 0)
        status = marches
                     ? fill_waves(&grid, (size_t)limits.multiprocessors * (size_t)plan->kernel.blocks, err)
                     : add_bands(&grid, (size_t)tile_yield(plan, 1), err);
    free(grid.classes);
    return status;
}

void duet_cuda_plan_free(duet_cuda_plan *plan) {
    free(plan->march.items);
    free(plan->tiles.items);
    free(plan->edge_march.items);
    free(plan->edge_tiles.items);
    *plan = (duet_cuda_plan){0};
}
