/* Two fluids by the two-component pseudopotential model, in lattice units. */
#ifndef DUET_MODELS_SHAN_CHEN_SHAN_CHEN_H
#define DUET_MODELS_SHAN_CHEN_SHAN_CHEN_H

#include "problem/model.h"

typedef struct {
    double coupling, adhesion, viscosity, dissolved;
    duet_value initial;
} duet_shan_chen_settings;

const duet_shan_chen_settings *duet_shan_chen_of(const duet_case *spec);

/* solubility.c */
duet_check_hook duet_warn_of_dissolving;

#endif
