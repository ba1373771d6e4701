#include "properties/stream_grid.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    duet_stream_grid *grid;
    const duet_geometry *geometry;
    int32_t *nodes; /* where each two lines cross */
    bool *is_met;   /* the fixed islands, and then each other */
} builder;

static void place_lines(const builder *b, int axis) {
    const int64_t side = (int64_t)duet_cells_along(b->geometry, axis), count = b->grid->line_counts[axis];
    duet_stream_line *lines = b->grid->lines[axis], *last = &lines[count - 1];
    for (int64_t i = 0; i < count; i++) {
        lines[i].at = (int32_t)((2 * i + 1) * side / (2 * count));
        if (i > 0) lines[i].gaps[1] = lines[i - 1].gaps[0] = lines[i].at - lines[i - 1].at;
    }
    lines->gaps[1] = 2 * lines->at + 1;
    last->gaps[0] = (int32_t)(2 * (side - last->at) - 1);
    if (b->geometry->periodic[axis]) lines->gaps[1] = last->gaps[0] = (lines->gaps[1] + last->gaps[0]) / 2;
}

static int32_t *node_at(const builder *b, const int32_t lines[2]) {
    return &b->nodes[(size_t)lines[1] * (size_t)b->grid->line_counts[0] + (size_t)lines[0]];
}

static void list_cells(const builder *b) {
    duet_stream_grid *grid = b->grid;
    for (int32_t j = 0; j < grid->line_counts[1]; j++) {
        for (int32_t i = 0; i < grid->line_counts[0]; i++) {
            const size_t cell = (size_t)grid->lines[1][j].at * b->geometry->nx + (size_t)grid->lines[0][i].at;
            if (grid->islands->cells[cell].unknown != DUET_NO_ISLAND) continue;
            grid->cells[grid->cell_count] = (duet_stream_cell){.lines = {i, j}};
            *node_at(b, (const int32_t[]){i, j}) = grid->cell_count++;
        }
    }
}

/* The link from `cell` is blocked after so many steps. */
static int32_t add_wall(const builder *b, int32_t cell, int way, duet_wall_link last, int steps) {
    duet_stream_grid *grid = b->grid;
    const duet_stream_value value = duet_island_at(grid->islands, last.x + last.ex, last.y + last.ey);
    if (value.unknown == DUET_NO_ISLAND) return DUET_OPEN_END;
    const size_t beside = duet_geometry_index(b->geometry, last.x, last.y);
    const bool is_side = duet_geometry_index(b->geometry, last.x + last.ex, last.y + last.ey) == SIZE_MAX;
    duet_pore_wall at = is_side ? (duet_pore_wall){beside, way, 0.5, 1, .is_exact = true}
                                : *duet_pore_wall_at(grid->islands->pores, beside, way);
    at.distance += steps;
    b->is_met[value.unknown - DUET_FIXED_UNKNOWN] = true;
    grid->walls[grid->wall_count] = (duet_stream_wall){at, value, cell};
    return grid->cell_count + grid->wall_count++;
}

static int32_t follow_link(const builder *b, int32_t cell, int way) {
    const duet_stream_grid *grid = b->grid;
    const int axis = way / 2;
    int32_t lines[2] = {grid->cells[cell].lines[0], grid->cells[cell].lines[1]};
    duet_wall_link step = {grid->lines[0][lines[0]].at, grid->lines[1][lines[1]].at, duet_way_step(way, 0),
                           duet_way_step(way, 1)};
    for (int i = 0; i < grid->lines[axis][lines[axis]].gaps[way % 2];
         i++, step.x += step.ex, step.y += step.ey)
        if (duet_is_blocked(b->geometry, step.x + step.ex, step.y + step.ey))
            return add_wall(b, cell, way, step, i);
    lines[axis] =
        (lines[axis] + duet_way_step(way, axis) + grid->line_counts[axis]) % grid->line_counts[axis];
    return *node_at(b, lines);
}

/* One that passes so many periods along x for so many along y. The velocity is (d psi / dy, -d psi / dx). */
static void add_mode(const builder *b, double along_x, double along_y) {
    b->grid->modes[b->grid->mode_count++] = (duet_stream_mode){
        {-along_y, along_x}, {along_x / (double)b->geometry->ny, along_y / (double)b->geometry->nx}};
}

/* An island that winds round the period lets flow pass only along itself. */
static void list_modes(const builder *b) {
    const duet_islands *islands = b->grid->islands;
    if (islands->winding[0] || islands->winding[1])
        add_mode(b, islands->winding[0], islands->winding[1]);
    else
        for (int axis = 0; axis < 2; axis++)
            if (islands->axes >> axis & 1) add_mode(b, !axis, axis);
}

static void build(const builder *b) {
    duet_stream_grid *grid = b->grid;
    for (int axis = 0; axis < 2; axis++) place_lines(b, axis);
    list_cells(b);
    for (int32_t cell = 0; cell < grid->cell_count; cell++)
        for (int way = 0; way < DUET_WAYS; way++) grid->cells[cell].next[way] = follow_link(b, cell, way);
    list_modes(b);
    grid->meets_every_island = true;
    for (int i = 0; i <= grid->islands->count; i++) grid->meets_every_island &= b->is_met[i];
}

duet_status duet_stream_grid_build(const duet_islands *islands, int spacing, duet_stream_grid *out,
                                   duet_error *err) {
    const char *purpose = "the pores' grid";
    const duet_geometry *geometry = islands->pores->geometry;
    const size_t columns = geometry->nx / (size_t)spacing, rows = geometry->ny / (size_t)spacing;
    *out = (duet_stream_grid){islands,
                              spacing,
                              {(int)columns, (int)rows},
                              .lines = {duet_allocate(columns, sizeof **out->lines, purpose, err),
                                        duet_allocate(rows, sizeof **out->lines, purpose, err)},
                              .cells = duet_allocate(duet_size_min(columns * rows, geometry->fluid_cells),
                                                     sizeof *out->cells, purpose, err),
                              .walls = duet_allocate(islands->pores->wall_count + 2 * (columns + rows),
                                                     sizeof *out->walls, purpose, err)};
    const builder b = {out, geometry, duet_allocate(columns * rows, sizeof *b.nodes, purpose, err),
                       duet_allocate((size_t)islands->count + 1, sizeof *b.is_met, purpose, err)};
    const bool has_all = out->lines[0] && out->lines[1] && out->cells && out->walls && b.nodes && b.is_met;
    if (has_all) build(&b);
    free(b.nodes);
    free(b.is_met);
    return has_all ? DUET_OK : DUET_E_MEMORY;
}

void duet_stream_grid_free(duet_stream_grid *grid) {
    for (int axis = 0; axis < 2; axis++) free(grid->lines[axis]);
    free(grid->cells);
    free(grid->walls);
    *grid = (duet_stream_grid){0};
}
