/* The grid of a stream function, on some or all of the rows and columns of cells. Its nodes are the centres
 * of the cells that carry flow where those cross, and then the points where their links meet walls. */
#ifndef DUET_PROPERTIES_STREAM_GRID_H
#define DUET_PROPERTIES_STREAM_GRID_H

#include "properties/islands.h"

enum { DUET_OPEN_END = -1 };

/* A column or a row. */
typedef struct {
    int32_t at;
    int32_t gaps[2]; /* to the next one and the one before, or to its own mirror image in a side */
} duet_stream_line;

typedef struct {
    int32_t lines[2];
    int32_t next[DUET_WAYS]; /* a node, or DUET_OPEN_END */
} duet_stream_cell;

typedef struct {
    duet_pore_wall at;
    duet_stream_value value;
    int32_t cell; /* the node */
} duet_stream_wall;

/* A way for flow to pass the sample. */
typedef struct {
    double jumps[2];
    double velocity[2]; /* the mean, over pores and solids */
} duet_stream_mode;

typedef struct {
    const duet_islands *islands;
    int spacing, line_counts[2], cell_count, wall_count, mode_count;
    duet_stream_line *lines[2];
    duet_stream_cell *cells;
    duet_stream_wall *walls;
    duet_stream_mode modes[2];
    bool meets_every_island;
} duet_stream_grid;

/* Lines are about `spacing` cells apart, which must not exceed a side. Release *out whatever the status. */
duet_status duet_stream_grid_build(const duet_islands *islands, int spacing, duet_stream_grid *out,
                                   duet_error *err);
void duet_stream_grid_free(duet_stream_grid *grid);

static inline int32_t duet_cell_unknown(const duet_stream_grid *grid, int32_t cell) {
    return grid->islands->count + cell;
}

/* A link, as the cell at one end sees it. At an open end it leads to the cell's own mirror image. */
typedef struct {
    int32_t node;
    duet_stream_value value;
    double length;
} duet_stream_link;

static inline duet_stream_link duet_stream_link_from(const duet_stream_grid *grid, int32_t cell, int way) {
    const int axis = way / 2;
    const int32_t next = grid->cells[cell].next[way], line = grid->cells[cell].lines[axis];
    if (next >= grid->cell_count) {
        const duet_stream_wall *wall = &grid->walls[next - grid->cell_count];
        return (duet_stream_link){next, wall->value, wall->at.distance};
    }
    const int32_t node = next == DUET_OPEN_END ? cell : next;
    duet_stream_link link = {
        node, {.unknown = duet_cell_unknown(grid, node)}, grid->lines[axis][line].gaps[way % 2]};
    if (next != DUET_OPEN_END && line == (way % 2 ? 0 : grid->line_counts[axis] - 1))
        link.value.jumps[axis] = duet_way_step(way, axis);
    return link;
}

/* Of the strip that a link stands for. */
static inline double duet_stream_breadth(const duet_stream_grid *grid, int32_t cell, int way) {
    const int across = !(way / 2);
    const int32_t *gaps = grid->lines[across][grid->cells[cell].lines[across]].gaps;
    return (gaps[0] + gaps[1]) / 2.0;
}

/* From the middle of a cell's link along an axis to that of the other. */
static inline double duet_stream_width(const duet_stream_grid *grid, int32_t cell, int axis) {
    return (duet_stream_link_from(grid, cell, 2 * axis).length +
            duet_stream_link_from(grid, cell, 2 * axis + 1).length) /
           2;
}

static inline double duet_stream_jump(duet_stream_value value, const duet_stream_mode *mode) {
    return value.jumps[0] * mode->jumps[0] + value.jumps[1] * mode->jumps[1];
}

#endif
