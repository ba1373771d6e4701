/* The benchmarks' measuring functions. To add one, write its case in config/ and its row in benchmarks.c. */
#ifndef DUET_VALIDATE_BENCHMARKS_H
#define DUET_VALIDATE_BENCHMARKS_H

#include "validate/trial.h"

/* flow.c */
duet_status duet_measure_lid_cavity(duet_trial *trial, duet_error *err);

#endif
