/* The size of the lattice, and where the image's pixels lie on it: crop, refine, mirror, pad. */
#ifndef DUET_GEOMETRY_LAYOUT_H
#define DUET_GEOMETRY_LAYOUT_H

#include "geometry/geometry.h"

/* Sets all but the cells. `image_size` is NULL without an image. */
duet_status duet_layout_plan(const duet_case *spec, const size_t image_size[2], duet_geometry *geometry,
                             duet_error *err);

/* The image's column under a column of cells (axis 0), or its row from the top under a row of cells (axis 1).
 * Padding gets the nearest one. */
size_t duet_layout_pixel(const duet_geometry *geometry, int axis, size_t cell);

#endif
