/* All walls of a sample, its sides too, as closed chains of points on the true surface. There is a point for
 * each face of the staircase, and one for each corner. */
#ifndef DUET_CURVES_SHORE_H
#define DUET_CURVES_SHORE_H

#include "curves/arc.h"
#include "geometry/surface.h"

enum { DUET_SHORE_BIN = 4, DUET_SHORE_MARGIN = 2 };

/* Way 0 has the solid on the right, and way 1 on the left. */
typedef struct {
    duet_xy at, normal;
    duet_xy along[2]; /* the wall ahead, each way */
    int32_t next[2];
    int8_t side;   /* that it lies on, or DUET_SIDES */
    bool is_drawn; /* on a picture's contour, and no corner */
} duet_shore_point;

typedef struct {
    const duet_geometry *geometry;
    duet_shore_point *points; /* the faces' come first */
    size_t *face_keys;        /* four times the cell, plus the way out of it */
    int32_t face_count, count;
    /* Bin b lists the points within the margin of it, from binned[bin_starts[b]] on. */
    size_t bin_columns, bin_count, *bin_starts;
    int32_t *binned;
} duet_shore;

/* Of a geometry with no periodic side. Release *out whatever the status. */
duet_status duet_shore_trace(const duet_geometry *geometry, duet_shore *out, duet_error *err);
void duet_shore_free(duet_shore *shore);

duet_wall_link duet_shore_face(const duet_shore *shore, int32_t point);
int32_t duet_shore_point_of(const duet_shore *shore, duet_wall_link face);

/* The nearest one, for a place outside the sample. */
size_t duet_shore_bin(const duet_shore *shore, duet_xy at);

#endif
