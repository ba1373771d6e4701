/* Which solid each solid cell is a part of. */
#ifndef DUET_GEOMETRY_OWNERS_H
#define DUET_GEOMETRY_OWNERS_H

#include "geometry/geometry.h"

/* Gives each the index of a shape that covers it, or DUET_IMAGE_OWNER. An inert shape goes first, then one
 * with a condition of its own, and among equals the last. Counts the cells that close a thin plate in
 * `thin_cells`, which may be NULL. */
duet_status duet_find_owners(const duet_geometry *geometry, uint32_t *owners, size_t *thin_cells,
                             duet_error *err);

#endif
