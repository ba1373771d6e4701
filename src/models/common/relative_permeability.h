/* Each fluid's flow beside that of a single one, unless the interface's false flow could pass for it. */
#ifndef DUET_MODELS_COMMON_RELATIVE_PERMEABILITY_H
#define DUET_MODELS_COMMON_RELATIVE_PERMEABILITY_H

#include "measure/watch.h"

bool duet_has_relative_permeabilities(const duet_gauge *at);

/* NaN if it is withheld. */
double duet_relative_permeability(const duet_gauge *at, int fluid);

/* Warns of that, with the reason. */
duet_watch_hook duet_watch_relative_permeabilities;

#endif
