#ifndef DUET_CURVES_SYNOPSIS_H
#define DUET_CURVES_SYNOPSIS_H

#include "curves/experiment.h"

/* summary.json */
duet_status duet_write_synopsis(const duet_specimen *specimen, const duet_experiment_outcome *outcome,
                                const duet_notes *notes, const char *folder, duet_error *err);

#endif
