/* `duet run` and `duet check`, for a case that asks for curves. */
#ifndef DUET_CLI_CURVES_H
#define DUET_CLI_CURVES_H

#include "cli/options.h"
#include "curves/specimen.h"

/* Returns the exit status. */
int duet_run_curves(const duet_case *spec, const duet_options *options, duet_notes *notes);

duet_status duet_check_curves(const duet_case *spec, const duet_options *options, duet_notes *notes,
                              duet_error *err);

#endif
