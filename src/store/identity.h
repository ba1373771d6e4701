/* What the identity and the resolved text that every file keeps say about its case. Their forms are part of
 * the file format. */
#ifndef DUET_STORE_IDENTITY_H
#define DUET_STORE_IDENTITY_H

#include "base/text.h"

/* Its value is a hash of the fields that the run started from. */
#define DUET_SOURCE_KEY "run.from"
#define DUET_UNKNOWN_SOURCE "unknown"

#define DUET_WALLS_KEY "geometry.walls"
#define DUET_SMOOTH_LINE "\n  walls = \"smooth\";" /* its default, in the resolved text */

/* Where the text after "key = " starts; NULL if the key has its default. */
const char *duet_identity_value(const char *identity, const char *key);

/* The identity with one more line in its sorted place, for free(). */
char *duet_identity_with(const char *identity, const char *key, const char *value, duet_error *err);

/* Whether the two sides across axis 0 (x) or 1 (y) are joined. */
bool duet_identity_is_periodic(const char *identity, int axis);

/* The line break before a key of the `flow` group in the resolved text; NULL if it has no such key. */
const char *duet_recorded_flow_line(const char *case_text, const char *key);

/* The path of run.from, for free(); NULL if the case has none. */
duet_status duet_recorded_source(const char *case_text, char **path, duet_error *err);

/* Calls `visit` with each path in the text, until it fails. */
duet_status duet_visit_recorded_paths(const char *case_text,
                                      duet_status (*visit)(const void *context, const char *path,
                                                           duet_error *err),
                                      const void *context, duet_error *err);

/* The size of a cell in metres, or 0 in lattice units. */
double duet_identity_dx(const char *identity);

#endif
