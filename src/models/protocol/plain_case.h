#ifndef DUET_MODELS_PROTOCOL_PLAIN_CASE_H
#define DUET_MODELS_PROTOCOL_PLAIN_CASE_H

#include "problem/problem.h"

/* The user's fluids in a drive's sample, with no protocol. `spec` must outlive *out. */
duet_status duet_plain_case(const duet_case *spec, const duet_drive *drive, duet_case **out, duet_error *err);

#endif
