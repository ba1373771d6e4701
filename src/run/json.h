/* cJSON, with numbers that read back exactly. */
#ifndef DUET_RUN_JSON_H
#define DUET_RUN_JSON_H

#include "base/error.h"

#include <cJSON.h>

/* What is not finite becomes null. False if memory ran out. */
bool duet_json_add_number(cJSON *object, const char *name, double value);

/* Deletes the document, and returns its text with a closing newline for free(). `whole` is false if building
 * the document ran out of memory; then, or if printing does, the result is NULL. */
char *duet_json_finish(cJSON *document, bool whole, duet_error *err);

#endif
