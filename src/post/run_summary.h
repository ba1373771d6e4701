/* A result's summary.json. */
#ifndef DUET_POST_RUN_SUMMARY_H
#define DUET_POST_RUN_SUMMARY_H

#include "store/result.h"

#include <cJSON.h>

/* *out is for cJSON_Delete. It is NULL while the run goes on, and after a kill. */
duet_status duet_summary_read(const duet_result *result, cJSON **out, duet_error *err);

/* NaN, or `fallback`, if the summary is NULL or has no such value. */
double duet_summary_number(const cJSON *summary, const char *key);
const char *duet_summary_text(const cJSON *summary, const char *key, const char *fallback);

#endif
