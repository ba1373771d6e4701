/* Throats that a coarse grid may step over. */
#ifndef DUET_PROPERTIES_NARROWS_H
#define DUET_PROPERTIES_NARROWS_H

#include "properties/dissipation.h"

/* What two solutions would dissipate together in the throats that are narrower than the grid's spacing, if
 * those were slits. The islands on either side give the flow through each. It is 0 on a grid of every cell.
 */
double duet_narrow_dissipation(const duet_transport *transport, const duet_stream *a, const duet_stream *b);

#endif
