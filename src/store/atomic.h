/* A file is written under a temporary name, synced and renamed, so a reader or a kill never meets half of it.
 */
#ifndef DUET_STORE_ATOMIC_H
#define DUET_STORE_ATOMIC_H

#include "base/error.h"

duet_status duet_write_atomically(const char *path, const void *bytes, size_t size, duet_error *err);

#endif
