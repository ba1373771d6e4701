/* `duet bench --suite`: times whole runs of the workloads. */
#ifndef DUET_CLI_BENCH_SUITE_H
#define DUET_CLI_BENCH_SUITE_H

#include "cli/options.h"
#include "validate/workloads.h"

duet_status duet_time_suite(const duet_suite *suite, const duet_options *options, bool as_json,
                            duet_error *err);

#endif
