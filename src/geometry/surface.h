/* The true surface behind the staircase of solid cells, be it a shape's, the image's or a side's. */
#ifndef DUET_GEOMETRY_SURFACE_H
#define DUET_GEOMETRY_SURFACE_H

#include "geometry/geometry.h"

/* The way from a fluid cell to a neighbour that is blocked. Along an axis, it is a face of the staircase. The
 * cell may lie past a periodic side. */
typedef struct {
    int64_t x, y;
    int ex, ey;
} duet_wall_link;

static inline bool duet_is_blocked(const duet_geometry *geometry, int64_t x, int64_t y) {
    const size_t index = duet_geometry_index(geometry, x, y);
    return index == SIZE_MAX || geometry->solid[index];
}

/* The next face along the staircase. With `way` = 1 the solid is on the right, and with -1 on the left. */
duet_wall_link duet_next_face(const duet_geometry *geometry, duet_wall_link face, int way);

/* Half-way, where no surface says otherwise. */
duet_crossing duet_wall_crossing(const duet_geometry *geometry, duet_wall_link link);

/* A point near a link's crossing, given in cells from its cell's centre, as duet_crossing.at would give it.
 */
void duet_place_beside(const duet_geometry *geometry, duet_wall_link link, const duet_crossing *crossing,
                       const double offset[2], double at[2]);

/* Where a face ends and the next begins. Both points are in cells from the centre of the first one's cell. */
typedef struct {
    double vertex[2];
    double on_surface[2]; /* the point that the vertex stands for */
    bool is_corner;       /* there */
    duet_crossing crossings[2];
} duet_junction;

duet_junction duet_junction_after(const duet_geometry *geometry, duet_wall_link face, int way);

/* The length of true surface that a face stands for, in cells. */
double duet_face_area(const duet_geometry *geometry, duet_wall_link face);

#endif
