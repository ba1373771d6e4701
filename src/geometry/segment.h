/* Which pixels of an image are solid: geometry.solid and geometry.threshold. */
#ifndef DUET_GEOMETRY_SEGMENT_H
#define DUET_GEOMETRY_SEGMENT_H

#include "case/case.h"
#include "geometry/image.h"

/* Fills a zeroed array with 1 for each solid pixel. Returns the threshold, or NaN if the image has no
 * levels between fluid and solid. */
double duet_segment_image(const duet_case *spec, const duet_image *image, uint8_t *solid, duet_notes *notes);

#endif
