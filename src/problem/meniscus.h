/* A meniscus between a micromodel's floor and roof, and what stands for it in the plane. Each cosine is of
 * the second fluid's contact angle. */
#ifndef DUET_PROBLEM_MENISCUS_H
#define DUET_PROBLEM_MENISCUS_H

#include "problem/problem.h"

#define DUET_FLATTEST_GOOD_ANGLE 20.0 /* in degrees, on the lattice */

/* The wetting fluid's area in the right angle between two walls, over the square of its radius of curvature.
 * It is 0 unless their angles, through that fluid, add up to less than 90 degrees. */
double duet_corner_area(double cosine, double other_cosine);

/* The curvature that enters a rectangular duct, given each pair of walls' |cosine| over their distance, and
 * the corner's area over the duct's. */
double duet_entry_curvature(double across, double down, double corner_share);

/* The second fluid's excess of pressure where a meniscus is straight in the plane; 0 without a depth. */
double duet_depth_pressure(const duet_displacement *fluids);

/* With that pressure, these give each straight duct its entry pressure. Without a depth they are the case's
 * own. */
typedef struct {
    duet_cells cosines;   /* in each cell beside a wall */
    double tension_share; /* what the tension is multiplied by */
    duet_range angles;    /* the walls' true ones, in degrees */
} duet_plane_wetting;

/* Free the cosines' values whatever the status. */
duet_status duet_find_plane_wetting(const duet_problem *problem, duet_plane_wetting *out, duet_error *err);

#endif
