/* How far the walls that are read from pixels may lie from the true ones, and what that does to a result. */
#ifndef DUET_PROPERTIES_WALL_DOUBT_H
#define DUET_PROPERTIES_WALL_DOUBT_H

#include "properties/pores.h"

/* Sets each wall's `bias` and `scatter`. Those of shapes and of square pixels are exact. */
duet_status duet_doubt_walls(duet_pores *pores, duet_error *err);

/* Starts as {0}. */
typedef struct {
    double bias, variance;
} duet_sensitivity;

/* `rate` is the result's change as one face moves by a cell, and the wall stands for that many `faces`. */
void duet_sensitivity_add(duet_sensitivity *total, const duet_pore_wall *wall, double rate, double faces);
double duet_sensitivity_error(duet_sensitivity total);

#endif
