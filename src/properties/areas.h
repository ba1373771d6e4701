/* Porosity and surface, as shares of the sample's area. */
#ifndef DUET_PROPERTIES_AREAS_H
#define DUET_PROPERTIES_AREAS_H

#include "properties/estimate.h"
#include "properties/pores.h"

/* Of the pores that span an axis whose bit is set; with no bit, of all. It counts cells, as a run does. */
duet_estimate duet_porosity(const duet_pores *pores, unsigned axes);

duet_estimate duet_specific_surface(const duet_pores *pores);

#endif
