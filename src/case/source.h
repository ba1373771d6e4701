/* A pass over a case's text that leaves libconfig only what all its versions read alike: groups, lists and
 * strings. It follows includes, drops comments, quotes numbers, and explains the usual slips. */
#ifndef DUET_CASE_SOURCE_H
#define DUET_CASE_SOURCE_H

#include "case/pool.h"

typedef enum { DUET_FROM_FILE, DUET_FROM_OVERRIDE, DUET_FROM_DUET, DUET_FROM_DEFAULT } duet_author;

typedef struct {
    duet_author author;
    const char *place; /* "case.cfg:12" or "--set KEY" */
    const char *file;  /* paths are relative to it; "" for the working directory */
} duet_origin;

/* Each setting and list item starts a line of `text`; lines[n - 1] is where line n came from. */
typedef struct {
    char *text;
    struct duet_source_line {
        duet_origin origin;
        const char *start; /* in the user's text */
    } * lines;
    size_t line_count;
} duet_source;

/* `text` is tidy. A file's places get their line numbers here; other authors may leave words unquoted. */
duet_status duet_source_prepare(duet_pool *pool, const char *text, duet_origin origin, duet_source *out);

#endif
