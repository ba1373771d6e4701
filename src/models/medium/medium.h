/* A porous matrix that the cells do not resolve. */
#ifndef DUET_MODELS_MEDIUM_MEDIUM_H
#define DUET_MODELS_MEDIUM_MEDIUM_H

#include "case/case.h"

typedef struct {
    duet_value permeability, conductivity, porosity, dispersivity[2], forchheimer;
    double depth;
} duet_medium_settings;

const duet_medium_settings *duet_medium_of(const duet_case *spec);

#endif
