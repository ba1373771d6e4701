/* Which cells are solid. Every grid here has x fastest and row 0 at the bottom. */
#ifndef DUET_GEOMETRY_GEOMETRY_H
#define DUET_GEOMETRY_GEOMETRY_H

#include "case/case.h"

enum { DUET_CELL_FLUID, DUET_CELL_IMAGE_SOLID, DUET_CELL_SHAPE_SOLID };

/* How the geometry's image lies on the sample. Without an image, only `refine` is set, to 1. */
typedef struct {
    size_t image_size[2];
    size_t crop_from[2], crop_size[2]; /* in pixels, from the top left */
    size_t refine;
} duet_placement;

typedef struct {
    const duet_case *spec;
    size_t nx, ny; /* padding included */
    double dx;
    bool periodic[2];
    uint8_t *solid; /* a DUET_CELL_ value each; a shape covers the cells whose centres it holds */
    size_t sample_from[2], sample_to[2]; /* the cells inside the padding; `to` is one past the last */
    size_t fluid_cells;
    double porosity; /* the fluid share of the sample's cells */
    struct duet_shape_index *shape_index;
    struct duet_contour *contour; /* of the image; NULL without one */
    duet_placement placement;
    const uint32_t *owners; /* of walls that move, whose contour then lies on the cells: see level_set.h */
} duet_geometry;

enum { DUET_IMAGE_OWNER = INT32_MAX };

/* Lets a caller refuse the lattice's size before any cell is made. `check` may be NULL. */
typedef struct {
    duet_status (*check)(const duet_case *spec, const void *context, size_t nx, size_t ny, duet_error *err);
    const void *context;
} duet_size_check;

static inline size_t duet_cells_along(const duet_geometry *geometry, int axis) {
    return axis ? geometry->ny : geometry->nx;
}

/* The case must outlive the geometry. Refuses a lattice with no fluid. */
duet_status duet_geometry_build(const duet_case *spec, duet_size_check size, duet_geometry *out,
                                duet_notes *notes, duet_error *err);
void duet_geometry_free(duet_geometry *geometry);

/* Sets `fluid_cells` and `porosity`. */
void duet_measure_fluid(duet_geometry *geometry);

/* The rare part of duet_geometry_index. */
size_t duet_geometry_index_beyond(const duet_geometry *geometry, int64_t x, int64_t y);

/* The index of the cell at (x, y), wrapped round periodic sides; SIZE_MAX past the other sides. */
static inline size_t duet_geometry_index(const duet_geometry *geometry, int64_t x, int64_t y) {
    const bool inside = (size_t)x < geometry->nx && (size_t)y < geometry->ny;
    return inside ? (size_t)y * geometry->nx + (size_t)x : duet_geometry_index_beyond(geometry, x, y);
}

/* The same, for the cell at an offset from another. */
static inline size_t duet_geometry_neighbour(const duet_geometry *geometry, size_t cell, int dx, int dy) {
    return duet_geometry_index(geometry, (int64_t)(cell % geometry->nx) + dx,
                               (int64_t)(cell / geometry->nx) + dy);
}

/* What that cell is; DUET_CELL_BEYOND if there is none. */
enum { DUET_CELL_BEYOND = -1 };
int duet_geometry_cell(const duet_geometry *geometry, int64_t x, int64_t y);

/* What a wall belongs to, if not to one of the case's shapes. */
#define DUET_ON_IMAGE (SIZE_MAX - 1)
#define DUET_ON_SIDE SIZE_MAX

typedef struct {
    size_t shape;     /* index among the case's shapes, or one of the two above */
    double fraction;  /* of the link, from the fluid cell's centre to the surface, in [0, 1] */
    double at[2];     /* that point, in the case's units, beside the shape as the case places it */
    double normal[2]; /* unit, into the fluid */
    bool is_seal; /* no surface is there: the link passes between two solid cells that touch at a corner */
    double curvature; /* per cell; positive where the solid bulges */
} duet_crossing;

/* Where the link from fluid cell (x, y) towards (x + ex, y + ey) first meets a shape; false if it meets
 * none. A shape that overhangs a periodic side comes back in through the opposite one. */
bool duet_geometry_crossing(const duet_geometry *geometry, size_t x, size_t y, int ex, int ey,
                            duet_crossing *out);

/* Fills nx * ny values at the cell centres, 0 in solid cells. NaN in a fluid cell is refused, and so is
 * infinity unless it is allowed. */
duet_status duet_field_sample(const duet_value *field, const duet_geometry *geometry, bool allow_infinity,
                              double *values, duet_error *err);

#endif
