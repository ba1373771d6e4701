/* The connected bodies of fluid. Cells connect through faces, and across periodic sides. */
#ifndef DUET_GEOMETRY_REGIONS_H
#define DUET_GEOMETRY_REGIONS_H

#include "geometry/geometry.h"

typedef struct {
    size_t cells;
    size_t from[2], to[2]; /* bounding box; `to` is one past the last cell */
    bool spans[2];         /* touches both sides along the axis; if that is periodic, winds round it */
} duet_region;

typedef struct {
    duet_region *items; /* in the order of their first cells */
    size_t count;
    bool percolates[2]; /* some region spans the axis, and not by way of the padding alone */
    struct duet_region_runs *runs;
} duet_regions;

duet_status duet_regions_find(const duet_geometry *geometry, duet_regions *out, duet_error *err);
void duet_regions_free(duet_regions *regions);

/* The index of the region that holds a fluid cell. */
size_t duet_region_at(const duet_regions *regions, size_t x, size_t y);

#endif
