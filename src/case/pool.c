#include "case/pool.h"

#include "base/memory.h"

#include <stdlib.h>

struct duet_pooled {
    struct duet_pooled *previous;
    void *item;
    void (*release)(void *);
};

void *duet_pool_adopt(duet_pool *pool, void *item, void (*release)(void *)) {
    if (!item) return NULL;
    struct duet_pooled *entry = duet_allocate(1, sizeof *entry, "the case", pool->err);
    if (!entry) {
        release(item);
        return NULL;
    }
    *entry = (struct duet_pooled){pool->last, item, release};
    pool->last = entry;
    return item;
}

void *duet_pool_allocate(duet_pool *pool, size_t count, size_t size) {
    return duet_pool_adopt(pool, duet_allocate(count, size, "the case", pool->err), free);
}

char *duet_pool_keep(duet_pool *pool, char *string) { return duet_pool_adopt(pool, string, free); }

char *duet_pool_finish(duet_pool *pool, duet_text *text) {
    return duet_pool_keep(pool, duet_text_finish(text, pool->err));
}

void duet_pool_free(duet_pool *pool) {
    while (pool->last) {
        struct duet_pooled *entry = pool->last;
        pool->last = entry->previous;
        entry->release(entry->item);
        free(entry);
    }
}
