/* Owns everything that a case allocates, so that its readers can fail without cleaning up. */
#ifndef DUET_CASE_POOL_H
#define DUET_CASE_POOL_H

#include "base/text.h"

/* Starts as {.err = err}. Functions that return NULL have run out of memory and say so there. */
typedef struct {
    struct duet_pooled *last;
    duet_error *err;
} duet_pool;

/* Takes over `item`, even if that fails. NULL passes through. */
void *duet_pool_adopt(duet_pool *pool, void *item, void (*release)(void *));

void *duet_pool_allocate(duet_pool *pool, size_t count, size_t size);
char *duet_pool_keep(duet_pool *pool, char *string);
char *duet_pool_finish(duet_pool *pool, duet_text *text);
void duet_pool_free(duet_pool *pool);

#define duet_pool_format(pool, ...) duet_pool_keep(pool, duet_format((pool)->err, __VA_ARGS__))

static inline duet_status duet_allocated(const void *item) { return item ? DUET_OK : DUET_E_MEMORY; }

#endif
