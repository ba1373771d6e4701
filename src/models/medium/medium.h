/* A porous matrix that the cells do not resolve. */
#ifndef DUET_MODELS_MEDIUM_MEDIUM_H
#define DUET_MODELS_MEDIUM_MEDIUM_H

#include "case/case.h"
#include "problem/physics.h"

typedef struct {
    duet_value permeability, conductivity, porosity, dispersivity[2], forchheimer;
    duet_value anisotropy, thickness, storage, recharge, recharge_scalar;
    double depth;
} duet_medium_settings;

const duet_medium_settings *duet_medium_of(const duet_case *spec);

/* aquifer.c: the medium in Darcy's regime. */
void duet_declare_aquifer(const duet_case *spec, duet_aquifer *aquifer);
duet_survey_hook duet_aquifer_survey;
duet_estimate_hook duet_aquifer_estimate;
duet_check_hook duet_aquifer_check;
duet_warn_hook duet_aquifer_warn;
duet_describe_hook duet_aquifer_describe;

#endif
