/* What the floor and the roof of a micromodel add. */
#ifndef DUET_CURVES_DEPTH_H
#define DUET_CURVES_DEPTH_H

#include "properties/dissipation.h"

/* The whole curvature of a meniscus, from that in the plane. Both are positive where the second fluid bulges,
 * and the cosine is of that fluid's contact angle. */
double duet_curvature_at_depth(double in_plane, double cosine, double depth);

/* Creeping flow with the drag 12 u / depth^2. Its geometry's dx must be in depths. */
extern const duet_transport duet_shallow_flow;

#endif
