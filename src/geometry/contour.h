/* The line between an image's fluid and solid pixels. It cuts the way between the centres of each two that
 * differ, and runs straight from one such cut to the next. So it never joins or parts what the pixels do not.
 * Lengths here are in pixels, from the sample's bottom left corner. */
#ifndef DUET_GEOMETRY_CONTOUR_H
#define DUET_GEOMETRY_CONTOUR_H

#include "geometry/geometry.h"

enum { DUET_CUT_STEPS = 1 << 15 }; /* to a pixel */

typedef struct duet_contour {
    duet_geometry pixels; /* of the cropped and mirrored image: only its size, periodicity and solids */
    int16_t (*cuts)[2];   /* towards the next pixel along each axis, in steps past half-way */
    bool *corners;        /* at each pixel's top right: the contour turns a right angle there */
    double grey_share;    /* of the cuts, those that grey levels placed */
} duet_contour;

/* Of a contour whose pixels are set. `levels` are above 0 in the fluid and below it in the solid, and NULL
 * where the image has none to go by. */
duet_status duet_contour_trace(duet_contour *contour, const float *levels, duet_error *err);
void duet_contour_free(duet_contour *contour);

/* Where a step first enters the solid, and the unit normal into the fluid there; false if it does not. */
bool duet_contour_meet(const duet_contour *contour, const double from[2], const double step[2],
                       double *fraction, double normal[2]);

/* 1 for a point in the solid, -1 in the fluid, and 0 on the contour. */
int duet_contour_side(const duet_contour *contour, const double point[2]);

/* Moves the image's solid cells, which start as whole pixels, to the contour. */
duet_status duet_follow_contour(duet_geometry *geometry, duet_error *err);

/* Past a side that is not periodic, the nearest pixel. */
static inline size_t duet_nearest_pixel(const duet_geometry *pixels, int64_t x, int64_t y) {
    const int64_t last_x = (int64_t)pixels->nx - 1, last_y = (int64_t)pixels->ny - 1;
    if (!pixels->periodic[0]) x = x < 0 ? 0 : x > last_x ? last_x : x;
    if (!pixels->periodic[1]) y = y < 0 ? 0 : y > last_y ? last_y : y;
    return duet_geometry_index(pixels, x, y);
}

#endif
