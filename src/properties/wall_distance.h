#ifndef DUET_PROPERTIES_WALL_DISTANCE_H
#define DUET_PROPERTIES_WALL_DISTANCE_H

#include "properties/pores.h"

/* From each fluid cell's centre to the nearest wall, of which there must be one; 0 in solid cells. For
 * free(). */
float *duet_wall_distances(const duet_pores *pores, duet_error *err);

#endif
