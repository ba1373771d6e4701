/* Floods through the faces of cells. */
#ifndef DUET_CURVES_FLOOD_H
#define DUET_CURVES_FLOOD_H

#include "geometry/geometry.h"

typedef struct {
    size_t nx, ny;
    uint32_t *queue; /* with room for every cell */
    /* Says whether the flood takes a cell, and sees to it that it does so only once. */
    bool (*take)(void *context, size_t cell);
    void *context;
} duet_flood;

/* Both return how many cells they took. The first leaves those in the queue. */
size_t duet_flood_from(const duet_flood *flood, size_t cell);
size_t duet_flood_from_column(const duet_flood *flood, size_t x);

/* Returns how many there are. */
int duet_cells_beside(size_t nx, size_t ny, size_t cell, size_t beside[4]);

static inline size_t duet_column_at(size_t nx, duet_side_name side) { return side == DUET_LEFT ? 0 : nx - 1; }

#endif
