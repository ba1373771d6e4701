/* What curves at a capillary number will take. */
#ifndef DUET_CURVES_FORECAST_H
#define DUET_CURVES_FORECAST_H

#include "curves/specimen.h"
#include "lattice/engine.h"

/* Adds lines of DUET_LABEL. Refuses what the lattice would, and warns of a run that is very long. */
duet_status duet_forecast_flooding(const duet_specimen *specimen, const duet_engine *engine, duet_text *text,
                                   duet_notes *notes, duet_error *err);

#endif
